//! The parts into which a body's flesh is divided.

use glam::Vec3;

use crate::{Rig, Role, Side};

/// Leg lengths, as on an average adult, for a bone whose end no joint shows.
const PALM: f32 = 0.11;
const FINGERTIP: f32 = 0.025;
const TOES: f32 = 0.07;
const HEAD: f32 = 0.22;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Region {
    /// With the neck and the collarbones.
    Trunk,
    Head,
    UpperArm(Side),
    Forearm(Side),
    /// With the fingers.
    Hand(Side),
    Thigh(Side),
    Shin(Side),
    Foot(Side),
}

impl Region {
    /// What forearms and hands stay out of, and may rest on.
    pub const SOLIDS: [Self; 6] = [
        Self::Trunk,
        Self::Head,
        Self::Thigh(Side::Left),
        Self::Thigh(Side::Right),
        Self::Shin(Side::Left),
        Self::Shin(Side::Right),
    ];

    pub(super) fn of(role: Role) -> Self {
        match role {
            Role::Hips | Role::Spine | Role::Chest | Role::UpperChest | Role::Neck | Role::Shoulder(_) => Self::Trunk,
            Role::Head => Self::Head,
            Role::UpperArm(side) => Self::UpperArm(side),
            Role::LowerArm(side) => Self::Forearm(side),
            Role::Hand(side) | Role::Finger(side, ..) => Self::Hand(side),
            Role::UpperLeg(side) => Self::Thigh(side),
            Role::LowerLeg(side) => Self::Shin(side),
            Role::Foot(side) | Role::Toes(side) => Self::Foot(side),
        }
    }

    pub(crate) fn is_of_an_arm(self) -> bool {
        matches!(self, Self::UpperArm(_)) || self.stays_outside()
    }

    /// An upper arm does not: it grows out of the trunk.
    pub(crate) fn stays_outside(self) -> bool {
        matches!(self, Self::Forearm(_) | Self::Hand(_))
    }

    pub(super) fn mirrored(self) -> Self {
        match self {
            Self::Trunk | Self::Head => self,
            Self::UpperArm(side) => Self::UpperArm(side.opposite()),
            Self::Forearm(side) => Self::Forearm(side.opposite()),
            Self::Hand(side) => Self::Hand(side.opposite()),
            Self::Thigh(side) => Self::Thigh(side.opposite()),
            Self::Shin(side) => Self::Shin(side.opposite()),
            Self::Foot(side) => Self::Foot(side.opposite()),
        }
    }
}

/// From and to where a role's bone runs through its flesh, at rest.
pub(super) fn span(rig: &Rig, role: Role) -> [Vec3; 2] {
    let joint = |role: Role| rig.humanoid().get(role).map(|bone| rig.rest_model[bone].position);
    let start = rig.rest_model[rig.humanoid().bone(role)].position;
    let above = || rig.rest_model[rig.humanoid().nearest(role.parent().unwrap_or(role))].position;
    let carried_on = |length: f32| start + (start - above()).normalize_or_zero() * length * rig.leg_length;
    let end = match role {
        Role::Hips | Role::Spine | Role::Chest | Role::UpperChest | Role::Neck => {
            [Role::Spine, Role::Chest, Role::UpperChest, Role::Neck, Role::Head]
                .into_iter()
                .filter(|&next| next > role)
                .find_map(joint)
        }
        Role::Head => Some(start + Vec3::Y * HEAD * rig.leg_length),
        Role::Shoulder(side) => joint(Role::UpperArm(side)),
        Role::UpperArm(side) => joint(Role::LowerArm(side)),
        Role::LowerArm(side) => joint(Role::Hand(side)),
        Role::Hand(side) => rig.knuckle(side).or_else(|| Some(carried_on(PALM))),
        Role::Finger(side, finger, at) => {
            joint(Role::Finger(side, finger, at + 1)).or_else(|| Some(carried_on(FINGERTIP)))
        }
        Role::UpperLeg(side) => joint(Role::LowerLeg(side)),
        Role::LowerLeg(side) => joint(Role::Foot(side)),
        Role::Foot(side) => Some(rig.sole(side)[1]),
        Role::Toes(_) => Some(start + Vec3::Z * TOES * rig.leg_length),
    };
    [start, end.unwrap_or(start)]
}
