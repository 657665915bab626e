//! The goals that keep the target's skin above the floor, and on it where the source's is. Lengths are in leg lengths.

use super::touches::Touches;
use crate::goals::{Demand, Gap, Goal, Obstacle};
use crate::pose::{self, Frames, ModelPose};
use crate::statistics::{eased, runs};
use crate::{Piece, Region, Rig, Side};

/// The floor outweighs a hand that is held, and yields to a planted foot.
const FLOOR_WEIGHT: f32 = 85.0;
/// A touch yields to both, and an arm's to the body's.
const TOUCH_WEIGHT: f32 = 30.0;
const ARM_TOUCH_WEIGHT: f32 = 25.0;
/// Skin that starts higher than this is not brought down to the floor by holding the feet.
const WITHIN_REACH: f32 = 0.12;
/// Seconds before and after a touch in which the body is on its way to it.
const DRAWN_DOWN: f32 = 0.25;
/// A sole may sink this far, as a real one is squashed. Else every step of a walk would be corrected.
const SQUASH: f32 = 0.011;

/// The lowest point of each of the target's pieces, by frame, in metres above its floor.
pub(super) struct Heights<'a> {
    target: &'a Rig,
    by_piece: Vec<(&'a Piece, Vec<f32>)>,
}

impl<'a> Heights<'a> {
    pub(super) fn new(target: &'a Rig, motion: &Frames) -> Self {
        let shape = target.shape();
        let mut by_piece: Vec<_> =
            shape.pieces.iter().map(|it| (it, Vec::with_capacity(motion.frame_count()))).collect();
        let (mut model, exact_below) = (ModelPose::default(), shape.floor + WITHIN_REACH * target.leg_length);
        for local in motion.poses() {
            pose::local_to_model(target.skeleton(), local, &mut model);
            by_piece
                .iter_mut()
                .for_each(|(piece, by_frame)| by_frame.push(piece.lowest_in(&model, exact_below) - shape.floor));
        }
        Self { target, by_piece }
    }

    /// The region's lowest piece, and its height.
    fn lowest(&self, region: Region, frame: usize) -> Option<(&'a Piece, f32)> {
        let pieces =
            self.by_piece.iter().filter(|it| it.0.region == region).map(|(piece, heights)| (*piece, heights[frame]));
        pieces.min_by(|one, other| one.1.total_cmp(&other.1))
    }

    /// Raises the places that the `goals` have for the ankles, until the shoes clear the floor there.
    pub(super) fn lift_feet(&self, goals: &mut [Goal], motion: &Frames) {
        for Goal { point, frames, demand } in goals {
            let side = Side::BOTH.into_iter().find(|&side| self.target.leg(side).end == point.bone);
            let (Some(side), Demand::At { places }) = (side, demand) else { continue };
            for (frame, place) in frames.clone().zip(places) {
                let Some((_, sole)) = self.lowest(Region::Foot(side), frame) else { break };
                let ankle = self.target.model_of(motion.pose(frame), point.bone).position.y;
                place.value.y = place.value.y.max(ankle - sole - SQUASH * self.target.leg_length);
            }
        }
    }

    /// For the pieces that may come down to the floor. Any may, near a time at which a touch draws the body there.
    pub(super) fn staying_above(&self, touches: &Touches, step: f32, is_cyclic: bool) -> Vec<Goal<'a>> {
        let is_drawn = |frame: usize| touches.on_floor.iter().any(|(_, gaps)| gaps[frame].weight > 0.0);
        let drawn: Vec<f32> = (0..touches.grips.len()).map(|frame| is_drawn(frame).into()).collect();
        let drawn = eased(&drawn, DRAWN_DOWN / step, is_cyclic);
        let mut goals = Vec::new();
        for (piece, heights) in &self.by_piece {
            let squash = if matches!(piece.region, Region::Foot(_)) { SQUASH } else { 0.0 };
            let floor = Obstacle::Floor { height: self.target.shape().floor - squash * self.target.leg_length };
            let is_near: Vec<bool> = heights
                .iter()
                .zip(&drawn)
                .map(|(&it, &drawn)| drawn > 0.0 || it < WITHIN_REACH * self.target.leg_length)
                .collect();
            goals.extend(runs(&is_near).map(|frames| Goal::outside(piece, floor, frames, FLOOR_WEIGHT)));
        }
        goals
    }

    /// For those regions that `is_wanted`, the lowest piece comes down to the floor where the source's does.
    pub(super) fn resting(&self, touches: &Touches, is_wanted: impl Fn(Region) -> bool) -> Vec<Goal<'a>> {
        let floor = Obstacle::Floor { height: self.target.shape().floor };
        let mut goals = Vec::new();
        for (region, gaps) in touches.on_floor.iter().filter(|it| is_wanted(it.0)) {
            let weight = if region.is_of_an_arm() { ARM_TOUCH_WEIGHT } else { TOUCH_WEIGHT };
            goals.extend(gaps.iter().enumerate().filter(|it| it.1.weight > 0.0).filter_map(|(frame, gap)| {
                let gap = Gap { distance: gap.distance * self.target.leg_length, weight: gap.weight * weight };
                Some(Goal::against(self.lowest(*region, frame)?.0, floor, frame, gap))
            }));
        }
        goals
    }
}
