//! Writing a pack: a GLB with a skeleton, no meshes, and one animation a clip.

use std::borrow::Cow;

use serde_json::{Value, json};
use understudy_motion::{Clip, Curve, Interpolate, Transform};

use super::armature::Armature;
use super::container::malformed;
use super::extras::{self, PackOrigin};
use crate::Error;

/// The bytes of a pack. `clips` are keyed on the armature's skeleton.
pub fn write_pack(armature: &Armature, clips: &[&Clip]) -> Result<Vec<u8>, Error> {
    write_pack_with_origin(armature, clips, &PackOrigin::default())
}

/// As [`write_pack`], with a record by which a later run can tell what it may replace.
pub fn write_pack_with_origin(armature: &Armature, clips: &[&Clip], origin: &PackOrigin) -> Result<Vec<u8>, Error> {
    let skeleton = &armature.skeleton;
    let mut buffer = Buffer::default();
    let inverse_binds =
        skeleton.world_matrices(&skeleton.rest_pose()).into_iter().flat_map(|bind| bind.inverse().to_cols_array());
    let inverse_binds = buffer.add("MAT4", skeleton.bones().len(), inverse_binds);
    let animations: Vec<Value> = clips.iter().map(|clip| animation(clip, &mut buffer)).collect();
    let (mut nodes, tops) = nodes(armature);
    if let Some(first_joint) = nodes.first_mut() {
        first_joint["extras"] = extras::of_first_joint(clips);
    }
    let document = json!({
        "asset": {"version": "2.0", "generator": extras::GENERATOR, "extras": extras::of_asset(clips, origin)},
        "scene": 0,
        "scenes": [{"nodes": tops}],
        "nodes": nodes,
        "skins": [{"joints": (0..skeleton.bones().len()).collect::<Vec<_>>(), "inverseBindMatrices": inverse_binds}],
        "animations": animations,
        "accessors": buffer.accessors,
        "bufferViews": [{"buffer": 0, "byteLength": buffer.bytes.len()}],
        "buffers": [{"byteLength": buffer.bytes.len()}],
    });
    // The writer works the length out for itself.
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let glb =
        gltf::Glb { header, json: Cow::Owned(document.to_string().into_bytes()), bin: Some(Cow::Owned(buffer.bytes)) };
    glb.to_vec().map_err(malformed)
}

/// The bones under their own indices, then the holders; and which of them are at the top of the scene.
fn nodes(armature: &Armature) -> (Vec<Value>, Vec<usize>) {
    let node = |name: &str, rest: &Transform, children: &[usize]| {
        let mut node =
            json!({"name": name, "translation": rest.translation, "rotation": rest.rotation, "scale": rest.scale});
        if !children.is_empty() {
            node["children"] = json!(children);
        }
        node
    };
    let bones = armature.skeleton.bones();
    let children =
        |parent: Option<usize>| (0..bones.len()).filter(|&bone| bones[bone].parent == parent).collect::<Vec<_>>();
    let mut nodes: Vec<Value> =
        bones.iter().enumerate().map(|(index, bone)| node(&bone.name, &bone.rest, &children(Some(index)))).collect();
    let mut tops = children(None);
    for (name, rest) in armature.holders.iter().rev() {
        nodes.push(node(name, rest, &tops));
        tops = vec![nodes.len() - 1];
    }
    (nodes, tops)
}

fn animation(clip: &Clip, buffer: &mut Buffer) -> Value {
    let (mut channels, mut samplers) = (Vec::new(), Vec::new());
    for track in &clip.tracks {
        let parts = [
            ("translation", buffer.add_curve("VEC3", &track.translation, clip.duration, |value| value.to_array())),
            ("rotation", buffer.add_curve("VEC4", &track.rotation, clip.duration, |value| value.to_array())),
            ("scale", buffer.add_curve("VEC3", &track.scale, clip.duration, |value| value.to_array())),
        ];
        for (path, sampler) in parts.into_iter().filter_map(|(path, sampler)| Some((path, sampler?))) {
            channels.push(json!({"sampler": samplers.len(), "target": {"node": track.bone, "path": path}}));
            samplers.push(sampler);
        }
    }
    json!({"name": clip.name, "channels": channels, "samplers": samplers, "extras": extras::of_animation(clip)})
}

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    accessors: Vec<Value>,
}

impl Buffer {
    /// Gives the new accessor's index.
    fn add(&mut self, shape: &str, count: usize, numbers: impl Iterator<Item = f32>) -> usize {
        const FLOAT: u32 = 5126;
        let offset = self.bytes.len();
        self.accessors.push(
            json!({"bufferView": 0, "byteOffset": offset, "componentType": FLOAT, "count": count, "type": shape}),
        );
        self.bytes.extend(numbers.flat_map(f32::to_le_bytes));
        self.accessors.len() - 1
    }

    /// Gives a sampler. glTF takes a clip's length from its keys, so the curve is drawn out to `duration`.
    fn add_curve<T: Interpolate, const WIDTH: usize>(
        &mut self,
        shape: &str,
        curve: &Curve<T>,
        duration: f32,
        numbers: impl Fn(T) -> [f32; WIDTH],
    ) -> Option<Value> {
        let mut keys: Vec<(f32, T)> = curve.keys().collect();
        let (end, held) = *keys.last()?;
        keys.extend((end < duration).then_some((duration, held)));
        let input = self.add("SCALAR", keys.len(), keys.iter().map(|key| key.0));
        self.accessors[input]["min"] = json!([keys[0].0]);
        self.accessors[input]["max"] = json!([end.max(duration)]);
        Some(json!({"input": input, "output": self.add(shape, keys.len(), keys.iter().flat_map(|key| numbers(key.1)))}))
    }
}
