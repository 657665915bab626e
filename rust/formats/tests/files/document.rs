//! A GLB that a test can edit.

use glam::Mat4;
use serde_json::{Value, json};

#[derive(Clone)]
pub(crate) struct Glb {
    pub json: Value,
    pub bin: Vec<u8>,
}

impl Glb {
    pub(crate) fn new(bytes: &[u8]) -> Self {
        let glb = gltf::Glb::from_slice(bytes).unwrap();
        Self { json: serde_json::from_slice(&glb.json).unwrap(), bin: glb.bin.unwrap().into_owned() }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"][0]["byteLength"] = json!(self.bin.len());
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        gltf::Glb { header, json: json.to_string().into_bytes().into(), bin: Some((&self.bin).into()) }
            .to_vec()
            .unwrap()
    }

    /// Adds to the list at a JSON pointer, and gives the new index.
    pub(crate) fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.pointer_mut(list).unwrap().as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub(crate) fn node_index(&self, name: &str) -> usize {
        self.json["nodes"].as_array().unwrap().iter().position(|node| node["name"] == name).unwrap()
    }

    pub(crate) fn node(&mut self, name: &str) -> &mut Value {
        let index = self.node_index(name);
        &mut self.json["nodes"][index]
    }

    /// Gives the new view's index.
    pub(crate) fn add_view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bin.len(), "byteLength": bytes.len()});
        self.bin.extend(bytes);
        self.push("/bufferViews", view)
    }

    /// Gives the first skin's inverse bind matrices a new accessor.
    pub(crate) fn change_inverse_binds(&mut self, change: impl Fn(usize, Mat4) -> Mat4) {
        let mut accessor = self.json["accessors"][index(&self.json["skins"][0]["inverseBindMatrices"])].clone();
        let view = &self.json["bufferViews"][index(&accessor["bufferView"])];
        let bytes = &self.bin[index(&view["byteOffset"])..][..index(&view["byteLength"])];
        let numbers: Vec<f32> = bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        let changed = numbers.chunks(16).enumerate().map(|(joint, it)| change(joint, Mat4::from_cols_slice(it)));
        let bytes: Vec<u8> = changed.flat_map(|matrix| matrix.to_cols_array()).flat_map(f32::to_le_bytes).collect();
        accessor["bufferView"] = json!(self.add_view(&bytes));
        self.json["skins"][0]["inverseBindMatrices"] = json!(self.push("/accessors", accessor));
    }
}

pub(crate) fn index(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}
