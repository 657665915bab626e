//! Emotecraft emotes, and how the classic player samples them.

mod bedrock;
mod binary;
mod easing;
mod error;
mod molang;
mod read;
mod timeline;
mod track;
mod write;

use std::collections::BTreeMap;
use std::ops::Range;

use self::easing::{Easing, Family};
pub use self::error::EmoteError;
use crate::{Channel, Part, Pose};

/// Seconds in one tick of the game.
pub const TICK: f32 = 0.05;

/// Ticks. A shorter way into a loop is only the game's fade from rest.
const SHORTEST_LEAD_IN: usize = 3;

/// Says that poses loop, and how many of them lead into the loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lead(pub usize);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Key {
    tick: i32,
    value: f32,
    easing: Easing,
}

/// Keyed channels, and the clock that plays them. Angles are in radians.
#[derive(Clone, Debug, PartialEq)]
pub struct Emote {
    pub title: String,
    pub author: String,
    begin: i32,
    end: i32,
    stop: i32,
    /// The tick that a loop goes back to after `end`.
    loop_start: Option<i32>,
    /// Whether a key's easing shapes the stretch that reaches it, and not the one that leaves it.
    eases_before: bool,
    /// Sorted by tick. Of two keys on one tick, the first is arrived at and the second is left from.
    curves: BTreeMap<(Part, Channel), Vec<Key>>,
}

impl Emote {
    /// The largest emote file, in bytes.
    pub const MAX_SIZE: u64 = 128 << 20;
    /// An hour.
    pub const MAX_TICKS: usize = 72_000;

    /// An emote of `count` poses on the ticks from 1, with linear keys at the given pose numbers.
    ///
    /// A loop whose angles have gained turns gets a second key on its last tick, without them. So it turns on forwards.
    pub fn linear(
        count: usize,
        lead: Option<Lead>,
        curves: impl Iterator<Item = ((Part, Channel), Vec<(usize, f32)>)>,
    ) -> Self {
        let key = |(pose, value): (usize, f32)| Key { tick: pose as i32 + 1, value, easing: Easing::Linear };
        let curves = curves
            .filter(|(_, keys)| !keys.is_empty())
            .map(|(channel, keys)| (channel, keys.into_iter().map(key).collect()));
        let mut emote = Self {
            title: String::new(),
            author: String::new(),
            begin: 0,
            end: count as i32,
            stop: count as i32 + 3,
            loop_start: lead.map(|Lead(poses)| poses as i32 + 1),
            eases_before: true,
            curves: curves.collect(),
        };
        emote.unwind_at_the_seam();
        emote
    }

    /// As [`Self::linear`], through every one of the `poses`.
    pub fn through(poses: &[Pose], lead: Option<Lead>) -> Self {
        let keys = |channel: (Part, Channel)| {
            let value = |at: usize| poses[at.min(poses.len() - 1)][channel];
            let is_end = |at: usize| at == 0 || at + 1 == poses.len() || lead == Some(Lead(at));
            let is_needed = |&at: &usize| is_end(at) || value(at - 1) != value(at) || value(at + 1) != value(at);
            let moves = poses.iter().any(|pose| pose[channel] != Pose::default()[channel]);
            (channel, (0..poses.len()).filter(|_| moves).filter(is_needed).map(|at| (at, value(at))).collect())
        };
        let channels = Part::ALL.into_iter().flat_map(|part| Channel::ALL.map(|channel| (part, channel)));
        Self::linear(poses.len(), lead, channels.map(keys))
    }

    fn unwind_at_the_seam(&mut self) {
        let Some(start) = self.loop_start else { return };
        let (first, last) = (self.sample(start.into()), self.sample(self.end.into()));
        let mut unwound = last;
        Part::ALL.into_iter().for_each(|part| unwound.unwind(part, &first));
        for channel in Part::ALL.into_iter().flat_map(|part| Channel::ANGLES.map(|angle| (part, angle))) {
            if (unwound[channel] - last[channel]).abs() > 1e-3 {
                let keys = self.curves.entry(channel).or_default();
                let key = |tick, pose: &Pose| Key { tick, value: pose[channel], easing: Easing::Linear };
                keys.retain(|key| key.tick < self.end);
                keys.extend(keys.is_empty().then(|| key(1, &first)));
                keys.extend([key(self.end, &last), key(self.end, &unwound)]);
            }
        }
    }

    /// The ticks in a loop; None for a one-shot.
    pub fn period(&self) -> Option<usize> {
        self.loop_start.map(|start| (self.end - start + 1) as usize)
    }

    /// The ticks that hold the motion itself: one period of a loop, or a one-shot without its fades in and out.
    pub fn main_ticks(&self) -> Range<usize> {
        self.loop_start.map_or(self.first_tick(), |start| start as usize)..self.end as usize + 1
    }

    /// The ticks that lead into a loop, its first included. None if it loops from the start, or not at all.
    pub fn lead_in(&self) -> Option<Range<usize>> {
        let (first, start) = (self.first_tick(), self.loop_start? as usize);
        (start >= first + SHORTEST_LEAD_IN).then_some(first..start + 1)
    }

    fn first_tick(&self) -> usize {
        let first_key = self.curves.values().map(|keys| keys[0].tick).min().unwrap_or(0);
        if first_key == 1 && self.begin == 0 { 1 } else { self.begin as usize }
    }

    /// The tick and value of each key of one channel.
    pub fn keys(&self, part: Part, channel: Channel) -> impl Iterator<Item = (usize, f32)> + '_ {
        self.curves.get(&(part, channel)).into_iter().flatten().map(|key| (key.tick as usize, key.value))
    }

    pub fn key_count(&self) -> usize {
        self.curves.values().map(Vec::len).sum()
    }

    /// The pose `ticks` after the start. A loop goes on for ever, and a one-shot fades back to rest.
    pub fn sample(&self, ticks: f64) -> Pose {
        let ticks = if ticks.is_finite() { ticks.max(0.0) } else { 0.0 };
        let (whole, has_wrapped) = match (self.loop_start, self.period()) {
            (Some(start), Some(period)) if ticks.floor() > f64::from(self.end) => {
                (start + ((ticks.floor() - f64::from(start)) % period as f64) as i32, true)
            }
            _ => (ticks as i32, false),
        };
        let mut pose = Pose::default();
        if self.loop_start.is_some() || whole < self.stop {
            for (&channel, keys) in &self.curves {
                pose[channel] = self.sample_curve(keys, pose[channel], whole, ticks.fract() as f32, has_wrapped);
            }
        }
        pose
    }

    fn sample_curve(&self, keys: &[Key], rest: f32, now: i32, fraction: f32, has_wrapped: bool) -> f32 {
        let at_rest = |tick| Key { tick, value: rest, easing: Easing::InOut(Family::Sine) };
        let last_until = |tick: i32| keys[..keys.partition_point(|key| key.tick <= tick)].last().copied();
        let first_from = |tick: i32| keys.get(keys.partition_point(|key| key.tick < tick)).copied();
        let stand_in = at_rest(if now < self.begin {
            0
        } else if now < self.end {
            self.begin
        } else {
            self.end
        });

        let mut from = last_until(now).unwrap_or(stand_in);
        let mut to = match (self.loop_start, first_from(now + 1)) {
            (Some(start), next) => {
                if has_wrapped && from.tick < start {
                    from = last_until(self.end).unwrap_or(stand_in);
                }
                next.filter(|next| next.tick <= self.end).or(first_from(start)).unwrap_or(at_rest(self.end + 1))
            }
            (None, Some(next)) => next,
            (None, None) if now < self.end => Key { tick: self.end, ..from },
            (None, None) => {
                from.tick = from.tick.max(self.end);
                at_rest(self.stop)
            }
        };
        if from.tick >= to.tick {
            let period = self.period().unwrap_or(0) as i32;
            if now < from.tick { from.tick -= period } else { to.tick += period }
        }
        if from.tick == to.tick {
            return from.value;
        }
        let easing = if self.eases_before { to.easing } else { from.easing };
        from.value
            + (to.value - from.value)
                * easing.apply(((now - from.tick) as f32 + fraction) / (to.tick - from.tick) as f32)
    }
}
