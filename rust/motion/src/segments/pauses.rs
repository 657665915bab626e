//! Finding the moves of a take from the pauses between them. Lengths are in leg lengths, and times in seconds.

use std::ops::Range;

use super::outline::{Outline, distance};
use crate::statistics::{median, runs};

/// What is shorter is a held pose, or a breath within a move.
const PAUSE: f32 = 1.5;
/// A take may begin and end with less.
const LEAD: f32 = 0.2;
/// Speeds are the median over this, which passes over a cut or a glitch.
const WINDOW: f32 = 0.17;
/// A body is still below so many times the speed of its stillest second. That is up to the second factor while the
/// result is under [`SWAY`], since no two pauses of a person are alike, and a sensor's jitter is.
const OVER_STILLEST: [f32; 2] = [2.5, 8.0];
const SWAY: f32 = 0.12;
/// A second: below the first, anything is still, and above the second, nothing.
const STILL: [f32; 2] = [0.003, 0.5];
/// Two stills with a change of pose between them that is shorter than this are one pause, if neither is one alone.
const SETTLING: f32 = 0.7;
const HALF_A_PAUSE: f32 = 0.4;
/// If this share of the pauses is so near to one pose, the performer goes back to it, and any that is further than the
/// last is held within a move.
const HABIT: f32 = 0.7;
const AT_EASE: [f32; 2] = [0.06, 0.18];
/// A step this long from one frame to the next, and so many times those beside it, is a cut.
const CUT: [f32; 2] = [0.03, 2.5];
const SHORTEST_MOVE: f32 = 0.2;

/// A take without pauses is one move.
pub(super) fn moves_between(outline: &Outline) -> Vec<Range<f32>> {
    // Step `n` leads from frame `n` to the next.
    let steps: Vec<f32> = outline.joints.windows(2).map(|pair| distance(&pair[0], &pair[1])).collect();
    let mut is_moving = vec![true; steps.len()];
    pauses(outline, &steps).into_iter().for_each(|pause| is_moving[pause].fill(false));
    let moves = runs(&is_moving).map(|run| without_cuts(run, &steps, outline.frames_in(WINDOW)));
    let mut moves: Vec<Range<usize>> = moves.filter(|run| run.len() >= outline.frames_in(SHORTEST_MOVE)).collect();
    moves.extend(moves.is_empty().then_some(0..steps.len()));
    moves.into_iter().map(|run| outline.time(run.start)..outline.time(run.end)).collect()
}

fn pauses(outline: &Outline, steps: &[f32]) -> Vec<Range<usize>> {
    let reach = outline.frames_in(WINDOW / 2.0).max(1);
    let speed = |at: usize| {
        median(steps[at.saturating_sub(reach)..steps.len().min(at + reach + 1)].iter().copied()) * outline.rate
    };
    let speeds: Vec<f32> = (0..steps.len()).map(speed).collect();
    let seconds = speeds.windows(outline.frames_in(1.0).clamp(1, speeds.len()));
    let stillest = seconds.map(|second| second.iter().sum::<f32>() / second.len() as f32).fold(f32::MAX, f32::min);
    let still = (OVER_STILLEST[0] * stillest).max(SWAY.min(OVER_STILLEST[1] * stillest)).clamp(STILL[0], STILL[1]);

    let is_still: Vec<bool> = speeds.iter().map(|&speed| speed < still).collect();
    let lasts = |run: &Range<usize>, seconds: f32| run.len() >= outline.frames_in(seconds);
    let is_at_an_end = |run: &Range<usize>| run.start == 0 || run.end == steps.len();
    let mut stills: Vec<Range<usize>> = Vec::new();
    for run in runs(&is_still).filter(|run| lasts(run, if is_at_an_end(run) { LEAD } else { HALF_A_PAUSE })) {
        match stills.last_mut() {
            Some(before)
                if !lasts(&(before.end..run.start), SETTLING) && !lasts(before, PAUSE) && !lasts(&run, PAUSE) =>
            {
                before.end = run.end
            }
            _ => stills.push(run),
        }
    }
    stills.retain(|run| lasts(run, PAUSE) || is_at_an_end(run));

    let shapes: Vec<_> = stills.iter().map(|run| outline.shape(run.start.midpoint(run.end))).collect();
    let alike = |shape: &&_| shapes.iter().filter(|other| distance(shape, other) < AT_EASE[0]).count();
    let habit = shapes
        .iter()
        .max_by_key(alike)
        .filter(|shape| alike(shape) >= 2 && alike(shape) as f32 >= HABIT * shapes.len() as f32 - 0.2);
    let is_pause = |(run, shape): &(Range<usize>, &_)| {
        is_at_an_end(run) || habit.is_none_or(|habit| distance(habit, shape) < AT_EASE[1])
    };
    stills.into_iter().zip(&shapes).filter(is_pause).map(|(run, _)| run).collect()
}

/// Where a take was pasted together, a move must not begin or end with the jump from its pause.
fn without_cuts(run: Range<usize>, steps: &[f32], reach: usize) -> Range<usize> {
    let step = |at: Option<usize>| at.and_then(|at| steps.get(at)).copied().unwrap_or_default();
    let is_cut = |&at: &usize| steps[at] > CUT[0].max(CUT[1] * step(at.checked_sub(1)).max(step(Some(at + 1))));
    let start = run.clone().take(reach).rfind(is_cut).map_or(run.start, |cut| cut + 1);
    start..(start..run.end).rev().take(reach).rfind(is_cut).unwrap_or(run.end)
}
