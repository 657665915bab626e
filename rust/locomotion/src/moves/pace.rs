//! The blend of gaits for one velocity, with its stride and its cadence warped to cover the ground.

use glam::{FloatExt, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use understudy_motion::pose::LocalPose;
use understudy_motion::{shorter_way, smoothstep};

use super::MoveSet;
use super::gait::{Gait, Swing};
use crate::feet::{Foot, least_lift};

/// How much a difference in heading counts against one in speed.
const HEADING_WEIGHT: f32 = 2.0;
/// A gait with less than this share is left out.
const SLIGHT: f32 = 0.04;
/// Of a change in speed, the power that goes into the cadence: for a runner and for a walker, by their duties.
const CADENCE: [f32; 2] = [0.2, 0.42];
const DUTIES: [f32; 2] = [0.35, 0.55];
/// How many times as long as in its clips a cycle may last, and a stride may be.
const SLOWEST: f32 = 1.25;
const LONGEST: f32 = 1.7;
/// A stance covers at most this many times the ground that it does in its clips. Beyond that, it is cut short.
const LONGEST_STANCE: f32 = 1.08;
/// Stepping on the spot has this period and duty.
const SHUFFLE: [f32; 2] = [0.85, 0.6];
/// How much shorter a stride is by the square of the ground's slope, down to this period.
const CLIMBING: f32 = 3.0;
const QUICKEST_CLIMB: f32 = 0.62;

/// How far the stepping has got. A cycle begins at the middle of the left foot's stance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Phase {
    pub cycle: u32,
    pub fraction: f32,
}

impl Phase {
    pub(crate) fn advance(&mut self, cycles: f32) {
        self.cycle = self.cycle.wrapping_add((self.fraction + cycles) as u32);
        self.jump_to(self.fraction + cycles);
    }

    pub(crate) fn jump_to(&mut self, fraction: f32) {
        self.fraction = fraction.rem_euclid(1.0);
    }
}

/// Arrays are left and right.
pub(crate) struct Pace<'a> {
    moves: &'a MoveSet,
    /// Gaits, with shares that sum to 1.
    shares: Vec<(usize, f32)>,
    /// How much of the gaits shows, and not of the idle.
    vigour: f32,
    pub direction: Vec3,
    pub period: f32,
    /// The ground that a cycle covers.
    pub stride: f32,
    pub middle: [f32; 2],
    pub duty: [f32; 2],
    pub home: [Foot; 2],
    pub leg_length: f32,
}

impl<'a> Pace<'a> {
    /// The velocity's Y is how fast the ground rises.
    pub(crate) fn new(moves: &'a MoveSet, velocity: Vec3) -> Self {
        let (direction, speed) = velocity.with_y(0.0).normalize_and_length();
        let shares = if speed > 0.0 { shares(&moves.gaits, direction.x.atan2(direction.z), speed) } else { Vec::new() };
        let mean =
            |of: &dyn Fn(&Gait) -> f32| shares.iter().map(|&(gait, share)| of(&moves.gaits[gait]) * share).sum::<f32>();
        let (own_period, own_stride) = (mean(&|gait| gait.period), mean(&|gait| gait.speed * gait.period));
        let own_duty = [0, 1].map(|side| mean(&|gait| gait.feet[side].duty));

        let (mut period, mut stretch) = (SHUFFLE[0].min(moves.legs.length / speed), 0.0);
        if !shares.is_empty() {
            let haste = speed * own_period / own_stride;
            let walking = smoothstep(DUTIES[0], DUTIES[1], own_duty[0].midpoint(own_duty[1]));
            let slowing = haste.powf(-CADENCE[0].lerp(CADENCE[1], walking)).min(SLOWEST).min(LONGEST / haste);
            let level = SHUFFLE[0].lerp(own_period * slowing, smoothstep(0.0, 0.35, haste));
            period = (level / (1.0 + CLIMBING * (velocity.y / speed).powi(2))).max(level.min(QUICKEST_CLIMB));
            stretch = speed * period / own_stride;
        }
        let vigour = stretch.min(1.0);
        let home = [0, 1].map(|side| {
            let idle = moves.idle_feet[side].flat();
            shares
                .iter()
                .fold(idle, |home, &(gait, share)| home + (moves.gaits[gait].feet[side].home - idle) * (share * vigour))
        });
        Self {
            middle: [0, 1].map(|side| (side as f32 / 2.0).lerp(mean(&|gait| gait.feet[side].middle), vigour)),
            duty: own_duty
                .map(|duty| (duty * (LONGEST_STANCE / stretch).min(1.0)).lerp(SHUFFLE[1], (1.0 - vigour).powi(2))),
            stride: speed * period,
            leg_length: moves.legs.length,
            moves,
            shares,
            vigour,
            direction,
            period,
            home,
        }
    }

    /// How a planted foot differs from its print.
    pub(crate) fn stance(&self, side: usize, progress: f32) -> Foot {
        self.gaits().fold(self.at_ease(side), |sum, (gait, share)| sum + gait.feet[side].stance(progress) * share)
    }

    pub(crate) fn swing(&self, side: usize, progress: f32) -> Swing {
        let mut sum = Swing { along: smoothstep(0.0, 1.0, progress) * (1.0 - self.vigour), shape: self.at_ease(side) };
        for (gait, share) in self.gaits() {
            let swing = gait.feet[side].swing(progress);
            sum = Swing { along: sum.along + swing.along * share, shape: sum.shape + swing.shape * share };
        }
        Swing { shape: sum.shape.lifted_to(sum.shape.base.y.max(least_lift(progress, self.leg_length))), ..sum }
    }

    /// Fills `pose`.
    pub(crate) fn pose(&self, phase: Phase, idle_time: f32, pose: &mut LocalPose) {
        let mut total = if self.vigour < 1.0 - 1e-3 { 1.0 - self.vigour } else { 0.0 };
        if total > 0.0 {
            self.moves.idle.mix_into(pose, idle_time, 1.0);
        }
        for (gait, share) in self.gaits().filter(|&(_, share)| share > 0.0) {
            total += share;
            gait.reel.mix_into(pose, gait.time_at(phase), share / total);
        }
    }

    /// The one that shows most, unless the idle shows more.
    pub(crate) fn leading_gait(&self) -> Option<usize> {
        self.shares.iter().max_by(|one, other| one.1.total_cmp(&other.1)).map(|it| it.0).filter(|_| self.vigour > 0.25)
    }

    fn gaits(&self) -> impl Iterator<Item = (&'a Gait, f32)> {
        self.shares.iter().map(|&(gait, share)| (&self.moves.gaits[gait], share * self.vigour))
    }

    /// The idle's part in a foot's pitch and roll.
    fn at_ease(&self, side: usize) -> Foot {
        Foot { base: Vec3::ZERO, yaw: 0.0, ..self.moves.idle_feet[side] } * (1.0 - self.vigour)
    }
}

/// Johansen's gradient bands in polar space: each gait's influence falls to nothing on the way to any other.
fn shares(gaits: &[Gait], heading: f32, speed: f32) -> Vec<(usize, f32)> {
    let influence = |own: &Gait| {
        let off = shorter_way(heading - own.heading) * HEADING_WEIGHT;
        let band = |other: &Gait| {
            let mean_speed = own.speed.midpoint(other.speed);
            let apart = shorter_way(other.heading - own.heading) * HEADING_WEIGHT;
            let to_other = Vec2::new((other.speed - own.speed) / mean_speed, apart);
            // Beyond the slowest and the fastest, the blend stays as it is there.
            let speed = speed.clamp(own.speed.min(other.speed), own.speed.max(other.speed));
            1.0 - Vec2::new((speed - own.speed) / mean_speed, off).dot(to_other) / to_other.length_squared().max(1e-6)
        };
        gaits.iter().map(band).fold(1.0, f32::min) - SLIGHT
    };
    let mut shares: Vec<(usize, f32)> = gaits.iter().map(influence).enumerate().filter(|it| it.1 > 0.0).collect();
    let total: f32 = shares.iter().map(|it| it.1).sum();
    shares.iter_mut().for_each(|it| it.1 /= total);
    shares
}
