//! Mending what exporters do to the last frames of a cycle. Distances are in leg lengths, and a *pace* is the distance
//! covered in one frame.

use glam::Vec3;

use super::climb;
use super::looping::{SAME, closing_pose, distance, main_joints};
use crate::pose::{Frames, LocalPose};
use crate::transform::project_onto_floor;
use crate::{Repair, Rig};

/// A shorter take has too few frames to show its pace.
const FEWEST_FRAMES: usize = 5;
/// Hips this far from the start, and this many paces, cannot get back in one frame.
const AWAY: f32 = 0.5;
const AWAY_PACES: f32 = 3.0;
/// Hips this near the start are back there, give or take their sway.
const BACK: f32 = 0.1;
/// Frames by which a cycle may run past its closing pose before it jumps back.
const MOST_OVERRUN: usize = 3;
/// A clip with a lower pace than this is at rest.
const AT_REST: f32 = 0.1 * SAME;
/// Paces. A frame that moves less than this is held, and no natural stop is so sudden.
const HELD_PACES: f32 = 0.1;
/// Paces from the first pose within which a frame is the closing one.
const CLOSED_PACES: f32 = 0.25;
/// Paces from the first pose within which a frame is the one before it.
const ONE_FRAME_PACES: f32 = 1.5;
/// A gap between the ends is one more frame of the movement if it is so many paces long, and goes that way to within
/// this cosine.
const ONE_MORE_FRAME: std::ops::Range<f32> = 0.5..1.6;
const SAME_WAY: f32 = 0.75;

/// Some travelling cycles put their last key back at the start. If the cycle had closed just before, the take ends
/// there. If not, that frame carries on instead.
pub(super) fn mend_jump_back(rig: &Rig, motion: &mut Frames) -> Option<Repair> {
    let (hips, last) = (rig.hips(), motion.last_frame());
    if motion.frame_count() < FEWEST_FRAMES {
        return None;
    }
    let at = |frame: usize| project_onto_floor(motion.pose(frame)[hips].position);
    let pace = at(last - 1) - at(last - 2);
    let has_left = at(last - 1).distance(at(0)) > (AWAY * rig.leg_length).max(AWAY_PACES * pace.length());
    if !has_left || at(last).distance(at(0)) >= BACK * rig.leg_length {
        return None;
    }
    let ahead = at(last - 1) + pace;
    let closes = |&frame: &usize| distance(rig, motion.pose(0), motion.pose(frame)) < SAME;
    match (last - MOST_OVERRUN..=last).rev().find(closes) {
        Some(closing) if closing < last => {
            motion.end_at(closing);
            Some(Repair::OverrunCut { frames: last - closing })
        }
        _ => {
            let position = &mut motion.pose_mut(last)[hips].position;
            *position = ahead.with_y(position.y);
            Some(Repair::JumpBackRemoved)
        }
    }
}

/// Whether the first pose is the one that would follow the last, as in a cycle that was exported without its closing
/// key.
pub(super) fn lacks_closing_frame(rig: &Rig, motion: &Frames) -> bool {
    let last = motion.last_frame();
    if motion.frame_count() < FEWEST_FRAMES || distance(rig, motion.pose(last), motion.pose(0)) < SAME {
        return false;
    }
    let [before, end, start, after] = [last - 1, last, 0, 1].map(|frame| main_joints(rig, motion.pose(frame)));
    let rise = Vec3::Y * climb::rise(rig, motion.pose(0), motion.pose(last)) / rig.leg_length;
    // A cycle without its last frame has climbed that much less.
    let lap = rise * (last + 1) as f32 / last as f32;
    let (mut along, mut gap_squared, mut pace_squared) = (0.0, 0.0, 0.0);
    for joint in 0..start.len() {
        let (gap, pace) =
            (start[joint] + lap - end[joint], (end[joint] - before[joint]).midpoint(after[joint] - start[joint]));
        along += gap.dot(pace);
        gap_squared += gap.length_squared();
        pace_squared += pace.length_squared();
    }
    ONE_MORE_FRAME.contains(&(along / pace_squared)) && along > SAME_WAY * (gap_squared * pace_squared).sqrt()
}

pub(super) fn add_closing_frame(rig: &Rig, motion: &mut Frames) -> Option<Repair> {
    lacks_closing_frame(rig, motion).then(|| {
        let last = motion.last_frame();
        motion.push(carried_on(motion.pose(last - 1), motion.pose(last)));
        *motion.pose_mut(last + 1) = closing_pose(rig, motion);
        Repair::ClosingFrameAdded
    })
}

/// The pose that follows these two if no bone changes its speed.
fn carried_on(before: &LocalPose, now: &LocalPose) -> LocalPose {
    before.iter().zip(now.iter()).map(|(before, now)| before.lerp(*now, 2.0)).collect()
}

/// Some exporters declare a take one frame longer than its keys, so that the last pose is held.
pub(super) fn release_held_frame(rig: &Rig, motion: &mut Frames) -> Option<Repair> {
    let last = motion.last_frame();
    if motion.frame_count() < FEWEST_FRAMES {
        return None;
    }
    let between = |one, other| distance(rig, motion.pose(one), motion.pose(other));
    let pace = between(last - 2, last - 1);
    // A clip that comes to rest, and starts from rest, holds its pose on purpose.
    let is_under_way = pace.min(between(0, 1).max(between(last - 1, 0))) >= AT_REST;
    if between(last - 1, last) >= HELD_PACES * pace || !is_under_way {
        return None;
    }
    if between(last - 1, 0) < CLOSED_PACES * pace {
        // The cycle closed a frame early. Slow it down to fill the length.
        for frame in (1..=last).rev() {
            let amount = 1.0 - frame as f32 / last as f32;
            let earlier = motion.pose(frame - 1).clone();
            motion
                .pose_mut(frame)
                .iter_mut()
                .zip(earlier.iter())
                .for_each(|(bone, earlier)| *bone = earlier.lerp(*bone, amount));
        }
        Some(Repair::HeldFrameReleased)
    } else {
        // The closing pose is missing. Carry on for a frame, and arrive at the first pose if that is a step away.
        let is_a_step_away = between(last - 1, 0) < ONE_FRAME_PACES * pace.max(between(0, 1));
        *motion.pose_mut(last) = carried_on(motion.pose(last - 2), motion.pose(last - 1));
        if is_a_step_away {
            let closing = closing_pose(rig, motion);
            *motion.pose_mut(last) = closing;
        }
        Some(Repair::ClosingFrameAdded)
    }
}
