//! One way of stepping, taken apart so that it can be blended and warped.

use std::sync::Arc;

use glam::Vec3;

use super::cycle::{Cycles, middle};
use super::pace::Phase;
use super::reel::Reel;
use crate::feet::Foot;

/// In a stance and in a swing.
const SAMPLES: usize = 33;

pub(super) struct Gait {
    pub reel: Arc<Reel>,
    /// Radians to the left of +Z.
    pub heading: f32,
    pub speed: f32,
    pub period: f32,
    /// The middles of the left foot's stances, and then the first of the next lap. At each, the phase is whole.
    beats: Vec<f32>,
    pub feet: [Stepping; 2],
}

/// What one foot does in a cycle.
pub(super) struct Stepping {
    /// The phase at the middle of its stance, and the share of the cycle that this lasts.
    pub middle: f32,
    pub duty: f32,
    /// Its print, as the body sees it then.
    pub home: Foot,
    stance: [Foot; SAMPLES],
    swing: [Swing; SAMPLES],
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Swing {
    /// The share of the way from print to print. It never goes back.
    pub along: f32,
    /// How the foot differs from a print at that point.
    pub shape: Foot,
}

impl Gait {
    pub(super) fn new(reel: Arc<Reel>, cycles: &Cycles) -> Self {
        let mut beats: Vec<f32> = cycles.stances[0].iter().map(middle).collect();
        beats.push(beats[0] + reel.duration);
        let Vec3 { x, z, .. } = cycles.velocity;
        let feet = [0, 1].map(|side| Stepping::new(cycles, side, reel.duration));
        Self { reel, heading: x.atan2(z), speed: x.hypot(z), period: cycles.period(), beats, feet }
    }

    pub(super) fn time_at(&self, phase: Phase) -> f32 {
        let beat = phase.cycle as usize % (self.beats.len() - 1);
        (self.beats[beat] + (self.beats[beat + 1] - self.beats[beat]) * phase.fraction).rem_euclid(self.reel.duration)
    }
}

impl Stepping {
    /// From the clip's first cycle.
    fn new(cycles: &Cycles, side: usize, duration: f32) -> Self {
        let stance = cycles.stances[side][0].clone();
        let landing = cycles.stances[side].get(1).map_or(stance.start + duration, |next| next.start);
        let at = |from: f32, to: f32, sample: usize| cycles.on_ground(side, from + (to - from) * share(sample));
        let print = cycles.on_ground(side, middle(&stance)).flat();

        let [lifted, landed] = [stance.end, landing].map(|time| cycles.on_ground(side, time));
        // The ends are those of the stance, even if the next one begins a little otherwise.
        let seam = Foot { base: Vec3::ZERO, yaw: 0.0, ..cycles.on_ground(side, stance.start) - landed };
        let (way, mut along) = ((landed.base - lifted.base).with_y(0.0), 0.0f32);
        let swing = std::array::from_fn(|sample| {
            let foot = at(stance.end, landing, sample);
            let reached = (foot.base - lifted.base).dot(way) / way.length_squared().max(1e-9);
            // Something is left to the end, for a landing that moves late.
            along = along.max(reached.min(1.0 - 0.5 * (1.0 - share(sample)).powi(2)));
            let (on_way, in_time) = (lifted.towards(landed, along), lifted.towards(landed, share(sample)));
            let under = Foot { base: on_way.base.with_y(in_time.base.y), ..in_time.flat() };
            Swing { along, shape: foot - under + seam * share(sample) }
        });
        Self {
            middle: ((middle(&stance) - middle(&cycles.stances[0][0])) / cycles.period()).min(0.9),
            duty: cycles.duty(side),
            home: Foot { base: print.base - cycles.velocity * middle(&stance), ..print },
            stance: std::array::from_fn(|sample| Foot {
                base: Vec3::ZERO,
                yaw: 0.0,
                ..at(stance.start, stance.end, sample)
            }),
            swing,
        }
    }

    pub(super) fn stance(&self, progress: f32) -> Foot {
        let (from, to, onward) = around(&self.stance, progress);
        from.towards(to, onward)
    }

    pub(super) fn swing(&self, progress: f32) -> Swing {
        let (from, to, onward) = around(&self.swing, progress);
        Swing { along: from.along + (to.along - from.along) * onward, shape: from.shape.towards(to.shape, onward) }
    }
}

fn share(sample: usize) -> f32 {
    sample as f32 / (SAMPLES - 1) as f32
}

fn around<T: Copy>(samples: &[T; SAMPLES], progress: f32) -> (T, T, f32) {
    let place = progress.clamp(0.0, 1.0) * (SAMPLES - 1) as f32;
    let sample = (place as usize).min(SAMPLES - 2);
    (samples[sample], samples[sample + 1], place - sample as f32)
}
