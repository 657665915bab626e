//! One character, frame by frame.

use std::sync::Arc;

use glam::Vec3;
use understudy_motion::pose::{LocalPose, Rigid};
use understudy_motion::{Marker, Side, limits};

use crate::action::Action;
use crate::closing;
use crate::feet::{Foot, FootPlan, Holder, Plans, Stand, Strider};
use crate::moves::{MoveSet, Pace, Stage};
use crate::playing::{Playing, Repertoire};
use crate::state::{Footwork, State};
use crate::travel::{Travel, Whereabouts};

/// The lag with which the blend follows the velocity.
const BLEND_LAG: f32 = 0.07;
/// A second. Stepping starts above the first speed, and ends below the second.
const MOVING: [f32; 2] = [0.14, 0.09];
/// Off the floor for less than this is a bump or a stair, unless the body rises by so much a second.
const BUMP: f32 = 0.15;
const LEAP: f32 = 1.0;
/// A second. A character that lands faster runs on.
const RUNNING_ON: f32 = 0.6;
/// A foot that has been higher than this makes a footstep.
const LIFTED: f32 = 0.03;
/// A longer frame is a hitch, which moves the clocks on and leaves the feet alone.
const LONGEST_FRAME: f32 = 0.25;

/// What the game says of one frame.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub seconds: f32,
    pub whereabouts: Whereabouts,
    /// In the world, over the floor.
    pub velocity: Vec3,
    pub on_floor: bool,
    /// Seconds that a transition takes.
    pub blend_time: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// On the flat floor, in model space.
    Footstep {
        side: Side,
        position: Vec3,
    },
    Marker(String),
    ActionFinished,
}

pub struct Animator {
    repertoire: Repertoire,
    state: State,
    pose: LocalPose,
    plans: Option<Plans>,
    root_step: Rigid,
}

impl Animator {
    pub fn new(moves: Arc<MoveSet>) -> Self {
        let pose = moves.idle.first_pose().clone();
        let repertoire = Repertoire { moves, actions: Default::default() };
        Self { repertoire, state: State::default(), pose, plans: None, root_step: Rigid::IDENTITY }
    }

    pub fn moves(&self) -> &Arc<MoveSet> {
        &self.repertoire.moves
    }

    pub fn pose(&self) -> &LocalPose {
        &self.pose
    }

    /// None before the first frame.
    pub fn plans(&self) -> Option<Plans> {
        self.plans
    }

    /// How the action has moved the character in the last frame, in the model's axes as they were before it.
    pub fn root_step(&self) -> Rigid {
        self.root_step
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// It must have been taught the state's actions. The pose follows in the next frame, even one of no length.
    pub fn restore(&mut self, state: State) {
        self.state = state;
    }

    pub fn teach(&mut self, name: Arc<str>, action: Arc<Action>) {
        self.repertoire.actions.insert(name, action);
    }

    /// The one that plays, and how long it has.
    pub fn action(&self) -> Option<(Arc<str>, f32)> {
        self.state.playing.action.clone()
    }

    /// Starts an action that it has been taught, in place of any other, or with None only ends that.
    pub fn act(&mut self, action: Option<Arc<str>>, blend_time: f32) {
        let before = self.state.playing.clone();
        self.state.playing.action = action.map(|name| (name, 0.0));
        if self.state.playing != before {
            self.switch_from(before, blend_time);
        }
    }

    pub fn update(&mut self, input: &Input, events: &mut Vec<Event>) {
        let (moves, seconds) = (
            self.moves().clone(),
            if input.seconds.is_finite() { input.seconds.clamp(0.0, limits::DURATION) } else { 0.0 },
        );
        let velocity = input.whereabouts.velocity_in_model(input.velocity, moves.legs.length);
        let (before, mut travel) = (self.state.playing.clone(), Travel::default());
        self.root_step = Rigid::IDENTITY;
        if seconds > 0.0 {
            travel = self.run_clocks(input, velocity, seconds, events);
        }

        let mut pace = Pace::new(&moves, self.state.playing.velocity);
        let (state, level) = (&mut self.state, velocity.with_y(0.0));
        let shown = state.feet.as_mut().map(|feet| match feet {
            Footwork::Striding(strider) => {
                if seconds > 0.0 {
                    strider.advance(&pace, level, &travel, &mut state.playing.phase);
                    events.extend(moves.gait_markers(&pace, before.phase, state.playing.phase).map(marker));
                }
                strider.feet(&pace)
            }
            Footwork::Holding(holder) => {
                holder.feet().map(|(foot, plan)| (if plan.is_free() { foot } else { travel.leave(foot) }, plan))
            }
        });
        if seconds > 0.0 {
            self.decide(input, velocity, shown, &pace, events);
            if self.state.playing.velocity == Vec3::ZERO {
                pace = Pace::new(&moves, Vec3::ZERO);
            }
        }
        let feet = self.place_feet(shown, &pace, &travel);
        self.note_footsteps(feet, events);

        if !self.pose.iter().all(|bone| bone.is_finite()) {
            (self.state, self.plans) = (State::default(), None);
            self.pose.clone_from(moves.idle.first_pose());
        }
    }

    fn run_clocks(&mut self, input: &Input, velocity: Vec3, seconds: f32, events: &mut Vec<Event>) -> Travel {
        let (Repertoire { moves, .. }, state) = (&self.repertoire, &mut self.state);
        let before = state.playing.clone();
        state.playing.run_clocks(seconds, moves);
        state.inertia.advance(seconds);
        state.air_time = if input.on_floor { 0.0 } else { state.air_time + seconds };
        if let Some((action, time)) = self.repertoire.action(&before) {
            events.extend(action.reel.markers_between(time, time + seconds).map(marker));
            self.root_step = if action.has_legs { action.reel.travel(time, time + seconds) } else { Rigid::IDENTITY };
        }
        match before.stage.and_then(|(stage, elapsed)| Some((moves.air.part(stage)?, elapsed))) {
            Some((part, time)) => {
                events.extend(part.reel.markers_between(part.time(time), part.time(time + seconds)).map(marker))
            }
            None if before.is_stepping || before.action.is_some() => {}
            None => events.extend(moves.idle.markers_between(before.idle_time, state.playing.idle_time).map(marker)),
        }

        let stated = velocity + self.root_step.position / seconds;
        let travel = state.odometer.read(&input.whereabouts, Some(stated), seconds, moves.legs.length);
        // A `CharacterBody3D` on a slope has no vertical velocity, so the climb is measured.
        let climb = if input.on_floor { travel.velocity.y } else { 0.0 };
        let share = if state.feet.is_some() { closing(seconds, BLEND_LAG) } else { 1.0 };
        if before.is_stepping || velocity.with_y(0.0).length() > MOVING[0] * moves.legs.length {
            state.playing.velocity = state.playing.velocity.lerp(velocity.with_y(climb), share);
        }
        if seconds > LONGEST_FRAME { Travel { seconds, ..Travel::default() } } else { travel }
    }

    /// Ends what is over, and starts what is due.
    fn decide(
        &mut self,
        input: &Input,
        velocity: Vec3,
        shown: Option<[(Foot, FootPlan); 2]>,
        pace: &Pace,
        events: &mut Vec<Event>,
    ) {
        let before = self.state.playing.clone();
        let action = self.repertoire.action(&before).filter(|(action, time)| *time <= action.reel.duration);
        let has_legs = action.is_some_and(|(action, _)| action.has_legs);
        if before.action.is_some() && action.is_none() {
            self.state.playing.action = None;
            events.push(Event::ActionFinished);
        }
        let velocity = velocity / pace.leg_length;
        let stage = self.next_stage(input.on_floor, velocity);
        let state = &mut self.state;
        if stage != before.stage.map(|(stage, _)| stage) {
            state.playing.stage = stage.map(|stage| (stage, 0.0));
        }

        let is_moving = velocity.with_y(0.0).length() > MOVING[usize::from(before.is_stepping)];
        let is_mid_step = matches!(&state.feet, Some(Footwork::Striding(strider)) if !strider.is_on_both_feet());
        state.playing.is_stepping = stage.is_none() && !has_legs && (is_moving || is_mid_step);
        if !state.playing.is_stepping && !is_moving {
            state.playing.velocity = Vec3::ZERO;
        }
        if state.playing.is_stepping && !before.is_stepping {
            let feet = shown.map_or(pace.home, |shown| shown.map(|(foot, _)| foot));
            let is_landing = matches!(before.stage, Some((Stage::Jump | Stage::Fall, _)));
            state.feet = Some(Footwork::Striding(Strider::new(feet, pace, is_landing, &mut state.playing.phase)));
        }
        if state.playing != before && shown.is_some() {
            self.switch_from(before, input.blend_time);
        }
    }

    /// `velocity` is in leg lengths.
    fn next_stage(&self, on_floor: bool, velocity: Vec3) -> Option<Stage> {
        let (air, stage) = (&self.repertoire.moves.air, self.state.playing.stage);
        let lasts = |stage: Stage, elapsed: f32| air.part(stage).is_some_and(|part| elapsed < part.duration());
        let stands = velocity.with_y(0.0).length() < RUNNING_ON;
        match stage {
            Some((Stage::Land, elapsed)) if on_floor => (stands && lasts(Stage::Land, elapsed)).then_some(Stage::Land),
            Some(_) if on_floor => (stands && lasts(Stage::Land, 0.0)).then_some(Stage::Land),
            None if on_floor => None,
            Some((Stage::Jump, elapsed)) if lasts(Stage::Jump, elapsed) || velocity.y > 0.0 => Some(Stage::Jump),
            _ if velocity.y > LEAP && air.part(Stage::Jump).is_some() => Some(Stage::Jump),
            None | Some((Stage::Land, _)) if self.state.air_time < BUMP && velocity.y <= LEAP => stage.map(|it| it.0),
            _ => Some(Stage::Fall),
        }
    }

    fn switch_from(&mut self, before: Playing, blend_time: f32) {
        self.state.inertia.switch(before, self.state.playing.clone(), blend_time);
        if let Some(Footwork::Holding(holder)) = &mut self.state.feet {
            let moves = &self.repertoire.moves;
            let [pose, _] = self.repertoire.pose_and_next(&self.state.playing, 0.0);
            holder.aim_anew(moves.legs.feet(moves.rig().connected(), &pose));
        }
    }

    /// Makes the pose. `shown` are the feet as they were before anything was decided.
    fn place_feet(
        &mut self,
        shown: Option<[(Foot, FootPlan); 2]>,
        pace: &Pace,
        travel: &Travel,
    ) -> [(Foot, FootPlan); 2] {
        let Self { repertoire, state, pose, .. } = self;
        let (rig, legs) = (repertoire.moves.rig().connected(), &repertoire.moves.legs);
        repertoire.pose(&state.playing, pace, pose);
        let aims = (!state.playing.is_stepping || state.feet.is_none()).then(|| legs.feet(rig, pose));
        state.inertia.apply(repertoire, pose);
        if let Some(aims) = aims {
            let posed = if state.inertia.is_at_rest() { aims } else { legs.feet(rig, pose) };
            let may_plant = !matches!(state.playing.stage, Some((Stage::Jump | Stage::Fall, _)));
            match &mut state.feet {
                Some(Footwork::Holding(holder)) if travel.seconds > 0.0 => {
                    holder.advance(posed, aims, may_plant, travel, legs)
                }
                Some(Footwork::Holding(_)) => {}
                feet => {
                    *feet = Some(Footwork::Holding(shown.map_or(Holder::at(posed), |it| Holder::new(it, posed, aims))))
                }
            }
        }
        let feet = state.feet.as_ref().map_or_else(|| Holder::at(pace.home).feet(), |feet| feet.feet(pace));
        let stands =
            feet.map(|(foot, plan)| Stand { foot, ground: Rigid::IDENTITY, bearing: plan.bearing(foot, legs.length) });
        legs.reach(rig, stands, 0.0, &mut state.sunk, travel.seconds, pose);
        self.plans = Some(Plans(feet));
        feet
    }

    fn note_footsteps(&mut self, feet: [(Foot, FootPlan); 2], events: &mut Vec<Event>) {
        let legs = &self.repertoire.moves.legs;
        for ((side, (foot, plan)), was_lifted) in Side::BOTH.into_iter().zip(feet).zip(&mut self.state.was_lifted) {
            if !plan.is_planted() {
                *was_lifted |= foot.base.y > LIFTED * legs.length || self.state.air_time > BUMP;
            } else if std::mem::take(was_lifted) {
                events.push(Event::Footstep {
                    side,
                    position: foot.flat().base + foot.forward() * legs.sole_length() / 2.0,
                });
            }
        }
    }
}

impl Footwork {
    fn feet(&self, pace: &Pace) -> [(Foot, FootPlan); 2] {
        match self {
            Self::Striding(strider) => strider.feet(pace),
            Self::Holding(holder) => holder.feet(),
        }
    }
}

fn marker(marker: &Marker) -> Event {
    Event::Marker(marker.name.clone())
}
