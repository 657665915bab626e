//! Gauss-Newton over a stretch of frames. Lengths are in leg lengths.

use std::collections::HashSet;

use glam::{BVec3, Mat3, Vec3};

use super::problem::{Ask, Frame, Problem, Term};
use crate::least_squares::Banded;

/// Limbs are close to linear over a small change, so a few are enough.
const MOST_ITERATIONS: usize = 4;
/// Radians or leg lengths. After a step this small, the error that is left is about its square: a tenth of a millimetre.
const SETTLED: f32 = 0.01;
/// Radians by which a joint must overrun its limit to be held there. Less is only clamped, which does not show.
const OVERRUN: f32 = 0.005;
/// What holds a joint at its limit: far above any stiffness, and below a planted foot.
const LIMIT_WEIGHT: f32 = 30.0;

/// Unknowns are ordered by frame, then by freedom, then by axis.
pub(super) struct Window<'a> {
    pub problem: &'a Problem,
    /// The motion's frame at each place in the window.
    pub frames: Vec<usize>,
    /// Seconds between frames.
    pub step: f32,
}

impl Window<'_> {
    /// The change of each freedom in each frame. A joint that runs into its limit, or a point into its obstacle, is held
    /// there from then on, so that the iterations cannot flip to and fro.
    pub(super) fn solve(&self) -> Vec<Vec3> {
        let per_frame = self.problem.freedoms.len();
        let mut changes = vec![Vec3::ZERO; self.frames.len() * per_frame];
        let mut at_limit = vec![BVec3::FALSE; changes.len()];
        let mut touching = HashSet::new();
        let mut equation = Equation::default();
        for _ in 0..MOST_ITERATIONS {
            // Smoothness reaches back two frames.
            let mut system = Banded::new(3 * changes.len(), 2 * 3 * per_frame + 1);
            for (place, (frame, changes)) in self.frames().zip(changes.chunks_exact(per_frame)).enumerate() {
                self.ask_for_little_change(&mut system, place, frame);
                for term in &frame.terms {
                    equation.linearise(self.problem, frame, term, changes, place * per_frame);
                    match term.ask {
                        Ask::Shift { shift, weight } => {
                            for axis in (0..3).filter(|&axis| weight[axis] > 0.0) {
                                equation.ask(&mut system, Vec3::AXES[axis], shift[axis], weight[axis]);
                            }
                        }
                        Ask::Avoid { obstacle, weight } => {
                            let start = term.places[0] - term.places[1];
                            let (way_out, surface) = obstacle.surface(start + equation.shift);
                            let depth = surface / self.problem.leg_length - start.dot(way_out);
                            if equation.shift.dot(way_out) < depth || touching.contains(&(place, term.goal)) {
                                touching.insert((place, term.goal));
                                equation.ask(&mut system, way_out, depth, weight);
                            }
                        }
                    }
                }
            }
            for (index, (change, at_limit)) in changes.iter().zip(&at_limit).enumerate() {
                for axis in (0..3).filter(|&axis| at_limit.test(axis)) {
                    system.add(&[(3 * index + axis, 1.0)], change[axis], LIMIT_WEIGHT);
                }
            }

            let mut moved = 0.0f32;
            let joints = self.frames().flat_map(|frame| &frame.joints);
            for (index, (joint, solved)) in joints.zip(system.solve().chunks_exact(3).map(Vec3::from_slice)).enumerate()
            {
                moved = moved.max(solved.distance(changes[index]));
                changes[index] = joint.limited(solved);
                at_limit[index] |= (changes[index] - solved).abs().cmpgt(Vec3::splat(OVERRUN));
            }
            if moved < SETTLED {
                break;
            }
        }
        changes
    }

    fn frames(&self) -> impl Iterator<Item = &Frame> {
        self.frames.iter().map(|&frame| &self.problem.frames[frame])
    }

    fn ask_for_little_change(&self, system: &mut Banded, place: usize, frame: &Frame) {
        let stride = 3 * self.problem.freedoms.len();
        for (index, (freedom, joint)) in self.problem.freedoms.iter().zip(&frame.joints).enumerate() {
            let stiffness = freedom.stiffness + joint.added_stiffness();
            for axis in 0..3 {
                let unknown = place * stride + 3 * index + axis;
                system.add(&[(unknown, 1.0)], 0.0, stiffness[axis]);
                if place >= 2 {
                    system.add_smoothness(unknown, stride, stiffness[axis] * (freedom.ease[axis] / self.step).powi(2));
                }
            }
        }
    }
}

/// How a goal's point moves against its origin, near the changes so far. Its buffers serve one term after another.
#[derive(Default)]
struct Equation {
    /// By the changes so far.
    shift: Vec3,
    /// What the tangent there gives for no change.
    intercept: Vec3,
    /// Each unknown that matters, and the slope by it.
    slopes: Vec<(usize, Vec3)>,
    row: Vec<(usize, f32)>,
}

impl Equation {
    /// `changes` are the frame's, and `first` is the index of the first of them in the window.
    fn linearise(&mut self, problem: &Problem, frame: &Frame, term: &Term, changes: &[Vec3], first: usize) {
        (self.shift, self.intercept) = (Vec3::ZERO, Vec3::ZERO);
        self.slopes.clear();
        for lever in &problem.levers[term.goal] {
            let (joint, change) = (&frame.joints[lever.freedom], changes[lever.freedom]);
            let [point, origin] = [0, 1].map(|end| {
                lever.parts[end].map_or((Vec3::ZERO, Mat3::ZERO), |part| joint.moves(term.places[end], part, change))
            });
            let (shift, slopes) = (point.0 - origin.0, point.1 - origin.1);
            self.shift += shift;
            self.intercept += shift - slopes * change;
            self.slopes.extend((0..3).map(|axis| (3 * (first + lever.freedom) + axis, slopes.col(axis))));
        }
    }

    /// Asks for the point to shift by `distance` along the unit `direction`.
    fn ask(&mut self, system: &mut Banded, direction: Vec3, distance: f32, weight: f32) {
        self.row.clear();
        self.row.extend(
            self.slopes.iter().map(|&(unknown, slope)| (unknown, slope.dot(direction))).filter(|it| it.1 != 0.0),
        );
        system.add(&self.row, distance - self.intercept.dot(direction), weight);
    }
}
