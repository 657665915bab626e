use glam::{Mat4, Vec3};

use crate::names::plain;
use crate::{Error, Transform, limits};

#[derive(Clone, Debug, PartialEq)]
pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    /// Local, in the skeleton's own units.
    pub rest: Transform,
}

/// A hierarchy of bones as its file or engine has it. Parents come before their children.
#[derive(Clone, Debug, PartialEq)]
pub struct Skeleton {
    bones: Vec<Bone>,
    placement: Transform,
}

impl Skeleton {
    /// `placement` takes the skeleton's space to a world that is Y up and in metres.
    pub fn new(bones: Vec<Bone>, placement: Transform) -> Result<Self, Error> {
        if bones.len() > limits::BONES {
            return Err(Error::TooManyBones(bones.len()));
        }
        let mut depths: Vec<usize> = Vec::with_capacity(bones.len());
        for bone in &bones {
            let depth = match bone.parent {
                Some(parent) => depths.get(parent).ok_or_else(|| Error::BadParent(bone.name.clone()))? + 1,
                None => 1,
            };
            if depth > limits::DEPTH {
                return Err(Error::TooDeep(bone.name.clone()));
            }
            if !bone.rest.is_finite() || !placement.is_finite() {
                return Err(Error::NotFinite(bone.name.clone()));
            }
            depths.push(depth);
        }
        Ok(Self { bones, placement })
    }

    /// For bones in any order. Also gives each one's new index.
    pub fn sorted(bones: Vec<Bone>, placement: Transform) -> Result<(Self, Vec<usize>), Error> {
        if bones.len() > limits::BONES {
            return Err(Error::TooManyBones(bones.len()));
        }
        let mut places: Vec<Option<usize>> = vec![None; bones.len()];
        let mut sorted = Vec::with_capacity(bones.len());
        for first in 0..bones.len() {
            let mut unplaced = Vec::new();
            for bone in std::iter::successors(Some(first), |&bone| bones.get(bone)?.parent) {
                if bone >= bones.len() || unplaced.len() > bones.len() {
                    return Err(Error::BadParent(bones[first].name.clone()));
                } else if places[bone].is_some() {
                    break;
                }
                unplaced.push(bone);
            }
            for bone in unplaced.into_iter().rev() {
                places[bone] = Some(sorted.len());
                sorted
                    .push(Bone { parent: bones[bone].parent.and_then(|parent| places[parent]), ..bones[bone].clone() });
            }
        }
        Ok((Self::new(sorted, placement)?, places.into_iter().flatten().collect()))
    }

    pub fn bones(&self) -> &[Bone] {
        &self.bones
    }

    pub fn placement(&self) -> Transform {
        self.placement
    }

    /// The first bone of that name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.bones.iter().position(|bone| bone.name == name)
    }

    /// The bone of that name, or else one whose name differs only in case, marks or namespace.
    pub fn find_loosely(&self, name: &str) -> Option<usize> {
        // Godot writes a namespace's colon as an underscore, which keeps the namespace in the name.
        let spellings = |name: &str| [plain(name), plain(&name.replace(':', "_"))];
        let wanted = spellings(name);
        let is_alike = |bone: &Bone| spellings(&bone.name).iter().any(|own| !own.is_empty() && wanted.contains(own));
        self.find(name).or_else(|| self.bones.iter().position(is_alike))
    }

    /// `bone`, then its parent, and so on to the top.
    pub fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(bone), |&bone| self.bones[bone].parent)
    }

    pub fn rest_pose(&self) -> Vec<Transform> {
        self.bones.iter().map(|bone| bone.rest).collect()
    }

    /// Each bone's matrix in the world, for a pose of local transforms.
    pub fn world_matrices(&self, pose: &[Transform]) -> Vec<Mat4> {
        let mut world: Vec<Mat4> = Vec::with_capacity(pose.len());
        for (bone, local) in self.bones.iter().zip(pose) {
            let parent = bone.parent.map_or_else(|| self.placement.to_matrix(), |parent| world[parent]);
            world.push(parent * local.to_matrix());
        }
        world
    }

    /// The local transforms that put bones at the given matrices in the world, and leave the others at rest.
    /// None if no matrix is given.
    pub fn pose_through(&self, matrices: &[Option<Mat4>]) -> Option<Vec<Transform>> {
        matrices.iter().flatten().next()?;
        let mut world: Vec<Mat4> = Vec::with_capacity(self.bones.len());
        let pose = self.bones.iter().zip(matrices).map(|(bone, matrix)| {
            let parent = bone.parent.map_or_else(|| self.placement.to_matrix(), |parent| world[parent]);
            world.push(matrix.unwrap_or_else(|| parent * bone.rest.to_matrix()));
            matrix.map_or(bone.rest, |matrix| Transform::from_matrix(parent.inverse() * matrix))
        });
        Some(pose.collect())
    }

    pub(crate) fn rest_positions(&self) -> Vec<Vec3> {
        self.world_matrices(&self.rest_pose()).iter().map(|matrix| matrix.w_axis.truncate()).collect()
    }

    /// The same bones, resting in `pose`.
    pub(crate) fn resting_in(&self, pose: &[Transform]) -> Result<Self, Error> {
        let bones = self.bones.iter().zip(pose).map(|(bone, &rest)| Bone { rest, ..bone.clone() });
        Self::new(bones.collect(), self.placement)
    }

    pub(crate) fn is_below(&self, bone: usize, ancestor: usize) -> bool {
        self.lineage(bone).skip(1).any(|above| above == ancestor)
    }

    /// The bones strictly between `top` and `bottom`, from the top down. None if `bottom` is not below `top`.
    pub(crate) fn between(&self, top: usize, bottom: usize) -> Vec<usize> {
        if !self.is_below(bottom, top) {
            return Vec::new();
        }
        let mut path: Vec<usize> = self.lineage(bottom).skip(1).take_while(|&bone| bone != top).collect();
        path.reverse();
        path
    }

    pub(crate) fn children(&self, parent: usize) -> impl Iterator<Item = usize> + '_ {
        (parent + 1..self.bones.len()).filter(move |&bone| self.bones[bone].parent == Some(parent))
    }
}
