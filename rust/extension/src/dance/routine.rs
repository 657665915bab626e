//! A dance with its clips found, baked and given to an `AnimationPlayer`.
//!
//! The player is stepped by hand, up to each change of move and on from it. Every move therefore starts exactly on
//! its beat, at any frame rate.

use std::collections::{BTreeMap, BTreeSet};

use godot::classes::AnimationPlayer;
use godot::prelude::*;
use understudy_catalog::{Timeline, names};
use understudy_formats::{Dance, Move, MoveSource};

use crate::catalog::{Catalog, Playable};
use crate::engine::Link;
use crate::mixer::library::{Entry, Looping};
use crate::mixer::playback::at_normal_speed;
use crate::mixer::{Mixers, NewClip};
use crate::problem::Problem;

/// The library that holds the moves.
const LIBRARY: &str = "understudy_dance";
/// A player does not fade from a name into itself, so a clip that follows itself has a second name, with this ending.
const AGAIN: &str = " again";

pub(super) struct Routine {
    pub timeline: Timeline,
    pub player: Link<AnimationPlayer>,
    moves: Vec<Step>,
}

#[derive(PartialEq)]
struct Step {
    /// On the player. It stands for the clip's contents, so another dance never changes a clip that is fading out.
    clip: String,
    length: f64,
    speed: f64,
}

/// The references of a move's clips.
pub(super) fn clips_of(step: &Move) -> Vec<&str> {
    match &step.source {
        MoveSource::Clip(clip) => vec![clip],
        MoveSource::Layers(layers) => layers.iter().map(|layer| layer.clip()).collect(),
    }
}

impl Routine {
    pub(super) fn new(dance: &Dance, catalog: &Catalog, stretch: bool) -> Result<Self, Problem> {
        let (_, target) = catalog.bound_player().map_err(|_| Problem::NoDancer)?;
        let playable = |(number, step): (usize, &Move)| {
            let playable = match &step.source {
                MoveSource::Clip(clip) => catalog.playable(&clip.into(), Looping::Always, Some(&target)),
                MoveSource::Layers(layers) => catalog.composite(layers, step.duration.unwrap_or(0.0)),
            };
            playable.map_err(|cause| Problem::InMove { number, cause: cause.into() })
        };
        let clips: Vec<Playable> = (1..).zip(&dance.moves).map(playable).collect::<Result<_, _>>()?;
        let player =
            catalog.bound_player().ok().and_then(|(player, _)| player.try_cast().ok()).ok_or(Problem::NoDancer)?;
        let link = Link::to(Some(&player));
        let names = install(dance, &clips, catalog, player);

        let length = |clip: &Playable| f64::from(clip.animation().get_length());
        let seconds =
            dance.moves.iter().zip(&clips).map(|(step, clip)| step.loops * step.duration.unwrap_or(length(clip)));
        let timeline = Timeline::new(dance.bpm, seconds.clone());
        let moves = names.into_iter().zip(seconds).enumerate().map(|(index, (clip, seconds))| {
            let is_stretched = dance.moves[index].stretch.unwrap_or(stretch);
            let speed = if is_stretched { seconds / (timeline.start(index + 1) - timeline.start(index)) } else { 1.0 };
            Step { clip, length: length(&clips[index]), speed }
        });
        Ok(Self { moves: moves.collect(), timeline, player: link })
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.moves == other.moves && self.player.get() == other.player.get()
    }

    /// Whether the player plays one of the moves.
    pub(super) fn is_on(&self, player: &Gd<AnimationPlayer>) -> bool {
        let current = player.get_current_animation().to_string();
        self.moves.iter().any(|step| step.clip == current.trim_end_matches(AGAIN))
    }

    /// Takes the player from one time of the dance to another, fading between moves over `blend` seconds. The
    /// player's signals run the game's code, so before each step `may_go_on` is asked.
    pub(super) fn pose(&self, mixers: &Mixers, from: Option<f64>, to: f64, blend: f64, may_go_on: &dyn Fn() -> bool) {
        let timeline = &self.timeline;
        let player = || self.player.get().filter(|_| may_go_on());
        let dancing = || player().filter(|player| self.is_on(player));
        let advance =
            |seconds: f64| dancing().map(|mut it| at_normal_speed(&mut it, |it| it.advance(seconds.max(0.0))));
        let start = |player: Option<Gd<AnimationPlayer>>, step: usize, blend: f64| {
            self.start(mixers, &mut player?, step, blend);
            // The first step after `play` only shows the first frame, whatever its length.
            advance(0.0)
        };
        let Some(mut time) = from.filter(|&from| timeline.plays_through(from, to)) else {
            let step = timeline.step_at(to);
            let Step { length, speed, .. } = self.moves[step % self.moves.len()];
            start(player(), step, blend);
            let into = (to - timeline.start(step)).max(0.0) * speed % length;
            return dancing().into_iter().for_each(|mut player| player.seek_ex(into).update(true).done());
        };
        for step in timeline.step_at(time) + 1..=timeline.step_at(to) {
            advance(timeline.start(step) - time);
            time = timeline.start(step);
            start(dancing(), step, blend.min(timeline.start(step + 1) - time));
        }
        advance(to - time);
        // A player weighs a fade as it stood before the step, which would leave it a frame behind.
        if time - timeline.start(timeline.step_at(to)) < blend {
            advance(0.0);
        }
    }

    fn start(&self, mixers: &Mixers, player: &mut Gd<AnimationPlayer>, step: usize, blend: f64) {
        let Step { clip, speed, .. } = &self.moves[step % self.moves.len()];
        let names = [clip.clone(), format!("{clip}{AGAIN}")].map(|name| StringName::from(&name));
        let held = names.iter().filter(|name| player.has_animation(*name));
        if let Some(name) = held.min_by_key(|name| **name == player.get_assigned_animation()) {
            mixers.play(player, name, blend, *speed as f32);
        }
    }
}

/// Gives the player each move's clip, in place of an earlier dance's, and returns their names there.
fn install(dance: &Dance, clips: &[Playable], catalog: &Catalog, player: Gd<AnimationPlayer>) -> Vec<String> {
    let packs: BTreeSet<&str> =
        dance.moves.iter().flat_map(clips_of).filter_map(|it| Some(names::split(it)?.0)).collect();
    // A dance is of no use without any of its moves, so releasing one pack takes all of them.
    let entry = Entry { request: None, packs: packs.into_iter().map(String::from).collect(), is_released: false };
    let name = |clip: &Playable| clip.animation().instance_id().to_string().replace('-', "");
    let mut wanted = BTreeMap::new();
    for (clip, next) in clips.iter().zip(clips.iter().cycle().skip(1)) {
        wanted.insert(name(clip), clip.animation());
        wanted.extend((clip.animation() == next.animation()).then(|| (name(clip) + AGAIN, clip.animation())));
    }
    let new =
        wanted.iter().map(|(name, it)| NewClip { name: name.clone(), animation: it.clone(), entry: entry.clone() });
    let (mixers, player) = (&catalog.project.mixers, player.upcast());
    let library = mixers.install(&player, LIBRARY, &new.collect::<Vec<_>>());
    if player.is_instance_valid() {
        let is_wanted = |name: &str| names::split(name).is_some_and(|(_, clip)| wanted.contains_key(clip));
        mixers.release(&player, |name, entry| entry.request.is_none() && !is_wanted(name));
        catalog.call_next_frame();
    }
    clips.iter().map(|clip| format!("{library}/{}", name(clip))).collect()
}
