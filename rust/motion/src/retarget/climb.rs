//! Travel up or down: stairs, ladders and ledges. Distances are in leg lengths.

use super::trend::trend;
use crate::pose::{Frames, LocalPose};
use crate::{Rig, Side};

/// The lowest step. A body that rises less only bobs.
const LEAST_CLIMB: f32 = 0.1;
/// The share of the hips' rise that both feet must make too, and the other way round.
const TOGETHER: f32 = 0.5;
/// A foot that is slower than this, per second, stands on something.
const SUPPORTED: f32 = 0.25;
/// Seconds for which it must, since at the top of a jump it is slow too.
const SUPPORT_TIME: f32 = 0.15;

/// The heights of the hips and the ankles, in metres.
fn heights(rig: &Rig, pose: &LocalPose) -> [f32; 3] {
    let [left, right] = Side::BOTH.map(|side| rig.leg(side).end);
    [rig.hips(), left, right].map(|bone| rig.model_of(pose, bone).position.y)
}

/// Metres by which the whole body is higher in the second pose. Zero if it has only crouched, or lifted a foot.
pub(super) fn rise(rig: &Rig, from: &LocalPose, to: &LocalPose) -> f32 {
    let [hips_from, hips_to] = [from, to].map(|pose| rig.model_of(pose, rig.hips()).position.y);
    let hips = hips_to - hips_from;
    if hips.abs() < LEAST_CLIMB * rig.leg_length {
        return 0.0;
    }
    let (from, to) = (heights(rig, from), heights(rig, to));
    let follows = |foot: usize| (TOGETHER..1.0 / TOGETHER).contains(&((to[foot] - from[foot]) / hips));
    if follows(1) && follows(2) { hips } else { 0.0 }
}

/// A one-shot climbs only if it begins and ends on something: half of a jump does not.
pub(super) fn climbs(rig: &Rig, motion: &Frames, is_loop: bool) -> bool {
    let last = motion.last_frame();
    let span = last.min((SUPPORT_TIME / motion.step()).ceil() as usize);
    let is_supported = |start: usize| {
        Side::BOTH.map(|side| rig.leg(side).end).into_iter().any(|ankle| {
            let place = |frame: usize| rig.model_of(motion.pose(frame), ankle).position;
            (start..start + span)
                .all(|it| place(it).distance(place(it + 1)) < SUPPORTED * rig.leg_length * motion.step())
        })
    };
    rise(rig, motion.pose(0), motion.pose(last)) != 0.0 && (is_loop || (is_supported(0) && is_supported(last - span)))
}

/// By frame, the height of a point that climbs along with the character, from zero, in metres.
pub(super) fn path(rig: &Rig, motion: &Frames, standing: &[bool], is_loop: bool) -> Vec<f32> {
    let last = motion.last_frame();
    if is_loop {
        let [from, to] = [0, last].map(|frame| heights(rig, motion.pose(frame))[0]);
        return (0..=last).map(|frame| (to - from) * frame as f32 / last as f32).collect();
    }
    let lower_foot: Vec<f32> = motion.poses().map(|pose| footing(rig, pose)).collect();
    trend(&lower_foot, standing, motion.step(), f32::INFINITY)
}

/// Metres by which the lower foot is above its rest.
pub(super) fn footing(rig: &Rig, pose: &LocalPose) -> f32 {
    let (now, rest) = (heights(rig, pose), heights(rig, &rig.rest_local));
    (now[1] - rest[1]).min(now[2] - rest[2])
}
