//! A glTF character's nodes, as Godot's importer reads them.

use std::path::Path;

use understudy_motion::{Bone, Skeleton, Transform};

use super::accessors::Accessors;
use super::buffers::Buffers;
use super::nodes::Nodes;
use super::{SINGLE_ROOT, bind_pose, container, morphs, skin, vrm};
use crate::Error;
use crate::armature::{Importer, Model};

pub(crate) fn model(bytes: &[u8], folder: &Path) -> Result<Model, Error> {
    let (root, blob) = container::open(bytes)?;
    let nodes = Nodes::new(&root)?;
    let mut has_mesh = vec![false; root.nodes.len()];
    let mut bones: Vec<Bone> = nodes.skeleton.bones().to_vec();
    for (node, &bone) in root.nodes.iter().zip(&nodes.bone_of_node) {
        // Godot has its own names for nodes without one.
        bones[bone].name = node.name.clone().unwrap_or_default();
        has_mesh[bone] = node.mesh.is_some();
    }
    let joints = |skin: &gltf::json::Skin| skin.joints.iter().map(|joint| nodes.bone(joint.value())).collect();
    let has_single_root = root.extensions_used.iter().any(|name| name == SINGLE_ROOT);
    let mut accessors = Accessors::new(&root, Buffers::new(&root, blob.as_deref(), folder));
    Ok(Model {
        // The skeleton is all in the JSON, so a character serves without its buffers.
        bind_pose: bind_pose::read(&root, &nodes, &mut accessors).ok().flatten(),
        skin: skin::read(&root, &nodes, &mut accessors),
        opening_pose: nodes.skeleton.rest_pose(),
        importer: Importer::Gltf,
        nodes: Skeleton::new(bones, Transform::IDENTITY)?,
        has_mesh,
        blend_shapes: (0..root.nodes.len())
            .map(|node| (nodes.bone_of_node[node], morphs::names(&root, node)))
            .collect(),
        skins: root.skins.iter().map(joints).collect::<Result<_, _>>()?,
        scene_root: nodes.bone_of_node.first().copied().filter(|_| has_single_root),
        roles: vrm::declared_roles(&root, &nodes),
        file_order: nodes.bone_of_node,
    })
}
