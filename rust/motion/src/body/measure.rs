//! Fitting solids and pieces to a body's flesh.

use glam::{Quat, Vec3};

use super::flesh::{self, Flesh};
use super::piece::{self, Piece, middle_of};
use super::region::{Region, span};
use super::solid::{Link, Solid};
use super::{BodyShape, Skin};
use crate::transform::{Rigid, arc};
use crate::{Rig, Role, Side};

/// The share of the way from the hip joints to the shoulder joints at which the trunk's line ends. From there the tops
/// of the shoulders are still seen at a fair angle.
const TRUNK_TOP: f32 = 0.8;
/// The head's line, as a share of the leg: it is nearly a ball.
const HEAD_LINE: f32 = 0.03;
/// A forearm is cut into this many pieces, since a piece is tested against one plane and a trunk is round.
pub(super) const FOREARM_PIECES: usize = 3;
/// Leg lengths from the skeleton's floor within which the lowest skin of the feet stands on it.
const SOLE_HEIGHT: f32 = 0.3;

impl BodyShape {
    /// A region that the `skin` leaves bare is as on an average body.
    pub(crate) fn measure(skin: &Skin, real: &Rig) -> Self {
        let (rig, flesh) = (real.connected(), flesh::of(skin, real));
        let mut shape = Self::average(rig);
        let points_of = |region: Region| -> Vec<Vec3> {
            flesh.iter().filter(|((role, _), _)| Region::of(*role) == region).flat_map(|it| it.1).copied().collect()
        };
        for solid in &mut shape.solids {
            let points = points_of(solid.region);
            if !points.is_empty() {
                let (to_solid, length) = line(rig, solid.region, Some(middle_of(&points)));
                let points = points.into_iter().map(|point| to_solid.apply(point));
                *solid = Solid::round(solid.region, links(rig, solid.region, to_solid), length, points);
                shape.is_measured = true;
            }
        }
        let pieces = pieces(rig, &flesh);
        shape.pieces.retain(|average| pieces.iter().all(|piece| piece.region != average.region));
        shape.pieces.extend(pieces);
        let feet = Side::BOTH.into_iter().flat_map(|side| points_of(Region::Foot(side)));
        let lowest = feet.map(|point| point.y).fold(f32::MAX, f32::min);
        if lowest.abs() < SOLE_HEIGHT * rig.leg_length {
            shape.floor = lowest;
        }
        shape.in_order()
    }
}

/// The first bone of a finger lies between the palm and the next, and reaches nowhere that they do not.
pub(super) fn has_pieces(rig: &Rig, role: Role) -> bool {
    !matches!(role, Role::Finger(side, finger, 0) if rig.humanoid().get(Role::Finger(side, finger, 1)).is_some())
}

fn pieces(rig: &Rig, flesh: &Flesh) -> Vec<Piece> {
    let [coarse, fine] = [1, 2].map(piece::directions);
    let mut pieces = Vec::new();
    for (&(role, bone), points) in flesh.iter().filter(|((role, _), _)| has_pieces(rig, *role)) {
        let (region, [start, end]) = (Region::of(role), span(rig, role));
        let count = if matches!(role, Role::LowerArm(_)) { FOREARM_PIECES } else { 1 };
        let mut slices = vec![Vec::new(); count];
        for &point in points {
            let along = (point - start).dot(end - start) / start.distance_squared(end);
            slices[((along * count as f32) as usize).min(count - 1)].push(point);
        }
        // The gap between two corners grows with the piece.
        let directions = if region.stays_outside() && !matches!(role, Role::Hand(_)) { &coarse } else { &fine };
        let filled = slices.iter().filter(|slice| !slice.is_empty());
        pieces.extend(filled.map(|slice| Piece::round(rig, region, bone, slice, directions)));
    }
    pieces
}

/// From the model at rest to the space of a region's solid, and the length of its line. `middle` is that of its flesh.
pub(super) fn line(rig: &Rig, region: Region, middle: Option<Vec3>) -> (Rigid, f32) {
    let [bottom, top] = match region {
        Region::Thigh(side) => span(rig, Role::UpperLeg(side)),
        Region::Shin(side) => span(rig, Role::LowerLeg(side)),
        Region::Head => {
            let [neck, crown] = span(rig, Role::Head);
            [-0.5, 0.5].map(|end| middle.unwrap_or(neck.lerp(crown, 0.4)) + Vec3::Y * end * HEAD_LINE * rig.leg_length)
        }
        _ => {
            let [left, right] = Side::BOTH.map(|side| rig.rest_model[rig.arm(side).upper].position);
            let hips = rig.hip_centre(&rig.rest_model);
            let ends = [hips, hips.lerp(left.midpoint(right), TRUNK_TOP)];
            // A spine lies near the back.
            let forwards = middle.map_or(0.0, |middle| middle.z - ends[0].midpoint(ends[1]).z);
            ends.map(|end| end + Vec3::Z * forwards / 2.0)
        }
    };
    let [bottom, top] = if bottom.y > top.y { [top, bottom] } else { [bottom, top] };
    let rotation: Quat = arc(Vec3::Y, top - bottom);
    (Rigid { rotation, position: bottom }.inverse(), bottom.distance(top).max(f32::MIN_POSITIVE))
}

pub(super) fn links(rig: &Rig, region: Region, model_to_solid: Rigid) -> Vec<Link> {
    let bones = match region {
        Region::Thigh(side) => vec![rig.leg(side).upper],
        Region::Shin(side) => vec![rig.leg(side).lower],
        Region::Head => vec![rig.humanoid().bone(Role::Head)],
        _ => rig.trunk_bones(),
    };
    let height = |index: usize| model_to_solid.apply(rig.rest_model[bones[index]].position).y;
    let link = |(index, &bone): (usize, &usize)| {
        // Skin weights fade over about a bone's length.
        let fade = (height(index) - height(index.saturating_sub(1))).abs().max(HEAD_LINE * rig.leg_length) / 2.0;
        let bone_to_solid = model_to_solid * rig.rest_model[bone];
        Link { bone, bone_to_solid, takes_over: [height(index) - fade, height(index) + fade] }
    };
    bones.iter().enumerate().map(link).collect()
}
