//! Changing a mixer's libraries.
//!
//! An `AnimationPlayer` of Godot 4.6 points straight into the table of its clips, at the one that plays and at those
//! that fade out. The table moves when it grows, and taking a clip away moves another into its place. Two changes are
//! safe all the same: adding a clip while the table has room, and replacing one where it is. So room is made ahead,
//! and any other change interrupts the player, at a time when no fade would be lost.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use godot::classes::animation_mixer::AnimationCallbackModeProcess;
use godot::classes::{Animation, AnimationLibrary, AnimationMixer, AnimationPlayer};
use godot::prelude::*;
use understudy_catalog::insert_weeding;

use super::library::{self, ClipLibrary, Entry};
use super::nodes;
use super::playback::{Playback, clip_speed, with_current_clip};

/// Clips that a player first gets room for: more than most characters have.
const FIRST_ROOM: usize = 128;
/// Seconds that a fade is taken to last if the game started it, since a player does not say.
const UNKNOWN_FADE: f64 = 0.5;

pub(crate) struct NewClip {
    /// In its library.
    pub name: String,
    pub animation: Gd<Animation>,
    pub entry: Entry,
}

/// What we know of each mixer, and the mixer does not. Every method takes the [holder](nodes::holder).
#[derive(Default)]
pub(crate) struct Mixers {
    notes: RefCell<HashMap<InstanceId, Notes>>,
    /// What makes the first room in an empty player, which every character that spawns needs.
    first_filler: OnceCell<Gd<AnimationLibrary>>,
}

#[derive(Default)]
struct Notes {
    /// Clips that its table has held at once. It never shrinks.
    room: usize,
    /// The clip that we last started, and the seconds over which it fades in.
    fade: Option<(StringName, f64)>,
    /// The dancer that steps it by hand.
    stepper: Option<InstanceId>,
}

impl Mixers {
    fn notes<T>(&self, mixer: InstanceId, access: impl FnOnce(&mut Notes) -> T) -> T {
        let mut all = self.notes.borrow_mut();
        if !all.contains_key(&mixer) {
            insert_weeding(&mut all, mixer, Notes::default(), |mixer, _| mixer.lookup_validity());
        }
        access(all.entry(mixer).or_default())
    }

    /// Does ahead, while a new character has yet to play, what would otherwise interrupt it.
    pub(crate) fn prepare(&self, mixer: &Gd<AnimationMixer>) {
        if with_current_clip(mixer).is_none() {
            edit(mixer, |mixer| {
                self.make_room(mixer, 0);
                unshare(mixer)
            });
        }
    }

    /// Puts clips in our library for `pack`, and gives that library's name.
    pub(crate) fn install(&self, mixer: &Gd<AnimationMixer>, pack: &str, clips: &[NewClip]) -> StringName {
        let has = |library: &Gd<ClipLibrary>, clip: &NewClip| {
            library.has_animation(&clip.name) && library.get_animation(&clip.name).as_ref() == Some(&clip.animation)
        };
        let is_current = |library: &Gd<ClipLibrary>| {
            clips.iter().all(|clip| library.bind().entries.get(&clip.name) == Some(&clip.entry) && has(library, clip))
        };
        if let Some((name, _)) = library::of_pack(mixer, pack).filter(|(_, library)| is_current(library)) {
            return name;
        }
        let mut name = StringName::default();
        edit(mixer, |mixer| {
            let was_shared = unshare(mixer);
            let mut library;
            (name, library) = library::of_pack(mixer, pack).unwrap_or_else(|| add_library(mixer, pack));
            library.bind_mut().entries.extend(clips.iter().map(|clip| (clip.name.clone(), clip.entry.clone())));
            let changed: Vec<&NewClip> = clips.iter().filter(|clip| !has(&library, clip)).collect();
            let Some(last) = changed.last() else { return was_shared };
            self.make_room(mixer, changed.len());
            // Left to itself, a library announces a replacement as a removal and an addition.
            library.set_block_signals(true);
            changed.iter().for_each(|clip| _ = library.add_animation(&clip.name, &clip.animation));
            library.set_block_signals(false);
            library.emit_signal("animation_added", &[StringName::from(&last.name).to_variant()]);
            true
        });
        name
    }

    /// Marks clips for [`Self::take_away_released`]. `is_released` gets the name by which the mixer plays each.
    pub(crate) fn release(&self, mixer: &Gd<AnimationMixer>, is_released: impl Fn(&str, &Entry) -> bool) {
        let chosen = clips_where(mixer, |name, entry| !entry.is_released && is_released(name, entry));
        if chosen.is_empty() {
            return;
        }
        edit(mixer, |mixer| {
            let was_shared = unshare(mixer);
            for (name, mut library) in library::ours(mixer) {
                let mut library = library.bind_mut();
                let entries = library.entries.iter_mut();
                entries.for_each(|(clip, entry)| entry.is_released |= chosen.contains(&format!("{name}/{clip}")));
            }
            was_shared
        });
    }

    /// Stops the player if it plays one of them. Gives false, and does nothing, while another clip fades in.
    pub(crate) fn take_away_released(&self, mixer: &Gd<AnimationMixer>) -> bool {
        let released = clips_where(mixer, |_, entry| entry.is_released);
        let current = with_current_clip(mixer).map(|player| player.get_assigned_animation().to_string());
        let loses_current = current.is_some_and(|current| released.contains(&current));
        if released.is_empty() || (!loses_current && self.is_fading(mixer)) {
            return released.is_empty();
        }
        edit(mixer, |mixer| {
            unshare(mixer);
            interrupting(mixer, |mixer| library::ours(mixer).into_iter().for_each(|ours| drop_released(mixer, ours)));
            true
        });
        if loses_current && mixer.is_instance_valid() {
            mixer.clone().emit_signal("current_animation_changed", &[StringName::default().to_variant()]);
        }
        true
    }

    /// For clips that would not even serve to fade from, as their skeleton is gone.
    pub(crate) fn stop_and_take_away_released(&self, player: &mut Gd<AnimationPlayer>) {
        edit(&player.clone().upcast(), |mixer| Playback::interrupt(mixer).is_some());
        if player.is_instance_valid() {
            self.take_away_released(&player.clone().upcast());
        }
    }

    /// A negative `blend` is the player's own for the two clips.
    pub(crate) fn play(&self, player: &mut Gd<AnimationPlayer>, clip: &StringName, blend: f64, speed: f32) {
        let fade = match player.is_animation_active() {
            false => 0.0,
            true if blend >= 0.0 => blend,
            true => player.get_default_blend_time().max(player.get_blend_time(&player.get_assigned_animation(), clip)),
        };
        if player.get_current_animation() != *clip {
            self.notes(player.instance_id(), |notes| notes.fade = Some((clip.clone(), fade)));
        }
        player.play_ex().name(clip).custom_blend(blend).custom_speed(speed).done();
        // A handler of `current_animation_changed` may have released the clip, which the engine goes on to start.
        if player.is_instance_valid() && player.is_playing() && !player.is_animation_active() {
            player.stop_ex().keep_state(true).done();
        }
    }

    /// Lets a dancer step the player by hand, or with None the player step itself again. The player's own mode stays,
    /// since that is saved with a scene and copied to a duplicate.
    pub(crate) fn set_stepper(&self, player: &mut Gd<AnimationPlayer>, stepper: Option<InstanceId>) {
        let before = self.notes(player.instance_id(), |notes| std::mem::replace(&mut notes.stepper, stepper));
        if before.or(stepper).is_some() {
            let runs = stepper.is_none() && player.is_playing() && player.is_active();
            let mode = player.get_callback_mode_process();
            player.set_process_internal(runs && mode == AnimationCallbackModeProcess::IDLE);
            player.set_physics_process_internal(runs && mode == AnimationCallbackModeProcess::PHYSICS);
        }
    }

    pub(crate) fn stepper(&self, player: &Gd<AnimationPlayer>) -> Option<InstanceId> {
        self.notes(player.instance_id(), |notes| notes.stepper)
    }

    /// Goes by how far the clip has got, so a loop seems to fade at the start of every lap. That only delays a change.
    fn is_fading(&self, mixer: &Gd<AnimationMixer>) -> bool {
        let Some(mut player) = with_current_clip(mixer).filter(|player| player.is_playing()) else { return false };
        let fade = self.notes(mixer.instance_id(), |notes| notes.fade.clone());
        let fade = fade.filter(|(clip, _)| *clip == player.get_assigned_animation()).map_or(UNKNOWN_FADE, |it| it.1);
        let (position, length) = (player.get_current_animation_position(), player.get_current_animation_length());
        let speed = f64::from(clip_speed(&mut player));
        let played = if speed < 0.0 { length - position } else { position };
        played < (fade * speed.abs()).min(0.75 * length)
    }

    fn make_room(&self, mixer: &mut Gd<AnimationMixer>, for_more: usize) {
        let needed = mixer.get_animation_list().len() + for_more;
        let room = self.notes(mixer.instance_id(), |notes| notes.room);
        let is_due = needed >= room || (4 * needed > 3 * room && !self.is_fading(mixer));
        if !is_due || !mixer.is_class("AnimationPlayer") {
            return;
        }
        let room = FIRST_ROOM.max(4 * needed);
        let filler = match room - (needed - for_more) {
            FIRST_ROOM => self.first_filler.get_or_init(|| blanks(FIRST_ROOM)).clone(),
            count => blanks(count),
        };
        interrupting(mixer, |mixer| {
            // The engine has no names to make for the clips of the nameless library.
            let name = if mixer.has_animation_library("") { free_name(mixer, "room") } else { StringName::default() };
            mixer.add_animation_library(&name, &filler);
            mixer.remove_animation_library(&name);
        });
        self.notes(mixer.instance_id(), |notes| notes.room = room);
    }
}

fn blanks(count: usize) -> Gd<AnimationLibrary> {
    let (mut library, blank) = (AnimationLibrary::new_gd(), Animation::new_gd());
    (0..count).for_each(|number| _ = library.add_animation(&number.to_string(), &blank));
    library
}

/// Keeps a game's handlers from running in the middle of `change`, which tells whether it changed the clips.
fn edit(mixer: &Gd<AnimationMixer>, change: impl FnOnce(&mut Gd<AnimationMixer>) -> bool) {
    let mirrors = nodes::trees(mixer).into_iter().map(Gd::upcast).filter(|tree| tree != mixer);
    let mut all: Vec<Gd<AnimationMixer>> = std::iter::once(mixer.clone()).chain(mirrors).collect();
    let were_blocked: Vec<bool> = all.iter().map(|mixer| mixer.is_blocking_signals()).collect();
    all.iter_mut().for_each(|mixer| mixer.set_block_signals(true));
    let has_changed = change(&mut all[0]);
    all[1..].iter_mut().for_each(|tree| mirror(mixer, tree));
    all.iter_mut().zip(were_blocked).for_each(|(mixer, was_blocked)| mixer.set_block_signals(was_blocked));
    if has_changed {
        all[0].emit_signal("animation_list_changed", &[]);
    }
}

fn interrupting(mixer: &mut Gd<AnimationMixer>, change: impl FnOnce(&mut Gd<AnimationMixer>)) {
    let playback = Playback::interrupt(mixer);
    change(mixer);
    if let Some(playback) = playback {
        playback.resume();
    }
}

/// The engine would only do this at the end of the frame, and a clip must play as soon as it is added.
fn mirror(player: &Gd<AnimationMixer>, tree: &mut Gd<AnimationMixer>) {
    let (wanted, held) = (nodes::libraries(player), nodes::libraries(tree));
    held.iter().filter(|held| !wanted.contains(held)).for_each(|(name, _)| tree.remove_animation_library(name));
    for (name, library) in wanted.iter().filter(|wanted| !held.contains(wanted)) {
        tree.add_animation_library(name, library);
    }
}

/// Sees to it that no other mixer holds a library of ours on this one, as a `duplicate()` does. The copy goes to the
/// mixer that is not disturbed by it, if there is one. Tells whether this one changed.
fn unshare(mixer: &mut Gd<AnimationMixer>) -> bool {
    let swap = |mixer: &mut Gd<AnimationMixer>, old: &Gd<AnimationLibrary>, new: Option<Gd<ClipLibrary>>| {
        for (name, _) in nodes::libraries(mixer).into_iter().filter(|(_, held)| held == old) {
            interrupting(mixer, |mixer| {
                mixer.remove_animation_library(&name);
                new.iter().for_each(|new| _ = mixer.add_animation_library(&name, new));
            });
        }
        true
    };
    let mut has_changed = false;
    for (_, held) in nodes::libraries(mixer) {
        if library::is_leftover(&held) {
            has_changed = swap(mixer, &held, None);
        } else if let Ok(ours) = held.clone().try_cast::<ClipLibrary>() {
            let others: Vec<_> = nodes::holders_of(&held).into_iter().filter(|other| other != mixer).collect();
            if !others.is_empty() && with_current_clip(mixer).is_none() {
                has_changed = swap(mixer, &held, Some(ClipLibrary::copy_of(&ours)));
                continue;
            }
            // Their clips stay the same, so there is nothing to announce.
            for other in others {
                edit(&other, |other| !swap(other, &held, Some(ClipLibrary::copy_of(&ours))));
            }
        }
    }
    has_changed
}

fn free_name(mixer: &Gd<AnimationMixer>, wanted: &str) -> StringName {
    let mut name = library::legal(wanted);
    while mixer.has_animation_library(&name) {
        name.push('_');
    }
    StringName::from(&name)
}

fn add_library(mixer: &mut Gd<AnimationMixer>, pack: &str) -> (StringName, Gd<ClipLibrary>) {
    let (name, library) = (free_name(mixer, pack), ClipLibrary::for_pack(pack));
    mixer.add_animation_library(&name, &library);
    (name, library)
}

/// The names by which the mixer plays those of our clips that pass `test`.
fn clips_where(mixer: &Gd<AnimationMixer>, test: impl Fn(&str, &Entry) -> bool) -> Vec<String> {
    let mut names = Vec::new();
    for (name, library) in library::ours(mixer) {
        let library = library.bind();
        let clips = library.entries.iter().map(|(clip, entry)| (format!("{name}/{clip}"), entry));
        names.extend(clips.filter(|(clip, entry)| test(clip, entry)).map(|(clip, _)| clip));
    }
    names
}

fn drop_released(mixer: &mut Gd<AnimationMixer>, (name, mut library): (StringName, Gd<ClipLibrary>)) {
    let released: Vec<_> = library.bind_mut().entries.extract_if(.., |_, entry| entry.is_released).collect();
    if library.bind().entries.is_empty() {
        return mixer.remove_animation_library(&name);
    }
    for (clip, _) in released {
        if library.has_animation(&clip) {
            library.remove_animation(&clip);
        }
    }
}
