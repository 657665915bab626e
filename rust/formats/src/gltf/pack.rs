//! Writing a pack: a GLB with a skeleton and one animation a clip.

use std::borrow::Cow;

use glam::{Affine3A, Mat4, Quat, Vec4};
use serde_json::{Value, json};
use understudy_motion::{Clip, Curve, Interpolate, Track, Transform};

use super::SINGLE_ROOT;
use super::container::malformed;
use super::extras::{self, PackOrigin};
use super::pack_face::StandIn;
use crate::{Armature, Error};

/// The bytes of a pack. `clips` are keyed on the armature's skeleton.
pub fn write_pack(armature: &Armature, clips: &[&Clip]) -> Result<Vec<u8>, Error> {
    write_pack_with_origin(armature, clips, &PackOrigin::default())
}

/// As [`write_pack`], with a record by which a later run can tell what it may replace.
pub fn write_pack_with_origin(armature: &Armature, clips: &[&Clip], origin: &PackOrigin) -> Result<Vec<u8>, Error> {
    let skeleton = &armature.skeleton;
    let mut buffer = Buffer::default();
    let binds = skeleton.world_matrices(&skeleton.rest_pose());
    buffer.start_view();
    let inverse_binds = buffer.add("MAT4", binds.len(), binds.iter().flat_map(inverse_bind));
    // Joints need a common root. Godot can be told that it is the scene's own, which keeps it out of the track paths.
    let needs_root =
        armature.holders.is_empty() && skeleton.bones().iter().filter(|it| it.parent.is_none()).count() > 1;
    let first_bone = usize::from(needs_root);
    let (mut nodes, mut tops) = nodes(armature, first_bone);
    let stand_ins: Vec<(StandIn, usize)> = StandIn::all(armature, clips).into_iter().zip(nodes.len()..).collect();
    let animations: Vec<Value> =
        clips.iter().map(|clip| animation(clip, armature, first_bone, &stand_ins, &mut buffer)).collect();
    let meshes: Vec<Value> = stand_ins.iter().map(|(stand_in, _)| stand_in.mesh(&mut buffer)).collect();
    for (mesh, (stand_in, node)) in stand_ins.iter().enumerate() {
        nodes.push(stand_in.node(mesh));
        match nodes[0].get_mut("children").and_then(Value::as_array_mut).filter(|_| needs_root) {
            Some(children) => children.push(json!(node)),
            None => tops.push(*node),
        }
    }
    if let Some(first_joint) = nodes.get_mut(first_bone) {
        first_joint["extras"] = extras::of_first_joint(clips, &armature.girths);
    }
    let joints: Vec<usize> = (first_bone..first_bone + binds.len()).collect();
    let mut document = json!({
        "asset": {"version": "2.0", "generator": extras::GENERATOR, "extras": extras::of_asset(clips, origin)},
        "extensionsUsed": Vec::from_iter(needs_root.then_some(SINGLE_ROOT)),
        "scene": 0,
        "scenes": [{"nodes": tops}],
        "nodes": nodes,
        "meshes": meshes,
        "skins": [{"joints": joints, "inverseBindMatrices": inverse_binds}],
        "animations": animations,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views(),
        "buffers": [{"byteLength": buffer.bytes.len()}],
    });
    // glTF allows no empty list.
    if let Some(members) = document.as_object_mut() {
        members.retain(|_, member| member.as_array().is_none_or(|list| !list.is_empty()));
    }
    // The writer works the length out for itself.
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let glb =
        gltf::Glb { header, json: Cow::Owned(document.to_string().into_bytes()), bin: Some(Cow::Owned(buffer.bytes)) };
    glb.to_vec().map_err(malformed)
}

/// Inverted as an affine transform, since glTF wants the last row to be exactly 0, 0, 0, 1.
fn inverse_bind(bind: &Mat4) -> [f32; 16] {
    Mat4::from(Some(Affine3A::from_mat4(*bind).inverse()).filter(Affine3A::is_finite).unwrap_or_default())
        .to_cols_array()
}

fn unit(rotation: Quat) -> [f32; 4] {
    Vec4::from(rotation).normalize_or(Vec4::W).clamp(Vec4::NEG_ONE, Vec4::ONE).to_array()
}

/// The scene's root if `first_bone` leaves room for one, the bones, and then the holders; and which are at the top.
fn nodes(armature: &Armature, first_bone: usize) -> (Vec<Value>, Vec<usize>) {
    let node = |name: &str, rest: &Transform, children: &[usize]| {
        let Transform { translation, rotation, scale } = *rest;
        let mut node = json!({"name": name, "translation": translation, "rotation": unit(rotation), "scale": scale});
        if !children.is_empty() {
            node["children"] = json!(children);
        }
        node
    };
    let bones = armature.skeleton.bones();
    let children = |parent: Option<usize>| {
        (0..bones.len()).filter(|&bone| bones[bone].parent == parent).map(|bone| first_bone + bone).collect::<Vec<_>>()
    };
    let mut nodes: Vec<Value> = bones
        .iter()
        .enumerate()
        .map(|(index, bone)| node(&bone.name, &armature.rest_in_pack(index), &children(Some(index))))
        .collect();
    let mut tops = children(None);
    if first_bone > 0 {
        nodes.insert(0, node("Pack", &Transform::IDENTITY, &tops));
        tops = vec![0];
    }
    for (name, rest) in armature.holders.iter().rev() {
        nodes.push(node(name, rest, &tops));
        tops = vec![nodes.len() - 1];
    }
    (nodes, tops)
}

fn animation(
    clip: &Clip,
    armature: &Armature,
    first_bone: usize,
    stand_ins: &[(StandIn, usize)],
    buffer: &mut Buffer,
) -> Value {
    // An animation needs a channel, even if the clip only holds the rest pose.
    let tracks = armature.tracks_of(clip);
    let is_keyless = clip.key_count() == 0 && tracks.len() == clip.tracks.len();
    let at_rest = armature
        .skeleton
        .bones()
        .first()
        .filter(|_| is_keyless)
        .map(|bone| Track { rotation: Curve::constant(bone.rest.rotation), ..Track::default() });
    buffer.start_view();
    let (mut channels, mut samplers) = (Vec::new(), Vec::new());
    for track in tracks.iter().chain(&at_rest) {
        let parts = [
            ("translation", buffer.add_curve("VEC3", &track.translation, clip.duration, |value| value.to_array())),
            ("rotation", buffer.add_curve("VEC4", &track.rotation, clip.duration, unit)),
            ("scale", buffer.add_curve("VEC3", &track.scale, clip.duration, |value| value.to_array())),
        ];
        for (path, sampler) in parts.into_iter().filter_map(|(path, sampler)| Some((path, sampler?))) {
            channels
                .push(json!({"sampler": samplers.len(), "target": {"node": first_bone + track.bone, "path": path}}));
            samplers.push(sampler);
        }
    }
    for (sampler, node) in stand_ins.iter().filter_map(|(it, node)| Some((it.sampler(clip, buffer)?, node))) {
        channels.push(json!({"sampler": samplers.len(), "target": {"node": node, "path": "weights"}}));
        samplers.push(sampler);
    }
    json!({"name": clip.name, "channels": channels, "samplers": samplers, "extras": extras::of_animation(clip)})
}

#[derive(Default)]
pub(super) struct Buffer {
    bytes: Vec<u8>,
    pub accessors: Vec<Value>,
    /// Where each view starts. One may not hold both matrices and keys.
    view_starts: Vec<usize>,
}

impl Buffer {
    pub(super) fn start_view(&mut self) {
        self.view_starts.push(self.bytes.len());
    }

    fn views(&self) -> Vec<Value> {
        let ends = self.view_starts.iter().copied().skip(1).chain([self.bytes.len()]);
        let view = |(start, end): (&usize, usize)| json!({"buffer": 0, "byteOffset": start, "byteLength": end - start});
        self.view_starts.iter().zip(ends).map(view).collect()
    }

    /// Gives the new accessor's index.
    pub(super) fn add(&mut self, shape: &str, count: usize, numbers: impl Iterator<Item = f32>) -> usize {
        const FLOAT: u32 = 5126;
        let view = self.view_starts.len() - 1;
        let offset = self.bytes.len() - self.view_starts[view];
        self.accessors.push(
            json!({"bufferView": view, "byteOffset": offset, "componentType": FLOAT, "count": count, "type": shape}),
        );
        self.bytes.extend(numbers.flat_map(f32::to_le_bytes));
        self.accessors.len() - 1
    }

    /// They rise, and there is at least one.
    pub(super) fn add_times(&mut self, times: &[f32]) -> usize {
        let input = self.add("SCALAR", times.len(), times.iter().copied());
        self.accessors[input]["min"] = json!([times[0]]);
        self.accessors[input]["max"] = json!([times[times.len() - 1]]);
        input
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
        // Times have to rise, so the two keys of a step are moved apart by the least amount.
        for key in 1..keys.len() {
            keys[key].0 = keys[key].0.max(keys[key - 1].0.next_up());
        }
        let (end, held) = *keys.last()?;
        keys.extend((end < duration).then_some((duration, held)));
        let input = self.add_times(&keys.iter().map(|key| key.0).collect::<Vec<_>>());
        Some(json!({"input": input, "output": self.add(shape, keys.len(), keys.iter().flat_map(|key| numbers(key.1)))}))
    }
}
