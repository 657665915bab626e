//! A glTF character's skeleton, as Godot will import it.

use std::path::Path;

use understudy_motion::{Bone, BoneMap, Skeleton, Transform};

use super::nodes::Nodes;
use super::{container, vrm};
use crate::Error;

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

    /// Reads a glTF or GLB file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(&container::read_bytes(path)?)
    }

    /// The built-in character: 65 bones on the Quaternius layout.
    pub fn mannequin() -> Self {
        Self::parse(include_bytes!("../../../../addons/understudy/mannequin.glb")).expect("the mannequin is valid")
    }

    fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let (root, _) = container::open(bytes)?;
        let nodes = Nodes::new(&root)?;
        let all = nodes.skeleton.bones();
        let mut is_joint = vec![false; all.len()];
        for &joint in root.skins.iter().flat_map(|skin| &skin.joints) {
            is_joint[nodes.bone(joint)?] = true;
        }
        let top = is_joint.iter().position(|&is_joint| is_joint).ok_or(Error::NoSkeleton)?;
        let mut above: Vec<usize> = nodes.skeleton.lineage(top).skip(1).collect();
        above.reverse();

        // Like Godot, take in whatever lies between two joints.
        let mut is_bone = vec![false; all.len()];
        for joint in (0..all.len()).filter(|&node| is_joint[node]) {
            nodes
                .skeleton
                .lineage(joint)
                .take_while(|node| !above.contains(node))
                .for_each(|node| is_bone[node] = true);
        }
        let kept: Vec<usize> = (0..all.len()).filter(|&node| is_bone[node]).collect();
        let bones = kept.iter().map(|&node| Bone {
            parent: all[node].parent.and_then(|parent| kept.binary_search(&parent).ok()),
            ..all[node].clone()
        });
        let placement = above.iter().map(|&node| all[node].rest.to_matrix()).product();
        let declared = vrm::declared_roles(&root, &nodes);
        Ok(Self {
            skeleton: Skeleton::new(bones.collect(), Transform::from_matrix(placement))?,
            roles: declared
                .into_iter()
                .filter(|found| is_bone[found.1])
                .map(|(role, node)| (role, all[node].name.clone()))
                .collect(),
            holders: above.into_iter().map(|node| (all[node].name.clone(), all[node].rest)).collect(),
        })
    }
}
