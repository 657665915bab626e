//! Between a composite's time and a layer's place in its clip, which plays lap after lap.

use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use glam::Vec3;

use super::layer::Layer;

/// Seconds. No clip or composite counts as shorter, so that laps can be counted.
pub(super) const SHORTEST: f32 = 1e-3;
/// Laps whose events are listed: those of a half-second cycle for an hour, and a bound on what a blur of laps costs.
const MOST_LISTED_LAPS: usize = 7200;
/// Seconds within which two events are one.
pub(super) const INSTANT: f32 = 1e-4;

#[derive(Clone, Copy)]
pub(super) struct Schedule {
    /// Seconds in the composite.
    pub duration: f32,
    /// Seconds in the clip.
    pub length: f32,
    /// Seconds of the clip in one of the composite.
    pub speed: f64,
    offset: f64,
}

impl Schedule {
    /// A layer that `has_legs` and steps runs a whole number of cycles: fading between two phases would slide its feet.
    pub(super) fn new(layer: &Layer, duration: f32, has_legs: bool) -> Self {
        let (info, length) = (&layer.clip.info, layer.clip.duration.max(SHORTEST));
        let steps = has_legs && (info.stride_velocity != Vec3::ZERO || !info.footfalls.is_empty());
        let speed = f64::from(layer.speed);
        let laps = f64::from(duration) * speed.abs() / f64::from(length);
        // The pace changes by the smaller ratio, which is at most √2. A clip that is cut shorter still is only faded.
        let whole = if laps * laps < laps.floor() * laps.ceil() { laps.floor() } else { laps.ceil() };
        let speed = if steps && laps >= FRAC_1_SQRT_2 { speed * whole / laps } else { speed };
        Self { duration, length, speed, offset: layer.offset.into() }
    }

    /// The laps played by `time` in the composite, counting the offset.
    pub(super) fn laps_at(&self, time: f32) -> f64 {
        (self.offset + f64::from(time) * self.speed) / f64::from(self.length)
    }

    /// When a moment of the clip comes in the composite, in order.
    pub(super) fn times_of(&self, moment: f32) -> Vec<f32> {
        let is_within = |time: &f32| (-INSTANT..=self.duration + INSTANT).contains(time);
        let mut times: Vec<f32> = self.laps().map(|lap| self.time_of(lap, moment)).filter(is_within).collect();
        // The composite loops, so its two ends are one moment.
        if times.len() > 1 && times[times.len() - 1] - times[0] > self.duration - INSTANT {
            times.pop();
        }
        times.into_iter().map(|time| time.clamp(0.0, self.duration)).collect()
    }

    /// When a span of the clip is played in the composite, in order.
    pub(super) fn spans_of(&self, span: Range<f32>) -> impl Iterator<Item = Range<f32>> {
        let spans = self.laps().map(move |lap| {
            let [one, other] = [span.start, span.end].map(|moment| self.time_of(lap, moment).clamp(0.0, self.duration));
            one.min(other)..one.max(other)
        });
        spans.filter(|span| span.end - span.start > INSTANT)
    }

    /// The laps of which some part is played, in the order of playing. None for a held pose.
    fn laps(&self) -> impl Iterator<Item = f64> + use<> {
        let direction = self.speed.signum();
        let margin = direction * f64::from(INSTANT / self.length);
        let [first, last] = [self.laps_at(0.0) + margin, self.laps_at(self.duration) - margin].map(f64::floor);
        let count = if self.speed == 0.0 { 0.0 } else { (last - first).abs() + 1.0 };
        (0..MOST_LISTED_LAPS.min(count as usize)).map(move |lap| first + direction * lap as f64)
    }

    fn time_of(&self, lap: f64, moment: f32) -> f32 {
        ((lap * f64::from(self.length) + f64::from(moment) - self.offset) / self.speed) as f32
    }
}
