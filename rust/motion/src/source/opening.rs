//! The T-pose with which motion capture, and some keyed takes, open.

use super::postures::{difference, is_t_pose};
use crate::{Clip, Repair, Rig};

/// A pose is a flash if the joints move this many leg lengths from it, on top of so many times their next step.
const JUMP: f32 = 0.03;
const SUDDEN: f32 = 2.0;
/// Leg lengths within which a pose is the rest pose.
const AS_AT_REST: f32 = 0.01;

/// Cuts it, if the take jumps away from it. A flash of an A-pose in which the rig rests is cut too.
pub(super) fn cut_t_pose(take: &mut Clip, rig: &Rig) -> Option<Repair> {
    let step = 1.0 / take.frame_rate;
    let [first, second, third] =
        [0.0, step, 2.0 * step].map(|time| rig.model_pose(&rig.to_rigid(&take.pose(rig.skeleton(), time))));
    let is_rest = is_t_pose(rig, &first) || difference(rig, &first, &rig.rest_model) < AS_AT_REST;
    let jumps = difference(rig, &first, &second) > JUMP + SUDDEN * difference(rig, &second, &third);
    let has_frames_to_spare = (take.duration / step).round() >= 3.0;
    if !(has_frames_to_spare && is_rest && jumps) {
        return None;
    }
    take.duration -= step;
    for track in &mut take.tracks {
        track.translation = track.translation.starting_at(step);
        track.rotation = track.rotation.starting_at(step);
        track.scale = track.scale.starting_at(step);
    }
    take.expressions.iter_mut().for_each(|it| it.weights = it.weights.starting_at(step));
    Some(Repair::OpeningTPoseCut { take: take.name.clone() })
}
