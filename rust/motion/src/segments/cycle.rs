//! The best single cycle of a move that repeats. Times are in seconds.

use std::ops::Range;

use super::outline::{Joints, Outline, distance};
use crate::statistics::quantile;

const PERIODS: Range<f32> = 0.3..6.0;
/// A move repeats if it differs from itself a period later by less than this share of the most that it does sooner.
const REPEATS: f32 = 0.6;
/// The shortest period is taken that is this near to the best, by that same share. Twice a period is one too.
const AS_GOOD: f32 = 0.15;
/// The share by which one cycle's length may differ from the mean.
const TEMPO: f32 = 0.15;
/// Ends are compared over this much before and after, so that their velocities match too.
const SEAM: f32 = 0.1;
/// Any two frames of a pause match. So a cycle must have this share of the movement of a lively one.
const LIVELY: f32 = 0.8;

/// None if nothing repeats.
pub(super) fn best(outline: &Outline) -> Option<Range<f32>> {
    let shapes: Vec<Joints> = (0..outline.joints.len()).map(|frame| outline.shape(frame)).collect();
    let period = period(&shapes, outline)?;
    let mut covered = vec![0.0];
    shapes.windows(2).for_each(|pair| covered.push(covered[covered.len() - 1] + distance(&pair[0], &pair[1])));
    let least = LIVELY * quantile(covered.windows(period + 1).map(|cycle| cycle[period] - cycle[0]), 0.75);

    let (slack, reach) = ((TEMPO * period as f32) as usize, outline.frames_in(SEAM));
    let cycles =
        (0..shapes.len()).flat_map(|start| (period - slack..=period + slack).map(move |length| start..start + length));
    let seam = |cycle: &Range<usize>| {
        let (before, after) = (reach.min(cycle.start), reach.min(shapes.len() - 1 - cycle.end));
        let apart = (cycle.start - before..=cycle.start + after)
            .map(|frame| distance(&shapes[frame], &shapes[frame + cycle.len()]));
        apart.sum::<f32>() / (before + after + 1) as f32
    };
    let lively = cycles.filter(|cycle| cycle.end < shapes.len() && covered[cycle.end] - covered[cycle.start] >= least);
    let (_, best) = lively.map(|cycle| (seam(&cycle), cycle)).min_by(|one, other| one.0.total_cmp(&other.0))?;
    Some(outline.time(best.start)..outline.time(best.end))
}

/// In frames.
fn period(shapes: &[Joints], outline: &Outline) -> Option<usize> {
    let longest = outline.frames_in(PERIODS.end).min(shapes.len() * 3 / 4);
    let difference = |lag: usize| {
        shapes.windows(lag + 1).map(|it| distance(&it[0], &it[lag])).sum::<f32>() / (shapes.len() - lag) as f32
    };
    let mut most = 1e-3f32;
    let shares = (0..=longest).map(difference).map(|difference| {
        most = most.max(difference);
        difference / most
    });
    let shares: Vec<f32> = shares.collect();
    let is_dip =
        |&lag: &usize| shares[lag] < REPEATS && shares[lag] < shares[lag - 1] && shares[lag] <= shares[lag + 1];
    let dips: Vec<usize> = (outline.frames_in(PERIODS.start).max(2)..longest).filter(is_dip).collect();
    let deepest = dips.iter().map(|&lag| shares[lag]).fold(1.0, f32::min);
    dips.into_iter().find(|&lag| shares[lag] < deepest + AS_GOOD)
}
