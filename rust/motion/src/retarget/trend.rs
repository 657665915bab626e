//! The slow part of a series: where a character goes, without the rhythm of its steps.

use crate::least_squares::Banded;

/// Seconds of movement that a trend averages over.
const SMOOTHING: f32 = 0.25;
/// How far a trend's ends outweigh its smoothness, and how far standing still outweighs its ends.
const PINNED: f32 = 100.0;
const STANDING_STILL: f32 = 10.0;
/// Where a trend strays too far, the values there count this many times more in the next round.
const TIGHTENING: f32 = 3.0;
const MOST_ROUNDS: usize = 12;

/// A smooth curve through the first and the last of `values`, shifted to start at zero. It does not move into any frame
/// that is `still`, and in the others it gives up smoothness to stay within `leash` of the values.
pub(super) fn trend(values: &[f32], still: &[bool], step: f32, leash: f32) -> Vec<f32> {
    let stiffness = (SMOOTHING / step).powi(2);
    let firmly = PINNED * stiffness.max(1.0);
    let (mut weights, mut curve) = (vec![1.0; values.len()], Vec::new());
    (weights[0], weights[values.len() - 1]) = (firmly, firmly);
    for _ in 0..MOST_ROUNDS {
        let mut system = Banded::new(values.len(), 3);
        for (frame, (&value, &weight)) in values.iter().zip(&weights).enumerate() {
            system.add(&[(frame, 1.0)], value, weight);
            if frame >= 1 && still[frame] {
                system.add(&[(frame - 1, -1.0), (frame, 1.0)], 0.0, STANDING_STILL * firmly);
            }
            if frame >= 2 {
                system.add_smoothness(frame, 1, stiffness);
            }
        }
        curve = system.solve();
        let strays = |&frame: &usize| !still[frame] && (curve[frame] - values[frame]).abs() > leash;
        let strayed: Vec<usize> = (0..values.len()).filter(strays).collect();
        if strayed.is_empty() {
            break;
        }
        strayed.into_iter().for_each(|frame| weights[frame] = firmly.min(weights[frame] * TIGHTENING));
    }
    curve.iter().map(|value| value - curve[0]).collect()
}

/// The [`trend`] of `values` that start at zero and go on for lap after lap, so that the ends count no more than the
/// middle, and the rate does not jump at the seam.
pub(super) fn cyclic_trend(values: &[f32], step: f32) -> Vec<f32> {
    let last = values.len() - 1;
    let laps: Vec<f32> =
        (0..=5 * last).map(|frame| values[frame % last] + values[last] * (frame / last) as f32).collect();
    let middle = &trend(&laps, &vec![false; laps.len()], step, f32::INFINITY)[2 * last..=3 * last];
    let shortfall = values[last] - (middle[last] - middle[0]);
    (0..=last).map(|frame| middle[frame] - middle[0] + shortfall * frame as f32 / last as f32).collect()
}
