//! Two-bone IK for all the limbs and the pelvis, solved over time and not frame by frame.
//!
//! Frame-by-frame IK takes the knee's angle from the distance to the goal, and near a straight leg a millimetre of
//! distance is degrees of knee: that is the pop. Here the change of angle is itself an unknown, and is asked to be
//! small and smooth. Where it cannot give enough, the pelvis does. Easing in and out of a contact follows from the
//! same smoothness. The idea is Gleicher's (Retargetting Motion to New Characters, 1998), cut down to three unknowns
//! a limb. Lengths are in leg lengths.

use std::ops::Range;

use glam::{Quat, Vec3};

use super::goals::Goals;
use crate::Rig;
use crate::least_squares::Banded;
use crate::motion::Motion;
use crate::rig::Limb;
use crate::transform::{Rigid, angle_about, arc};

/// What it costs to move the pelvis, against a radian of change in a joint. Rising and sinking show least.
const PELVIS_STIFFNESS: Vec3 = Vec3::new(5.0, 3.0, 5.0);
const SWING_STIFFNESS: f32 = 1.4;
/// Seconds over which a change eases in and out.
const BEND_EASE: f32 = 0.07;
const SWING_EASE: f32 = 0.04;
const PELVIS_EASE: f32 = 0.05;
/// Radians of bend beyond which the solver takes no joint, unless the source has it there.
const STRAIGHTEST: f32 = 0.06;
const TIGHTEST: f32 = 2.7;
const ITERATIONS: usize = 4;
/// Long takes are solved in windows of this many frames, which bounds memory.
const WINDOW: usize = 1024;
/// Seconds solved beyond each end of a window. A goal has no effect from further away.
const MARGIN: f32 = 0.7;

/// A limb in one frame, before it is changed.
#[derive(Clone, Copy)]
struct Reach {
    /// From the limb's top to its end, and two directions across that.
    along: Vec3,
    across: [Vec3; 2],
    length: f32,
    /// The signed bend about the hinge.
    bend: f32,
    /// At a bend of θ, the length squared is `base + fold × cos θ`.
    base: f32,
    fold: f32,
}

impl Reach {
    fn new(rig: &Rig, pose: &[Rigid], limb: Limb) -> Self {
        let [top, middle, end] = [limb.upper, limb.lower, limb.end].map(|bone| rig.model_of(pose, bone));
        let hinge = hinge(rig, limb, top);
        let [upper, lower] =
            [middle.position - top.position, end.position - middle.position].map(|bone| bone / rig.leg_length);
        let (along, length) = ((upper + lower).normalize_or(Vec3::NEG_Y), (upper + lower).length());
        let sideways = hinge.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
        let bend = angle_about(hinge, upper, lower);
        // A limb folded flat reads as bent backwards.
        let bend = if bend < -2.0 { bend + std::f32::consts::TAU } else { bend };
        let fold = 2.0 * upper.cross(hinge).length() * lower.cross(hinge).length();
        Self {
            along,
            across: [sideways, sideways.cross(along)],
            length,
            bend,
            base: length * length - fold * bend.cos(),
            fold,
        }
    }

    /// `change` is the added bend and the two swings.
    fn direction(&self, change: Vec3) -> Vec3 {
        (self.along + self.across[0] * change.y + self.across[1] * change.z).normalize()
    }

    /// How far `change` moves the end, and the rate of that for each of its three parts.
    fn shift(&self, change: Vec3) -> (Vec3, [Vec3; 3]) {
        let (sin, cos) = (self.bend + change.x).sin_cos();
        let (direction, length) = (self.direction(change), (self.base + self.fold * cos).max(1e-4).sqrt());
        let [first, second] =
            self.across.map(|across| across.reject_from_normalized(direction) * length * direction.dot(self.along));
        (direction * length - self.along * self.length, [direction * -self.fold * sin / (2.0 * length), first, second])
    }

    fn allowed(&self, added_bend: f32) -> f32 {
        added_bend.clamp((STRAIGHTEST - self.bend).min(0.0), (TIGHTEST - self.bend).max(0.0))
    }
}

fn hinge(rig: &Rig, limb: Limb, upper: Rigid) -> Vec3 {
    upper.rotation * (rig.rest_model[limb.upper].rotation.conjugate() * limb.hinge)
}

/// Changes `motion` to meet `goals` as well as smooth, small changes can.
pub(super) fn reach(goals: &Goals, rig: &Rig, motion: &mut Motion, is_cyclic: bool) {
    if goals.limbs.is_empty() {
        return;
    }
    let reaches: Vec<Vec<Reach>> =
        motion.poses().map(|pose| goals.limbs.iter().map(|&limb| Reach::new(rig, pose, limb)).collect()).collect();
    let (count, step) = (motion.frame_count(), motion.step());
    let margin = (MARGIN / step).ceil() as usize;
    for start in (0..count).step_by(WINDOW) {
        let window = start..count.min(start + WINDOW);
        let (frames, lead) = with_margin(&window, margin, count, is_cyclic);
        let changes = Problem { goals, reaches: &reaches, frames, step }.solve();
        for (frame, changes) in window.zip(changes.chunks_exact(1 + goals.limbs.len()).skip(lead)) {
            apply(rig, motion.pose_mut(frame), &goals.limbs, &reaches[frame], changes);
        }
    }
}

/// The frames to solve for `window`, and how many of them come before it. A loop's margins wrap round.
fn with_margin(window: &Range<usize>, margin: usize, count: usize, is_cyclic: bool) -> (Vec<usize>, usize) {
    if is_cyclic {
        let period = count - 1;
        let first = window.start + period - margin % period;
        ((first..first + window.len() + 2 * margin).map(|frame| frame % period).collect(), margin)
    } else {
        let lead = margin.min(window.start);
        ((window.start - lead..count.min(window.end + margin)).collect(), lead)
    }
}

/// Each frame has one triple of unknowns for the pelvis's shift, then one for each limb's change.
struct Problem<'a> {
    goals: &'a Goals,
    reaches: &'a [Vec<Reach>],
    frames: Vec<usize>,
    step: f32,
}

impl Problem<'_> {
    fn triples(&self) -> usize {
        1 + self.goals.limbs.len()
    }

    /// Gauss-Newton. A joint that runs into its limit is held there from then on.
    fn solve(&self) -> Vec<Vec3> {
        let triples = self.triples();
        let mut changes = vec![Vec3::ZERO; self.frames.len() * triples];
        let mut at_limit = vec![false; changes.len()];
        for _ in 0..ITERATIONS {
            let mut system = Banded::new(3 * changes.len(), 6 * triples + 1);
            for (index, &frame) in self.frames.iter().enumerate() {
                let first = index * triples;
                self.ask_for_little_change(&mut system, index, frame);
                self.ask_for_goals(&mut system, 3 * first, frame, &changes[first..][..triples]);
            }
            for triple in (0..changes.len()).filter(|&triple| at_limit[triple]) {
                system.add(&[(3 * triple, 1.0)], changes[triple].x, 30.0);
            }
            let solved: Vec<Vec3> = system.solve().chunks_exact(3).map(Vec3::from_slice).collect();
            let moved = solved.iter().zip(&changes).map(|(new, old)| new.distance(*old)).fold(0.0, f32::max);
            changes = solved;
            for (index, &frame) in self.frames.iter().enumerate() {
                for (triple, reach) in (index * triples + 1..).zip(&self.reaches[frame]) {
                    let allowed = reach.allowed(changes[triple].x);
                    at_limit[triple] |= (allowed - changes[triple].x).abs() > 0.005;
                    changes[triple].x = allowed;
                }
            }
            if moved < 0.01 {
                break;
            }
        }
        changes
    }

    fn ask_for_little_change(&self, system: &mut Banded, index: usize, frame: usize) {
        let stride = 3 * self.triples();
        let pelvis = PELVIS_STIFFNESS.to_array().map(|stiffness| (stiffness, PELVIS_EASE));
        let limbs = self.reaches[frame].iter().flat_map(|reach| {
            // A few degrees show far more on a straight limb than on a bent one.
            let bend_stiffness = 0.6 + 0.15 / (0.15 + reach.bend.abs());
            [(bend_stiffness, BEND_EASE), (SWING_STIFFNESS, SWING_EASE), (SWING_STIFFNESS, SWING_EASE)]
        });
        for (unknown, (stiffness, ease)) in (index * stride..).zip(pelvis.into_iter().chain(limbs)) {
            system.add(&[(unknown, 1.0)], 0.0, stiffness);
            if index >= 2 {
                system.add_smoothness(unknown, stride, stiffness * (ease / self.step).powi(2));
            }
        }
    }

    /// `first` is the frame's first unknown, and `changes` its triples so far.
    fn ask_for_goals(&self, system: &mut Banded, first: usize, frame: usize, changes: &[Vec3]) {
        for goal in &self.goals.goals {
            let pull = goal.pulls[frame];
            if pull.weight == Vec3::ZERO {
                continue;
            }
            let mut wanted = pull.shift;
            let mut rates = [(0, Vec3::ZERO); 6];
            for (slot, (limb, sign)) in [(Some(goal.limb), 1.0), (goal.relative_to, -1.0)].into_iter().enumerate() {
                // Without a second limb, the other three unknowns are the pelvis, which carries the first.
                let (triple, slopes) = match limb {
                    Some(limb) => {
                        let change = changes[1 + limb];
                        let (shift, slopes) = self.reaches[frame][limb].shift(change);
                        wanted -= sign * (shift - slopes[0] * change.x - slopes[1] * change.y - slopes[2] * change.z);
                        (1 + limb, slopes.map(|slope| sign * slope))
                    }
                    None => (0, Vec3::AXES),
                };
                (0..3).for_each(|part| rates[3 * slot + part] = (first + 3 * triple + part, slopes[part]));
            }
            for axis in (0..3).filter(|&axis| pull.weight[axis] > 0.0) {
                system.add(&rates.map(|(unknown, rate)| (unknown, rate[axis])), wanted[axis], pull.weight[axis]);
            }
        }
    }
}

/// Hands and feet keep their rotation in the model.
fn apply(rig: &Rig, pose: &mut [Rigid], limbs: &[Limb], reaches: &[Reach], changes: &[Vec3]) {
    rig.displace(pose, rig.hips(), Rigid { position: changes[0] * rig.leg_length, ..Rigid::IDENTITY });
    for ((&limb, reach), &change) in limbs.iter().zip(reaches).zip(&changes[1..]) {
        let [top, middle, end] = [limb.upper, limb.lower, limb.end].map(|bone| rig.model_of(pose, bone));
        let fold = Quat::from_axis_angle(hinge(rig, limb, top), change.x);
        let folded = middle.position - top.position + fold * (end.position - middle.position);
        let swing = arc(folded, reach.direction(change));
        rig.orient(pose, limb.upper, swing * top.rotation);
        rig.orient(pose, limb.lower, swing * fold * middle.rotation);
        rig.orient(pose, limb.end, end.rotation);
    }
}
