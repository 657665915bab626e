//! A range of a take as a take of its own, which starts at the origin and faces forwards.

use std::ops::Range;

use glam::{Mat4, Quat, Vec3};

use super::outline::Outline;
use crate::transform::{Rigid, shorter_way};
use crate::{Clip, Curve, Error, LoopMode, Rig, Track, Transform};

/// Seconds over which the way that it faces at first is taken.
const OPENING: f32 = 0.2;
/// A move that goes so many leg lengths, within so many radians of straight ahead, is meant to go straight ahead.
const TRAVEL: f32 = 0.5;
const AHEAD: f32 = 0.3;

pub(super) fn at_origin(rig: &Rig, take: &Clip, seconds: Range<f32>, loop_mode: LoopMode) -> Result<Clip, Error> {
    let outline = Outline::new(rig, take, seconds.clone())?;
    let opening = if loop_mode == LoopMode::Cycle { outline.facing.len() } else { outline.frames_in(OPENING).max(1) };
    let ahead: Vec3 = outline.facing.iter().take(opening).map(|&facing| Vec3::Z.rotate_y(facing)).sum();
    let [start, end] = [0, outline.joints.len() - 1].map(|frame| outline.joints[frame][0].with_y(0.0));
    let [facing, going] = [ahead, end - start].map(|way| way.x.atan2(way.z));
    let goes_ahead = start.distance(end) > TRAVEL && shorter_way(going - facing).abs() < AHEAD;
    let rotation = Quat::from_rotation_y(-if goes_ahead { going } else { facing });
    let in_model = Rigid { rotation, position: rotation * -start * rig.leg_length };

    let in_world = rig.world_to_model().inverse() * in_model * rig.world_to_model();
    let placement = rig.skeleton().placement().to_matrix();
    let change = Transform::from_matrix(
        placement.inverse() * Mat4::from_rotation_translation(in_world.rotation, in_world.position) * placement,
    );

    let mut tracks: Vec<Track> = take.tracks.iter().map(|track| track.during(seconds.clone())).collect();
    for (top, bone) in rig.skeleton().bones().iter().enumerate().filter(|(_, bone)| bone.parent.is_none()) {
        let own =
            tracks.extract_if(.., |track| track.bone == top).next().unwrap_or(Track { bone: top, ..Track::default() });
        let translation =
            moved(&own.translation, bone.rest.translation, |it| change.translation + change.rotation * it);
        tracks.push(Track {
            translation,
            rotation: moved(&own.rotation, bone.rest.rotation, |it| change.rotation * it),
            ..own
        });
    }
    // The whole take's name says nothing of whether a part loops.
    let expressions = take.expressions.iter().map(|it| it.with_weights(it.weights.during(seconds.clone()))).collect();
    Ok(Clip { expressions, ..Clip::new("", seconds.end - seconds.start, take.frame_rate, tracks) })
}

fn moved<T: crate::Interpolate>(curve: &Curve<T>, rest: T, change: impl Fn(T) -> T) -> Curve<T> {
    if curve.is_empty() {
        Curve::constant(change(rest))
    } else {
        curve.keys().map(|(time, value)| (time, change(value))).collect()
    }
}
