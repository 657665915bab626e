//! The T-pose with which motion capture opens.

use super::postures::{alike, is_t_pose};
use crate::pose::ModelPose;
use crate::{Clip, Repair, Rig};

/// Radians or leg lengths that no bone moves in one frame of real motion.
const JUMP: f32 = 0.5;

/// Cuts it, if the next frame jumps away from it and the one after that does not.
pub(super) fn cut_t_pose(take: &mut Clip, rig: &Rig) -> Option<Repair> {
    let step = 1.0 / take.frame_rate;
    let at = |frame: f32| rig.model_pose(&rig.to_rigid(&take.pose(rig.skeleton(), frame * step)));
    let jumps = |from: &ModelPose, to: &ModelPose| !alike(rig, from, to, JUMP);
    let has_frames_to_spare = (take.duration / step).round() >= 3.0;
    if !(has_frames_to_spare && is_t_pose(rig, &at(0.0)) && jumps(&at(0.0), &at(1.0)) && !jumps(&at(1.0), &at(2.0))) {
        return None;
    }
    take.duration -= step;
    for track in &mut take.tracks {
        track.translation = track.translation.starting_at(step);
        track.rotation = track.rotation.starting_at(step);
        track.scale = track.scale.starting_at(step);
    }
    Some(Repair::OpeningTPoseCut { take: take.name.clone() })
}
