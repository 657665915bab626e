//! Gauss-Newton over a stretch of frames. Lengths are in leg lengths.

use glam::{BVec4A, Vec4};

use super::equations::{Equations, Memory};
use super::freedom::Joint;
use super::problem::{Effort, Frame, Problem};
use crate::least_squares::Banded;

/// Damping grows by this in each iteration, so that the last steps are too small to leave noise.
const GROWING_CAUTION: f32 = 1.3;
/// The last iterations.
const FINISHING: usize = 3;
/// A frame whose changes have moved less than this keeps its equations.
const UNMOVED: f32 = 0.002;
/// Radians by which a joint must overrun its limit to be held there. Less is only clamped, which does not show.
const OVERRUN: f32 = 0.005;
/// What holds a joint at its limit: far above any stiffness, and below a planted foot.
const LIMIT_WEIGHT: f32 = 30.0;
/// For a spine or a neck, on which the floor has a long lever. The pelvis must take up what they cannot.
const SWIVEL_LIMIT_WEIGHT: f32 = 1000.0;

/// Unknowns are ordered by place, and then by mover.
pub(super) struct Window<'a> {
    pub problem: &'a Problem<'a>,
    pub frames: &'a [Frame<'a>],
    /// How many places it has. The frames of a loop repeat to fill them, and their answers are then read from place
    /// `lead` on, away from both ends.
    pub length: usize,
    pub lead: usize,
    /// Seconds between frames.
    pub step: f32,
}

/// What the iterations have found for one frame.
struct Progress {
    /// By mover.
    changes: Vec<Vec4>,
    at_limit: Vec<BVec4A>,
    /// By term.
    memories: Vec<Memory>,
    /// How far the changes have moved since the frame's equations were made.
    staleness: f32,
}

impl Window<'_> {
    /// By frame and then by mover, the changes; None if no goal asks for any.
    pub(super) fn solve(&self) -> Option<Vec<Vec<Vec4>>> {
        let &Problem { ref movers, unknowns, effort: Effort { most_iterations, settled, .. }, .. } = self.problem;
        let start = |frame: &Frame| Progress {
            changes: vec![Vec4::ZERO; movers.len()],
            at_limit: vec![BVec4A::FALSE; movers.len()],
            memories: vec![Memory::default(); frame.terms.len()],
            staleness: f32::INFINITY,
        };
        let mut progress: Vec<Progress> = self.frames.iter().map(start).collect();
        let mut equations = Equations::new(self.problem);
        // A goal ties together the unknowns of one frame only.
        let mut by_frame = Banded::new(self.frames.len() * unknowns, unknowns);
        let mut regular = None;
        for iteration in 0..most_iterations {
            equations.is_finishing = iteration + FINISHING >= most_iterations;
            let caution = GROWING_CAUTION.powi(iteration as i32);
            for (index, (frame, progress)) in self.frames.iter().zip(&mut progress).enumerate() {
                if progress.staleness > UNMOVED {
                    by_frame.clear(index * unknowns..(index + 1) * unknowns);
                    equations.add(&mut by_frame, index * unknowns, frame, &progress.changes, &mut progress.memories);
                    progress.staleness = 0.0;
                }
            }
            if equations.count == 0 {
                return None;
            }
            let mut system = regular.get_or_insert_with(|| self.ask_for_little_change()).clone();
            for place in 0..self.length {
                let index = place % self.frames.len();
                system.add_from(&by_frame, index * unknowns..(index + 1) * unknowns, place * unknowns);
                self.ask_to_stay(&mut system, place, &progress[index], caution);
            }
            if self.take_step(&system.solve(), &mut progress) < settled {
                break;
            }
        }
        Some(progress.into_iter().map(|frame| frame.changes).collect())
    }

    fn ask_for_little_change(&self) -> Banded {
        let stride = self.problem.unknowns;
        // Smoothness reaches back two frames.
        let mut system = Banded::new(self.length * stride, 2 * stride + 1);
        for (place, frame) in self.frames.iter().cycle().take(self.length).enumerate() {
            for (mover, joint) in self.problem.movers.iter().zip(&frame.joints) {
                let (stiffness, ease) = (mover.freedom.stiffness + joint.added_stiffness(), mover.freedom.ease);
                for axis in 0..mover.freedom.unknowns {
                    let unknown = place * stride + mover.first_unknown + axis;
                    system.add(&[(unknown, 1.0)], 0.0, stiffness[axis]);
                    if place >= 2 {
                        system.add_smoothness(unknown, stride, stiffness[axis] * (ease[axis] / self.step).powi(2));
                    }
                }
            }
        }
        system
    }

    /// Holds joints at their limits, and damps their steps.
    fn ask_to_stay(&self, system: &mut Banded, place: usize, progress: &Progress, caution: f32) {
        for ((mover, change), at_limit) in self.problem.movers.iter().zip(&progress.changes).zip(&progress.at_limit) {
            let limit = if matches!(mover.freedom.joint, Joint::Spine | Joint::Neck) {
                SWIVEL_LIMIT_WEIGHT
            } else {
                LIMIT_WEIGHT
            };
            for axis in 0..mover.freedom.unknowns {
                let weight = if at_limit.test(axis) { limit } else { mover.freedom.damping * caution };
                if weight > 0.0 {
                    system.add(
                        &[(place * self.problem.unknowns + mover.first_unknown + axis, 1.0)],
                        change[axis],
                        weight,
                    );
                }
            }
        }
    }

    /// Gives how far the furthest change has moved.
    fn take_step(&self, solution: &[f32], progress: &mut [Progress]) -> f32 {
        let first = self.lead.min(self.length - self.frames.len());
        let mut furthest = 0.0f32;
        for (place, values) in
            solution.chunks_exact(self.problem.unknowns).enumerate().skip(first).take(self.frames.len())
        {
            let index = place % self.frames.len();
            let (Progress { changes, at_limit, staleness, .. }, mut moved) = (&mut progress[index], 0.0f32);
            for (at, (mover, joint)) in self.problem.movers.iter().zip(&self.frames[index].joints).enumerate() {
                let (mut solved, count) = (Vec4::ZERO, mover.freedom.unknowns);
                solved.as_mut()[..count].copy_from_slice(&values[mover.first_unknown..][..count]);
                moved = moved.max(solved.distance(changes[at]));
                changes[at] = joint.limited(solved);
                let overrun = (changes[at] - solved).abs();
                // An undamped joint stays at its limit for good, or the iterations would flip to and fro.
                let is_still_pressed =
                    if mover.freedom.damping > 0.0 { overrun.cmpgt(Vec4::ZERO) } else { BVec4A::TRUE };
                at_limit[at] = at_limit[at] & is_still_pressed | overrun.cmpgt(Vec4::splat(OVERRUN));
            }
            *staleness += moved;
            furthest = furthest.max(moved);
        }
        furthest
    }
}
