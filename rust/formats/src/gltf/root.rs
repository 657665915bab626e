//! The parts of a glTF file's JSON that we use. Whatever else it holds cannot make it fail.

use std::collections::BTreeMap;

use gltf::json::animation::{Property, Sampler};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Asset, Buffer, Extras, Index, Node, Skin, buffer};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Root {
    pub asset: Asset,
    #[serde(default)]
    pub accessors: Vec<Accessor>,
    #[serde(default)]
    pub animations: Vec<Animation>,
    #[serde(default)]
    pub buffers: Vec<Buffer>,
    #[serde(default)]
    pub buffer_views: Vec<buffer::View>,
    #[serde(default)]
    pub extensions: Value,
    #[serde(default)]
    pub extensions_used: Vec<String>,
    #[serde(default, deserialize_with = "or_none")]
    pub meshes: Vec<Mesh>,
    #[serde(default)]
    pub nodes: Vec<Node>,
    #[serde(default)]
    pub skins: Vec<Skin>,
}

/// No mesh is needed for motion, so a flawed one must not spoil the file.
fn or_none<'de, D: serde::Deserializer<'de>>(json: D) -> Result<Vec<Mesh>, D::Error> {
    Ok(serde_json::from_value(Value::deserialize(json)?).unwrap_or_default())
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    pub primitives: Vec<Primitive>,
    #[serde(default)]
    pub extras: Value,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub attributes: BTreeMap<String, Index<Accessor>>,
    pub indices: Option<Index<Accessor>>,
    pub mode: Option<u32>,
    #[serde(default)]
    pub extras: Value,
    #[serde(default)]
    extensions: Value,
}

impl Primitive {
    pub(super) fn is_draco(&self) -> bool {
        self.extensions.get("KHR_draco_mesh_compression").is_some()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<Sampler>,
    pub extras: Extras,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    pub sampler: usize,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    node: Option<usize>,
    path: Checked<Property>,
    #[serde(default)]
    extensions: Value,
}

impl Channel {
    /// The node, and its morph targets or a part of its transform. None for a channel that drives anything else, such as a material.
    pub(super) fn target(&self) -> Option<(usize, Property)> {
        let Target { node, path, extensions } = &self.target;
        let (node, path) = match extensions["KHR_animation_pointer"]["pointer"].as_str() {
            Some(pointer) => {
                let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
                (node.parse().ok()?, serde_json::from_value(path.into()).ok()?)
            }
            None => ((*node)?, *path),
        };
        match path {
            Checked::Valid(part) => Some((node, part)),
            Checked::Invalid => None,
        }
    }
}
