//! Which way a character faces over a clip, as opposed to how its hips swing and stand.

use glam::Vec3;

use super::analyse::Analysis;
use super::looping;
use super::trend::{cyclic_trend, trend};
use crate::pose::Frames;
use crate::transform::{Rigid, shorter_way, twist_about, twists};
use crate::{Rig, Role, Side};

/// Radians a second. Standing hips that turn slower than this are at rest.
const SLOWEST_TURN: f32 = 0.05;
/// The share of the hips' turn that the head and the feet must make too. In a change of stance, the head keeps its aim.
const FOLLOWS: f32 = 0.6;
/// Radians beyond which no stance turns the hips.
const MOST_STANCE: f32 = 2.0;
/// Leg lengths. A spin in an attack or a dance goes less far.
const FAR: f32 = 3.0;
/// A cosine, of 60 degrees. Hips that are tipped further lie on the floor, and face no way.
const UPRIGHT: f32 = 0.5;

/// Radians turned since the first frame, by frame. All zero for a clip that only spins, or changes its stance.
pub(super) fn headings(rig: &Rig, motion: &Frames, analysis: &Analysis) -> Vec<f32> {
    let angles = twists(motion.poses().map(|pose| rig.rotation_of(pose, rig.hips())));
    let none = vec![0.0; angles.len()];
    if analysis.is_loop {
        return if looping::turn(rig, motion) == 0.0 { none } else { cyclic_trend(&angles, motion.step()) };
    }
    let is_turning = whole_body_turns(rig, motion) || (changes_course(&angles) && runs_about(rig, motion));
    match &analysis.root {
        // Some packs put travel on the root, and leave turning on the hips.
        Some(root) if root.turns() || !is_turning => return root.headings.clone(),
        None if !is_turning => return none,
        _ => {}
    }
    // A character can twist on the spot, so standing does not stop the turn unless the hips stop too.
    let at_rest = analysis.contacts.standing().into_iter().enumerate().map(|(frame, stands)| {
        stands && (angles[frame] - angles[frame.saturating_sub(1)]).abs() < SLOWEST_TURN * motion.step()
    });
    trend(&angles, &at_rest.collect::<Vec<_>>(), motion.step(), f32::INFINITY)
}

fn changes_course(angles: &[f32]) -> bool {
    angles.iter().any(|angle| angle.abs() > MOST_STANCE)
}

/// Whether the character covers ground on its feet. It may then end as it faced, and have turned on the way.
fn runs_about(rig: &Rig, motion: &Frames) -> bool {
    let hips: Vec<Rigid> = motion.poses().map(|pose| rig.model_of(pose, rig.hips())).collect();
    hips.iter().all(|hips| is_upright(rig, hips))
        && hips.iter().any(|now| now.position.distance(hips[0].position) > FAR * rig.leg_length)
}

fn is_upright(rig: &Rig, hips: &Rigid) -> bool {
    (hips.rotation * rig.rest_model[rig.hips()].rotation.conjugate() * Vec3::Y).y > UPRIGHT
}

fn whole_body_turns(rig: &Rig, motion: &Frames) -> bool {
    let [first, last] = [0, motion.last_frame()].map(|frame| rig.model_pose(motion.pose(frame)));
    let ends_upright = is_upright(rig, &first[rig.hips()]) && is_upright(rig, &last[rig.hips()]);
    let hips = looping::turn(rig, motion);
    let share = |role: Role| {
        let bone = rig.humanoid().bone(role);
        let own = twist_about(Vec3::Y, last[bone].rotation * first[bone].rotation.conjugate());
        1.0 + shorter_way(own - hips) / hips
    };
    let feet = share(Role::Foot(Side::Left)).midpoint(share(Role::Foot(Side::Right)));
    hips != 0.0 && ends_upright && (hips.abs() > MOST_STANCE || share(Role::Head).min(feet) > FOLLOWS)
}
