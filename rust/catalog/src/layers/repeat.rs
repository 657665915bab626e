//! Playing a layer's clip over and over, so that both it and the composite join up.

use glam::{Quat, Vec3};

use super::Layer;
use understudy_motion::{Curve, Interpolate, part_of, smoothstep};

/// Seconds over which ends that do not meet are blended.
const SEAM: f32 = 0.25;

/// A value with gaps that can be measured and added.
pub(super) trait Offset: Interpolate + PartialEq {
    /// `self`, moved by `amount` times the change that takes `from` to `to`.
    fn moved(self, from: Self, to: Self, amount: f32) -> Self;
}

impl Offset for Vec3 {
    fn moved(self, from: Self, to: Self, amount: f32) -> Self {
        self + (to - from) * amount
    }
}

impl Offset for Quat {
    fn moved(self, from: Self, to: Self, amount: f32) -> Self {
        (part_of(to * from.conjugate(), amount) * self).normalize()
    }
}

/// Where in its clip a layer is.
#[derive(Clone, Copy)]
struct Place {
    time: f32,
    laps: f32,
    /// How much of the gap between the clip's ends has been closed by now.
    closed: f32,
}

/// A layer's place at each frame of a composite.
pub(super) struct Schedule {
    length: f32,
    /// The place, and near the composite's end also the place that leads into its start, with that one's share.
    frames: Vec<(Place, Option<(Place, f32)>)>,
}

impl Schedule {
    pub(super) fn new(layer: &Layer, times: &[f32]) -> Self {
        let (length, duration) = (layer.clip.duration.max(1e-3), times[times.len() - 1]);
        let place = |time: f32| {
            let laps = (f64::from(layer.offset) + f64::from(time) * f64::from(layer.speed)) / f64::from(length);
            let time = laps.rem_euclid(1.0) as f32 * length;
            Place { time, laps: laps.floor() as f32, closed: smoothstep(length - SEAM.min(length / 4.0), length, time) }
        };
        let frames = times.iter().map(|&time| {
            let share = smoothstep(duration - SEAM.min(duration / 4.0), duration, time);
            (place(time), (share > 0.0).then(|| (place(time - duration), share)))
        });
        Self { length, frames: frames.collect() }
    }

    /// A value a frame. A curve that `travels` goes on from where each lap ended, and is not brought back.
    pub(super) fn play<T: Offset>(&self, curve: &Curve<T>, travels: bool) -> Option<Vec<T>> {
        let (first, last) = (curve.sample(0.0)?, curve.sample(self.length)?);
        let at = |place: Place| {
            let value = curve.sample(place.time).unwrap_or(first);
            match travels {
                true => value.moved(first, last, place.laps),
                false if place.closed > 0.0 && first != last => value.moved(last, first, place.closed),
                false => value,
            }
        };
        let value = |&(place, lead_in): &(Place, Option<(Place, f32)>)| match lead_in {
            Some((lead_in, 1.0)) if !travels => at(lead_in),
            Some((lead_in, share)) if !travels => at(place).interpolate(at(lead_in), share),
            _ => at(place),
        };
        Some(if curve.times().len() == 1 {
            vec![first; self.frames.len()]
        } else {
            self.frames.iter().map(value).collect()
        })
    }
}
