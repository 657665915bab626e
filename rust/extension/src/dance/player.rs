use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::classes::{AnimationPlayer, AudioStreamPlayer};
use godot::prelude::*;
use understudy_formats::Dance;

use super::library::DanceLibrary;
use super::loan::Loan;
use super::music::MusicClock;
use super::routine::{Event, Routine};
use crate::catalog::ClipCatalog;
use crate::composite::Baker;
use crate::engine::{Link, describe, report_error};

/// Past this, seconds lose the precision that a beat needs.
const LATEST_TIME: f64 = 1e8;
/// Any time below zero shows the first pose, and signals nothing.
const BEFORE_START: f64 = -1.0;

/// Plays dances on a catalog's [AnimationPlayer], fading from move to move on the beat.
///
/// A dance that is edited while it plays is picked up as soon as its [DanceLibrary] is polled. Playing anything else
/// on the same [AnimationPlayer] stops the dance.
#[derive(GodotClass)]
#[class(base = Node, tool, init)]
struct DancePlayer {
    base: Base<Node>,
    /// Where the clips come from. Its player must be an [AnimationPlayer].
    #[export]
    #[var(get = get_catalog, set = set_catalog)]
    catalog: PhantomVar<Option<Gd<ClipCatalog>>>,
    /// Where the dances come from. If it is not set, [method play] makes one for `res://dances`.
    #[export]
    library: Option<Gd<DanceLibrary>>,
    /// If set, the dance keeps time by this music, and waits while it is not playing.
    #[export]
    #[var(get = get_music, set = set_music)]
    music: PhantomVar<Option<Gd<AudioStreamPlayer>>>,
    /// Seconds into the music at which its first beat falls.
    #[export]
    music_offset: f64,
    /// Beats over which each move fades in.
    #[export(range = (0.0, 4.0, 0.05))]
    #[init(val = 0.5)]
    blend_beats: f64,
    /// Slows each move to fill its beats exactly, where otherwise its clip would loop on. A dance's own `stretch` wins.
    #[export]
    stretch_to_beats: bool,
    /// Starts the dance again when it ends.
    #[export]
    #[init(val = true)]
    looping: bool,
    catalog_link: Link<ClipCatalog>,
    music_link: Link<AudioStreamPlayer>,
    baker: Baker,
    playing: Option<Playing>,
    /// Counts plays, seeks and stops, so that a signal's handler can make one.
    cue: u64,
}

struct Playing {
    file: String,
    /// The latest version of the file that was tried, which may not be the one that plays.
    seen: Rc<Dance>,
    routine: Rc<Routine>,
    loan: Rc<Loan>,
    clock: MusicClock,
    /// None until the music reaches the first beat.
    time: Option<f64>,
    /// An edit starts the move afresh, but must not signal its beat twice.
    signalled_beat: Option<u64>,
}

impl Playing {
    fn beat(&self) -> Option<f64> {
        Some(self.time? / self.routine.timeline.seconds_per_beat())
    }
}

#[godot_api]
impl DancePlayer {
    /// Emitted on each beat, counted from 0 and on through repeats.
    #[signal]
    fn beat(index: i64);

    /// Emitted as a move starts, just before its first beat. Moves count from 0.
    #[signal]
    fn move_started(index: i64);

    /// Emitted when the dance ends, if it is not [member looping].
    #[signal]
    fn finished();

    /// Starts a dance from its first beat. A mistake logs an error and gives false.
    #[func]
    fn play(&mut self, dance: GString) -> bool {
        let mut library = self.library.get_or_insert_with(DanceLibrary::new_gd).clone();
        let found = self.reentrantly(|| library.bind_mut().find(&dance.to_string()));
        let Some((file, dance)) = found else {
            let cause = library.bind_mut().why_missing(&dance.to_string());
            report_error(&describe(&self.base()), cause);
            return false;
        };
        let Some((routine, player)) = self.prepare(&file, dance.clone()) else { return false };
        self.stop();
        self.playing = Some(Playing {
            file,
            seen: dance,
            routine,
            loan: Loan::new(player),
            clock: MusicClock::default(),
            time: None,
            signalled_beat: None,
        });
        self.base_mut().set_process_internal(true);
        self.go(None, if self.music_link.is_alive() { BEFORE_START } else { 0.0 });
        true
    }

    /// Stops the dance, and leaves the character in its pose.
    #[func]
    fn stop(&mut self) {
        self.cue += 1;
        self.base_mut().set_process_internal(false);
        let dancing = self.playing.take().filter(|playing| !playing.loan.is_recalled());
        if let Some(mut player) = dancing.and_then(|playing| playing.loan.player()) {
            self.reentrantly(|| player.pause());
        }
    }

    /// Whether a dance is under way.
    #[func]
    fn is_playing(&self) -> bool {
        self.playing.is_some()
    }

    /// Jumps to [param seconds] into the dance. With [member music], seek the music instead.
    #[func]
    fn seek(&mut self, seconds: f64) {
        if let Some(playing) = &mut self.playing {
            playing.signalled_beat = None;
        }
        self.go(None, seconds.max(0.0));
    }

    /// Moves the dance on by [param seconds]. The node does this each frame, unless its processing is disabled.
    #[func]
    fn advance(&mut self, seconds: f64) {
        self.follow_edits();
        let Some(playing) = &mut self.playing else { return };
        if playing.loan.is_recalled() {
            return self.stop();
        }
        let from = playing.time;
        let to = match self.music_link.get() {
            Some(mut music) => playing.clock.time(&mut music).map(|heard| heard - self.music_offset),
            None => Some((from.unwrap_or(0.0) + seconds).max(0.0)).filter(|_| !seconds.is_nan()),
        };
        if let Some(to) = to.filter(|&to| to >= 0.0 || from.is_some()) {
            self.go(from, to);
        }
    }

    /// Beats since the dance began, with the fraction of the present one.
    #[func]
    fn get_beat(&self) -> f64 {
        self.playing.as_ref().and_then(Playing::beat).unwrap_or(0.0)
    }

    /// Seconds in one pass through the present dance; 0 if none is playing.
    #[func]
    fn get_length(&self) -> f64 {
        self.playing
            .as_ref()
            .map(|playing| &playing.routine.timeline)
            .map_or(0.0, |timeline| timeline.start(timeline.move_count()))
    }

    #[func]
    fn get_catalog(&self) -> Option<Gd<ClipCatalog>> {
        self.catalog_link.get()
    }

    #[func]
    fn set_catalog(&mut self, catalog: Option<Gd<ClipCatalog>>) {
        self.catalog_link = Link::to(catalog.as_ref());
        self.base_mut().update_configuration_warnings();
    }

    #[func]
    fn get_music(&self) -> Option<Gd<AudioStreamPlayer>> {
        self.music_link.get()
    }

    #[func]
    fn set_music(&mut self, music: Option<Gd<AudioStreamPlayer>>) {
        self.music_link = Link::to(music.as_ref());
    }
}

impl DancePlayer {
    /// For work that emits other objects' signals, whose handlers may call back into this node.
    fn reentrantly<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let _released = self.base_mut();
        work()
    }

    fn prepare(&mut self, file: &str, dance: Rc<Dance>) -> Option<(Rc<Routine>, Gd<AnimationPlayer>)> {
        let player = self.get_catalog().and_then(|mut catalog| catalog.bind_mut().bound_player()?.try_cast().ok());
        let Some((mut catalog, player)) = self.get_catalog().zip(player) else {
            report_error(
                &describe(&self.base()),
                "it has nobody to dance. Set catalog to a ClipCatalog whose player is a character's AnimationPlayer",
            );
            return None;
        };
        let routine = Routine::new(&dance, &mut catalog.bind_mut(), &mut self.baker, self.stretch_to_beats);
        Some((Rc::new(routine.inspect_err(|cause| report_error(file, cause)).ok()?), player))
    }

    /// An edit keeps the beat that the dance has reached. One that cannot be played leaves the old version playing.
    fn follow_edits(&mut self) {
        let Some((playing, library)) = self.playing.as_mut().zip(self.library.as_ref()) else { return };
        let Some(edited) = library.bind().at(&playing.file).filter(|latest| !Rc::ptr_eq(latest, &playing.seen)) else {
            return;
        };
        playing.seen = edited.clone();
        let (file, beat) = (playing.file.clone(), playing.beat());
        if let Some(((routine, _), playing)) = self.prepare(&file, edited).zip(self.playing.as_mut()) {
            let time = beat.map_or(BEFORE_START, |beat| beat * routine.timeline.seconds_per_beat());
            playing.routine = routine;
            self.go(None, time);
        }
    }

    /// Poses the character for the time `to`, and signals what has happened since `from`.
    fn go(&mut self, from: Option<f64>, to: f64) {
        let length = self.get_length();
        let Some(playing) = self.playing.as_mut().filter(|_| !to.is_nan()) else { return };
        let Some(mut player) = playing.loan.player() else { return self.stop() };
        let has_ended = !self.looping && to >= length;
        let has_begun = to >= 0.0;
        let to = if has_ended { length - 1e-6 } else { to.clamp(0.0, LATEST_TIME) };
        playing.time = has_begun.then_some(to);
        let routine = playing.routine.clone();
        let last_beat = has_begun.then(|| routine.timeline.beat_at(to));
        let signalled_beat = std::mem::replace(&mut playing.signalled_beat, last_beat);
        self.cue += 1;
        let (cue, blend) = (self.cue, self.blend_beats.max(0.0) * routine.timeline.seconds_per_beat());

        self.reentrantly(|| routine.perform(&mut player, from, to, blend));
        for event in routine.events(from, to) {
            match event {
                _ if self.cue != cue || !has_begun => return,
                Event::Beat(index) if signalled_beat == Some(index) => {}
                Event::Move(index) => self.signals().move_started().emit(index as i64),
                Event::Beat(index) => self.signals().beat().emit(index as i64),
            }
        }
        if has_ended && self.cue == cue {
            self.stop();
            self.signals().finished().emit();
        }
    }
}

#[godot_api]
impl INode for DancePlayer {
    /// Internal processing leaves `_process` free for a script that extends this node.
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::INTERNAL_PROCESS => {
                let seconds = self.base().get_process_delta_time();
                self.advance(seconds);
            }
            // Outside the tree it steps nothing, so the player must be free to step itself.
            NodeNotification::EXIT_TREE => self.playing.iter().for_each(|playing| playing.loan.give_back()),
            NodeNotification::ENTER_TREE => self.playing.iter().for_each(|playing| playing.loan.take()),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_catalog()
            .is_none()
            .then(|| GString::from("Set Catalog to the ClipCatalog of the character that dances."))
            .into_iter()
            .collect()
    }
}
