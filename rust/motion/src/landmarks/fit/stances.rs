//! When a foot stays at one place in the picture. Before a still camera, it is then planted.

use std::ops::Range;

use glam::Vec3;

use super::Sight;
use crate::Side;
use crate::landmarks::{Point, Points};
use crate::statistics::runs;

/// Metres a second, over a tenth of one. A tracker's jitter is slower, and a step faster.
const STILL: f32 = 0.45;
const SHORTEST: f32 = 0.08;
/// Metres. A foot that has crept further has moved, when it was fastest.
const CREEP: f32 = 0.09;
/// Metres. A foot that is still this far above the other is held up.
const HELD_UP: f32 = 0.3;

/// Left and right, by frame.
#[derive(Default)]
pub(in crate::landmarks) struct Stances([Vec<bool>; 2]);

impl Stances {
    /// The `rough` points give the scale.
    pub(super) fn find(sight: &Sight, rough: &[Points]) -> Self {
        let (last, reach) = (rough.len() - 1, (0.05 * sight.frame_rate).ceil() as usize);
        let apart = |point: usize, one: usize, other: usize| {
            sight.rays[one][point].distance(sight.rays[other][point]) * Point::Hip.middle(&rough[one]).length()
        };
        Self(Side::BOTH.map(|side| {
            // It may roll on its heel or on its toes.
            let moved = |one: usize, other: usize| {
                let [ankle, heel, toe] =
                    [Point::Ankle, Point::Heel, Point::Toe].map(|point| apart(point.on(side), one, other));
                ankle.midpoint(heel).min(toe)
            };
            let speed = |frame: usize| {
                moved(frame.saturating_sub(reach), last.min(frame + reach)) * sight.frame_rate / (2 * reach) as f32
            };
            let is_held_up = |frame: usize| {
                let toes = [side, side.opposite()].map(|side| rough[frame][Point::Toe.on(side)]);
                (toes[0] - toes[1]).dot(Vec3::Y) > HELD_UP
            };
            let mut planted: Vec<bool> = (0..=last).map(|frame| speed(frame) < STILL && !is_held_up(frame)).collect();
            let mut pending: Vec<Range<usize>> = runs(&planted).collect();
            while let Some(run) = pending.pop() {
                if (run.len() as f32) < SHORTEST * sight.frame_rate {
                    planted[run].fill(false);
                } else if let Some(strayed) = run.clone().find(|&frame| moved(run.start, frame) > CREEP) {
                    let since = run.start.midpoint(strayed)..=strayed;
                    let fastest = since.max_by(|&one, &other| speed(one).total_cmp(&speed(other))).unwrap_or(strayed);
                    let gap = fastest.saturating_sub(reach).max(run.start)..run.end.min(fastest + reach + 1);
                    pending.extend([run.start..gap.start, gap.end..run.end]);
                    planted[gap].fill(false);
                }
            }
            planted
        }))
    }

    pub(in crate::landmarks) fn is_empty(&self) -> bool {
        self.frames().next().is_none()
    }

    pub(in crate::landmarks) fn has(&self, side: Side, frame: usize) -> bool {
        self.0[side as usize].get(frame) == Some(&true)
    }

    pub(in crate::landmarks) fn of(&self, side: Side) -> impl Iterator<Item = Range<usize>> {
        runs(&self.0[side as usize])
    }

    pub(super) fn frames(&self) -> impl Iterator<Item = (Side, usize)> {
        Side::BOTH.into_iter().flat_map(|side| self.of(side).flatten().map(move |frame| (side, frame)))
    }
}
