//! Dropping keys under a bound on the error in space.
//!
//! Bones are reduced from the top down, each against its parent as already reduced, so the error that is measured
//! is the one that will be seen. It is taken over a ball round the joint that holds all that hangs from it, with
//! some flesh: that bounds the error at every point of the body, on or off the bones.

use std::collections::HashMap;

use glam::{Quat, Vec3};

use crate::pose::Frames;
use crate::transform::Rigid;
use crate::{Curve, Expression, Interpolate, Rig, Role, Track, cores};

/// How far the skin lies from a bone, in leg lengths: about 3 cm on a finger, and 15 cm on the head.
const FLESH: f32 = 0.035;
const SKULL: f32 = 0.18;
/// What a blend shape's weight may be off by.
const WEIGHT_ERROR: f32 = 0.004;

/// A rotation track for every bone, and a translation track for the hips, the root and whatever else moves.
pub(super) fn to_tracks(rig: &Rig, motion: &Frames, max_error: f32) -> Vec<Track> {
    let (radii, levels_below) = extents(rig, motion);
    let top = Chain { drift: vec![Rigid::IDENTITY; motion.frame_count()], spent: 0.0 };
    let mut tracks = Vec::with_capacity(radii.len());
    let mut children: HashMap<Option<usize>, Vec<usize>> = HashMap::new();
    (0..radii.len()).for_each(|bone| children.entry(rig.parent(bone)).or_default().push(bone));
    // The bones of one depth do not depend on each other.
    let mut chains = vec![(None, top)];
    while !chains.is_empty() {
        let level = chains.iter().flat_map(|(parent, above)| children[parent].iter().map(move |&bone| (bone, above)));
        let reduced = cores::map(motion.frame_count(), level, |(bone, above)| {
            // Each bone gets an even share of what its ancestors left, so that the fingertips have some too.
            let spent = above.spent + (max_error - above.spent) / (levels_below[bone] + 1) as f32;
            let (track, drift) = reduce_bone(rig, motion, bone, radii[bone], above, spent);
            (track, (levels_below[bone] > 0).then(|| (Some(bone), Chain { drift: drift.collect(), spent })))
        });
        chains.clear();
        for (track, chain) in reduced {
            tracks.push(track);
            chains.extend(chain);
        }
    }
    tracks.sort_by_key(|track| track.bone);
    tracks
}

/// Also gives its [`Chain::drift`]. No point within `radius` of it is off by more than `spent`.
fn reduce_bone(
    rig: &Rig,
    motion: &Frames,
    bone: usize,
    radius: f32,
    above: &Chain,
    spent: f32,
) -> (Track, impl Iterator<Item = Rigid>) {
    let exact: Vec<Rigid> = motion.poses().map(|pose| pose[bone]).collect();
    let drift = |exact: Rigid, above: Rigid, reduced: Rigid| exact.inverse() * above * reduced;
    let error = |frame: usize, reduced| {
        let drift = drift(exact[frame], above.drift[frame], reduced);
        drift.position.length() + 2.0 * drift.rotation.xyz().length() * radius
    };

    let mut positions: Vec<Vec3> = exact.iter().map(|local| local.position).collect();
    let mut rotations: Vec<Quat> = exact.iter().map(|local| local.rotation).collect();
    let is_placed = bone == rig.hips() || Some(bone) == rig.root();
    let mut track = Track { bone, ..Track::default() };
    if is_placed || positions.iter().any(|&position| position != rig.rest_local[bone].position) {
        let keys = reduce(&mut positions, |frame, position| {
            error(frame, Rigid { position, ..exact[frame] }) <= above.spent.midpoint(spent)
        });
        track.translation = curve(motion, &keys, |frame| rig.units.native_translation(bone, exact[frame].position));
    }
    let keys =
        reduce(&mut rotations, |frame, rotation| error(frame, Rigid { rotation, position: positions[frame] }) <= spent);
    track.rotation = curve(motion, &keys, |frame| rig.units.native_rotation(bone, exact[frame].rotation));
    track.rotation = same_hemisphere(&track.rotation);

    let reduced = rotations.into_iter().zip(positions).map(|(rotation, position)| Rigid { rotation, position });
    let frames = exact.into_iter().zip(&above.drift).zip(reduced);
    (track, frames.map(move |((exact, &above), reduced)| drift(exact, above, reduced)))
}

/// Its keys are evenly spaced.
pub(super) fn expression(expression: &Expression) -> Expression {
    let (times, exact) = (expression.weights.times(), expression.weights.values());
    let keys = reduce(&mut exact.to_vec(), |frame, weight| (weight - exact[frame]).abs() <= WEIGHT_ERROR);
    expression.with_weights(keys.into_iter().map(|frame| (times[frame], exact[frame])).collect())
}

/// What reducing a bone and its ancestors has done to it.
struct Chain {
    /// By frame: the reduced bone as seen from the exact one.
    drift: Vec<Rigid>,
    /// The share of the error that they were allowed, in metres.
    spent: f32,
}

/// By bone, the radius that holds all below it in any frame, and the levels of bones below it.
fn extents(rig: &Rig, motion: &Frames) -> (Vec<f32>, Vec<usize>) {
    let mut lengths = vec![0.0f32; rig.rest_local.len()];
    for pose in motion.poses() {
        lengths.iter_mut().zip(pose.iter()).for_each(|(most, local)| *most = most.max(local.position.length_squared()));
    }
    let mut radii = vec![FLESH * rig.leg_length; lengths.len()];
    radii[rig.humanoid().bone(Role::Head)] = SKULL * rig.leg_length;
    let mut levels = vec![0; lengths.len()];
    for bone in (0..lengths.len()).rev() {
        if let Some(parent) = rig.parent(bone) {
            radii[parent] = radii[parent].max(radii[bone] + lengths[bone].sqrt());
            levels[parent] = levels[parent].max(levels[bone] + 1);
        }
    }
    (radii, levels)
}

/// The frames to key so that every other frame `is_close` enough. `values` become what those keys will play as.
fn reduce<T: Interpolate>(values: &mut [T], is_close: impl Fn(usize, T) -> bool) -> Vec<usize> {
    let (first, last) = (values[0], values.len() - 1);
    if (1..=last).all(|frame| is_close(frame, first)) {
        values.fill(first);
        return vec![0];
    }
    let mut keys = vec![0];
    let mut from = 0;
    while from < last {
        let played = |values: &[T], to: usize, frame: usize| {
            values[from].interpolate(values[to], (frame - from) as f32 / (to - from) as f32)
        };
        let spans = |to: usize| (from + 1..to).all(|frame| is_close(frame, played(values, to, frame)));
        // Doubling and then halving finds a long span without trying every length.
        let (mut reached, mut failed) = (from + 1, last + 1);
        while reached + 1 < failed {
            let trial = if failed > last { last.min(2 * reached - from) } else { reached.midpoint(failed) };
            if spans(trial) { reached = trial } else { failed = trial }
        }
        for frame in from + 1..reached {
            values[frame] = played(values, reached, frame);
        }
        keys.push(reached);
        from = reached;
    }
    keys
}

fn curve<T: Interpolate>(motion: &Frames, frames: &[usize], value: impl Fn(usize) -> T) -> Curve<T> {
    frames.iter().map(|&frame| (motion.time(frame), value(frame))).collect()
}

/// Not every player takes the short way between two keys.
fn same_hemisphere(curve: &Curve<Quat>) -> Curve<Quat> {
    let mut previous = Quat::IDENTITY;
    let aligned = curve.keys().map(|(time, rotation)| {
        previous = if rotation.dot(previous) < 0.0 { -rotation } else { rotation };
        (time, previous)
    });
    aligned.collect()
}
