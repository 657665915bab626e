//! Roles as the engine's `BoneMap` holds them, and as dictionaries.

use godot::classes::resource_loader::CacheMode;
use godot::classes::{BoneMap as EngineBoneMap, ResourceLoader};
use godot::prelude::*;
use understudy_motion::BoneMap;

use crate::problem::Problem;

/// Roles that the map leaves empty are found as usual. Those that we have no use for, such as the eyes, are passed over.
pub(crate) fn from_resource(map: &Gd<EngineBoneMap>) -> BoneMap {
    let Some(profile) = map.get_profile() else { return BoneMap::new() };
    let entry = |index| {
        let role = profile.get_bone_name(index);
        let bone = map.get_skeleton_bone_name(&role).to_string();
        Some((role.to_string().parse().ok().filter(|_| !bone.is_empty())?, bone))
    };
    (0..profile.get_bone_size()).filter_map(entry).collect()
}

/// An empty path gives no roles.
pub(crate) fn load(path: &str) -> Result<BoneMap, Problem> {
    if path.is_empty() {
        return Ok(BoneMap::new());
    }
    let mut loader = ResourceLoader::singleton();
    let loaded = loader.exists(path).then(|| loader.load_ex(path).cache_mode(CacheMode::IGNORE).done()).flatten();
    let map = loaded.and_then(|resource| resource.try_cast().ok());
    map.as_ref().map(from_resource).ok_or_else(|| Problem::NoBoneMap { path: path.into() })
}

pub(crate) fn to_dictionary(roles: &BoneMap) -> VarDictionary {
    let mut stored = VarDictionary::new();
    roles.iter().for_each(|(role, bone)| stored.set(role.to_string(), bone.as_str()));
    stored
}

pub(crate) fn from_dictionary(stored: &AnyDictionary) -> Result<BoneMap, understudy_motion::Error> {
    stored.iter_shared().map(|(role, bone)| Ok((role.to_string().parse()?, bone.to_string()))).collect()
}
