//! glTF and GLB.
//!
//! Only the `gltf` crate's JSON types are used. Its validated view refuses a file over a compressed mesh that we
//! never read, and panics on some damaged ones.

mod accessors;
mod animations;
mod armature;
mod container;
mod extras;
mod nodes;
mod pack;
mod pack_index;
mod vrm;

use std::path::{Path, PathBuf};

use glam::Mat4;
use gltf::json;
use understudy_motion::{Source, Transform};

use self::accessors::Accessors;
pub use self::armature::Armature;
use self::container::open;
pub use self::extras::{PACK_VERSION, PackOrigin};
use self::nodes::Nodes;
pub use self::pack::{write_pack, write_pack_with_origin};
pub use self::pack_index::{PackIndex, is_pack};
use crate::{Document, Error, Header};

pub(crate) fn parse(bytes: &[u8], folder: &Path) -> Result<Document, Error> {
    let (root, blob) = open(bytes)?;
    extras::check_version(&root)?;
    let nodes = Nodes::new(&root)?;
    let mut accessors = Accessors::new(&root, blob.as_deref(), folder);
    let takes = root.animations.iter().map(|animation| animations::read(&root, animation, &nodes, &mut accessors));
    let takes = takes.collect::<Result<_, _>>()?;
    let bind_pose = bind_pose(&root, &nodes, &mut accessors)?;
    let declared_roles = vrm::declared_roles(&root, &nodes);
    let source = Source { bind_pose, declared_roles, ..Source::new(nodes.skeleton, takes) };
    Ok(Document { header: Header { format: "glTF 2.0".into(), unit: Some(1.0), up_axis: "+Y" }, source })
}

/// The files that hold its buffers, whether or not they exist.
pub(crate) fn buffer_files(bytes: &[u8], folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let (root, _) = open(bytes)?;
    let uris = root.buffers.iter().filter_map(|buffer| buffer.uri.as_deref()).filter(|uri| !uri.starts_with("data:"));
    uris.map(|uri| Ok(folder.join(accessors::relative_path(uri)?))).collect()
}

fn bind_pose(root: &json::Root, nodes: &Nodes, accessors: &mut Accessors) -> Result<Option<Vec<Transform>>, Error> {
    let mut bound = vec![None; nodes.bone_of_node.len()];
    let skins = root.nodes.iter().filter(|node| node.mesh.is_some()).filter_map(|node| root.get(node.skin?));
    let Some(skin) = skins.max_by_key(|skin| skin.joints.len()) else { return Ok(None) };
    if let Some(inverses) = skin.inverse_bind_matrices {
        for (&joint, inverse) in skin.joints.iter().zip(accessors.read(inverses, 16)?.chunks_exact(16)) {
            bound[nodes.bone(joint)?] = Some(Mat4::from_cols_slice(inverse).inverse());
        }
    }
    Ok(Some(nodes.skeleton.pose_through(&bound).unwrap_or_else(|| nodes.skeleton.rest_pose())))
}
