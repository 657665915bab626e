//! The meshes that a `Skeleton3D` deforms.

use std::hash::{Hash, Hasher};

use glam::Mat4;
use godot::classes::mesh::{ArrayFormat, ArrayType, PrimitiveType};
use godot::classes::{self, ArrayMesh, MeshInstance3D, Skeleton3D};
use godot::obj::{EngineBitfield, EngineEnum};
use godot::prelude::*;
use understudy_motion::{Skeleton, Skin, SkinVertex};

use super::character::descendants;
use super::{affine_from_engine, vector_from_engine};

/// What a character wears at one moment. It stays the same if the game then changes the character's nodes.
#[derive(Clone)]
pub(crate) struct Outfit(Vec<Surface>);

#[derive(Clone)]
struct Surface {
    mesh: Gd<ArrayMesh>,
    index: i32,
    bound_by: Option<Gd<classes::Skin>>,
}

impl Outfit {
    pub(crate) fn of(node: &Gd<Skeleton3D>) -> Self {
        Self(surfaces(node))
    }

    /// Tells one from another without reading vertices back from the graphics card. It is zero for no meshes.
    pub(crate) fn hash(&self) -> u64 {
        let hash = |Surface { mesh, index, .. }: &Surface| {
            let (mut hasher, Aabb { position, size }) = (xxhash_rust::xxh3::Xxh3::new(), mesh.get_aabb());
            let corners = [position, size].map(|corner| corner.to_array().map(f32::to_bits));
            (mesh.get_path().to_string(), mesh.surface_get_array_len(*index), corners).hash(&mut hasher);
            hasher.finish()
        };
        self.0.iter().map(hash).fold(0, u64::wrapping_add)
    }

    /// On the bones of `skeleton`, which is that of `node`.
    pub(crate) fn read(&self, node: &Gd<Skeleton3D>, skeleton: &Skeleton) -> Skin {
        let mut skin = Skin::default();
        for Surface { mesh, index, bound_by } in self.0.iter().filter(|it| it.index < it.mesh.get_surface_count()) {
            let (arrays, binds) = (mesh.surface_get_arrays(*index), binds(bound_by.as_ref(), node, skeleton));
            let array = |kind: ArrayType| arrays.get(kind.ord() as usize).unwrap_or_default();
            let positions: PackedVector3Array = array(ArrayType::VERTEX).try_to().unwrap_or_default();
            let joints: PackedInt32Array = array(ArrayType::BONES).try_to().unwrap_or_default();
            let weights: PackedFloat32Array = array(ArrayType::WEIGHTS).try_to().unwrap_or_default();
            let Some(each) = joints.len().checked_div(positions.len()).filter(|&each| each > 0) else { continue };
            let corners: Vec<u32> = match array(ArrayType::INDEX).try_to::<PackedInt32Array>() {
                Ok(corners) => corners.as_slice().iter().map(|&corner| corner as u32).collect(),
                Err(_) => (0..positions.len() as u32).collect(),
            };
            let influences = joints.as_slice().chunks_exact(each).zip(weights.as_slice().chunks_exact(each));
            let vertices = positions.as_slice().iter().zip(influences).map(|(&position, (joints, weights))| {
                let influences = joints.iter().map(|&joint| joint as usize).zip(weights.iter().copied());
                SkinVertex::bound(vector_from_engine(position), influences, &binds)
            });
            skin.add_mesh(vertices, &corners);
        }
        skin
    }
}

/// Those of skinned triangles, below or beside the skeleton. What a modular character has hidden is not worn.
fn surfaces(node: &Gd<Skeleton3D>) -> Vec<Surface> {
    let top = node.get_parent().unwrap_or_else(|| node.clone().upcast());
    let is_worn = |instance: &Gd<MeshInstance3D>| {
        let lineage = std::iter::successors(Some(instance.clone().upcast::<Node>()), |node| node.get_parent());
        let own = lineage.take_while(|above| *above != top && above.instance_id() != node.instance_id());
        let path = instance.get_skeleton_path();
        // Outside the tree, the engine logs an error for an absolute path.
        (instance.is_inside_tree() || !path.is_absolute())
            && instance.get_node_or_null(&path).is_some_and(|found| found.instance_id() == node.instance_id())
            && own.filter_map(|above| above.try_cast::<Node3D>().ok()).all(|above| above.is_visible())
    };
    let mut surfaces = Vec::new();
    for instance in descendants::<MeshInstance3D>(&top).into_iter().filter(is_worn) {
        let Some(mesh) = instance.get_mesh().and_then(|mesh| mesh.try_cast::<ArrayMesh>().ok()) else { continue };
        let is_skinned = |&surface: &i32| {
            mesh.surface_get_primitive_type(surface) == PrimitiveType::TRIANGLES
                && mesh.surface_get_format(surface).is_set(ArrayFormat::BONES)
        };
        surfaces.extend((0..mesh.get_surface_count()).filter(is_skinned).map(|index| Surface {
            mesh: mesh.clone(),
            index,
            bound_by: instance.get_skin(),
        }));
    }
    surfaces
}

/// By joint of the mesh, its bone in `skeleton` and the matrix from the mesh to that.
fn binds(skin: Option<&Gd<classes::Skin>>, node: &Gd<Skeleton3D>, skeleton: &Skeleton) -> Vec<(usize, Mat4)> {
    let name_of = |bone: i32| (0..node.get_bone_count()).contains(&bone).then(|| node.get_bone_name(bone).to_string());
    let bind = |name: Option<String>, mesh_to_bone| {
        (name.and_then(|it| skeleton.find(&it)).unwrap_or(usize::MAX), mesh_to_bone)
    };
    let matrix = |transform: Transform3D| Mat4::from(affine_from_engine(transform));
    let Some(skin) = skin else {
        // The engine then binds the mesh to the skeleton's rest.
        let at_rest = |bone| bind(name_of(bone), matrix(node.get_bone_global_rest(bone)).inverse());
        return (0..node.get_bone_count()).map(at_rest).collect();
    };
    let named = |joint| Some(skin.get_bind_name(joint).to_string()).filter(|name| !name.is_empty());
    let joints = 0..skin.get_bind_count();
    joints
        .map(|it| bind(named(it).or_else(|| name_of(skin.get_bind_bone(it))), matrix(skin.get_bind_pose(it))))
        .collect()
}
