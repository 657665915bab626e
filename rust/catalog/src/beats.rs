//! Laying a dance's moves out on its beat.

/// A move that overruns a beat by less than this much of one does not take the next. It is rounding, not motion.
const SLACK: f64 = 1e-3;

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

    /// The whole beats that have passed at `time`.
    pub fn beat_at(&self, time: f64) -> u64 {
        (time / self.seconds_per_beat + 1e-9) as u64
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
    fn every_move_is_under_way_at_its_own_start() {
        let timeline = Timeline::new(110.0, [2.08, 4.0]);
        assert!((0..10_000).all(|step| timeline.step_at(timeline.start(step)) == step));
    }
}
