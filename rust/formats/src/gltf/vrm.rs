//! The roles that a VRM model or a VRM animation declares for its nodes.

use std::collections::BTreeMap;

use serde_json::Value;
use understudy_motion::Role;

use super::nodes::Nodes;
use super::root::Root;

/// Empty for plain glTF. Eyes and the jaw have no role here, and are passed over.
pub(super) fn declared_roles(root: &Root, nodes: &Nodes) -> BTreeMap<Role, usize> {
    let extension = |name: &&str| root.extensions[*name].pointer("/humanoid/humanBones");
    let named: Vec<(String, &Value)> = match ["VRMC_vrm_animation", "VRMC_vrm", "VRM"].iter().find_map(extension) {
        Some(Value::Object(bones)) => bones.iter().map(|(name, bone)| (name.clone(), bone)).collect(),
        // VRM 0 has a list, and Unity's names for the thumb.
        Some(Value::Array(bones)) => {
            let renamed = |name: &str| {
                name.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal")
            };
            bones.iter().filter_map(|bone| Some((renamed(bone["bone"].as_str()?), bone))).collect()
        }
        _ => Vec::new(),
    };
    let role = |(name, bone): (String, &Value)| {
        Some((name.parse().ok()?, *nodes.bone_of_node.get(usize::try_from(bone["node"].as_u64()?).ok()?)?))
    };
    named.into_iter().filter_map(role).collect()
}
