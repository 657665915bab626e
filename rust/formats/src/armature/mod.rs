//! A character's skeleton, as Godot will import it.

mod model;

use std::path::Path;

use understudy_motion::{Bone, BoneMap, Rig, Skeleton, Transform};

pub(crate) use self::model::{Importer, Model, Part};
use crate::{Error, Format, fbx, gltf};

/// Skeletons of one file that are searched for a humanoid, besides the largest.
const MOST_SKELETONS: usize = 16;

/// The joints of a character's skin, and the nodes above them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Armature {
    pub skeleton: Skeleton,
    /// From the top of the scene down to the skeleton's parent. Godot makes track paths of their names.
    pub holders: Vec<(String, Transform)>,
    /// Those that a VRM declares.
    pub roles: BoneMap,
}

impl Armature {
    /// For a skeleton that has no file. It hangs from one node, `Armature`.
    pub fn new(skeleton: Skeleton) -> Self {
        Self { holders: vec![("Armature".into(), skeleton.placement())], skeleton, roles: BoneMap::new() }
    }

    /// Reads an FBX, glTF, GLB or VRM file. Of several skeletons, it takes the largest that is a humanoid.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let format = Format::of(path).map_or(Format::Gltf, |(format, _)| format);
        let bytes = understudy_files::read_limited(path, format.max_size())?;
        match format {
            Format::Fbx => Self::in_model(&fbx::model(&bytes)?),
            Format::Gltf => Self::in_model(&gltf::model(&bytes)?),
            _ => Err(Error::NoSkeleton),
        }
    }

    /// The built-in character: 65 bones on the Quaternius layout.
    pub fn mannequin() -> Self {
        let model = gltf::model(include_bytes!("../../../../addons/understudy/mannequin.glb"));
        model.and_then(|model| Self::in_model(&model)).expect("the mannequin is valid")
    }

    fn in_model(model: &Model) -> Result<Self, Error> {
        let mut skeletons = model.skeletons();
        skeletons.sort_by_key(|bones| std::cmp::Reverse(bones.len()));
        let mut armatures = skeletons.iter().map(|bones| Self::of_bones(model, bones, &model.names(&skeletons, bones)));
        let largest = armatures.next().ok_or(Error::NoSkeleton)??;
        let is_humanoid = |armature: &Self| Rig::with_bone_map(armature.skeleton.clone(), &armature.roles).is_ok();
        if skeletons.len() == 1 || is_humanoid(&largest) {
            return Ok(largest);
        }
        Ok(armatures.take(MOST_SKELETONS).flatten().find(is_humanoid).unwrap_or(largest))
    }

    fn of_bones(model: &Model, kept: &[usize], names: &[String]) -> Result<Self, Error> {
        let all = model.nodes.bones();
        let above = model.nodes.lineage(kept[0]).skip(1).filter(|&node| Some(node) != model.scene_root);
        let mut holders: Vec<_> = above.map(|node| (names[node].clone(), all[node].rest)).collect();
        holders.reverse();
        let bones = kept.iter().map(|&node| Bone {
            name: names[node].clone(),
            parent: all[node].parent.and_then(|parent| kept.binary_search(&parent).ok()),
            rest: all[node].rest,
        });
        let placement = holders.iter().map(|(_, rest)| rest.to_matrix()).product();
        let roles = model.roles.iter().filter(|(_, node)| kept.binary_search(node).is_ok());
        Ok(Self {
            skeleton: Skeleton::new(bones.collect(), Transform::from_matrix(placement))?,
            roles: roles.map(|(&role, &node)| (role, names[node].clone())).collect(),
            holders,
        })
    }
}
