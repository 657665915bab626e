use std::rc::Rc;
use std::sync::Arc;

use godot::classes::notify::NodeNotification;
use godot::classes::{AnimationPlayer, AudioStreamPlayer};
use godot::prelude::*;
use understudy_catalog::Cue;
use understudy_formats::Dance;

use super::library::DanceLibrary;
use super::performance::{Performance, Stride};
use super::routine::Routine;
use crate::catalog::{Catalog, ClipCatalog, registry};
use crate::csharp;
use crate::engine::{Link, describe, report_error};
use crate::problem::Problem;

/// A call catches up with its own change, and with one that a handler then makes. Any further change waits for the
/// next frame, so that a handler that always starts a dance does not hang the game.
const STRIDES_A_CALL: usize = 2;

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
    /// Where the dances come from. If it is not set, [method play] makes one for the project's folder.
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
    performance: Option<Performance>,
    /// Counts plays, seeks and stops, so that work can tell when a handler has made one.
    interruptions: u64,
    is_catching_up: bool,
    /// While this is set, the player may be between two moves.
    is_posing: bool,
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
    #[func(gd_self)]
    fn play(mut this: Gd<Self>, dance: GString) -> bool {
        if !Self::is_on_main_thread() {
            return false;
        }
        let library = this.bind_mut().library.get_or_insert_with(DanceLibrary::new_gd).clone();
        let found = DanceLibrary::resolve(&library, &dance.to_string());
        let Ok((file, dance)) = found.inspect_err(|problem| Self::report(&this, "", problem)) else { return false };
        let prepared = Self::prepare(&this, &dance).inspect_err(|problem| Self::report(&this, &file, problem));
        let Ok((routine, epoch)) = prepared else { return false };

        let before = this.bind().held_player().filter(|player| routine.player.get().as_ref() != Some(player));
        let mut dancer = this.bind_mut();
        dancer.performance = Some(Performance::new(file, dance, routine, epoch, dancer.music_link.is_alive()));
        dancer.interruptions += 1;
        drop(dancer);
        this.set_process_internal(true);
        if let Some(player) = before {
            pause_and_give_back(player);
        }
        Self::catch_up(&mut this);
        true
    }

    /// Stops the dance, and leaves the character in its pose.
    #[func(gd_self)]
    fn stop(mut this: Gd<Self>) {
        if !Self::is_on_main_thread() {
            return;
        }
        let mut dancer = this.bind_mut();
        let (player, performance) = (dancer.held_player(), dancer.performance.take());
        dancer.interruptions += 1;
        drop(dancer);
        this.set_process_internal(false);
        match player.zip(performance) {
            Some((player, performance)) if performance.routine.is_on(&player) => pause_and_give_back(player),
            Some((mut player, _)) => set_stepper(&mut player, None),
            None => {}
        }
    }

    /// Whether a dance is under way.
    #[func]
    fn is_playing(&self) -> bool {
        self.performance.is_some()
    }

    /// Jumps to [param seconds] into the dance. With [member music], seek the music instead.
    #[func(gd_self)]
    fn seek(mut this: Gd<Self>, seconds: f64) {
        if Self::is_on_main_thread() && Self::follow_changes(&mut this) {
            let mut dancer = this.bind_mut();
            dancer.interruptions += 1;
            dancer.performance.iter_mut().for_each(|performance| performance.jump_to(seconds.max(0.0)));
            drop(dancer);
            Self::catch_up(&mut this);
        }
    }

    /// Moves the dance on by [param seconds]. The node does this each frame, unless its processing is disabled.
    #[func(gd_self)]
    fn advance(mut this: Gd<Self>, seconds: f64) {
        if Self::is_on_main_thread() && Self::follow_changes(&mut this) {
            this.bind_mut().move_time(seconds);
            Self::catch_up(&mut this);
        }
    }

    /// Beats since the dance began, with the fraction of the present one.
    #[func]
    fn get_beat(&self) -> f64 {
        self.performance.as_ref().and_then(Performance::beat).unwrap_or(0.0)
    }

    /// Seconds in one pass through the present dance; 0 if none is playing.
    #[func]
    fn get_length(&self) -> f64 {
        self.performance.as_ref().map_or(0.0, |performance| performance.routine.timeline.length())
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

/// Those that take `this` call into the engine, and so into a game's handlers. They hold no borrow while they do.
impl DancePlayer {
    fn is_on_main_thread() -> bool {
        registry::check_thread().inspect_err(|problem| report_error("DancePlayer", problem)).is_ok()
    }

    /// A mistake in a move is the `file`'s, and any other the node's.
    fn report(this: &Gd<Self>, file: &str, problem: &Problem) {
        let is_in_file = matches!(problem, Problem::InMove { .. });
        report_error(&if is_in_file { file.into() } else { describe(&this.clone().upcast()) }, problem);
    }

    fn catalog_state(this: &Gd<Self>) -> Option<Rc<Catalog>> {
        let catalog = this.bind().get_catalog()?;
        ClipCatalog::state(&catalog).ok()
    }

    /// Also gives the catalog's epoch.
    fn prepare(this: &Gd<Self>, dance: &Dance) -> Result<(Routine, u64), Problem> {
        let (catalog, stretch) = (Self::catalog_state(this).ok_or(Problem::NoDancer)?, this.bind().stretch_to_beats);
        let epoch = catalog.epoch();
        Ok((Routine::new(dance, &catalog, stretch)?, epoch))
    }

    /// The player, if this dancer steps it.
    fn held_player(&self) -> Option<Gd<AnimationPlayer>> {
        let (player, project) = (self.performance.as_ref()?.routine.player.get()?, registry::project().ok()?);
        (project.mixers.stepper(&player) == Some(self.base().instance_id())).then_some(player)
    }

    /// Whether the game, or another dancer, has since played something else on the player.
    fn has_lost_player(&self) -> bool {
        let Some(performance) = self.performance.as_ref().filter(|it| it.has_posed() && !self.is_posing) else {
            return false;
        };
        let Some((player, project)) = performance.routine.player.get().zip(registry::project().ok()) else {
            return false;
        };
        let is_taken = project.mixers.stepper(&player).is_some_and(|stepper| stepper != self.base().instance_id());
        is_taken || !performance.routine.is_on(&player)
    }

    /// Takes up an edit of the dance, another model or other clips, at the beat that the dance has reached. What cannot
    /// be played leaves things as they are. Tells whether there is still a dance.
    fn follow_changes(this: &mut Gd<Self>) -> bool {
        if this.bind().has_lost_player() {
            Self::stop(this.clone());
        }
        let epoch = Self::catalog_state(this).map(|catalog| catalog.epoch());
        let mut dancer = this.bind_mut();
        let (library, interruptions) = (dancer.library.clone(), dancer.interruptions);
        let Some(performance) = &mut dancer.performance else { return false };
        let edit =
            library.and_then(|it| it.bind().at(&performance.file)).filter(|it| !Arc::ptr_eq(it, &performance.seen));
        let Some(epoch) = epoch.filter(|&epoch| epoch != performance.epoch || edit.is_some()) else { return true };
        performance.epoch = epoch;
        edit.iter().for_each(|edit| performance.seen = edit.clone());
        let (file, dance) = (performance.file.clone(), edit.unwrap_or_else(|| performance.dance.clone()));
        drop(dancer);

        match Self::prepare(this, &dance) {
            Ok((routine, _)) if this.bind().interruptions == interruptions => {
                let before = this.bind().held_player().filter(|player| routine.player.get().as_ref() != Some(player));
                let player = routine.player.get();
                let is_cut = this.bind_mut().performance.as_mut().is_some_and(|it| it.carry_on(dance, routine));
                if let Some((mut player, project)) = player.filter(|_| is_cut).zip(registry::project().ok()) {
                    project.mixers.stop_and_take_away_released(&mut player);
                }
                if let Some(player) = before {
                    pause_and_give_back(player);
                }
            }
            // The game may be between two models.
            Ok(_) | Err(Problem::NoDancer) => {}
            Err(problem) => Self::report(this, &file, &problem),
        }
        this.bind().is_playing()
    }

    fn move_time(&mut self, seconds: f64) {
        let Some(performance) = &mut self.performance else { return };
        let time = match self.music_link.get() {
            Some(mut music) => performance.listener.time(&mut music, seconds).map(|heard| heard - self.music_offset),
            None => Some((performance.time().unwrap_or(0.0) + seconds).max(0.0)).filter(|_| !seconds.is_nan()),
        };
        if let Some(time) = time {
            performance.go_to(time);
        }
    }

    /// Poses the character for the dance's time, and signals what has happened on the way. A handler's call only
    /// changes the time, and returns here.
    fn catch_up(this: &mut Gd<Self>) {
        if std::mem::replace(&mut this.bind_mut().is_catching_up, true) {
            return;
        }
        for _ in 0..STRIDES_A_CALL {
            let mut dancer = this.bind_mut();
            let is_looping = dancer.looping;
            let Some(stride) = dancer.performance.as_mut().and_then(|it| it.catch_up(is_looping)) else { break };
            drop(dancer);
            Self::take_stride(this, stride);
            if !this.is_instance_valid() {
                return;
            }
        }
        this.bind_mut().is_catching_up = false;
    }

    fn take_stride(this: &Gd<Self>, Stride { routine, from, to, cues, has_ended }: Stride) {
        let (interruptions, blend_beats) = (this.bind().interruptions, this.bind().blend_beats);
        let may_go_on = || this.is_instance_valid() && this.bind().interruptions == interruptions;
        let Ok(project) = registry::project() else { return };
        this.clone().bind_mut().is_posing = true;
        routine.pose(&project.mixers, from, to, blend_beats.max(0.0) * routine.timeline.seconds_per_beat(), &may_go_on);
        if !this.is_instance_valid() {
            return;
        }
        this.clone().bind_mut().is_posing = false;
        if let Some(mut player) = routine.player.get().filter(|player| may_go_on() && routine.is_on(player)) {
            set_stepper(&mut player, Some(this.instance_id()));
        }
        for cue in cues.into_iter().take_while(|_| may_go_on()) {
            match cue {
                Cue::Move(index) => this.signals().move_started().emit(index as i64),
                Cue::Beat(index) => this.signals().beat().emit(index as i64),
            }
        }
        if has_ended && may_go_on() {
            Self::stop(this.clone());
            this.signals().finished().emit();
        }
    }
}

fn set_stepper(player: &mut Gd<AnimationPlayer>, stepper: Option<InstanceId>) {
    if let Ok(project) = registry::project() {
        project.mixers.set_stepper(player, stepper);
    }
}

fn pause_and_give_back(mut player: Gd<AnimationPlayer>) {
    set_stepper(&mut player, None);
    player.pause();
}

#[godot_api]
impl INode for DancePlayer {
    /// Internal processing leaves `_process` free for a script that extends this node.
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::INTERNAL_PROCESS => {
                let (this, seconds) = (self.to_gd(), self.base().get_process_delta_time());
                let _reentrant = self.base_mut();
                Self::advance(this, seconds);
            }
            // Outside the tree it steps nothing, so the player must be free to step itself.
            NodeNotification::EXIT_TREE | NodeNotification::PREDELETE => {
                self.held_player().into_iter().for_each(|mut player| set_stepper(&mut player, None));
            }
            NodeNotification::ENTER_TREE | NodeNotification::UNPAUSED => {
                self.performance.iter_mut().for_each(|performance| performance.listener.wake());
                let dancing = self.performance.as_ref().filter(|it| it.has_posed() && !self.has_lost_player());
                if let Some(mut player) = dancing.and_then(|performance| performance.routine.player.get()) {
                    set_stepper(&mut player, Some(self.base().instance_id()));
                }
            }
            _ if csharp::is_time_to_attach(what) => csharp::attach_script(self.base_mut()),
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
