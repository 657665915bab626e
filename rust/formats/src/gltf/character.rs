//! A glTF character's nodes, as Godot's importer reads them.

use understudy_motion::{Bone, Skeleton, Transform};

use super::nodes::Nodes;
use super::{SINGLE_ROOT, container, vrm};
use crate::Error;
use crate::armature::{Importer, Model, Part};

pub(crate) fn model(bytes: &[u8]) -> Result<Model, Error> {
    let (root, _) = container::open(bytes)?;
    let nodes = Nodes::new(&root)?;
    let mut parts = vec![Part::Other; root.nodes.len()];
    let mut bones: Vec<Bone> = nodes.skeleton.bones().to_vec();
    for (node, &bone) in root.nodes.iter().zip(&nodes.bone_of_node) {
        // Godot has its own names for nodes without one.
        bones[bone].name = node.name.clone().unwrap_or_default();
        parts[bone] = match (node.mesh, node.skin) {
            (Some(_), Some(_)) => Part::SkinnedMesh,
            (Some(_), None) => Part::Mesh,
            (None, _) => Part::Other,
        };
    }
    let joints = |skin: &gltf::json::Skin| skin.joints.iter().map(|joint| nodes.bone(joint.value())).collect();
    let has_single_root = root.extensions_used.iter().any(|name| name == SINGLE_ROOT);
    Ok(Model {
        importer: Importer::Gltf,
        nodes: Skeleton::new(bones, Transform::IDENTITY)?,
        parts,
        skins: root.skins.iter().map(joints).collect::<Result<_, _>>()?,
        scene_root: nodes.bone_of_node.first().copied().filter(|_| has_single_root),
        roles: vrm::declared_roles(&root, &nodes),
        file_order: nodes.bone_of_node,
    })
}
