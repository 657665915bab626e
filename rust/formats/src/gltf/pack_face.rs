//! A pack's blend shapes. glTF keys only those of a mesh, so each of the character's meshes gets a stand-in of one point.

use std::iter::repeat_n;

use serde_json::{Value, json};
use understudy_motion::{Clip, Expression};

use super::pack::Buffer;
use crate::Armature;

pub(super) struct StandIn<'a> {
    name: &'a str,
    shapes: Vec<&'a str>,
}

impl<'a> StandIn<'a> {
    /// One for each mesh that has a shape which some clip keys.
    pub(super) fn all(armature: &'a Armature, clips: &[&Clip]) -> Vec<Self> {
        let is_keyed = |shape: &&str| clips.iter().flat_map(|clip| &clip.expressions).any(|it| it.name == *shape);
        let all = armature
            .blend_shapes
            .iter()
            .map(|(name, shapes)| Self { name, shapes: shapes.iter().map(String::as_str).filter(is_keyed).collect() });
        all.filter(|stand_in| !stand_in.shapes.is_empty()).collect()
    }

    /// It is skinned, so that Godot puts it below the skeleton, where the character has its own.
    pub(super) fn node(&self, mesh: usize) -> Value {
        json!({"name": self.name, "mesh": mesh, "skin": 0})
    }

    pub(super) fn mesh(&self, buffer: &mut Buffer) -> Value {
        const POINTS: u32 = 0;
        const UNSIGNED_BYTE: u32 = 5121;
        let mut attribute = |shape, numbers: &[f32]| {
            buffer.start_view();
            buffer.add(shape, 1, numbers.iter().copied())
        };
        let origin = attribute("VEC3", &[0.0; 3]);
        let (joints, weights) = (attribute("VEC4", &[0.0]), attribute("VEC4", &[1.0, 0.0, 0.0, 0.0]));
        buffer.accessors[joints]["componentType"] = json!(UNSIGNED_BYTE);
        ["min", "max"].into_iter().for_each(|bound| buffer.accessors[origin][bound] = json!([0, 0, 0]));
        let attributes = json!({"POSITION": origin, "JOINTS_0": joints, "WEIGHTS_0": weights});
        let targets: Vec<Value> = repeat_n(json!({"POSITION": origin}), self.shapes.len()).collect();
        json!({
            "primitives": [{"mode": POINTS, "attributes": attributes, "targets": targets}],
            "extras": {"targetNames": self.shapes},
        })
    }

    /// All of its shapes share their keys' times. None if the clip keys none of them.
    pub(super) fn sampler(&self, clip: &Clip, buffer: &mut Buffer) -> Option<Value> {
        let keyed = |shape: &&str| clip.expressions.iter().find(|it| it.name == *shape);
        let curves: Vec<Option<&Expression>> = self.shapes.iter().map(keyed).collect();
        let mut times: Vec<f32> = curves.iter().flatten().flat_map(|it| it.weights.times()).copied().collect();
        times.sort_by(f32::total_cmp);
        times.dedup();
        let input = (!times.is_empty()).then(|| buffer.add_times(&times))?;
        let at = |time| curves.iter().map(move |it| it.and_then(|it| it.weights.sample(time)).unwrap_or(0.0));
        let output = buffer.add("SCALAR", times.len() * curves.len(), times.iter().flat_map(|&time| at(time)));
        Some(json!({"input": input, "output": output}))
    }
}
