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
    /// From the neck up.
    Head,
    /// By name. One that ends in `*` stands for all that start so.
    Bones(Vec<String>),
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
            "head" => Self::Head,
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
        let listed: Vec<usize> = match name.strip_suffix('*') {
            Some(start) => (0..bones.len()).filter(|&bone| bones[bone].name.starts_with(start)).collect(),
            None => self.skeleton.find_loosely(name).into_iter().collect(),
        };
        if listed.is_empty() {
            return Err(Error::UnknownBone(name.into()));
        }
        Ok(listed)
    }
}
