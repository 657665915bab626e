//! How far a dance has got.

use std::sync::Arc;

use understudy_catalog::Cue;
use understudy_formats::Dance;

use super::music::Listener;
use super::routine::Routine;

/// Past this, seconds lose the precision that a beat needs.
const LATEST_TIME: f64 = 1e8;

/// A dance that is under way. Calls only set its time; the pose and the signals then catch up.
pub(super) struct Performance {
    pub file: String,
    pub dance: Arc<Dance>,
    /// The latest version of the file that was tried, which may not be the one that plays.
    pub seen: Arc<Dance>,
    pub routine: Arc<Routine>,
    /// The catalog's, when the routine was last made.
    pub epoch: u64,
    pub listener: Listener,
    /// Seconds into the dance. None until the music reaches the first beat.
    time: Option<f64>,
    /// The time that the character shows. None if the move must be started afresh.
    posed: Option<f64>,
    /// The time up to which signals have gone out. None if they start with what is under way.
    signalled: Option<f64>,
    /// An edit starts the move afresh, but must not signal its beat twice.
    silent_beat: Option<u64>,
    is_behind: bool,
}

/// What is left to do for a new time.
pub(super) struct Stride {
    pub routine: Arc<Routine>,
    pub from: Option<f64>,
    pub to: f64,
    pub cues: Vec<Cue>,
    pub has_ended: bool,
}

impl Performance {
    pub(super) fn new(file: String, dance: Arc<Dance>, routine: Routine, epoch: u64, waits_for_music: bool) -> Self {
        Self {
            file,
            seen: dance.clone(),
            dance,
            routine: Arc::new(routine),
            epoch,
            listener: Listener::default(),
            time: (!waits_for_music).then_some(0.0),
            posed: None,
            signalled: None,
            silent_beat: None,
            is_behind: true,
        }
    }

    pub(super) fn time(&self) -> Option<f64> {
        self.time
    }

    pub(super) fn beat(&self) -> Option<f64> {
        Some(self.routine.timeline.in_beats(self.time?))
    }

    pub(super) fn has_posed(&self) -> bool {
        self.posed.is_some()
    }

    /// A time below zero is before the first beat, and shows the first pose.
    pub(super) fn go_to(&mut self, time: f64) {
        if !time.is_nan() && (time >= 0.0 || self.time.is_some()) {
            (self.time, self.is_behind) = ((time >= 0.0).then(|| time.min(LATEST_TIME)), true);
        }
    }

    pub(super) fn jump_to(&mut self, time: f64) {
        self.go_to(time);
        (self.posed, self.signalled, self.silent_beat, self.is_behind) = (None, None, None, true);
    }

    /// Goes on from the same beat with another routine, for an edit of the dance or for another body. Tells
    /// whether the old one's clips are of no more use, even to fade from.
    pub(super) fn carry_on(&mut self, dance: Arc<Dance>, routine: Routine) -> bool {
        let is_edit = !Arc::ptr_eq(&self.dance, &dance);
        if is_edit {
            self.silent_beat = self.signalled.take().map(|time| self.routine.timeline.beat_at(time));
            self.time = self.beat().map(|beat| beat * routine.timeline.seconds_per_beat());
        }
        let has_other_clips = !is_edit && !routine.is_same(&self.routine);
        if is_edit || has_other_clips {
            (self.dance, self.routine, self.posed, self.is_behind) = (dance, Arc::new(routine), None, true);
        }
        has_other_clips
    }

    /// None if the pose and the signals are up to date. They are taken to be from here on.
    pub(super) fn catch_up(&mut self, is_looping: bool) -> Option<Stride> {
        std::mem::take(&mut self.is_behind).then_some(())?;
        let timeline = &self.routine.timeline;
        let end =
            self.time.filter(|_| !is_looping).and_then(|now| timeline.end_of_pass(self.signalled.unwrap_or(0.0), now));
        self.time = end.or(self.time);
        let mut cues = self.time.map(|time| timeline.cues(self.signalled, time)).unwrap_or_default();
        let silent = self.silent_beat.take().map(Cue::Beat);
        cues.retain(|cue| Some(*cue) != silent);
        self.signalled = self.time;
        let to = self.time.unwrap_or(0.0);
        Some(Stride { routine: self.routine.clone(), from: self.posed.replace(to), to, cues, has_ended: end.is_some() })
    }
}
