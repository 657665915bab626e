//! Taking a pose from the flat floor onto slopes and stairs.

use glam::Vec3;
use understudy_motion::pose::LocalPose;
use understudy_motion::{Rig, Side, smoothstep};

use super::footing::{Footing, Hit, Sounding, Survey};
use super::{Foot, FootPlan, Holder, Legs, Plan, Plans, Stand};
use crate::travel::{Odometer, Travel, Whereabouts};
use crate::{closing, share_of_rest};

/// The lags with which a planted foot follows its ground, a lifted one does, and the hips follow the feet.
const PLANTED_LAG: f32 = 0.025;
const LIFTED_LAG: f32 = 0.06;
const HIPS_LAG: f32 = 0.09;
/// A foot whose landing is not known clears the ground that it will be over this much later.
const LOOK_AHEAD: f32 = 0.12;
/// The most that a step clears the straight line to its landing by: about one stair.
const HURDLE: f32 = 0.22;
/// The shares of a step's time and of its way within which it rises to that, and comes down from it.
const HURDLE_SHARES: [f32; 2] = [0.3, 0.08];
/// The share of the feet's difference in height by which the hips are below their middle.
const FAVOURING_THE_LOWER: f32 = 0.2;
/// Metres for each metre.
const STEEPEST_PATH: f32 = 1.0;
/// Ground that is this near to the flat floor leaves a pose as it is.
const LEVEL: f32 = 2e-4;

/// One character's feet on the ground.
#[derive(Clone, Debug)]
pub struct Placement {
    legs: Legs,
    odometer: Odometer,
    holder: Option<Holder>,
    /// None before the first frame, which puts the feet down at once.
    treads: Option<[Tread; 2]>,
    /// Of the hips, over where the pose has them.
    rise: f32,
    sunk: f32,
    /// Of the last frame.
    seconds: f32,
}

#[derive(Clone, Copy, Debug)]
struct Tread {
    footing: Footing,
    /// As the pose had it in the frame before.
    foot: Foot,
    plan: FootPlan,
    step: Option<Step>,
    sounding: Option<Sounding>,
}

#[derive(Clone, Copy, Debug)]
struct Step {
    print: Foot,
    from: Footing,
    to: Footing,
    /// The plan's, as the step began and as it was in the frame before.
    first_along: f32,
    progress: f32,
}

impl Placement {
    pub fn new(rig: &Rig) -> Self {
        let (legs, odometer) = (Legs::new(rig), Odometer::default());
        Self { legs, odometer, holder: None, treads: None, rise: 0.0, sunk: 0.0, seconds: 0.0 }
    }

    /// Takes any `pose` onto the ground. If it `locks`, a foot is held where it comes down.
    ///
    /// `ray` gives the first hit from one point of the model's space to another. In the air, it should give none.
    pub fn place(
        &mut self,
        rig: &Rig,
        (whereabouts, seconds): (&Whereabouts, f32),
        locks: bool,
        ray: impl FnMut(Vec3, Vec3) -> Option<Hit>,
        pose: &mut LocalPose,
    ) {
        let (travel, posed) = (self.travel(whereabouts, seconds), self.legs.feet(rig, pose));
        let holder = self.holder.get_or_insert_with(|| Holder::at(posed));
        if travel.seconds > 0.0 {
            holder.advance(posed, posed, locks, &travel, &self.legs);
        }
        let held = holder.feet();
        self.tread(held, &travel, ray);
        self.reach_with(rig, held.map(|(foot, _)| foot), pose);
    }

    /// Finds the ground for feet that hold already. Unless that is the flat floor it gives true, and [`Self::reach`] is due.
    pub fn follow(
        &mut self,
        (whereabouts, seconds): (&Whereabouts, f32),
        plans: Plans,
        ray: impl FnMut(Vec3, Vec3) -> Option<Hit>,
    ) -> bool {
        let (travel, near) = (self.travel(whereabouts, seconds), LEVEL * self.legs.length);
        self.holder = None;
        self.tread(plans.0, &travel, ray);
        let is_flat = self.treads.iter().flatten().all(|tread| tread.footing.is_near(Footing::FLAT, near));
        !(is_flat && self.rise.abs() + self.sunk < near)
    }

    /// Takes the `pose` whose plans it has followed onto the ground.
    pub fn reach(&mut self, rig: &Rig, pose: &mut LocalPose) {
        self.reach_with(rig, self.legs.feet(rig, pose), pose);
    }

    fn reach_with(&mut self, rig: &Rig, feet: [Foot; 2], pose: &mut LocalPose) {
        let Some(treads) = &self.treads else { return };
        let stands = [0, 1].map(|side| {
            let (foot, Tread { footing, plan, .. }) = (feet[side], &treads[side]);
            Stand { foot, ground: footing.under(foot), bearing: plan.bearing(foot, self.legs.length) }
        });
        self.legs.reach(rig, stands, self.rise, &mut self.sunk, self.seconds, pose);
        if !self.rise.is_finite() || !self.sunk.is_finite() {
            *self = Self::new(rig);
        }
    }

    fn travel(&mut self, whereabouts: &Whereabouts, seconds: f32) -> Travel {
        let moves = seconds > 0.0 && seconds.is_finite();
        if moves { self.odometer.read(whereabouts, None, seconds, self.legs.length) } else { Travel::default() }
    }

    fn tread(&mut self, planned: [(Foot, FootPlan); 2], travel: &Travel, ray: impl FnMut(Vec3, Vec3) -> Option<Hit>) {
        self.seconds = travel.seconds;
        let level = travel.velocity.with_y(0.0);
        let slope = travel.velocity.y / level.length().max(self.legs.length / 2.0);
        let incline = level.normalize_or_zero() * slope.clamp(-STEEPEST_PATH, STEEPEST_PATH);
        let mut survey = Survey { ray, legs: &self.legs, incline };
        let is_first = self.treads.is_none();
        let treads = self.treads.get_or_insert_with(|| {
            planned.map(|(foot, plan)| {
                let footing = survey.footing(foot, false).unwrap_or(Footing::FLAT);
                Tread { footing, foot: Foot::default(), plan, step: None, sounding: None }
            })
        });
        for (tread, (foot, plan)) in treads.iter_mut().zip(planned) {
            tread.advance(foot, plan, travel, &mut survey);
        }

        let [left, right] = treads.each_ref().map(|tread| tread.footing.shift.y);
        let wanted = left.midpoint(right) - FAVOURING_THE_LOWER * (left - right).abs();
        // A body that goes up a stair in one frame leaves the hips behind, to follow smoothly.
        self.rise -= travel.shift.y - travel.velocity.y * travel.seconds;
        self.rise += (wanted - self.rise) * if is_first { 1.0 } else { closing(travel.seconds, HIPS_LAG) };
        self.rise = self.rise.clamp(-self.legs.length, self.legs.length);
    }

    /// How far a foot is from where the flat floor would have it, once it is down.
    pub fn shift(&self, side: Side) -> Vec3 {
        let tread = self.treads.map(|treads| treads[side as usize]);
        tread.map_or(Vec3::ZERO, |tread| tread.step.map_or(tread.footing, |step| step.to).shift)
    }
}

impl Tread {
    fn advance(
        &mut self,
        foot: Foot,
        plan: FootPlan,
        travel: &Travel,
        survey: &mut Survey<impl FnMut(Vec3, Vec3) -> Option<Hit>>,
    ) {
        let leave = |footing: Footing| footing.left_behind(travel);
        (self.plan, self.sounding) = (plan, self.sounding.map(|it| it.left_behind(travel)));
        let (before, step) = (travel.leave(std::mem::replace(&mut self.foot, foot)), self.step.take());
        let step = step.map(|it| Step { print: travel.leave(it.print), from: leave(it.from), to: leave(it.to), ..it });
        let here = leave(self.footing);
        self.footing = match plan.0 {
            Plan::Planted => {
                let here = step.map_or(here, |step| step.to);
                let aside = here.shift.with_y(0.0);
                let found = survey.sound(&mut self.sounding, Foot { base: foot.base + aside, ..foot }, false);
                let found = found.map(|found| Footing { shift: found.shift + aside, ..found });
                self.or_without_ground(found.map(|it| here.towards(it, closing(travel.seconds, PLANTED_LAG))), travel)
            }
            Plan::Free => {
                let soon = foot.base + (foot.base - before.base) * LOOK_AHEAD / travel.seconds.max(1e-3);
                let found = survey.footing(foot, false).map(|mut found| {
                    let ahead = survey.ground_at(soon + foot.forward() * survey.legs.sole_length());
                    let stair =
                        ahead.map_or(0.0, |hit| hit.position.y - found.shift.y - found.rise(hit.position - foot.base));
                    found.shift.y += stair.max(0.0) * (1.0 - plan.bearing(foot, survey.legs.length));
                    let is_buried = found.shift.y > here.shift.y + foot.base.y;
                    here.towards(found, closing(travel.seconds, if is_buried { PLANTED_LAG } else { LIFTED_LAG }))
                });
                self.or_without_ground(found, travel)
            }
            Plan::Stepping { landing, progress, along } => {
                let found = survey.sound(&mut self.sounding, landing, true).unwrap_or(Footing::FLAT);
                let start = Step { print: before, from: here, to: found, first_along: along.min(0.9), progress };
                let step = self.step.insert(step.filter(|step| step.progress <= progress).unwrap_or(start));
                let share = closing(travel.seconds, LIFTED_LAG).max(share_of_rest(step.progress, progress));
                (step.to, step.progress) = (step.to.towards(found, share), progress);
                step.footing(landing, share_of_rest(step.first_along, along), survey.legs.length)
            }
        };
    }

    /// With nothing under it, a foot goes back to its pose, along with the body.
    fn or_without_ground(&self, found: Option<Footing>, travel: &Travel) -> Footing {
        found.unwrap_or_else(|| self.footing.towards(Footing::FLAT, closing(travel.seconds, LIFTED_LAG)))
    }
}

impl Step {
    /// On the line to the `landing`, but over any crest. Where the ground rises by more than it slopes, there are stairs.
    fn footing(&self, landing: Foot, along: f32, leg_length: f32) -> Footing {
        let (Self { from, to, progress, .. }, way) = (*self, landing.base - self.print.base);
        let [by_first, by_last] = [from, to].map(|plane| to.shift.y - from.shift.y - plane.rise(way));
        let stairs = if by_first * by_last > 0.0 { by_first.abs().min(by_last.abs()) } else { 0.0 };
        let away =
            |time: f32, way: f32| smoothstep(0.0, HURDLE_SHARES[0], time).max(smoothstep(0.0, HURDLE_SHARES[1], way));
        let clearing = away(progress, along) * away(1.0 - progress, 1.0 - along);
        let mut footing = from.towards(to, along);
        let room = from.shift.y.max(to.shift.y) - footing.shift.y;
        let crest = (-by_first * along).min(by_last * (1.0 - along)).max(0.0);
        footing.shift.y += room.min(stairs.min(HURDLE * leg_length)) * clearing + crest;
        footing
    }
}
