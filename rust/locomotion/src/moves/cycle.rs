//! When each foot of a gait is down.

use std::ops::Range;

use glam::Vec3;
use understudy_motion::Rig;

use super::reel::Reel;
use crate::feet::{Foot, Legs};

/// Samples a second. A sprinter's foot is down for only two or three of a clip's frames.
const RATE: f32 = 120.0;
/// A foot is down while its lift and its slip, as shares of these, sum to less than 1. Slip is by the body's speed.
const DOWN: f32 = 0.06;
const SLIP: f32 = 0.75;
/// A stance that is shorter than this share of the longest is a scuff. A gap that is, is a wobble within a stance.
const BRIEF: f32 = 0.4;
/// How long both feet may rest, in a gait.
const PAUSE: f32 = 0.3;

/// A loop's feet over the ground.
pub(super) struct Cycles {
    /// Left and right. Their times may pass the clip's end, and each of the right's follows one of the left's.
    pub stances: [Vec<Range<f32>>; 2],
    /// Evenly spaced, with the last as the first.
    feet: Vec<[Foot; 2]>,
    duration: f32,
    pub velocity: Vec3,
}

impl Cycles {
    /// None unless both feet take steps, and as many.
    pub(super) fn find(reel: &Reel, velocity: Vec3, rig: &Rig, legs: &Legs) -> Option<Self> {
        let (count, mut pose) = ((reel.duration * RATE).ceil() as usize, reel.first_pose().clone());
        let feet = (0..=count).map(|sample| {
            reel.mix_into(&mut pose, reel.duration * sample as f32 / count as f32, 1.0);
            legs.feet(rig, &pose)
        });
        let mut cycles = Self { stances: Default::default(), feet: feet.collect(), duration: reel.duration, velocity };
        let [left, mut right] = [0, 1].map(|side| cycles.find_stances(side, legs));
        let first = middle(left.first()?);
        for stance in &mut right {
            let laps = ((middle(stance) - first) / reel.duration).floor() * reel.duration;
            *stance = stance.start - laps..stance.end - laps;
        }
        right.sort_by(|one, other| one.start.total_cmp(&other.start));
        cycles.stances = [left, right];
        (cycles.stances[0].len() == cycles.stances[1].len()).then_some(cycles)
    }

    /// The time of one left and one right step.
    pub(super) fn period(&self) -> f32 {
        self.duration / self.stances[0].len() as f32
    }

    /// The share of the time for which that foot is down.
    pub(super) fn duty(&self, side: usize) -> f32 {
        self.stances[side].iter().map(|stance| stance.end - stance.start).sum::<f32>() / self.duration
    }

    /// Whether it begins and ends standing, as a dodge does.
    pub(super) fn has_pause(&self) -> bool {
        let (slowest, apart) = (SLIP * self.velocity.length() / RATE, |feet: [Foot; 2]| feet[0].base - feet[1].base);
        let rests = |pair: &&[[Foot; 2]]| apart(pair[0]).distance(apart(pair[1])) < slowest;
        let pairs = self.feet.windows(2);
        (pairs.clone().take_while(rests).count() + pairs.rev().take_while(rests).count()) as f32 > PAUSE * RATE
    }

    /// On ground that the body leaves from the origin. Any time will do.
    pub(super) fn on_ground(&self, side: usize, time: f32) -> Foot {
        let place = (time / self.duration).rem_euclid(1.0) * (self.feet.len() - 1) as f32;
        let sample = (place as usize).min(self.feet.len() - 2);
        let foot = self.feet[sample][side].towards(self.feet[sample + 1][side], place - sample as f32);
        Foot { base: foot.base + self.velocity * time, ..foot }
    }

    fn find_stances(&self, side: usize, legs: &Legs) -> Vec<Range<f32>> {
        let (count, lift) = (self.feet.len() - 1, |sample: usize| self.feet[sample][side].base.y);
        let (step, lowest) = (self.duration / count as f32, (0..count).map(lift).fold(f32::MAX, f32::min));
        let is_down = |sample: usize| {
            let [before, after] = [-1.0, 1.0].map(|by| self.on_ground(side, (sample as f32 + by) * step));
            let slip = |along: f32| {
                (after.base - before.base + (after.forward() - before.forward()) * along).with_y(0.0).length()
            };
            let slip = slip(0.0).min(slip(legs.sole_length())) / (2.0 * step);
            (lift(sample % count) - lowest.max(0.0)).max(0.0) / (DOWN * legs.length)
                + slip / (SLIP * self.velocity.length())
                < 1.0
        };
        // From the top of a swing, so that no stance is cut in two.
        let top = (0..count).max_by(|&one, &other| lift(one).total_cmp(&lift(other))).unwrap_or_default();
        let samples: Vec<usize> = (top..top + count).filter(|&sample| is_down(sample)).collect();
        let longest = |gap: usize| samples.chunk_by(|one, next| next - one <= gap).map(<[_]>::len).max().unwrap_or(0);
        let gap = 1 + (BRIEF * longest(1) as f32) as usize;
        let stances =
            samples.chunk_by(|one, next| next - one <= gap).filter(|it| it.len() as f32 > BRIEF * longest(gap) as f32);
        stances.filter(|it| it.len() > 1).map(|it| it[0] as f32 * step..it[it.len() - 1] as f32 * step).collect()
    }
}

pub(super) fn middle(stance: &Range<f32>) -> f32 {
    stance.start.midpoint(stance.end)
}
