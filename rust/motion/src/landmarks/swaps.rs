//! A tracker sometimes takes the left arm or leg for the right, or the back for the front, for a few frames.

use std::ops::Range;

use glam::Vec2;

use super::{LANDMARK_COUNT, Landmark, Point};
use crate::cheapest_path;

/// Of the left and the right in turn, as MediaPipe numbers them: the whole body, its arms, and its legs.
const BODY: Range<usize> = Point::Ear as usize..LANDMARK_COUNT;
const GROUPS: [Range<usize>; 3] =
    [BODY, Point::Elbow as usize..Point::Hip as usize, Point::Knee as usize..LANDMARK_COUNT];
/// Trunk lengths by which swapping must shorten the points' mean way: at its start and at its end, and for each second.
const SWITCHING: f32 = 0.12;
const STAYING: f32 = 1.0;

/// Swaps them back wherever that gives them the shorter path through the picture.
pub(super) fn mend(
    picture: &mut [[Vec2; LANDMARK_COUNT]],
    landmarks: &mut [[Landmark; LANDMARK_COUNT]],
    frame_rate: f32,
) {
    for group in GROUPS {
        let other = |point: usize| group.start + ((point - group.start) ^ 1);
        // What it costs to go on to the next frame with the same sides, and with the others.
        let onward = |pair: &[[Vec2; LANDMARK_COUNT]]| {
            let trunk = pair[1][Point::Shoulder as usize].distance(pair[1][Point::Hip as usize]).max(1e-3);
            let way = |to: &dyn Fn(usize) -> usize| {
                group.clone().map(|point| pair[0][point].distance(pair[1][to(point)])).sum::<f32>()
                    / (group.len() as f32 * trunk)
            };
            [way(&|point| point), way(&other) + SWITCHING]
        };
        let ways: Vec<[f32; 2]> = picture.windows(2).map(onward).collect();
        let cost = |frame: usize, [_, before, own]: [usize; 3]| {
            let swapping = if frame == 0 || frame == ways.len() { SWITCHING } else { STAYING / frame_rate };
            frame.checked_sub(1).map_or(0.0, |last| ways[last][before ^ own]) + own as f32 * swapping
        };
        for (frame, _) in cheapest_path::<2>(picture.len(), cost).into_iter().enumerate().filter(|it| it.1 == 1) {
            for left in group.clone().step_by(2) {
                picture[frame].swap(left, left + 1);
                landmarks[frame].swap(left, left + 1);
            }
            // Who is taken to face the other way is mirrored in depth.
            if group == BODY {
                landmarks[frame].iter_mut().for_each(|point| point.position.z *= -1.0);
            }
        }
    }
}
