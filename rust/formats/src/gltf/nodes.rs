//! A glTF file's nodes as a skeleton.

use glam::{Mat4, Quat, Vec3};
use gltf::json;
use understudy_motion::{Bone, Skeleton, Transform, limits};

use super::container::item;
use super::root::Root;
use crate::{Error, names};

/// Every node of a file as a bone.
pub(super) struct Nodes {
    pub skeleton: Skeleton,
    /// By the file's node index.
    pub bone_of_node: Vec<usize>,
}

impl Nodes {
    pub(super) fn new(root: &Root) -> Result<Self, Error> {
        let count = root.nodes.len();
        if count > limits::BONES {
            return Err(understudy_motion::Error::TooManyBones(count).into());
        }
        let mut parents: Vec<Option<usize>> = vec![None; count];
        for (index, node) in root.nodes.iter().enumerate() {
            for child in node.children.iter().flatten() {
                item(&root.nodes, "node", child.value())?;
                parents[child.value()] = Some(index);
            }
        }
        let bones = root.nodes.iter().zip(parents).enumerate().map(|(index, (node, parent))| Bone {
            name: node.name.as_deref().map_or_else(
                || format!("Node{index}"),
                |name| {
                    let is_leaf_mesh = node.mesh.is_some() && node.children.is_none();
                    names::apart_from_its_bone(
                        name,
                        parent.and_then(|parent| root.nodes[parent].name.as_deref()),
                        is_leaf_mesh,
                    )
                },
            ),
            parent,
            rest: local_transform(node),
        });
        let (skeleton, bone_of_node) = Skeleton::sorted(bones.collect(), Transform::IDENTITY)?;
        Ok(Self { skeleton, bone_of_node })
    }

    pub(super) fn bone(&self, node: usize) -> Result<usize, Error> {
        item(&self.bone_of_node, "node", node).copied()
    }
}

fn local_transform(node: &json::Node) -> Transform {
    match node.matrix {
        Some(matrix) => Transform::from_matrix(Mat4::from_cols_array(&matrix)),
        None => Transform {
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        },
    }
}
