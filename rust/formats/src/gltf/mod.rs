//! glTF and GLB.
//!
//! Only the `gltf` crate's JSON types are used. Its validated view refuses a file over a compressed mesh that we
//! never read, and panics on some damaged ones.

mod accessors;
mod animations;
mod bind_pose;
mod buffers;
mod character;
mod container;
mod extras;
mod morphs;
mod nodes;
mod pack;
mod pack_face;
mod pack_index;
mod pivots;
mod root;
mod skin;
mod vrm;

use std::path::{Path, PathBuf};

use understudy_motion::Source;

use self::accessors::Accessors;
use self::buffers::Buffers;
pub(crate) use self::character::model;
use self::container::open;
pub use self::extras::{PACK_VERSION, PackOrigin};
use self::nodes::Nodes;
pub use self::pack::{write_pack, write_pack_with_origin};
pub use self::pack_index::{PackIndex, is_pack};
use crate::{Document, Error, Header};

/// The extension by which Godot takes a file's first node for the scene's root, instead of adding one above it.
const SINGLE_ROOT: &str = "GODOT_single_root";

pub(crate) fn parse(bytes: &[u8], folder: &Path) -> Result<Document, Error> {
    let (root, blob) = open(bytes)?;
    extras::check_version(&root)?;
    let nodes = Nodes::new(&root)?;
    let mut accessors = Accessors::new(&root, Buffers::new(&root, blob.as_deref(), folder));
    let takes = root.animations.iter().map(|animation| animations::read(&root, animation, &nodes, &mut accessors));
    let takes = takes.collect::<Result<_, _>>()?;
    let bind_pose = bind_pose::read(&root, &nodes, &mut accessors)?;
    let skin = skin::read(&root, &nodes, &mut accessors);
    let declared_roles = vrm::declared_roles(&root, &nodes);
    let source = pivots::fold(Source { bind_pose, skin, declared_roles, ..Source::new(nodes.skeleton, takes) })?;
    Ok(Document { header: Header { format: "glTF 2.0".into(), unit: Some(1.0), up_axis: "+Y" }, source })
}

/// The files that hold its buffers, whether or not they exist.
pub(crate) fn buffer_files(bytes: &[u8], folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let (root, _) = open(bytes)?;
    let uris = root.buffers.iter().filter_map(|buffer| buffer.uri.as_deref()).filter(|uri| !uri.starts_with("data:"));
    uris.map(|uri| Ok(folder.join(buffers::relative_path(uri)?))).collect()
}
