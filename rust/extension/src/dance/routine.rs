//! A dance that is under way on an `AnimationPlayer`.
//!
//! The player is stepped by hand, up to each change of move and on from it. Every move therefore starts exactly on
//! its beat, at any frame rate.

use godot::classes::{Animation, AnimationPlayer};
use godot::prelude::*;
use understudy_catalog::Timeline;
use understudy_formats::{Dance, MoveSource};

use crate::catalog::{ClipCatalog, Looping, mixer};
use crate::composite::Baker;

/// The library that holds the moves, each under its number.
pub(super) const LIBRARY: &str = "understudy_dance";
/// A step of more beats than this is a seek: what lies between is passed over.
const LONGEST_STEP: u64 = 16;

pub(super) enum Event {
    Beat(u64),
    Move(usize),
}

/// A dance with its clips found and its composites baked.
pub(super) struct Routine {
    pub timeline: Timeline,
    /// Each move's animation, and the speed at which it plays.
    moves: Vec<(Gd<Animation>, f64)>,
}

impl Routine {
    pub(super) fn new(
        dance: &Dance,
        catalog: &mut ClipCatalog,
        baker: &mut Baker,
        stretch: bool,
    ) -> Result<Self, String> {
        let (mut animations, mut lengths) = (Vec::new(), Vec::new());
        for (number, step) in (1..).zip(&dance.moves) {
            let animation = match &step.source {
                MoveSource::Clip(clip) => {
                    catalog.fitted(&clip.into(), Looping::Always, None).map(|clip| clip.animation.clone())
                }
                MoveSource::Layers(layers) => baker.bake(catalog, layers, step.duration.unwrap_or(0.0)),
            };
            let animation = animation.map_err(|cause| format!("move {number}: {cause}"))?;
            lengths.push(step.loops * step.duration.unwrap_or_else(|| animation.get_length().into()));
            animations.push(animation);
        }
        let timeline = Timeline::new(dance.bpm, lengths.iter().copied());
        let speeds = dance.moves.iter().zip(lengths).enumerate().map(|(index, (step, length))| {
            if step.stretch.unwrap_or(stretch) {
                length / (timeline.start(index + 1) - timeline.start(index))
            } else {
                1.0
            }
        });
        Ok(Self { moves: animations.into_iter().zip(speeds).collect(), timeline })
    }

    /// What happens after `from` and up to `to`, in order. With no `from`, what is under way at `to`.
    pub(super) fn events(&self, from: Option<f64>, to: f64) -> Vec<Event> {
        let timeline = &self.timeline;
        let last = timeline.beat_at(to);
        let from = from.filter(|&from| self.is_a_step(from, to));
        let mut step = from.map(|from| timeline.step_at(from));
        let mut events = Vec::new();
        for beat in from.map_or(last, |from| timeline.beat_at(from) + 1)..=last {
            let now = timeline.step_at(beat as f64 * timeline.seconds_per_beat());
            events.extend((step.replace(now) != Some(now)).then_some(Event::Move(now % timeline.move_count())));
            events.push(Event::Beat(beat));
        }
        events
    }

    fn is_a_step(&self, from: f64, to: f64) -> bool {
        from <= to && self.timeline.beat_at(to) - self.timeline.beat_at(from) <= LONGEST_STEP
    }

    /// Takes `player` from one time of the dance to another, fading between moves over `blend` seconds.
    pub(super) fn perform(&self, player: &mut Gd<AnimationPlayer>, from: Option<f64>, to: f64, blend: f64) {
        let timeline = &self.timeline;
        let Some(mut time) = from.filter(|&from| self.is_a_step(from, to)) else {
            let step = timeline.step_at(to);
            self.start(player, step, blend);
            let (animation, speed) = &self.moves[step % self.moves.len()];
            let into = (to - timeline.start(step)).max(0.0) * speed % f64::from(animation.get_length());
            return player.seek_ex(into).update(true).done();
        };
        for step in timeline.step_at(time) + 1..=timeline.step_at(to) {
            player.advance((timeline.start(step) - time).max(0.0));
            time = timeline.start(step);
            self.start(player, step, blend.min(timeline.start(step + 1) - time));
        }
        player.advance((to - time).max(0.0));
        // A player weighs a fade as it stood before the step, which would leave it a frame behind.
        if time - timeline.start(timeline.step_at(to)) < blend {
            player.advance(0.0);
        }
    }

    fn start(&self, player: &mut Gd<AnimationPlayer>, step: usize, blend: f64) {
        let (animation, speed) = &self.moves[step % self.moves.len()];
        // A player does not fade from a name into itself, so even a dance of one move has two.
        let name =
            mixer::install(&player.clone().upcast(), LIBRARY, &(step % self.moves.len().max(2)).to_string(), animation);
        player.play_ex().name(&name).custom_blend(blend).custom_speed(*speed as f32).done();
        // The first step after `play` only shows the first frame, whatever its length.
        player.advance(0.0);
    }
}
