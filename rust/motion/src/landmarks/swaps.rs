//! A tracker sometimes takes the left arm or leg for the right, for a few frames.

use std::ops::Range;

use glam::Vec2;

use super::{LANDMARK_COUNT, Landmark, Point};

/// Of the left and the right in turn, as MediaPipe numbers them.
const LIMBS: [Range<usize>; 2] = [Point::Elbow as usize..Point::Hip as usize, Point::Knee as usize..LANDMARK_COUNT];
/// Trunk lengths by which swapping must shorten the points' mean way: at its start and at its end, and for each second.
const SWITCHING: f32 = 0.12;
const STAYING: f32 = 1.0;

/// Swaps them back wherever that gives them the shorter path through the picture.
pub(super) fn mend(
    picture: &mut [[Vec2; LANDMARK_COUNT]],
    landmarks: &mut [[Landmark; LANDMARK_COUNT]],
    frame_rate: f32,
) {
    for limb in LIMBS {
        let other = |point: usize| limb.start + ((point - limb.start) ^ 1);
        // Viterbi: the least cost so far of ending as given and as swapped, and by frame which of those each came from.
        let (mut costs, mut came_from) = ([0.0, SWITCHING], Vec::new());
        for pair in picture.windows(2) {
            let trunk = pair[1][Point::Shoulder as usize].distance(pair[1][Point::Hip as usize]).max(1e-3);
            let way = |to: &dyn Fn(usize) -> usize| {
                limb.clone().map(|point| pair[0][point].distance(pair[1][to(point)])).sum::<f32>()
                    / (limb.len() as f32 * trunk)
            };
            let (kept, switched) = (way(&|point| point), way(&other) + SWITCHING);
            let from =
                [0, 1].map(|state| if costs[1 - state] + switched < costs[state] + kept { 1 - state } else { state });
            costs = [0, 1].map(|state| costs[from[state]] + if from[state] == state { kept } else { switched });
            costs[1] += STAYING / frame_rate;
            came_from.push(from);
        }
        let mut state = usize::from(costs[1] + SWITCHING < costs[0]);
        for frame in (0..picture.len()).rev() {
            for left in limb.clone().step_by(2).filter(|_| state == 1) {
                picture[frame].swap(left, left + 1);
                landmarks[frame].swap(left, left + 1);
            }
            state = came_from.pop().map_or(0, |from| from[state]);
        }
    }
}
