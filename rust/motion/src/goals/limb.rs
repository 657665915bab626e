//! An arm or a leg, as the solver moves it. Lengths are in leg lengths.

use glam::{Quat, Vec3, Vec4};

use super::carried::Carried;
use crate::Rig;
use crate::pose::{self, LocalPose, ModelPose, TwoBoneChain, TwoBoneShape};
use crate::transform::arc;

/// Radians of bend beyond which the solver takes no knee or elbow, unless the source has it there.
const STRAIGHTEST: f32 = 0.06;
const TIGHTEST: f32 = 2.7;
/// Radians. A few degrees show far more on a straight limb, and its added stiffness has halved by this bend.
const NEARLY_STRAIGHT: f32 = 0.15;
/// The tangent of the angle by which a limb may swing in one solve, and the radians by which its elbow may circle.
const MOST_SWING: f32 = 1.2;
const MOST_CIRCLING: f32 = 3.0;

/// The first two of its parts. The third is the hand or the foot.
const UPPER: usize = 0;
const LOWER: usize = 1;

pub(super) struct PosedLimb<'a> {
    chain: &'a TwoBoneChain,
    shape: TwoBoneShape,
    top: Vec3,
    hinge: Vec3,
    /// The two bones, as vectors.
    bones: [Vec3; 2],
    /// The direction from the top to the end, and the two across that in which it swings.
    along: Vec3,
    across: [Vec3; 2],
    /// The share of the lower bone's turn that the end makes too.
    end_follows: f32,
}

impl<'a> PosedLimb<'a> {
    pub(super) fn new(chain: &'a TwoBoneChain, model: &ModelPose, leg_length: f32, end_follows: f32) -> Self {
        let [top, middle, end] = [chain.upper, chain.lower, chain.end].map(|bone| model[bone].position);
        let [upper, lower] = [middle - top, end - middle].map(|bone| bone / leg_length);
        let (hinge, along) = (model[chain.upper].rotation * chain.hinge, (upper + lower).normalize_or(Vec3::NEG_Y));
        let sideways = hinge.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
        Self {
            chain,
            shape: TwoBoneShape::new(upper, lower, hinge),
            top: top / leg_length,
            hinge,
            bones: [upper, lower],
            along,
            across: [sideways, sideways.cross(along)],
            end_follows,
        }
    }

    /// From 0 to 1.
    pub(super) fn straightness(&self) -> f32 {
        NEARLY_STRAIGHT / (NEARLY_STRAIGHT + self.shape.bend.abs())
    }

    pub(super) fn limited(&self, change: Vec4) -> Vec4 {
        let most = Vec4::new((TIGHTEST - self.shape.bend).max(0.0), MOST_SWING, MOST_SWING, MOST_CIRCLING);
        change.clamp((-most).with_x((STRAIGHTEST - self.shape.bend).min(0.0)), most)
    }

    fn direction(&self, change: Vec4) -> Vec3 {
        (self.along + self.across[0] * change.y + self.across[1] * change.z).normalize()
    }

    /// Of the upper and the lower bone.
    fn turns(&self, change: Vec4) -> [Quat; 2] {
        let (fold, direction) = (Quat::from_axis_angle(self.hinge, change.x), self.direction(change));
        let upper = Quat::from_axis_angle(direction, change.w) * arc(self.bones[0] + fold * self.bones[1], direction);
        [upper, upper * fold]
    }

    pub(super) fn carries(&self, part: usize, change: Vec4) -> Carried {
        let ([upper, lower], direction) = (self.bones, self.direction(change));
        let (length, lengthening) = self.shape.length(change.x);
        let [first, second] =
            self.across.map(|across| across.reject_from_normalized(direction) * direction.dot(self.along));
        let end = Carried::shifted(
            direction * length - upper - lower,
            [direction * lengthening, first * length, second * length, Vec3::ZERO],
        );
        if part > LOWER && self.end_follows == 0.0 {
            return end;
        }

        let turns = self.turns(change);
        let (hinge, to_middle) = (turns[0] * self.hinge, turns[0] * upper);
        // Bending would take the end off its line, so the whole limb turns back.
        let turning_back = hinge.cross(direction * length - to_middle).cross(direction) / length;
        let spins = [turning_back, direction.cross(first), direction.cross(second), direction];
        let lower_spins = [spins[0] + hinge, spins[1], spins[2], spins[3]];
        match part {
            UPPER => Carried { pivot: self.top, turn: turns[0], shift: Vec3::ZERO, spins, drifts: [Vec3::ZERO; 4] },
            LOWER => Carried {
                pivot: self.top + upper,
                turn: turns[1],
                shift: to_middle - upper,
                spins: lower_spins,
                drifts: spins.map(|spin| spin.cross(to_middle)),
            },
            _ => Carried {
                pivot: self.top + upper + lower,
                turn: Quat::IDENTITY.lerp(turns[1], self.end_follows),
                spins: lower_spins.map(|spin| spin * self.end_follows),
                ..end
            },
        }
    }

    pub(super) fn apply(&self, change: Vec4, rig: &Rig, pose: &mut LocalPose) {
        if change.w == 0.0 && self.end_follows == 0.0 {
            return pose::bend_and_aim(rig.skeleton(), self.chain, change.x, self.direction(change), pose);
        }
        let [upper, lower] = self.turns(change);
        let bones = [self.chain.upper, self.chain.lower, self.chain.end];
        let rotations = bones.map(|bone| rig.rotation_of(pose, bone));
        let turns = [upper, lower, Quat::IDENTITY.lerp(lower, self.end_follows)];
        (0..3).for_each(|part| rig.orient(pose, bones[part], turns[part] * rotations[part]));
    }
}
