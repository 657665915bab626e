//! The parts of a human body.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn opposite(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    /// The sign of X on this side, in model space.
    pub fn sign(self) -> f32 {
        match self {
            Self::Left => 1.0,
            Self::Right => -1.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Finger {
    Thumb,
    Index,
    Middle,
    Ring,
    Little,
}

impl Finger {
    pub const ALL: [Self; 5] = [Self::Thumb, Self::Index, Self::Middle, Self::Ring, Self::Little];
}

/// What a bone is to a human body. Roles sort with parents first, and print as in Godot's `SkeletonProfileHumanoid`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Role {
    Hips,
    Spine,
    Chest,
    UpperChest,
    Neck,
    Head,
    Shoulder(Side),
    UpperArm(Side),
    LowerArm(Side),
    Hand(Side),
    UpperLeg(Side),
    LowerLeg(Side),
    Foot(Side),
    Toes(Side),
    /// Segments count from 0 at the hand to 2 at the tip.
    Finger(Side, Finger, u8),
}

impl Role {
    pub fn all() -> impl Iterator<Item = Self> {
        let trunk = [Self::Hips, Self::Spine, Self::Chest, Self::UpperChest, Self::Neck, Self::Head];
        let limbs = Side::BOTH.into_iter().flat_map(Self::limbs);
        let fingers = Side::BOTH.into_iter().flat_map(|side| {
            Finger::ALL.into_iter().flat_map(move |finger| (0..3).map(move |at| Self::Finger(side, finger, at)))
        });
        trunk.into_iter().chain(limbs).chain(fingers)
    }

    /// One side's arm from the shoulder down, then its leg.
    pub(crate) fn limbs(side: Side) -> [Self; 8] {
        use Role::*;
        [Shoulder, UpperArm, LowerArm, Hand, UpperLeg, LowerLeg, Foot, Toes].map(|role| role(side))
    }

    /// Whether a skeleton without this role is no humanoid.
    pub fn is_required(self) -> bool {
        use Role::*;
        matches!(self, Hips | Head | UpperArm(_) | LowerArm(_) | Hand(_) | UpperLeg(_) | LowerLeg(_) | Foot(_))
    }

    /// The role that this one hangs from on a complete body.
    pub(crate) fn parent(self) -> Option<Self> {
        use Role::*;
        Some(match self {
            Hips => return None,
            Spine | UpperLeg(_) => Hips,
            Chest => Spine,
            UpperChest => Chest,
            Neck | Shoulder(_) => UpperChest,
            Head => Neck,
            UpperArm(side) => Shoulder(side),
            LowerArm(side) => UpperArm(side),
            Hand(side) => LowerArm(side),
            LowerLeg(side) => UpperLeg(side),
            Foot(side) => LowerLeg(side),
            Toes(side) => Foot(side),
            Finger(side, _, 0) => Hand(side),
            Finger(side, finger, at) => Finger(side, finger, at - 1),
        })
    }

    /// None along the middle of the body.
    pub fn side(self) -> Option<Side> {
        use Role::*;
        match self {
            Hips | Spine | Chest | UpperChest | Neck | Head => None,
            Shoulder(side) | UpperArm(side) | LowerArm(side) | Hand(side) | Finger(side, ..) => Some(side),
            UpperLeg(side) | LowerLeg(side) | Foot(side) | Toes(side) => Some(side),
        }
    }

    pub(crate) fn mirrored(self) -> Self {
        if let Self::Finger(side, finger, at) = self {
            return Self::Finger(side.opposite(), finger, at);
        }
        let mut pairs =
            Side::BOTH.into_iter().flat_map(|side| Self::limbs(side).into_iter().zip(Self::limbs(side.opposite())));
        pairs.find(|pair| pair.0 == self).map_or(self, |pair| pair.1)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = match *self {
            Self::Shoulder(side) => format!("{side:?}Shoulder"),
            Self::UpperArm(side) => format!("{side:?}UpperArm"),
            Self::LowerArm(side) => format!("{side:?}LowerArm"),
            Self::Hand(side) => format!("{side:?}Hand"),
            Self::UpperLeg(side) => format!("{side:?}UpperLeg"),
            Self::LowerLeg(side) => format!("{side:?}LowerLeg"),
            Self::Foot(side) => format!("{side:?}Foot"),
            Self::Toes(side) => format!("{side:?}Toes"),
            Self::Finger(side, finger, at) => {
                let segments = match finger {
                    Finger::Thumb => ["Metacarpal", "Proximal", "Distal"],
                    _ => ["Proximal", "Intermediate", "Distal"],
                };
                format!("{side:?}{finger:?}{}", segments[usize::from(at).min(2)])
            }
            trunk => format!("{trunk:?}"),
        };
        out.pad(&name)
    }
}
