//! Blend shapes: a mesh's morph targets, and the expressions of a VRM animation.

use understudy_motion::{Clip, Curve};

use super::nodes::Nodes;
use super::root::Root;

/// Of the morph targets of that node's mesh. glTF has no place for them, so exporters agree on one in the extras.
pub(super) fn names(root: &Root, node: usize) -> Vec<String> {
    let mesh = root.nodes.get(node).and_then(|node| root.meshes.get(node.mesh?.value()));
    let extras =
        mesh.into_iter().flat_map(|mesh| [&mesh.extras].into_iter().chain(mesh.primitives.iter().map(|it| &it.extras)));
    extras.filter_map(|extras| serde::Deserialize::deserialize(&extras["targetNames"]).ok()).next().unwrap_or_default()
}

/// A VRM animation keys each expression as the X of a node of its own.
pub(super) fn of_vrm_animation(root: &Root, nodes: &Nodes, take: &Clip) -> Vec<(String, Curve<f32>)> {
    let expressions = &root.extensions["VRMC_vrm_animation"]["expressions"];
    let named = ["preset", "custom"].into_iter().filter_map(|kind| expressions[kind].as_object()).flatten();
    let curves = named.filter_map(|(name, entry)| {
        let bone = nodes.bone(entry["node"].as_u64()?.try_into().ok()?).ok()?;
        let keys = take.tracks.iter().find(|track| track.bone == bone)?.translation.keys();
        Some((name.clone(), keys.map(|(time, place)| (time, place.x.clamp(0.0, 1.0))).collect()))
    });
    curves.collect()
}
