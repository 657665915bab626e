//! A glTF animation as a take.

use std::collections::BTreeMap;

use glam::{Quat, Vec3, Vec4};
use gltf::json::animation::{Interpolation, Property, Sampler};
use gltf::json::validation::Checked::Valid;
use understudy_motion::{Clip, Expression, Track, limits};

use super::accessors::Accessors;
use super::container::item;
use super::nodes::Nodes;
use super::root::{Animation, Root};
use super::{extras, morphs};
use crate::{Error, frame_rate};

/// Straight pieces that stand in for one span of a cubic curve.
const CUBIC_PIECES: usize = 8;
/// Keys a second. Slower ones were set by hand, and more than the fastest only cost time.
const SLOWEST_BAKED: f32 = 20.0;
const FASTEST: f32 = 120.0;

type Keys = Vec<(f32, Vec4)>;

pub(super) fn read(
    root: &Root,
    animation: &Animation,
    nodes: &Nodes,
    accessors: &mut Accessors,
) -> Result<Clip, Error> {
    let (mut channels, mut shapes) = (Vec::new(), Vec::new());
    let mut densest: Vec<f64> = Vec::new();
    for channel in &animation.channels {
        let Some((node, property)) = channel.target() else { continue };
        let sampler = item(&animation.samplers, "sampler", channel.sampler)?;
        if property == Property::MorphTargetWeights {
            shapes.extend(weights(morphs::names(root, node), sampler, accessors).into_iter().flatten());
            continue;
        }
        let width = if property == Property::Rotation { 4 } else { 3 };
        let times = accessors.read(sampler.input, 1)?;
        let padded = |value: &[f32]| Vec4::new(value[0], value[1], value[2], value.get(3).copied().unwrap_or(0.0));
        let values: Vec<Vec4> = accessors.read(sampler.output, width)?.chunks_exact(width).map(padded).collect();
        if times.len() > densest.len() {
            densest = times.iter().copied().map(f64::from).collect();
        }
        channels.push((nodes.bone(node)?, property, flatten(sampler, &times, values)));
    }

    // Blender counts from its frame 1, so the first key is often not at zero.
    let times = || channels.iter().flat_map(|(_, _, keys)| keys).map(|key: &(f32, Vec4)| key.0);
    let start = times().reduce(f32::min).unwrap_or(0.0);
    let duration = times().reduce(f32::max).unwrap_or(0.0) - start;
    let frame_rate = extras::frame_rate(animation).unwrap_or_else(|| rate_of(&densest));
    limits::frame_count(duration, frame_rate, nodes.bone_of_node.len())?;

    let mut tracks: BTreeMap<usize, Track> = BTreeMap::new();
    for (bone, property, keys) in channels {
        let track = tracks.entry(bone).or_insert_with(|| Track { bone, ..Track::default() });
        let keys = keys.into_iter().map(|(time, value)| (time - start, value));
        let vectors = keys.clone().map(|(time, value)| -> (f32, Vec3) { (time, value.truncate()) });
        match property {
            Property::Translation => track.translation = vectors.collect(),
            Property::Scale => track.scale = vectors.collect(),
            _ => track.rotation = keys.map(|(time, value)| (time, Quat::from_vec4(value / value.length()))).collect(),
        }
    }
    let mut take = Clip {
        info: extras::clip_info(root, animation).unwrap_or_default(),
        name: animation.name.clone().unwrap_or_default(),
        duration,
        frame_rate,
        tracks: tracks.into_values().collect(),
        expressions: Vec::new(),
    };
    let curve = |keys: Keys| keys.into_iter().map(|(time, weight)| (time - start, weight.x)).collect();
    let shapes = shapes.into_iter().map(|(name, keys)| (name, curve(keys)));
    take.expressions = Expression::those_seen(shapes.chain(morphs::of_vrm_animation(root, nodes, &take)));
    Ok(take)
}

/// Each morph target's keys, in X. The body needs none of them, so a flaw in them spoils nothing else.
fn weights(names: Vec<String>, sampler: &Sampler, accessors: &mut Accessors) -> Option<Vec<(String, Keys)>> {
    let count = Some(names.len()).filter(|&count| count > 0)?;
    let (times, values) = (accessors.read(sampler.input, 1).ok()?, accessors.read(sampler.output, 1).ok()?);
    let own = |shape: usize| values.iter().skip(shape).step_by(count).map(|&weight| Vec4::X * weight).collect();
    Some(names.into_iter().enumerate().map(|(shape, name)| (name, flatten(sampler, &times, own(shape)))).collect())
}

fn flatten(sampler: &Sampler, times: &[f32], values: Vec<Vec4>) -> Keys {
    match sampler.interpolation {
        Valid(Interpolation::CubicSpline) => flatten_cubic(times, &values),
        Valid(Interpolation::Step) => flatten_steps(times, &values),
        _ => times.iter().copied().zip(values).collect(),
    }
}

/// glTF stores no frame rate. The times of the densest channel show it, unless its keys are far apart.
fn rate_of(times: &[f64]) -> f32 {
    let mut gaps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_by(f64::total_cmp);
    let of_short_gaps = || gaps.get(gaps.len() / 4).map(|gap| (1.0 / gap).round() as f32);
    let rate = frame_rate::of_keys(times).or_else(of_short_gaps).filter(|&rate| rate >= SLOWEST_BAKED);
    rate.map_or(frame_rate::USUAL, |rate| rate.min(FASTEST))
}

fn flatten_steps(times: &[f32], values: &[Vec4]) -> Keys {
    let held = std::iter::once(values.first()).flatten().chain(values);
    times.iter().zip(held.zip(values)).flat_map(|(&time, (&before, &after))| [(time, before), (time, after)]).collect()
}

/// Each key has three values: its tangent in, itself, and its tangent out.
fn flatten_cubic(times: &[f32], values: &[Vec4]) -> Keys {
    let keys: Vec<(f32, &[Vec4])> = times.iter().copied().zip(values.chunks_exact(3)).collect();
    let spans = keys.windows(2).flat_map(|pair| {
        let ((start, from), (end, to)) = (pair[0], pair[1]);
        (0..CUBIC_PIECES).map(move |piece| {
            let (amount, span) = (piece as f32 / CUBIC_PIECES as f32, end - start);
            let bulge = amount * (1.0 - amount) * span * (from[2] * (1.0 - amount) - to[0] * amount);
            (start + amount * span, from[1].lerp(to[1], amount * amount * (3.0 - 2.0 * amount)) + bulge)
        })
    });
    spans.chain(keys.last().map(|(time, key)| (*time, key[1]))).collect()
}
