//! The joints that the solver may move, and what moving each does to a point. Lengths are in leg lengths.

use glam::{Mat3, Quat, Vec3};

use crate::pose::{self, LocalPose, ModelPose, Rigid, TwoBoneChain, TwoBoneShape};
use crate::transform::arc;
use crate::{Rig, Side};

/// A joint's three unknowns in each frame, which together are its *change*.
pub(super) struct Freedom {
    pub joint: Joint,
    /// What a unit of each unknown costs.
    pub stiffness: Vec3,
    /// Seconds over which a change in each eases in and out.
    pub ease: Vec3,
}

/// Changes are applied in this order, so parents come first.
pub(super) const FREEDOMS: &[Freedom] = &[
    // Rising and sinking show least.
    Freedom { joint: Joint::Pelvis, stiffness: Vec3::new(5.0, 3.0, 5.0), ease: Vec3::splat(0.05) },
    limb(Joint::Leg(Side::Left)),
    limb(Joint::Leg(Side::Right)),
    limb(Joint::Arm(Side::Left)),
    limb(Joint::Arm(Side::Right)),
];

/// A bend eases more slowly than a swing, since that is where a pop shows.
const fn limb(joint: Joint) -> Freedom {
    Freedom { joint, stiffness: Vec3::new(0.6, 1.4, 1.4), ease: Vec3::new(0.07, 0.04, 0.04) }
}

/// Radians of bend beyond which the solver takes no knee or elbow, unless the source has it there.
const STRAIGHTEST: f32 = 0.06;
const TIGHTEST: f32 = 2.7;
/// Radians. A few degrees show far more on a straight limb, and its added stiffness has halved by this bend.
const NEARLY_STRAIGHT: f32 = 0.15;
/// Radians over which a slope is measured where it has no formula: well above rounding, and well below a real change.
const PROBE: f32 = 1e-3;

#[derive(Clone, Copy)]
pub(super) enum Joint {
    /// It shifts the whole body along X, Y and Z.
    Pelvis,
    /// It bends, and swings two ways across its length, in radians. The foot or hand keeps its rotation.
    Leg(Side),
    Arm(Side),
}

/// Which of the parts that a joint moves a bone belongs to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Upper,
    Lower,
    /// It is carried along without turning.
    End,
}

impl Joint {
    fn chain(self, rig: &Rig) -> Option<TwoBoneChain> {
        match self {
            Self::Pelvis => None,
            Self::Leg(side) => Some(rig.leg_chain(side)),
            Self::Arm(side) => Some(rig.arm_chain(side)),
        }
    }

    /// The bone at the top of each part that it moves, from the bottom up.
    pub(super) fn parts(self, rig: &Rig) -> Vec<(usize, Part)> {
        match self.chain(rig) {
            None => vec![(rig.hips(), Part::End)],
            Some(chain) => vec![(chain.end, Part::End), (chain.lower, Part::Lower), (chain.upper, Part::Upper)],
        }
    }

    /// What gives this joint as it is in any pose.
    pub(super) fn poser(self, rig: &Rig) -> impl Fn(&ModelPose) -> PosedJoint + use<> {
        let (chain, leg_length) = (self.chain(rig), rig.leg_length);
        move |model| {
            chain.map_or(PosedJoint::Pelvis, |chain| PosedJoint::Limb(PosedLimb::new(chain, model, leg_length)))
        }
    }
}

/// A joint in one frame, before it is changed.
pub(super) enum PosedJoint {
    Pelvis,
    Limb(PosedLimb),
}

impl PosedJoint {
    /// How far `change` moves the `point` of `part`, and in columns, the slope of that by each unknown.
    pub(super) fn moves(&self, point: Vec3, part: Part, change: Vec3) -> (Vec3, Mat3) {
        match self {
            Self::Pelvis => (change, Mat3::IDENTITY),
            Self::Limb(limb) if part == Part::End => limb.moves_end(change),
            Self::Limb(limb) => {
                let shift = limb.moves_flesh(point, part, change);
                let [x, y, z] =
                    Vec3::AXES.map(|axis| (limb.moves_flesh(point, part, change + axis * PROBE) - shift) / PROBE);
                (shift, Mat3::from_cols(x, y, z))
            }
        }
    }

    /// What this pose adds to the stiffness in the table.
    pub(super) fn added_stiffness(&self) -> Vec3 {
        match self {
            Self::Pelvis => Vec3::ZERO,
            Self::Limb(limb) => Vec3::X * NEARLY_STRAIGHT / (NEARLY_STRAIGHT + limb.shape.bend.abs()),
        }
    }

    /// The nearest change that is within the joint's limits.
    pub(super) fn limited(&self, change: Vec3) -> Vec3 {
        match self {
            Self::Pelvis => change,
            Self::Limb(PosedLimb { shape, .. }) => {
                change.with_x(change.x.clamp((STRAIGHTEST - shape.bend).min(0.0), (TIGHTEST - shape.bend).max(0.0)))
            }
        }
    }

    pub(super) fn apply(&self, change: Vec3, rig: &Rig, pose: &mut LocalPose) {
        match self {
            Self::Pelvis => {
                rig.displace(pose, rig.hips(), Rigid { position: change * rig.leg_length, ..Rigid::IDENTITY })
            }
            Self::Limb(limb) => pose::bend_and_aim(rig.skeleton(), &limb.chain, change.x, limb.direction(change), pose),
        }
    }
}

pub(super) struct PosedLimb {
    chain: TwoBoneChain,
    shape: TwoBoneShape,
    top: Vec3,
    hinge: Vec3,
    /// The two bones, as vectors.
    bones: [Vec3; 2],
    /// The direction from the top to the end, and the two across that in which it swings.
    along: Vec3,
    across: [Vec3; 2],
}

impl PosedLimb {
    fn new(chain: TwoBoneChain, model: &ModelPose, leg_length: f32) -> Self {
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
        }
    }

    fn direction(&self, change: Vec3) -> Vec3 {
        (self.along + self.across[0] * change.y + self.across[1] * change.z).normalize()
    }

    fn moves_end(&self, change: Vec3) -> (Vec3, Mat3) {
        let (direction, (length, lengthening)) = (self.direction(change), self.shape.length(change.x));
        let [first, second] =
            self.across.map(|across| across.reject_from_normalized(direction) * length * direction.dot(self.along));
        (direction * length - self.bones[0] - self.bones[1], Mat3::from_cols(direction * lengthening, first, second))
    }

    /// For a point on the upper or the lower bone.
    fn moves_flesh(&self, point: Vec3, part: Part, change: Vec3) -> Vec3 {
        let ([upper, lower], from_top) = (self.bones, point - self.top);
        let fold = Quat::from_axis_angle(self.hinge, change.x);
        let folded = if part == Part::Lower { upper + fold * (from_top - upper) } else { from_top };
        arc(upper + fold * lower, self.direction(change)) * folded - from_top
    }
}
