//! An FBX character's nodes, as Godot's importer reads them.

use std::collections::{BTreeMap, HashMap};

use understudy_motion::{Skeleton, Transform};

use super::{bind_pose, bone_index, bones, load, matrix, skin, transform};
use crate::Error;
use crate::armature::{Importer, Model};

/// The largest difference, in any entry, between two skins' matrices for a bone that still agree.
const SAME_BIND: f32 = 0.01;

pub(crate) fn model(bytes: &[u8]) -> Result<Model, Error> {
    let options = ufbx::LoadOpts {
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometryNoFallback,
        inherit_mode_handling: ufbx::InheritModeHandling::CompensateNoFallback,
        pivot_handling: ufbx::PivotHandling::AdjustToPivot,
        ..Default::default()
    };
    let scene = load(bytes, options)?;
    let defaults: Vec<Transform> = scene.nodes.iter().skip(1).map(|node| transform(&node.local_transform)).collect();
    let skins: Vec<BTreeMap<usize, &ufbx::SkinCluster>> =
        scene.skin_deformers.into_iter().map(clusters_by_bone).collect();
    let mut nodes = bones(&scene, &defaults);
    let mut bound: HashMap<usize, Vec<glam::Mat4>> = HashMap::new();
    for skin in &skins {
        for (&bone, cluster) in skin {
            let Some(above) = nodes[bone].parent.and_then(|parent| skin.get(&parent)) else { continue };
            bound
                .entry(bone)
                .or_default()
                .push(matrix(&above.bind_to_world).inverse() * matrix(&cluster.bind_to_world));
        }
    }
    // A bone rests as it was bound, if its parent was bound too and all skins agree.
    for (bone, locals) in bound {
        if locals.iter().all(|local| local.abs_diff_eq(locals[0], SAME_BIND)) {
            nodes[bone].rest = Transform::from_matrix(locals[0]);
        }
    }

    // A bone that no skin uses is a joint all the same.
    let lone_bones =
        scene.nodes.into_iter().filter(|node| node.bone.is_some()).filter_map(bone_index).map(|bone| vec![bone]);
    let nodes = Skeleton::new(nodes, Transform::IDENTITY)?;
    let count = defaults.len();
    Ok(Model {
        importer: Importer::Fbx,
        file_order: (0..count).collect(),
        bind_pose: bind_pose(&scene, &nodes, &vec![false; count]),
        skin: skin::read(&scene),
        opening_pose: defaults,
        nodes,
        has_mesh: scene.nodes.iter().skip(1).map(|node| node.mesh.is_some()).collect(),
        blend_shapes: scene.nodes.into_iter().filter_map(|node| Some((bone_index(node)?, shape_names(node)))).collect(),
        skins: skins.iter().map(|skin| skin.keys().copied().collect()).chain(lone_bones).collect(),
        scene_root: None,
        roles: BTreeMap::new(),
    })
}

/// Godot names a shape after its channel.
fn shape_names(node: &ufbx::Node) -> Vec<String> {
    let channels = node.mesh.iter().flat_map(|mesh| &mesh.blend_deformers).flat_map(|deformer| &deformer.channels);
    channels.map(|channel| channel.element.name.to_string()).collect()
}

fn clusters_by_bone(skin: &ufbx::SkinDeformer) -> BTreeMap<usize, &ufbx::SkinCluster> {
    skin.clusters
        .into_iter()
        .filter_map(|cluster| Some((bone_index(cluster.bone_node.as_deref()?)?, cluster)))
        .collect()
}
