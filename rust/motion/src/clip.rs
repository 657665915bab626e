use std::ops::Range;

use glam::{Quat, Vec3};

use crate::{ClipInfo, Expression, Skeleton, Transform};

/// A value that can be keyed.
pub trait Interpolate: Copy {
    fn interpolate(self, to: Self, amount: f32) -> Self;
}

impl Interpolate for f32 {
    fn interpolate(self, to: Self, amount: f32) -> Self {
        self + (to - self) * amount
    }
}

impl Interpolate for Vec3 {
    fn interpolate(self, to: Self, amount: f32) -> Self {
        self.lerp(to, amount)
    }
}

impl Interpolate for Quat {
    fn interpolate(self, to: Self, amount: f32) -> Self {
        self.slerp(to, amount)
    }
}

/// Keys joined by straight lines, and held before the first and after the last.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve<T> {
    times: Vec<f32>,
    values: Vec<T>,
}

impl<T: Interpolate> Curve<T> {
    pub fn constant(value: T) -> Self {
        Self { times: vec![0.0], values: vec![value] }
    }

    /// Adds a key at the end. One that would go back in time is ignored.
    pub fn push(&mut self, time: f32, value: T) {
        if time >= self.times.last().copied().unwrap_or(f32::MIN) {
            self.times.push(time);
            self.values.push(value);
        }
    }

    pub fn times(&self) -> &[f32] {
        &self.times
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn is_empty(&self) -> bool {
        self.times.is_empty()
    }

    pub fn keys(&self) -> impl Iterator<Item = (f32, T)> + '_ {
        self.times.iter().copied().zip(self.values.iter().copied())
    }

    /// Without what comes before `start`, which becomes time zero.
    pub(crate) fn starting_at(&self, start: f32) -> Self {
        let later = self.keys().filter(|key| key.0 > start).map(|(time, value)| (time - start, value));
        self.sample(start).map(|value| (0.0, value)).into_iter().chain(later).collect()
    }

    /// Its keys in those `seconds`, whose start becomes time zero, and one at either end.
    pub(crate) fn during(&self, seconds: Range<f32>) -> Self {
        let [first, end] = [seconds.start, seconds.end].map(|time| self.times.partition_point(|&key| key <= time));
        let inner = (first..end).map(|key| (self.times[key], self.values[key])).filter(|key| key.0 < seconds.end);
        let [start, end] = [seconds.start, seconds.end].map(|time| self.sample(time).map(|value| (time, value)));
        start.into_iter().chain(inner).chain(end).map(|(time, value)| (time - seconds.start, value)).collect()
    }

    /// None for a curve without keys.
    pub fn sample(&self, time: f32) -> Option<T> {
        let next = self.times.partition_point(|&key| key <= time);
        if next == 0 || next == self.times.len() || self.times[next - 1] == time {
            return self.values.get(next.saturating_sub(1)).copied();
        }
        let amount = (time - self.times[next - 1]) / (self.times[next] - self.times[next - 1]);
        Some(self.values[next - 1].interpolate(self.values[next], amount))
    }
}

impl<T: Interpolate> FromIterator<(f32, T)> for Curve<T> {
    fn from_iter<I: IntoIterator<Item = (f32, T)>>(keys: I) -> Self {
        let keys = keys.into_iter();
        let count = keys.size_hint().0;
        let mut curve = Self { times: Vec::with_capacity(count), values: Vec::with_capacity(count) };
        keys.for_each(|(time, value)| curve.push(time, value));
        curve
    }
}

/// One bone's keys: local, in its skeleton's units. An empty curve leaves that part of the bone at rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    pub bone: usize,
    pub translation: Curve<Vec3>,
    pub rotation: Curve<Quat>,
    pub scale: Curve<Vec3>,
}

impl Track {
    /// Overwrites the parts of `local` that have keys.
    pub(crate) fn write(&self, time: f32, local: &mut Transform) {
        local.translation = self.translation.sample(time).unwrap_or(local.translation);
        local.rotation = self.rotation.sample(time).unwrap_or(local.rotation);
        local.scale = self.scale.sample(time).unwrap_or(local.scale);
    }

    pub(crate) fn during(&self, seconds: Range<f32>) -> Self {
        let (translation, rotation) = (self.translation.during(seconds.clone()), self.rotation.during(seconds.clone()));
        Self { bone: self.bone, translation, rotation, scale: self.scale.during(seconds) }
    }

    pub fn is_finite(&self) -> bool {
        self.rotation.values.iter().all(|key| key.is_finite())
            && [&self.translation, &self.scale].iter().all(|curve| curve.values.iter().all(|key| key.is_finite()))
    }
}

/// Keyed motion on one skeleton: a take as it was read, or a result.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    pub name: String,
    /// Seconds. Keys count from zero.
    pub duration: f32,
    /// The rate at which the motion was authored or sampled. Keys need not fall on its frames.
    pub frame_rate: f32,
    pub tracks: Vec<Track>,
    pub expressions: Vec<Expression>,
    pub info: ClipInfo,
}

impl Clip {
    /// The name of a take that leads into the one before it, which is a loop.
    pub const LEAD_IN: &str = "(lead-in)";

    /// Keys of which nothing else is known.
    pub fn new(name: impl Into<String>, duration: f32, frame_rate: f32, tracks: Vec<Track>) -> Self {
        Self { name: name.into(), duration, frame_rate, tracks, expressions: Vec::new(), info: ClipInfo::default() }
    }

    /// Every bone's local transform at `time`.
    pub fn pose(&self, skeleton: &Skeleton, time: f32) -> Vec<Transform> {
        let mut pose = skeleton.rest_pose();
        self.write_pose(time, &mut pose);
        pose
    }

    /// Overwrites what the clip keys, and leaves the rest of `pose` alone.
    pub(crate) fn write_pose(&self, time: f32, pose: &mut [Transform]) {
        for track in &self.tracks {
            if let Some(local) = pose.get_mut(track.bone) {
                track.write(time, local);
            }
        }
    }

    pub fn key_count(&self) -> usize {
        let keys = |track: &Track| track.translation.times.len() + track.rotation.times.len() + track.scale.times.len();
        self.tracks.iter().map(keys).sum()
    }
}
