//! The skinned meshes of an FBX file.

use glam::{Mat4, Vec3};
use understudy_motion::{Skin, SkinVertex};

use super::{bone_index, matrix};

pub(super) fn read(scene: &ufbx::Scene) -> Skin {
    let mut skin = Skin::default();
    for mesh in &scene.meshes {
        let Some(deformer) = mesh.skin_deformers.first() else { continue };
        let bind = |cluster: &ufbx::SkinCluster| {
            let bone = cluster.bone_node.as_deref().and_then(bone_index).unwrap_or(usize::MAX);
            (bone, matrix(&cluster.geometry_to_bone))
        };
        let binds: Vec<(usize, Mat4)> = deformer.clusters.into_iter().map(bind).collect();
        let vertices = mesh.vertices.iter().zip(deformer.vertices.iter()).map(|(at, bound)| {
            let weights = deformer.weights.iter().skip(bound.weight_begin as usize).take(bound.num_weights as usize);
            let weights = weights.map(|it| (it.cluster_index as usize, it.weight as f32));
            SkinVertex::bound(Vec3::new(at.x as f32, at.y as f32, at.z as f32), weights, &binds)
        });
        // A fan serves for a face that is not convex too: what it covers twice, it covers once each way round.
        let faces = mesh.faces.iter().filter_map(|face| {
            mesh.vertex_indices.as_ref().get(face.index_begin as usize..)?.get(..face.num_indices as usize)
        });
        let fans = faces.flat_map(|face| (2..face.len()).flat_map(|corner| [face[0], face[corner - 1], face[corner]]));
        skin.add_mesh(vertices, &fans.collect::<Vec<_>>());
    }
    skin
}
