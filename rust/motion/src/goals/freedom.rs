//! The joints that the solver may move, and what each costs.

use glam::{Vec3, Vec4, vec4};

use super::carried::Carried;
use super::limb::PosedLimb;
use super::swivel::{PosedSwivel, Swivel};
use crate::pose::{LocalPose, ModelPose, Rigid, TwoBoneChain};
use crate::{Rig, Role, Side};

/// The joints that may move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Movers {
    /// The pelvis, the legs and the arms.
    Limbs,
    /// Those, the spine and the neck.
    WholeBody,
    /// The collarbones, and the arms, whose elbows may also circle.
    Arms,
}

/// A joint's unknowns in each frame, which together are its *change*.
pub(super) struct Freedom {
    pub joint: Joint,
    /// How many there are. The rest of a change stays zero.
    pub unknowns: usize,
    /// What a unit of each costs.
    pub stiffness: Vec4,
    /// Seconds over which a change in each eases in and out.
    pub ease: Vec4,
    /// What a unit of each step towards the answer costs. Round flesh is far from linear, and a full step overshoots.
    pub damping: f32,
}

const fn freedom(joint: Joint, unknowns: usize, stiffness: Vec4, ease: f32, damping: f32) -> Freedom {
    Freedom { joint, unknowns, stiffness, ease: Vec4::splat(ease), damping }
}

/// Rising and sinking show least, and a bow less than a lean.
const PELVIS: Freedom = freedom(Joint::Pelvis, 3, vec4(5.0, 3.0, 5.0, 0.0), 0.05, 0.0);
const SPINE: Freedom = freedom(Joint::Spine, 2, vec4(1.7, 5.0, 0.0, 0.0), 0.07, 7.0);
const NECK: Freedom = freedom(Joint::Neck, 2, vec4(1.0, 6.0, 0.0, 0.0), 0.07, 7.0);

/// A bend eases more slowly than a swing, since that is where a pop shows.
const fn limb(joint: Joint) -> Freedom {
    Freedom { ease: vec4(0.07, 0.04, 0.04, 0.0), ..freedom(joint, 3, vec4(0.6, 1.4, 1.4, 0.0), 0.0, 0.0) }
}

/// Among obstacles an arm goes further than a leg does, so it takes longer.
const ARM_EASE: f32 = 0.08;

const fn collarbone_and_arm(side: Side) -> [Freedom; 2] {
    [
        freedom(Joint::Collarbone(side), 2, Vec4::splat(1.2), 0.1, 2.3),
        freedom(Joint::Arm(side), 4, vec4(0.6, 1.4, 1.4, 1.1), ARM_EASE, 2.3),
    ]
}

impl Movers {
    /// Changes are applied in this order, so parents come first.
    pub(super) fn freedoms(self) -> Vec<Freedom> {
        let [legs, arms] = [Joint::Leg, Joint::Arm].map(|joint| Side::BOTH.map(joint).map(limb));
        match self {
            Self::Limbs => [PELVIS].into_iter().chain(legs).chain(arms).collect(),
            Self::WholeBody => {
                let arms = arms.map(|arm| Freedom { ease: Vec4::splat(ARM_EASE), ..arm });
                [PELVIS, SPINE, NECK].into_iter().chain(legs).chain(arms).collect()
            }
            Self::Arms => Side::BOTH.into_iter().flat_map(collarbone_and_arm).collect(),
        }
    }
}

/// A joint turns the flesh next to it, and carries the joints beyond along without turning them. So the effects of all
/// changes on a point add up exactly.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Joint {
    /// It shifts the whole body along X, Y and Z.
    Pelvis,
    /// These swing two ways, in radians.
    Spine,
    Neck,
    Collarbone(Side),
    /// It bends, swings two ways across its length, and circles about that, in radians.
    Leg(Side),
    Arm(Side),
}

/// Radians beyond which the solver swings none of these. A large head that nods further covers the shoulders.
const MOST_SPINE_SWING: f32 = 0.6;
const MOST_NECK_SWING: f32 = 0.42;
const MOST_SHRUG: f32 = 0.4;

/// Leg lengths: enough for a chibi to stand on its head.
const MOST_SHIFT: f32 = 30.0;

/// A [`Joint`] of one rig.
pub(super) enum Mechanism {
    Pelvis(usize),
    Swivel(Swivel),
    Limb(TwoBoneChain),
}

impl Joint {
    /// None if the rig lacks it.
    pub(super) fn on(self, rig: &Rig) -> Option<Mechanism> {
        let bone = |role| rig.humanoid().get(role);
        // Some rigs hang their legs from the first bone of the spine.
        let waist =
            || rig.trunk_bones().into_iter().find(|&it| !rig.skeleton().is_below(rig.leg(Side::Left).upper, it));
        let swivel = |bone, axes, limit| Mechanism::Swivel(Swivel::new(rig, bone, axes, limit));
        Some(match self {
            Self::Pelvis => Mechanism::Pelvis(rig.hips()),
            Self::Spine => swivel(waist()?, [Vec3::X, Vec3::Z], MOST_SPINE_SWING),
            Self::Neck => swivel(bone(Role::Neck).or(bone(Role::Head))?, [Vec3::X, Vec3::Z], MOST_NECK_SWING),
            Self::Collarbone(side) => swivel(bone(Role::Shoulder(side))?, [Vec3::Y, Vec3::Z], MOST_SHRUG),
            Self::Leg(side) => Mechanism::Limb(rig.leg_chain(side)),
            Self::Arm(side) => Mechanism::Limb(rig.arm_chain(side)),
        })
    }
}

impl Mechanism {
    /// The bone at the top of each *part*: all that it moves as one.
    pub(super) fn parts(&self) -> Vec<usize> {
        match self {
            Self::Pelvis(hips) => vec![*hips],
            Self::Swivel(swivel) => swivel.parts.clone(),
            Self::Limb(chain) => vec![chain.upper, chain.lower, chain.end],
        }
    }

    /// `end_follows` is the share of a lower limb's turn that its hand or foot makes too.
    pub(super) fn posed(&self, model: &ModelPose, leg_length: f32, end_follows: f32) -> PosedJoint<'_> {
        match self {
            Self::Pelvis(_) => PosedJoint::Pelvis,
            Self::Swivel(swivel) => PosedJoint::Swivel(swivel.posed(model, leg_length)),
            Self::Limb(chain) => PosedJoint::Limb(PosedLimb::new(chain, model, leg_length, end_follows)),
        }
    }
}

/// A joint in one frame, before it is changed.
pub(super) enum PosedJoint<'a> {
    Pelvis,
    Swivel(PosedSwivel<'a>),
    Limb(PosedLimb<'a>),
}

impl PosedJoint<'_> {
    pub(super) fn carries(&self, part: usize, change: Vec4) -> Carried {
        match self {
            Self::Pelvis => Carried::shifted(change.truncate(), [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ZERO]),
            Self::Swivel(swivel) => swivel.carries(part, change),
            Self::Limb(limb) => limb.carries(part, change),
        }
    }

    /// What this pose adds to the stiffness in the table.
    pub(super) fn added_stiffness(&self) -> Vec4 {
        if let Self::Limb(limb) = self { Vec4::X * limb.straightness() } else { Vec4::ZERO }
    }

    /// The nearest change that is within the joint's limits.
    pub(super) fn limited(&self, change: Vec4) -> Vec4 {
        match self {
            Self::Pelvis => change.clamp(Vec4::splat(-MOST_SHIFT), Vec4::splat(MOST_SHIFT)),
            Self::Swivel(swivel) => swivel.limited(change),
            Self::Limb(limb) => limb.limited(change),
        }
    }

    pub(super) fn apply(&self, change: Vec4, rig: &Rig, pose: &mut LocalPose) {
        match self {
            Self::Pelvis => rig.displace(
                pose,
                rig.hips(),
                Rigid { position: change.truncate() * rig.leg_length, ..Rigid::IDENTITY },
            ),
            Self::Swivel(swivel) => swivel.apply(change, rig, pose),
            Self::Limb(limb) => limb.apply(change, rig, pose),
        }
    }
}
