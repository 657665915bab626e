//! The skinned meshes of a glTF file.

use std::collections::BTreeSet;

use glam::{Mat4, Vec3};
use understudy_motion::{Skin, SkinVertex};

use super::accessors::Accessors;
use super::container::item;
use super::nodes::Nodes;
use super::root::{Primitive, Root};
use crate::Error;

const TRIANGLES: u32 = 4;
/// Nodes may share a mesh, so the file's size is no bound.
const MOST_PRIMITIVES: usize = 4096;

/// On the bones of `nodes`. Motion does not depend on a mesh, so one that cannot be read is left out.
pub(super) fn read(root: &Root, nodes: &Nodes, accessors: &mut Accessors) -> Skin {
    let mut skin = Skin::default();
    let worn: BTreeSet<(usize, usize)> =
        root.nodes.iter().filter_map(|node| Some((node.skin?.value(), node.mesh?.value()))).collect();
    let primitives = worn.into_iter().flat_map(|(joints, mesh)| {
        root.meshes.get(mesh).into_iter().flat_map(|mesh| &mesh.primitives).map(move |primitive| (joints, primitive))
    });
    let primitives: Vec<_> = primitives.take(MOST_PRIMITIVES).collect();
    for of_one_skin in primitives.chunk_by(|one, other| one.0 == other.0) {
        let Ok(binds) = binds(root, nodes, accessors, of_one_skin[0].0) else { continue };
        for (_, primitive) in of_one_skin {
            add(&mut skin, primitive, &binds, accessors);
        }
    }
    skin
}

/// By joint, its bone and the matrix from the mesh to that.
fn binds(root: &Root, nodes: &Nodes, accessors: &mut Accessors, skin: usize) -> Result<Vec<(usize, Mat4)>, Error> {
    let skin = item(&root.skins, "skin", skin)?;
    let inverses = skin.inverse_bind_matrices.map(|it| accessors.read(it, 16)).transpose()?.unwrap_or_default();
    let inverses = inverses.chunks_exact(16).map(Mat4::from_cols_slice).chain(std::iter::repeat(Mat4::IDENTITY));
    skin.joints.iter().zip(inverses).map(|(joint, inverse)| Ok((nodes.bone(joint.value())?, inverse))).collect()
}

fn add(skin: &mut Skin, primitive: &Primitive, binds: &[(usize, Mat4)], accessors: &mut Accessors) -> Option<()> {
    if primitive.mode.unwrap_or(TRIANGLES) != TRIANGLES || primitive.is_draco() {
        return None;
    }
    let mut read = |name: &str, width: usize| accessors.read(*primitive.attributes.get(name)?, width).ok();
    let (positions, joints, weights) = (read("POSITION", 3)?, read("JOINTS_0", 4)?, read("WEIGHTS_0", 4)?);
    let corners: Vec<u32> = match primitive.indices {
        Some(indices) => accessors.read(indices, 1).ok()?.into_iter().map(|corner| corner as u32).collect(),
        None => (0..positions.len() as u32 / 3).collect(),
    };
    let influences = joints.chunks_exact(4).zip(weights.chunks_exact(4));
    let vertices = positions.chunks_exact(3).zip(influences).map(|(position, (joints, weights))| {
        SkinVertex::bound(
            Vec3::from_slice(position),
            joints.iter().map(|&joint| joint as usize).zip(weights.iter().copied()),
            binds,
        )
    });
    skin.add_mesh(vertices, &corners);
    Some(())
}
