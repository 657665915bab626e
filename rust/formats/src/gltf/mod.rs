//! glTF and GLB.
//!
//! Only the `gltf` crate's JSON types are used. Its validated view refuses a file over a compressed mesh that we
//! never read, and panics on some damaged ones.

mod accessors;
mod animations;
mod armature;
mod extras;
mod pack;
mod vrm;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

pub use armature::Armature;
pub use extras::PACK_VERSION;
use glam::{Mat4, Quat, Vec3};
use gltf::json;
pub use pack::{is_pack, write_pack};
use understudy_motion::{Bone, Skeleton, Source, Transform, limits};

use self::accessors::Accessors;
use crate::{Document, Error, Header};

fn invalid(cause: impl ToString) -> Error {
    Error::Invalid { format: "glTF", cause: cause.to_string() }
}

pub(crate) fn parse(bytes: &[u8], folder: &Path) -> Result<Document, Error> {
    let (root, blob) = open(bytes)?;
    extras::check_version(&root)?;
    let nodes = Nodes::new(&root)?;
    let mut accessors = Accessors::new(&root, blob.as_deref(), folder);
    let takes = root.animations.iter().map(|animation| animations::read(&root, animation, &nodes, &mut accessors));
    let takes = takes.collect::<Result<_, _>>()?;
    let bind_pose = bind_pose(&root, &nodes, &mut accessors)?;
    let declared_roles = vrm::declared_roles(&root, &nodes);
    let source = Source { skeleton: nodes.skeleton, bind_pose, takes, declared_roles };
    Ok(Document { header: Header { format: "glTF 2.0".into(), unit: Some(1.0), up_axis: "+Y" }, source })
}

/// The files that hold its buffers, whether or not they exist.
pub(crate) fn buffer_files(bytes: &[u8], folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let (root, _) = open(bytes)?;
    let uris = root.buffers.iter().filter_map(|buffer| buffer.uri.as_deref()).filter(|uri| !uri.starts_with("data:"));
    uris.map(|uri| Ok(folder.join(accessors::relative_path(uri)?))).collect()
}

/// A GLB's binary chunk.
type Blob<'a> = Option<Cow<'a, [u8]>>;

fn open(bytes: &[u8]) -> Result<(json::Root, Blob<'_>), Error> {
    let parse_json = |text: &[u8]| {
        serde_json::from_str(&understudy_files::decode(text))
            .map_err(|error| if error.is_eof() { Error::Truncated } else { invalid(error) })
    };
    if !bytes.starts_with(b"glTF") {
        return Ok((parse_json(bytes)?, None));
    }
    let declared = bytes.get(8..12).and_then(|length| length.try_into().ok()).map(u32::from_le_bytes);
    if !declared.is_some_and(|length| (12..=bytes.len()).contains(&(length as usize))) {
        return Err(Error::Truncated);
    }
    let glb = gltf::Glb::from_slice(bytes).map_err(invalid)?;
    Ok((parse_json(&glb.json)?, glb.bin))
}

/// Every node of a file as a bone.
struct Nodes {
    skeleton: Skeleton,
    /// By the file's node index.
    bone_of_node: Vec<usize>,
}

impl Nodes {
    fn new(root: &json::Root) -> Result<Self, Error> {
        let count = root.nodes.len();
        if count > limits::BONES {
            return Err(understudy_motion::Error::TooManyBones(count).into());
        }
        let mut parents = vec![None; count];
        for (index, node) in root.nodes.iter().enumerate() {
            for child in node.children.iter().flatten() {
                *parents.get_mut(child.value()).ok_or_else(|| invalid("a node has a child that does not exist"))? =
                    Some(index);
            }
        }
        let bones = root.nodes.iter().zip(parents).enumerate().map(|(index, (node, parent))| Bone {
            name: node.name.clone().unwrap_or_else(|| format!("Node{index}")),
            parent,
            rest: local_transform(node),
        });
        let (skeleton, bone_of_node) = Skeleton::sorted(bones.collect(), Transform::IDENTITY)?;
        Ok(Self { skeleton, bone_of_node })
    }

    fn bone(&self, node: json::Index<json::Node>) -> Result<usize, Error> {
        self.bone_of_node.get(node.value()).copied().ok_or_else(|| invalid(format!("node {node} does not exist")))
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
