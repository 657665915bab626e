//! An animation stack as a take.

use std::collections::BTreeMap;

use understudy_motion::{Clip, Curve, Expression, Interpolate, Track, Transform, limits};

use super::inheritance::Inheritance;
use super::keys::{Keys, Movement};
use super::timing::Timing;
use super::turns::Turns;
use super::{bone_index, transform};
use crate::Error;

pub(super) struct Sampler<'a> {
    scene: &'a ufbx::Scene,
    inheritance: &'a Inheritance,
    /// By bone, as the file has them.
    defaults: &'a [Transform],
    /// The bone-frames that the file has left.
    budget: usize,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(scene: &'a ufbx::Scene, inheritance: &'a Inheritance, defaults: &'a [Transform]) -> Self {
        Self { scene, inheritance, defaults, budget: limits::BONE_FRAMES }
    }

    /// Samples every node that the stack animates, at each frame.
    pub(super) fn take(&mut self, stack: &ufbx::AnimStack, keys: &Keys, timing: &Timing) -> Result<Clip, Error> {
        let (duration, frame_rate, bones) =
            ((timing.end - timing.start) as f32, timing.frame_rate, self.scene.nodes.len());
        let frames = limits::frame_count(duration, frame_rate, bones)?;
        let too_long = understudy_motion::Error::TooLong { duration, frame_rate, bones };
        self.budget = self.budget.checked_sub(frames * bones).ok_or(too_long)?;

        let times: Vec<f64> =
            (0..frames).map(|frame| f64::from(duration) * frame as f64 / (frames - 1) as f64).collect();
        let tracks = keys.nodes.iter().filter_map(|(&id, keys)| {
            let node = &self.scene.nodes[id as usize];
            let bone = bone_index(node)?;
            let samples = sample(&stack.anim, node, keys.movement, times.iter().map(|time| timing.start + time));
            let says_nothing = keys.most_keys == 0 && samples.iter().all(|local| *local == self.defaults[bone]);
            (!says_nothing).then(|| track(bone, &times, &samples))
        });
        let mut take = Clip::new(stack.element.name.to_string(), duration, frame_rate, tracks.collect());
        self.convert_inheritance(&mut take, &times);
        take.expressions = Expression::those_seen(keys.blend_channels.iter().filter_map(|&id| {
            // A shape costs about as much as a bone.
            self.budget = self.budget.checked_sub(frames)?;
            let channel = &self.scene.blend_channels[id as usize];
            let key =
                |time: &f64| (*time as f32, channel.evaluate_blend_weight(&stack.anim, timing.start + time) as f32);
            Some((channel.element.name.to_string(), times.iter().map(key).collect()))
        }));
        Ok(take)
    }

    fn convert_inheritance(&self, take: &mut Clip, times: &[f64]) {
        let by_bone: BTreeMap<usize, &Track> = take.tracks.iter().map(|track| (track.bone, track)).collect();
        let affected = self.inheritance.affected(|bone| {
            let keyed = by_bone.get(&bone).map(|track| track.scale.values()).unwrap_or_default();
            keyed.iter().copied().chain([self.defaults[bone].scale])
        });
        let mut samples: Vec<_> =
            (0..affected.len()).filter(|&bone| affected[bone]).map(|bone| (bone, Vec::new())).collect();
        if samples.is_empty() || take.tracks.is_empty() {
            return;
        }
        let mut pose = self.defaults.to_vec();
        for &time in times {
            pose.copy_from_slice(self.defaults);
            for track in &take.tracks {
                let (local, time) = (&mut pose[track.bone], time as f32);
                local.translation = track.translation.sample(time).unwrap_or(local.translation);
                local.rotation = track.rotation.sample(time).unwrap_or(local.rotation);
                local.scale = track.scale.sample(time).unwrap_or(local.scale);
            }
            self.inheritance.convert(&mut pose, &affected);
            samples.iter_mut().for_each(|(bone, samples)| samples.push(pose[*bone]));
        }
        take.tracks.retain(|track| !affected[track.bone]);
        take.tracks.extend(samples.into_iter().map(|(bone, samples)| track(bone, times, &samples)));
        take.tracks.sort_by_key(|track| track.bone);
    }
}

/// Most bones only turn, which is far quicker to work out.
fn sample(
    anim: &ufbx::Anim,
    node: &ufbx::Node,
    movement: Movement,
    mut times: impl Iterator<Item = f64>,
) -> Vec<Transform> {
    let whole = |time: f64| transform(&ufbx::evaluate_transform(anim, node, time));
    let Some(first) = times.next().map(whole) else { return Vec::new() };
    let is_zero = |name: &&str| {
        node.element
            .props
            .find_prop(name)
            .is_none_or(|it| [it.value_vec4.x, it.value_vec4.y, it.value_vec4.z] == [0.0; 3])
    };
    // A turn about a pivot moves a node.
    let stays = ["RotationPivot", "ScalingPivot", "ScalingOffset"].iter().all(is_zero);
    let mut turns = (movement == Movement::Turns && stays).then(|| Turns::of(anim, node)).flatten();
    let later = times.take_while(|_| movement != Movement::None).map(|time| match &mut turns {
        Some(turns) => Transform { rotation: turns.at(time), ..first },
        None => whole(time),
    });
    std::iter::once(first).chain(later).collect()
}

fn track(bone: usize, times: &[f64], samples: &[Transform]) -> Track {
    Track {
        bone,
        translation: curve(times, samples, |local| local.translation),
        rotation: curve(times, samples, |local| local.rotation),
        scale: curve(times, samples, |local| local.scale),
    }
}

fn curve<T: Interpolate + PartialEq>(times: &[f64], samples: &[Transform], part: impl Fn(&Transform) -> T) -> Curve<T> {
    let first = part(&samples[0]);
    if samples.iter().all(|local| part(local) == first) {
        return Curve::constant(first);
    }
    times.iter().zip(samples).map(|(time, local)| (*time as f32, part(local))).collect()
}
