//! What a motion file holds.

use std::collections::BTreeMap;

use super::{postures, takes};
use crate::{BoneMap, Clip, Error, Humanoid, Rig, Role, Skeleton, Skin, Transform, Warning, humanoid};

/// The contents of a motion file, in no particular format.
#[derive(Clone, Debug)]
pub struct Source {
    /// Every node of the file, resting in its default transform, which need not be a real rest pose.
    pub skeleton: Skeleton,
    /// The local transforms in which the skin was bound, if there is a skin.
    pub bind_pose: Option<Vec<Transform>>,
    /// Empty if there is none, or if its meshes cannot be read.
    pub skin: Skin,
    pub takes: Vec<Clip>,
    /// The bones that the file itself gives roles, as VRM does.
    pub declared_roles: BTreeMap<Role, usize>,
    /// What had to be guessed to read the file.
    pub warnings: Vec<Warning>,
}

impl Source {
    /// Without a skin or declared roles.
    pub fn new(skeleton: Skeleton, takes: Vec<Clip>) -> Self {
        Self {
            skeleton,
            bind_pose: None,
            skin: Skin::default(),
            takes,
            declared_roles: BTreeMap::new(),
            warnings: Vec::new(),
        }
    }

    /// With a bone at each wrist, if the arms end at the forearms.
    pub(super) fn with_wrists(mut self) -> Result<Self, Error> {
        self.skeleton = humanoid::with_wrists(self.skeleton)?;
        if let Some(pose) = &mut self.bind_pose {
            pose.extend(self.skeleton.bones().iter().skip(pose.len()).map(|bone| bone.rest));
        }
        Ok(self)
    }

    /// Detects roles on the most neutral pose: a T-pose take, else the bind pose, else the nodes' defaults. Those may be
    /// no pose at all, as in some BVH files, so the first frame is tried too.
    pub(super) fn humanoid(&self, chosen: &BoneMap) -> Result<Humanoid, Error> {
        let find = |skeleton: &Skeleton| Humanoid::find(skeleton, &self.declared_roles, chosen);
        let in_rest_take = |take: &Clip| {
            let posed = self.skeleton.resting_in(&take.pose(&self.skeleton, 0.0)).ok()?;
            let humanoid = find(&posed).ok()?;
            Rig::with_roles(posed, humanoid.clone())
                .is_ok_and(|rig| postures::is_upright_rest(&rig))
                .then_some(humanoid)
        };
        let mut rest_takes =
            self.takes.iter().filter(|take| takes::is_named_as_rest(&take.name) && !take.tracks.is_empty());
        if let Some(humanoid) = rest_takes.find_map(in_rest_take) {
            return Ok(humanoid);
        }
        if let Some(bound) = self.bind_pose.as_ref().and_then(|pose| self.skeleton.resting_in(pose).ok()) {
            return find(&bound).or_else(|_| find(&self.skeleton));
        }
        let Some(take) = self.takes.iter().find(|take| !take.tracks.is_empty()) else { return find(&self.skeleton) };
        let opening = || find(&self.skeleton.resting_in(&take.pose(&self.skeleton, 0.0))?);
        match find(&self.skeleton) {
            Ok(found) if found.is_sure() => Ok(found),
            found => match opening() {
                Ok(other) if found.is_err() || other.is_sure() => Ok(other),
                _ => found,
            },
        }
    }
}
