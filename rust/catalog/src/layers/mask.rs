//! Which bones a layer writes.

use std::str::FromStr;

use understudy_motion::{Humanoid, Role, Side, Skeleton};

use super::error::Error;

/// The lower body of a skeleton that is no whole humanoid: the bones whose names start so.
const LOWER_NAMES: [&str; 6] = ["root", "pelvis", "thigh", "calf", "foot", "ball"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mask {
    Full,
    /// All that is not [`Mask::Lower`].
    Upper,
    /// The legs, the hips and whatever is above them in the hierarchy.
    Lower,
    /// From the collarbone to the fingers.
    Arm(Side),
    Arms,
    /// From the wrist to the fingers, on one side or on both.
    Hands(Option<Side>),
    Fingers(Option<Side>),
    Leg(Side),
    /// From the neck up.
    Head,
    /// By name or by role. One that ends in `*` stands for all that start so.
    Bones(Vec<String>),
}

impl Mask {
    /// By bone, whether it has it.
    pub fn select(&self, skeleton: &Skeleton, humanoid: Option<&Humanoid>) -> Result<Vec<bool>, Error> {
        Body { skeleton, humanoid }.select(self)
    }
}

impl FromStr for Mask {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Ok(match name.trim().to_lowercase().as_str() {
            "full" => Self::Full,
            "upper" => Self::Upper,
            "lower" => Self::Lower,
            "left_arm" => Self::Arm(Side::Left),
            "right_arm" => Self::Arm(Side::Right),
            "arms" => Self::Arms,
            "left_hand" => Self::Hands(Some(Side::Left)),
            "right_hand" => Self::Hands(Some(Side::Right)),
            "hands" => Self::Hands(None),
            "left_fingers" => Self::Fingers(Some(Side::Left)),
            "right_fingers" => Self::Fingers(Some(Side::Right)),
            "fingers" => Self::Fingers(None),
            "left_leg" => Self::Leg(Side::Left),
            "right_leg" => Self::Leg(Side::Right),
            "head" => Self::Head,
            _ if name.contains([',', '*']) => {
                Self::Bones(name.split(',').map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect())
            }
            _ => return Err(Error::UnknownMask(name.into())),
        })
    }
}

/// The parts of a skeleton that masks refer to.
pub(super) struct Body<'a> {
    pub skeleton: &'a Skeleton,
    pub humanoid: Option<&'a Humanoid>,
}

impl Body<'_> {
    pub(super) fn hips(&self) -> Option<usize> {
        self.humanoid.map(|humanoid| humanoid.bone(Role::Hips)).or_else(|| self.skeleton.find("pelvis"))
    }

    /// Whether `bone` is the hips or above them in the hierarchy, and so places the whole body.
    pub(super) fn is_base(&self, bone: usize) -> bool {
        self.hips().is_some_and(|hips| self.skeleton.lineage(hips).any(|above| above == bone))
    }

    /// The bone that places the whole body from above the hips, if there is one.
    pub(super) fn above_hips(&self) -> Option<usize> {
        self.skeleton.bones()[self.hips()?].parent
    }

    /// The bones whose rotations make a layer the one that has the legs.
    pub(super) fn thighs(&self) -> Vec<usize> {
        let bones = self.skeleton.bones();
        match self.humanoid {
            Some(humanoid) => Side::BOTH.map(|side| humanoid.bone(Role::UpperLeg(side))).into(),
            None => (0..bones.len()).filter(|&bone| bones[bone].name.starts_with("thigh")).collect(),
        }
    }

    /// From the waist to the chest.
    pub(super) fn spine(&self) -> Vec<usize> {
        let Some(humanoid) = self.humanoid else { return Vec::new() };
        let lineage = self.skeleton.lineage(humanoid.nearest(Role::UpperChest));
        let mut spine: Vec<usize> = lineage.take_while(|&bone| bone != humanoid.bone(Role::Hips)).collect();
        spine.reverse();
        spine
    }

    /// By bone, whether `mask` has it.
    pub(super) fn select(&self, mask: &Mask) -> Result<Vec<bool>, Error> {
        let bones = self.skeleton.bones();
        let from = |tops: &[[Role; 2]]| {
            let humanoid = self.humanoid.ok_or(Error::MaskNeedsHumanoid)?;
            let tops: Vec<usize> =
                tops.iter().map(|&[top, or]| humanoid.get(top).unwrap_or(humanoid.bone(or))).collect();
            Ok((0..bones.len()).map(|bone| self.skeleton.lineage(bone).any(|above| tops.contains(&above))).collect())
        };
        let arm = |side| [Role::Shoulder(side), Role::UpperArm(side)];
        match (mask, self.humanoid) {
            (Mask::Full, _) => Ok(vec![true; bones.len()]),
            (Mask::Upper, _) => Ok(self.select(&Mask::Lower)?.into_iter().map(|is_lower| !is_lower).collect()),
            (Mask::Lower, None) => {
                Ok(bones.iter().map(|bone| LOWER_NAMES.iter().any(|name| bone.name.starts_with(name))).collect())
            }
            (Mask::Lower, Some(_)) => {
                let mut selected: Vec<bool> = from(&Side::BOTH.map(|side| [Role::UpperLeg(side); 2]))?;
                let above_legs = self.thighs().into_iter().flat_map(|thigh| self.skeleton.lineage(thigh));
                above_legs.for_each(|bone| selected[bone] = true);
                Ok(selected)
            }
            (Mask::Arm(side), _) => from(&[arm(*side)]),
            (Mask::Arms, _) => from(&Side::BOTH.map(arm)),
            (Mask::Hands(side), _) => from(&Side::BOTH.map(|either| [Role::Hand(side.unwrap_or(either)); 2])),
            (Mask::Fingers(side), _) => {
                let mut selected = self.select(&Mask::Hands(*side))?;
                self.humanoid
                    .iter()
                    .flat_map(|it| Side::BOTH.map(|side| it.bone(Role::Hand(side))))
                    .for_each(|hand| selected[hand] = false);
                Ok(selected)
            }
            (Mask::Leg(side), _) => from(&[[Role::UpperLeg(*side); 2]]),
            (Mask::Head, _) => from(&[[Role::Neck, Role::Head]]),
            (Mask::Bones(names), _) => {
                let mut selected = vec![false; bones.len()];
                for name in names {
                    self.listed_as(name)?.into_iter().for_each(|bone| selected[bone] = true);
                }
                Ok(selected)
            }
        }
    }

    fn listed_as(&self, name: &str) -> Result<Vec<usize>, Error> {
        let bones = self.skeleton.bones();
        let roles = self.humanoid.iter().flat_map(|humanoid| humanoid.roles());
        let (named, by_role): (Vec<usize>, Vec<usize>) = match name.strip_suffix('*') {
            Some(start) => (
                (0..bones.len()).filter(|&bone| bones[bone].name.starts_with(start)).collect(),
                roles.filter(|(role, _)| role.to_string().starts_with(start)).map(|(_, bone)| bone).collect(),
            ),
            None => (
                self.skeleton.find_loosely(name).into_iter().collect(),
                name.parse().ok().and_then(|role| self.humanoid?.get(role)).into_iter().collect(),
            ),
        };
        let listed = if named.is_empty() { by_role } else { named };
        // So that one list serves rigs with fingers and rigs without.
        let is_role = self.humanoid.is_some() && name.parse::<Role>().is_ok();
        if listed.is_empty() && !is_role {
            return Err(Error::UnknownBone(name.into()));
        }
        Ok(listed)
    }
}
