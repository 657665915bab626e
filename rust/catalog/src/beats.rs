//! Laying a dance's moves out on its beat.

/// A move that overruns a beat by less than this much of one does not take the next. It is rounding, not motion.
const SLACK: f64 = 1e-3;

/// A step of more beats than this is a seek: what lies between is passed over.
const LONGEST_STEP: u64 = 16;

/// Something that a dance signals. Both count from 0; beats count on as the dance repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Beat(u64),
    Move(usize),
}

/// When each move of a dance starts. Times are worked out from whole beats, so they never drift.
#[derive(Clone, Debug, PartialEq)]
pub struct Timeline {
    seconds_per_beat: f64,
    /// The beat on which each move starts, and then the one on which the dance ends.
    starts: Vec<u64>,
}

impl Timeline {
    /// Each move lasts its length in seconds, rounded up to a whole beat. There must be at least one.
    pub fn new(beats_per_minute: f64, lengths: impl IntoIterator<Item = f64>) -> Self {
        let seconds_per_beat = 60.0 / beats_per_minute;
        let mut starts = vec![0];
        for length in lengths {
            starts.push(starts[starts.len() - 1] + ((length / seconds_per_beat - SLACK).ceil() as u64).max(1));
        }
        Self { seconds_per_beat, starts }
    }

    pub fn seconds_per_beat(&self) -> f64 {
        self.seconds_per_beat
    }

    pub fn move_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The time at which a move starts. Moves are counted on as the dance repeats.
    pub fn start(&self, step: usize) -> f64 {
        let (laps, index) = (step / self.move_count(), step % self.move_count());
        (laps as u64 * self.starts[self.move_count()] + self.starts[index]) as f64 * self.seconds_per_beat
    }

    /// Seconds in one pass.
    pub fn length(&self) -> f64 {
        self.start(self.move_count())
    }

    /// The last moment of the pass that is under way at `during`, if that pass is over by `now`.
    pub fn end_of_pass(&self, during: f64, now: f64) -> Option<f64> {
        let next_pass = (self.step_at(during) / self.move_count() + 1) * self.move_count();
        (self.step_at(now) >= next_pass).then(|| during.max(self.start(next_pass) - SLACK * self.seconds_per_beat))
    }

    /// Whether going from one time to the other is playing on, and not a seek.
    pub fn plays_through(&self, from: f64, to: f64) -> bool {
        from <= to && self.beat_at(to) - self.beat_at(from) <= LONGEST_STEP
    }

    /// What happens after `from` and up to `to`, in order. With no `from`, or after a seek, what is under way at `to`.
    pub fn cues(&self, from: Option<f64>, to: f64) -> Vec<Cue> {
        let last = self.beat_at(to);
        let from = from.filter(|&from| self.plays_through(from, to));
        let mut step = from.map(|from| self.step_at(from));
        let mut cues = Vec::new();
        for beat in from.map_or(last, |from| self.beat_at(from) + 1)..=last {
            let now = self.step_at(beat as f64 * self.seconds_per_beat);
            cues.extend((step.replace(now) != Some(now)).then_some(Cue::Move(now % self.move_count())));
            cues.push(Cue::Beat(beat));
        }
        cues
    }

    /// The whole beats that have passed at `time`.
    pub fn beat_at(&self, time: f64) -> u64 {
        self.in_beats(time) as u64
    }

    /// A sum of frames' lengths that falls short of a beat only by rounding has reached it.
    pub fn in_beats(&self, time: f64) -> f64 {
        let beats = time / self.seconds_per_beat;
        beats.max((beats + 1e-9).floor())
    }

    /// The move that is under way at `time`, counted on as the dance repeats.
    pub fn step_at(&self, time: f64) -> usize {
        let (beat, total) = (self.beat_at(time), self.starts[self.move_count()]);
        (beat / total) as usize * self.move_count() + self.starts.partition_point(|&start| start <= beat % total) - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_round_up_to_whole_beats_and_repeat() {
        let timeline = Timeline::new(120.0, [1.0000001, 1.2, 0.0]);
        assert_eq!([0, 1, 2, 3, 4].map(|step| timeline.start(step)), [0.0, 1.0, 2.5, 3.0, 4.0]);
        assert_eq!([0.0, 0.99, 1.0, 2.9, 3.0, 3001.0].map(|time| timeline.step_at(time)), [0, 0, 1, 2, 3, 3001]);
    }

    #[test]
    fn a_step_gives_every_cue_and_a_seek_only_where_it_lands() {
        let timeline = Timeline::new(120.0, [1.0, 0.5]);
        let (beat, start) = (Cue::Beat, Cue::Move);
        assert_eq!(timeline.cues(None, 0.0), [start(0), beat(0)]);
        assert_eq!(timeline.cues(Some(0.0), 1.6), [beat(1), start(1), beat(2), start(0), beat(3)]);
        assert_eq!(timeline.cues(Some(1.6), 1.2), [start(1), beat(2)]);
        assert_eq!(timeline.cues(Some(0.0), 15.1), [start(0), beat(30)]);
    }

    #[test]
    fn a_beat_that_is_cued_is_also_counted() {
        let (timeline, time) = (Timeline::new(120.0, [1.0]), (0..30).map(|_| 1.0 / 60.0).sum::<f64>());
        assert!(time < 0.5);
        assert_eq!((timeline.cues(Some(0.4), time), timeline.in_beats(time)), (vec![Cue::Beat(1)], 1.0));
    }

    #[test]
    fn a_pass_ends_in_its_last_move_as_soon_as_the_next_would_start() {
        let timeline = Timeline::new(120.0, [1.0, 1.0]);
        let last_move = |during, now| timeline.end_of_pass(during, now).map(|end| timeline.step_at(end));
        assert_eq!([last_move(0.0, 1.99), last_move(1.99, 2.0 - 1e-12), last_move(0.0, 9.0)], [None, Some(1), Some(1)]);
        assert_eq!([last_move(2.5, 3.9), last_move(2.5, 4.0)], [None, Some(3)]);
    }

    #[test]
    fn every_move_is_under_way_at_its_own_start() {
        let timeline = Timeline::new(110.0, [2.08, 4.0]);
        assert!((0..10_000).all(|step| timeline.step_at(timeline.start(step)) == step));
    }
}
