//! Telling real takes from the placeholders that exporters leave.

use std::fmt;

use super::postures::{alike, is_at_ease, is_t_pose};
use crate::{Clip, Curve, Error, Expression, Rig, Skeleton, Track, Transform, limits};

/// Radians or leg lengths. A take in which nothing moves further than this holds one pose, but for rounding.
const STILL: f32 = 0.002;
/// Radians or leg lengths within which a held pose is the rest pose.
const AS_AT_REST: f32 = 0.02;
/// Degrees of droop in the arms from which a rest is an A-pose.
const A_POSE_DROOP: f32 = 20.0;
/// Character Creator's placeholder has fewer frames than this. A longer take of that name is real.
const PLACEHOLDER_FRAMES: usize = 5;
/// A survey shares this many poses among the takes, with at least so many from each, up to so many takes. That is
/// enough for a mean or a quantile, and bounds the cost of a large pack.
const SURVEYED_POSES: usize = 240;
const FEWEST_POSES_OF_A_TAKE: usize = 8;
const MOST_SURVEYED_TAKES: usize = 64;
/// Radians by which some bone must turn for a take that is called a rest pose to be motion after all.
const LEAST_TURN: f32 = 0.1;

/// A take that gives no clip.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DroppedTake {
    pub name: String,
    pub reason: DropReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DropReason {
    NoKeys,
    Placeholder,
    RestPose,
}

impl fmt::Display for DropReason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::NoKeys => "it has no keys",
            Self::Placeholder => "it is the placeholder that iClone and Character Creator write",
            Self::RestPose => "it only holds the rest pose",
        })
    }
}

pub(super) fn is_named_as_rest(name: &str) -> bool {
    let words = crate::names::words(name).join("_").to_lowercase();
    let endings = ["t_pose", "tpose", "a_pose", "apose", "bind_pose", "bindpose", "rest_pose", "restpose"];
    endings.iter().any(|ending| words == *ending || words.ends_with(&format!("_{ending}")))
}

pub(super) fn may_move(take: &Clip) -> bool {
    let turns = |track: &Track| {
        let keys = track.rotation.values();
        keys.iter().any(|key| key.angle_between(keys[0]) > LEAST_TURN)
    };
    !take.tracks.is_empty() && (!is_named_as_rest(&take.name) || take.tracks.iter().any(turns))
}

/// A few hundred poses, from all over the takes.
pub(super) fn survey<'a>(takes: &'a [Clip], skeleton: &'a Skeleton) -> impl Iterator<Item = Vec<Transform>> + 'a {
    survey_of(SURVEYED_POSES, takes, skeleton)
}

/// About `count` poses, or more if there are many takes.
pub(super) fn survey_of<'a>(
    count: usize,
    takes: &'a [Clip],
    skeleton: &'a Skeleton,
) -> impl Iterator<Item = Vec<Transform>> + 'a {
    let each = (count / takes.len().max(1)).max(FEWEST_POSES_OF_A_TAKE);
    takes.iter().filter(|take| may_move(take)).take(MOST_SURVEYED_TAKES).flat_map(move |take| {
        (0..each).map(move |at| take.pose(skeleton, take.duration * (at as f32 + 0.5) / each as f32))
    })
}

/// What a take leaves unkeyed stays at the node's default, which is not always where the rig rests.
pub(super) fn key_defaults(take: &mut Clip, defaults: &Skeleton, rest: &Skeleton) {
    if take.tracks.is_empty() || defaults == rest {
        return;
    }
    let mut tracks: Vec<Track> = (0..defaults.bones().len()).map(|bone| Track { bone, ..Track::default() }).collect();
    for track in take.tracks.drain(..) {
        if let Some(slot) = tracks.get_mut(track.bone) {
            *slot = track;
        }
    }
    for (track, bone) in tracks.iter_mut().zip(defaults.bones()) {
        if track.translation.is_empty() {
            track.translation = Curve::constant(bone.rest.translation);
        }
        if track.rotation.is_empty() {
            track.rotation = Curve::constant(bone.rest.rotation);
        }
        if track.scale.is_empty() {
            track.scale = Curve::constant(bone.rest.scale);
        }
    }
    take.tracks = tracks;
}

/// `model` is the skeleton as the file shows it, for a file that has a skin to show.
pub(super) fn why_drop(take: &Clip, rig: &Rig, model: Option<&Skeleton>) -> Option<DropReason> {
    if take.tracks.is_empty() {
        return Some(DropReason::NoKeys);
    }
    let frames = (take.duration * take.frame_rate).round() as usize + 1;
    if take.name.ends_with("TempMotion") && frames < PLACEHOLDER_FRAMES {
        return Some(DropReason::Placeholder);
    }
    let in_model_space = |pose: Vec<_>| rig.model_pose(&rig.to_rigid(&pose));
    let at = |frame: usize| in_model_space(take.pose(rig.skeleton(), frame as f32 / take.frame_rate));
    let first = at(0);
    if take.expressions.iter().any(Expression::moves) || (1..frames).any(|frame| !alike(rig, &first, &at(frame), STILL))
    {
        return None;
    }
    // A file's nodes are often saved in the pose of its take, so a pose that is held for a while is meant.
    let is_as_modelled = (frames < PLACEHOLDER_FRAMES || is_at_ease(rig, &first))
        && model.is_some_and(|skeleton| alike(rig, &first, &in_model_space(skeleton.rest_pose()), AS_AT_REST));
    // On a rig that rests in a T-pose already, another one is a pose of the hands or the head.
    let is_other_rest = rig.arm_droop() > A_POSE_DROOP && is_t_pose(rig, &first);
    let is_named_rest = is_named_as_rest(&take.name) && is_at_ease(rig, &first);
    let is_rest = is_named_rest || alike(rig, &first, &rig.rest_model, AS_AT_REST) || is_other_rest;
    (is_rest || is_as_modelled).then_some(DropReason::RestPose)
}

/// Two keys an hour apart cost a file nothing, so it is the takes together that count.
pub(super) fn check_total_length(takes: &[Clip], bones: usize) -> Result<(), Error> {
    let mut left = limits::BONE_FRAMES;
    for &Clip { duration, frame_rate, .. } in takes {
        let too_long = Error::TooLong { duration, frame_rate, bones };
        left = left.checked_sub(limits::frame_count(duration, frame_rate, bones)? * bones).ok_or(too_long)?;
    }
    Ok(())
}
