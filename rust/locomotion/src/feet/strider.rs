//! Feet that go through a gait, from one footprint to the next.
//!
//! A planted foot stays where it is on the ground, whatever the body does. A swinging one closes on the place that the
//! body will be over at the middle of its next stance. So no speed, heading or turn can make either slide.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use understudy_motion::smoothstep;

use super::{Foot, FootPlan, Plan};
use crate::moves::{Pace, Phase};
use crate::travel::Travel;
use crate::{closing, share_of_rest};

/// A planted foot may trail by this, or by so many times what its gait has, before the step is hurried.
const TRAIL: f32 = 0.25;
const TRAIL_OF_GAIT: f32 = 1.15;
/// How many times as fast a hurried step may be.
const HURRY: f32 = 2.0;
/// A foot that is this much further from under the body than it may trail, or twisted by so many radians, lets go.
const OVERREACH: f32 = 0.12;
const TWIST: f32 = 1.2;
/// The progress of a swing over which its landing becomes final.
const COMMITTING: [f32; 2] = [0.65, 0.85];
/// Cycles. A longer frame could pass over a whole stance.
const LONGEST_ADVANCE: f32 = 0.25;
/// The lag with which a foot gives up the pose in which the gait took it over.
const EASING: f32 = 0.06;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Strider([Step; 2]);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Step {
    /// Where it is planted, or in a swing the point of the floor that it has reached.
    print: Foot,
    /// None while it is planted.
    landing: Option<Foot>,
    /// Cycles since the middle of the stance.
    phase: f32,
    /// Of the stance or the swing, from 0 to 1. It never goes back, however the gait changes.
    progress: f32,
    /// What is left of the pose in which it was taken over.
    ease: Foot,
}

impl Strider {
    /// Takes the `feet` over as they are, and sets the `phase` to suit them: one lifts, or after a jump one lands.
    pub(crate) fn new(feet: [Foot; 2], pace: &Pace, is_landing: bool, phase: &mut Phase) -> Self {
        let readiness = |side: usize| {
            let stray = feet[side] - pace.home[side];
            3.0 * stray.base.y - stray.base.dot(pace.direction) - 0.5 * pace.home[side].base.dot(pace.direction)
        };
        let lifting = usize::from(readiness(1) > readiness(0));
        let (side, since_middle) = if is_landing { (1 - lifting, -0.5) } else { (lifting, 0.5) };
        phase.jump_to(pace.middle[side] + since_middle * pace.duty[side] + 1e-3);
        Self([0, 1].map(|side| {
            let (duty, print) = (pace.duty[side], feet[side].flat());
            let since_landing = (phase.fraction - pace.middle[side] + duty / 2.0).rem_euclid(1.0);
            let (landing, progress) = match since_landing < duty {
                true => (None, since_landing / duty),
                false => (Some(print), (since_landing - duty) / (1.0 - duty)),
            };
            let mut step = Step { print, landing, phase: since_landing - duty / 2.0, progress, ease: Foot::default() };
            step.ease = feet[side] - step.foot(side, pace);
            step
        }))
    }

    /// `velocity` is the body's, as of now.
    pub(crate) fn advance(&mut self, pace: &Pace, velocity: Vec3, travel: &Travel, phase: &mut Phase) {
        for step in &mut self.0 {
            (step.print, step.landing) = (travel.leave(step.print), step.landing.map(|it| travel.leave(it)));
            step.ease = step.ease * (1.0 - closing(travel.seconds, EASING));
        }
        let hurried = [0, 1].map(|side| self.0[side].rate_to_lift_in_time(side, pace, velocity));
        let rate = hurried[0].max(hurried[1]).clamp(1.0 / pace.period, HURRY / pace.period);
        let rate = rate.min(LONGEST_ADVANCE / travel.seconds);
        phase.advance(rate * travel.seconds);
        for (side, step) in self.0.iter_mut().enumerate() {
            let before = step.phase;
            step.phase += (phase.fraction - pace.middle[side] - before + 0.5).rem_euclid(1.0) - 0.5;
            step.advance(side, rate, pace, velocity, travel);
        }
    }

    pub(crate) fn feet(&self, pace: &Pace) -> [(Foot, FootPlan); 2] {
        [0, 1].map(|side| {
            let step @ &Step { landing, progress, .. } = &self.0[side];
            let stepping = |landing| Plan::Stepping { landing, progress, along: pace.swing(side, progress).along };
            (step.foot(side, pace) + step.ease, FootPlan(landing.map_or(Plan::Planted, stepping)))
        })
    }

    pub(crate) fn is_on_both_feet(&self) -> bool {
        self.0.iter().all(|step| step.landing.is_none())
    }
}

impl Step {
    fn foot(&self, side: usize, pace: &Pace) -> Foot {
        self.print
            + if self.landing.is_some() {
                pace.swing(side, self.progress).shape
            } else {
                pace.stance(side, self.progress)
            }
    }

    fn longest_trail(side: usize, pace: &Pace) -> f32 {
        (TRAIL * pace.leg_length).max(TRAIL_OF_GAIT * pace.stride * pace.duty[side] / 2.0)
    }

    /// Cycles a second.
    fn rate_to_lift_in_time(&self, side: usize, pace: &Pace, velocity: Vec3) -> f32 {
        let (direction, speed) = velocity.normalize_and_length();
        let room = Self::longest_trail(side, pace) - (pace.home[side].base - self.print.base).dot(direction);
        let left = if self.landing.is_none() { pace.duty[side] / 2.0 - self.phase } else { 0.0 };
        left * speed / room.max(1e-3)
    }

    fn advance(&mut self, side: usize, rate: f32, pace: &Pace, velocity: Vec3, travel: &Travel) {
        let (duty, home, mut cycles) = (pace.duty[side], pace.home[side], rate * travel.seconds);
        if self.landing.is_none() {
            let (left, stray) = (duty / 2.0 - self.phase, self.print - home);
            let farthest = Self::longest_trail(side, pace) + OVERREACH * pace.leg_length;
            let is_leaving = stray.base.dot(velocity) < 0.0 && stray.base.length() > farthest;
            if left > 0.0 && !is_leaving && stray.yaw.abs() < TWIST {
                self.progress += (1.0 - self.progress) * cycles / (cycles + left);
                return;
            }
            let planted = self.foot(side, pace);
            (self.landing, self.progress, cycles) = (Some(self.print), 0.0, cycles.min(left.abs()));
            self.ease = self.ease + (planted - self.foot(side, pace)) * f32::from(left > 0.0);
        }

        let (left, before) = (1.0 - duty / 2.0 - self.phase, self.progress);
        self.progress = if left > 0.0 { before + (1.0 - before) * cycles / (cycles + left) } else { 1.0 };
        let to_middle = (duty / 2.0 * pace.period).min(Self::longest_trail(side, pace) / velocity.length());
        let wanted = travel.ahead(home, velocity, left / rate + to_middle);
        let is_final = smoothstep(COMMITTING[0], COMMITTING[1], before);
        let landing = wanted.towards(self.landing.filter(|&it| it != self.print).unwrap_or(wanted), is_final);
        let [from, to] = [before, self.progress].map(|progress| pace.swing(side, progress).along);
        (self.print, self.landing) = (self.print.towards(landing, share_of_rest(from, to)), Some(landing));
        if left <= 0.0 {
            (self.print, self.landing, self.progress) = (landing, None, (-left / duty).min(1.0));
            self.phase -= 1.0;
        }
    }
}
