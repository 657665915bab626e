//! The target rig, as Godot imported it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use godot::classes::resource_loader::CacheMode;
use godot::classes::{FileAccess, ResourceLoader};
use godot::prelude::*;
use understudy_formats::Armature;
use understudy_motion::Rig;

use super::lock;
use crate::engine::character::{Character, with_instance};
use crate::engine::files::{self, Stamp};
use crate::settings;

static LOADED: Mutex<BTreeMap<String, Loaded>> = Mutex::new(BTreeMap::new());

pub(super) struct Target {
    pub character: Character,
    pub rig: Rig,
    pub fingerprint: u64,
}

#[derive(Clone)]
struct Loaded {
    /// The scenes that it was read from, as they were.
    scenes: Vec<(String, [Stamp; 2])>,
    target: Result<Arc<Target>, String>,
}

/// The rig in the scene at `path`, or the built-in mannequin if that is empty.
///
/// A clip can come before its rig in the editor's queue, so `import` is called for each part that is not imported yet.
pub(super) fn load(path: &str, import: &dyn Fn(&str)) -> Result<Arc<Target>, String> {
    let known = lock(&LOADED).get(path).cloned();
    if let Some(known) =
        known.filter(|known| known.scenes.iter().all(|(scene, stamp)| Stamp::of_resource(scene) == *stamp))
    {
        return known.target;
    }
    let mut scenes = Vec::new();
    let character =
        if path.is_empty() { Ok(mannequin()) } else { prepare(path, import, &mut scenes).and_then(|()| read(path)) };
    let target = character.and_then(|character| {
        let rig = Rig::new(character.skeleton.clone()).map_err(|error| error.to_string())?;
        Ok(Arc::new(Target { fingerprint: character.fingerprint(), rig, character }))
    });
    let target = target.map_err(|cause| format!("the target rig {path} cannot be used: {cause}"));
    let scenes = scenes.into_iter().map(|scene| (scene.clone(), Stamp::of_resource(&scene))).collect();
    lock(&LOADED).insert(path.into(), Loaded { scenes, target: target.clone() });
    target
}

fn mannequin() -> Character {
    godot_print!("Understudy: {} is not set, so clips are for the built-in mannequin.", settings::TARGET_RIG);
    Character { skeleton: Armature::mannequin().skeleton, path: "Armature/Skeleton3D".into(), motion_scale: 1.0 }
}

/// Makes sure that `path` and all that it needs can be loaded, and lists those files in `seen`.
fn prepare(path: &str, import: &dyn Fn(&str), seen: &mut Vec<String>) -> Result<(), String> {
    if seen.iter().any(|other| other == path) {
        return Ok(());
    }
    seen.push(path.into());
    if !FileAccess::file_exists(path) {
        return Err(format!("{path} does not exist. Set {} to your character's scene", settings::TARGET_RIG));
    }
    let sidecar = files::sidecar(path);
    if sidecar.as_ref().is_some_and(super::sidecar::is_ours) {
        return Err(format!("{path} is imported as clips, not as a scene. Change that in the Import dock"));
    }
    let is_model =
        [".glb", ".gltf", ".fbx", ".blend", ".dae", ".vrm"].iter().any(|ending| path.to_lowercase().ends_with(ending));
    if is_model && !sidecar.is_some_and(|sidecar| FileAccess::file_exists(&files::remap(&sidecar, "path"))) {
        import(path);
    }
    for dependency in ResourceLoader::singleton().get_dependencies(path).as_slice() {
        // Each is a path, or an id, a type and a path.
        let names: Vec<String> = dependency.to_string().split("::").map(files::normalize).collect();
        if let Some(found) = names.iter().find(|name| name.starts_with("res://") && FileAccess::file_exists(*name)) {
            // The scene's scripts may well load clips, and that is no fault of the rig.
            prepare(found, import, seen).ok();
        }
    }
    Ok(())
}

fn read(path: &str) -> Result<Character, String> {
    let loaded = ResourceLoader::singleton().load_ex(path).cache_mode(CacheMode::IGNORE_DEEP).done();
    let scene = loaded.and_then(|resource| resource.try_cast::<PackedScene>().ok());
    let scene = scene.ok_or_else(|| {
        format!("it does not load as a scene. Set {} to your character's scene", settings::TARGET_RIG)
    })?;
    let character = with_instance(&scene, Character::in_scene).flatten();
    let character = character
        .ok_or_else(|| format!("it has no Skeleton3D. Set {} to a scene that has one", settings::TARGET_RIG))?;
    character.map_err(|error| error.to_string())
}
