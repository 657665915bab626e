//! Feet that go as a pose has them, but hold the ground while they are on it, and step when they are left behind.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use understudy_motion::smoothstep;

use super::{Foot, FootPlan, Legs, Plan, least_lift};
use crate::travel::Travel;
use crate::{closing, share_of_rest};

/// A foot is on the ground below the first lift, and off it again above the second.
const DOWN: [f32; 2] = [0.022, 0.032];
/// Radians of roll and of pitch beyond which a foot lies, and bears no weight.
const UPRIGHT: [f32; 2] = [0.6, 1.3];
/// A second. A foot that goes faster over the ground slides on purpose. To this comes a share of the body's own speed.
const CREEP: f32 = 0.3;
const OF_BODY_SPEED: f32 = 0.6;
const FASTEST_HELD: f32 = 1.3;
/// How far from the body's axis the feet are, for the speed that a turn gives them.
const STANCE_RADIUS: f32 = 0.4;
/// A foot that is this far from its place, or so many radians, takes a step. At the second pair it is dragged.
const MISPLACED: [f32; 2] = [0.08, 0.33];
const DRAGGED: [f32; 2] = [0.4, 1.1];
/// On a body that stands, it waits for its step this much further off.
const AWAITING_STEP: f32 = 0.3;
/// A second. On a body that is faster, the clip has steps of its own.
const STANDING: f32 = 0.5;
const STEP_TIME: f32 = 0.32;
/// A step lands where its foot belongs this much later, so that a turn takes few.
const LEAD: f32 = 0.2;
/// The lag with which a foot that is let go rejoins its pose.
const REJOINING: f32 = 0.07;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Holder([Held; 2]);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Held {
    shown: Foot,
    /// These two are as they were last given to [`Holder::advance`].
    posed: Foot,
    aim: Foot,
    grip: Grip,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Grip {
    Free,
    Planted,
    Stepping { landing: Foot, progress: f32 },
}

impl Holder {
    /// Takes over feet that are `shown` so, and doing what their plans say.
    pub(crate) fn new(shown: [(Foot, FootPlan); 2], posed: [Foot; 2], aims: [Foot; 2]) -> Self {
        Self([0, 1].map(|side| {
            let grip = match shown[side].1.0 {
                Plan::Planted => Grip::Planted,
                Plan::Stepping { landing, progress, .. } => Grip::Stepping { landing, progress: progress.min(0.5) },
                Plan::Free => Grip::Free,
            };
            Held { shown: shown[side].0, posed: posed[side], aim: aims[side], grip }
        }))
    }

    pub(crate) fn at(feet: [Foot; 2]) -> Self {
        Self(feet.map(|foot| Held { shown: foot, posed: foot, aim: foot, grip: Grip::Free }))
    }

    /// Another clip has begun, so that the change of aim is no movement.
    pub(crate) fn aim_anew(&mut self, aims: [Foot; 2]) {
        self.0.iter_mut().zip(aims).for_each(|(held, aim)| held.aim = aim);
    }

    /// `posed` are the pose's feet. In a transition it is still on its way to a clip whose own feet are the `aims`.
    pub(crate) fn advance(&mut self, posed: [Foot; 2], aims: [Foot; 2], may_plant: bool, travel: &Travel, legs: &Legs) {
        for (side, held) in self.0.iter_mut().enumerate() {
            held.advance(posed[side], aims[side], may_plant, travel, legs);
        }
        let misplacement = self.0.each_ref().map(|held| {
            let stray = held.shown.flat() - held.aim.flat();
            (stray.base.length() / (MISPLACED[0] * legs.length)).max(stray.yaw.abs() / MISPLACED[1])
        });
        // Into a turn, the foot on its inside goes first, or the legs would cross.
        let inside = 0.2 * travel.turn_rate.clamp(-1.0, 1.0);
        let side = usize::from(misplacement[1] > misplacement[0] + inside);
        let stands = travel.velocity.with_y(0.0).length() < STANDING * legs.length;
        if stands && misplacement[side] > 1.0 && self.0.iter().all(|held| held.grip == Grip::Planted) {
            self.0[side].grip = Grip::Stepping { landing: aims[side].flat(), progress: 0.0 };
        }
    }

    pub(crate) fn feet(&self) -> [(Foot, FootPlan); 2] {
        self.0.each_ref().map(|held| {
            let plan = match held.grip {
                Grip::Free => Plan::Free,
                Grip::Planted => Plan::Planted,
                Grip::Stepping { landing, progress } => Plan::Stepping { landing, progress, along: along(progress) },
            };
            (held.shown, FootPlan(plan))
        })
    }
}

/// The share of its way that a step has gone. It lifts first, and comes down last.
fn along(progress: f32) -> f32 {
    smoothstep(0.08, 0.92, progress)
}

impl Held {
    fn advance(&mut self, posed: Foot, aim: Foot, may_plant: bool, travel: &Travel, legs: &Legs) {
        let (pivot, slip) = self.least_slip(aim, travel, legs);
        let is_held = self.grip != Grip::Free;
        let body_speed = OF_BODY_SPEED * travel.velocity.with_y(0.0).length() / legs.length;
        let allowed = (CREEP + body_speed).min(FASTEST_HELD) + STANCE_RADIUS * travel.turn_rate.abs();
        let may_bear = may_plant && aim.roll.abs() < UPRIGHT[0] && aim.pitch.abs() < UPRIGHT[1];
        let is_down = may_bear
            && aim.base.y < DOWN[usize::from(is_held)] * legs.length
            && slip < allowed * legs.length * if is_held { 2.0 } else { 1.0 };

        let kept = 1.0 - closing(travel.seconds, REJOINING);
        // Along the floor it waits until it is clear, since that would be a slide.
        let clear =
            if may_bear { smoothstep(DOWN[0] / 2.0, 2.0 * DOWN[1], self.shown.base.y / legs.length) } else { 1.0 };
        let stray = self.shown - self.posed;
        let rejoining = posed + stray * kept + stray.flat() * ((1.0 - kept) * (1.0 - clear));
        let mut print = travel.leave(self.shown).flat();
        let mut lift = aim.base.y + (self.shown.base.y - self.aim.base.y) * kept;
        self.grip = match self.grip {
            _ if !is_down => Grip::Free,
            Grip::Free if rejoining.base.y > least_lift(0.5, legs.length) => {
                (print, lift) = (rejoining.flat(), rejoining.base.y);
                Grip::Stepping { landing: aim.flat(), progress: 0.5 }
            }
            Grip::Free => {
                (print, lift) = (rejoining.flat(), rejoining.base.y);
                Grip::Planted
            }
            Grip::Planted => {
                // The clip may twist it on its heel or its ball.
                let twisted = Foot { yaw: print.yaw + (aim - self.aim).yaw, ..print };
                let base = print.base + (print.forward() - twisted.forward()) * pivot;
                let stray = Foot { base, ..twisted } - posed.flat();
                let stands = smoothstep(STANDING, 0.0, travel.velocity.with_y(0.0).length() / legs.length);
                let base = stray.base.clamp_length_max((DRAGGED[0] + AWAITING_STEP * stands) * legs.length);
                print = posed.flat() + Foot { base, yaw: stray.yaw.clamp(-DRAGGED[1], DRAGGED[1]), ..stray };
                Grip::Planted
            }
            Grip::Stepping { progress: before, .. } => {
                let progress = (before + travel.seconds / STEP_TIME).min(1.0);
                let landing = travel.ahead(aim.flat(), travel.velocity, (1.0 - progress) * STEP_TIME + LEAD);
                print = print.towards(landing, share_of_rest(along(before), along(progress)));
                let above_arc = self.shown.base.y - self.aim.base.y - least_lift(before, legs.length);
                lift = aim.base.y
                    + least_lift(progress, legs.length)
                    + above_arc * (1.0 - share_of_rest(before, progress));
                if progress < 1.0 { Grip::Stepping { landing, progress } } else { Grip::Planted }
            }
        };
        let placed = Foot { base: print.base.with_y(lift), yaw: print.yaw, ..rejoining };
        (self.shown, self.posed, self.aim) = (if is_down { placed } else { rejoining }, posed, aim);
    }

    /// Of the heel and the ball, the one that the clip and the body move less over the ground: how far along the sole
    /// it is, and its speed.
    fn least_slip(&self, aim: Foot, travel: &Travel, legs: &Legs) -> (f32, f32) {
        let moved = travel.ahead(aim, travel.velocity, travel.seconds);
        let point = |foot: Foot, along: f32| -> Vec3 { foot.base.with_y(0.0) + foot.forward() * along };
        let slip = |along: f32| (along, point(moved, along).distance(point(self.aim, along)) / travel.seconds);
        std::cmp::min_by(slip(legs.sole_length()), slip(0.0), |ball, heel| ball.1.total_cmp(&heel.1))
    }
}
