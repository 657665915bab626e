//! The travel and turning that an animator put on a root bone. Distances are in leg lengths.

use glam::Vec3;

use crate::joints::{self, Joints};
use crate::transform::{project_onto_floor, twists};
use crate::{Clip, Rig, Transform};

/// A root that goes no further than this, and turns no more than so many radians, is not in use.
const LEAST_TRAVEL: f32 = 0.05;
const LEAST_TURN: f32 = 0.09;
/// A root that stays this near to one spot under the hips is only their shadow, with all their sway.
const SHADOW: f32 = 0.01;
/// Hips that get this far from the root travel without it.
const LEFT_BEHIND: f32 = 1.25;
/// A root that carries the travel ends within this of its place under the hips, or between the feet.
const ARRIVED: f32 = 0.12;

/// By frame, from the first, in model space.
#[derive(Clone, Debug)]
pub(super) struct SourceRoot {
    pub positions: Vec<Vec3>,
    /// Radians. All zero if the root does not turn.
    pub headings: Vec<f32>,
}

impl SourceRoot {
    /// None unless the take moves a root, in a way that says more than the hips do.
    pub(super) fn find(rig: &Rig, take: &Clip, times: impl Iterator<Item = f32>, is_mirrored: bool) -> Option<Self> {
        let (root, to_model) = (rig.root()?, rig.world_to_model().rotation);
        let on_floor = |point: Vec3| project_onto_floor(to_model * point) / rig.leg_length;
        let seen = joints::play_body(rig, take, times, |_, world| {
            let (place, joints) = (Transform::from_matrix(world[root]), Joints::of(rig, world));
            let feet = joints.legs[0][2].midpoint(joints.legs[1][2]);
            let body = [joints.hip_centre(), world[rig.hips()].w_axis.truncate(), feet];
            let to_body = body.map(|point| on_floor(point - place.translation));
            (on_floor(place.translation), to_model * place.rotation, to_body)
        });
        let (places, rotations, to_body): (Vec<_>, Vec<_>, Vec<_>) = seen.into_iter().collect();
        let spread = |points: &mut dyn Iterator<Item = Vec3>| {
            let first = points.next().unwrap_or_default();
            points.map(|point| point.distance(first)).fold(0.0, f32::max)
        };
        let [from_hip_centre, from_hips_bone] = [0, 1].map(|point| spread(&mut to_body.iter().map(|to| to[point])));
        let arrives = to_body.last()?.iter().zip(to_body[0]).any(|(last, first)| last.distance(first) < ARRIVED);
        let mut headings = twists(rotations.into_iter());
        if headings.last()?.abs() < LEAST_TURN {
            headings.fill(0.0);
        }
        let side = if is_mirrored { -1.0 } else { 1.0 };
        let found = Self {
            positions: places.iter().map(|place| (place - places[0]) * Vec3::new(side, 0.0, 1.0)).collect(),
            headings: headings.into_iter().map(|heading| heading * side).collect(),
        };
        let is_in_use = found.turns() || spread(&mut places.into_iter()) > LEAST_TRAVEL;
        let is_shadow = from_hip_centre.min(from_hips_bone) < SHADOW;
        (is_in_use && arrives && !is_shadow && from_hip_centre < LEFT_BEHIND).then_some(found)
    }

    pub(super) fn turns(&self) -> bool {
        self.headings.iter().any(|&heading| heading != 0.0)
    }
}
