//! When a clip is in the air, and whether that makes it a part of a jump.

use std::ops::Range;

use understudy_motion::pose::LocalPose;
use understudy_motion::{Rig, Side};

use super::Kind;
use super::reel::Reel;
use crate::feet::Legs;

/// Feet are in the air above the first lift. So they are above the second if the hips are up, and the legs dangle.
const LIFTED: [f32; 2] = [0.05, 0.02];
/// A jump lifts both feet so high, for at least the first time. Its clip is over within the second.
const LEAP: f32 = 0.1;
const JUMP_TIMES: [f32; 2] = [0.25, 3.0];
/// A landing drops the hips by this much, within so long.
const IMPACT: [f32; 2] = [0.25, 0.25];
/// Feet are under the body while they are this far below the hips, and so near their line. A sitter's are not.
const UNDER: [f32; 2] = [0.25, 0.55];

pub(super) struct Flight {
    /// The longest time for which both feet are off the ground.
    pub seconds: Option<Range<f32>>,
    pub kind: Option<Kind>,
}

impl Flight {
    pub(super) fn of(reel: &Reel, rig: &Rig, legs: &Legs) -> Self {
        // A jump's rise may have gone to the root.
        let risen = |frame: usize| reel.travel(0.0, reel.time(frame)).position.y.max(0.0);
        let lift = |frame: usize| {
            let [left, right] = legs.feet(rig, &reel.poses[frame]);
            (left.base.y.min(right.base.y) + risen(frame)) / legs.length
        };
        let standing = rig.rest_model()[rig.hips()].position.y;
        let stoop = |frame: usize| (standing - rig.model_of(&reel.poses[frame], rig.hips()).position.y) / legs.length;
        let last = reel.poses.len() - 1;
        let in_air: Vec<usize> =
            (0..=last).filter(|&it| lift(it) > LIFTED[usize::from(stoop(it) < LIFTED[0])]).collect();
        let frames = in_air.chunk_by(|one, next| one + 1 == *next).max_by_key(|run| run.len());

        let is_struck =
            || (0..=last).take_while(|&it| reel.time(it) < IMPACT[1]).any(|it| stoop(it) - stoop(0) > IMPACT[0]);
        let is_leap = |frames: &[usize]| {
            (reel.time(frames.len()) > JUMP_TIMES[0] || frames.contains(&last))
                && frames.iter().any(|&it| lift(it) > LEAP)
        };
        let kind = match frames {
            _ if !has_feet_under(&reel.poses[last], rig) => None,
            Some([0, .., end]) if *end == last => Some(Kind::Fall),
            _ if reel.duration > JUMP_TIMES[1] => None,
            Some(frames) if frames[0] > 0 && is_leap(frames) => Some(Kind::Jump),
            _ if stoop(last) > LEAP || !has_feet_under(&reel.poses[0], rig) => None,
            _ => (lift(0) > LEAP || is_struck()).then_some(Kind::Land),
        };
        Self { seconds: frames.map(|frames| reel.time(frames[0])..reel.time(frames[frames.len() - 1])), kind }
    }
}

fn has_feet_under(pose: &LocalPose, rig: &Rig) -> bool {
    let [left, right] = Side::BOTH.map(|side| {
        let leg = rig.leg_chain(side);
        (rig.model_of(pose, leg.end).position - rig.model_of(pose, leg.upper).position) / rig.leg_length()
    });
    let feet = left.midpoint(right);
    feet.y < -UNDER[0] && feet.with_y(0.0).length() < UNDER[1]
}
