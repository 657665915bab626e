//! Telling the time by a piece of music.

/// Seconds by which the mixer's estimate of the position may be off. A larger surprise is a seek.
const WOBBLE: f64 = 0.25;

/// How a piece of music goes on at its end. Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repeat {
    /// From `end` it goes back to `start`.
    Between { start: f64, end: f64 },
    /// From `end` it may go back to somewhere that is not known.
    From { end: f64 },
    /// Its position does not say how long it has played, as with music that is put together while it plays.
    Untold,
}

/// One look at the music.
#[derive(Clone, Copy, Debug)]
pub struct Hearing {
    /// Seconds into the piece.
    pub position: f64,
    /// The seconds that it can have played since the last look, by the wall clock and its pitch.
    pub elapsed: f64,
    pub repeat: Repeat,
}

/// Counts on as the music repeats, and follows it when it is moved.
#[derive(Clone, Debug, Default)]
pub struct MusicClock {
    /// The furthest since the last repeat or seek, so that a wobble never steps back.
    position: f64,
    /// What the repeats so far have added to the position.
    repeated: f64,
}

impl MusicClock {
    /// Seconds of the music that have played.
    pub fn hear(&mut self, Hearing { position, elapsed, repeat }: Hearing) -> f64 {
        let (advance, expected) = (position - self.position, self.position + elapsed);
        let is_plausible = |advance: f64| (-WOBBLE..=elapsed + WOBBLE).contains(&advance);
        let jumped_back = match repeat {
            Repeat::Untold => {
                self.repeated += elapsed;
                return self.repeated + self.position;
            }
            Repeat::Between { start, end } if end > start && position >= start - WOBBLE => {
                // A game that is being filmed, or was paused, plays less music than the wall clock allows.
                let lap = end - start;
                let [by_the_clock, fewest] = [((elapsed - advance) / lap).round(), ((-WOBBLE - advance) / lap).ceil()];
                let agrees = (advance + by_the_clock * lap - elapsed).abs() < WOBBLE;
                let laps = if agrees { by_the_clock } else { fewest }.max(0.0);
                is_plausible(advance + laps * lap).then_some(laps * lap)
            }
            Repeat::From { end } if expected > end - WOBBLE && advance < -WOBBLE => Some(expected - position),
            _ => is_plausible(advance).then_some(0.0),
        };
        match jumped_back {
            Some(seconds) => {
                self.position = position.max(self.position - seconds);
                self.repeated += seconds;
            }
            None => *self = Self { position, repeated: 0.0 },
        }
        self.repeated + self.position
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WITH_AN_INTRO: Repeat = Repeat::Between { start: 3.0, end: 5.0 };

    /// The time after each of `looks`, which are positions and elapsed seconds, in hundredths.
    fn times<const N: usize>(repeat: Repeat, looks: [(f64, f64); N]) -> [i32; N] {
        let mut clock = MusicClock::default();
        looks.map(|(position, elapsed)| (100.0 * clock.hear(Hearing { position, elapsed, repeat })).round() as i32)
    }

    #[test]
    fn it_counts_on_through_a_loop_that_skips_the_intro() {
        assert_eq!(times(WITH_AN_INTRO, [(4.9, 4.9), (3.1, 0.2), (4.95, 1.85), (3.0, 0.05)]), [490, 510, 695, 700]);
    }

    #[test]
    fn a_hitch_over_the_loop_point_loses_nothing() {
        assert_eq!(times(WITH_AN_INTRO, [(4.5, 4.5), (3.7, 1.2), (4.2, 4.5)]), [450, 570, 1020]);
        assert_eq!(times(Repeat::From { end: 5.0 }, [(4.5, 4.5), (3.7, 1.2)]), [450, 570]);
    }

    #[test]
    fn a_seek_is_followed() {
        let looks = [(4.9, 4.9), (3.1, 0.2), (4.0, 0.9), (3.2, 0.02), (4.9, 0.02), (0.0, 0.02)];
        assert_eq!(times(WITH_AN_INTRO, looks), [490, 510, 600, 320, 490, 0]);
    }

    #[test]
    fn a_wobble_never_steps_back() {
        assert_eq!(times(WITH_AN_INTRO, [(1.0, 1.0), (0.98, 0.01), (1.03, 0.01)]), [100, 100, 103]);
    }

    #[test]
    fn music_that_plays_slower_than_the_wall_clock_is_not_taken_to_have_repeated() {
        assert_eq!(times(WITH_AN_INTRO, [(4.9, 4.9), (4.95, 1.0), (3.0, 1.0)]), [490, 495, 500]);
    }

    #[test]
    fn music_without_a_position_goes_by_the_clock() {
        assert_eq!(times(Repeat::Untold, [(0.0, 0.5), (0.0, 1.25)]), [50, 175]);
    }
}
