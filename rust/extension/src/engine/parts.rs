//! The files that a scene is made of.

use godot::classes::{FileAccess, ResourceLoader};
use godot::prelude::*;

use super::files;

/// The endings of the files that Godot imports as scenes.
pub(crate) const ENGINE_MODELS: [&str; 6] = ["glb", "gltf", "fbx", "blend", "dae", "vrm"];

/// The scene at `path`, and then all the files that it needs.
pub(crate) fn parts(path: &str) -> Vec<String> {
    let mut parts: Vec<String> = Some(path.into()).into_iter().filter(|_| !path.is_empty()).collect();
    let mut next = 0;
    while let Some(part) = parts.get(next).cloned() {
        next += 1;
        if !exists(&part) || is_unimported(&part) {
            continue;
        }
        for dependency in ResourceLoader::singleton().get_dependencies(&part).as_slice() {
            // Each is a path, or an id, a type and a path.
            let names: Vec<String> = dependency.to_string().split("::").map(files::normalize).collect();
            let found = names.into_iter().find(|name| name.starts_with("res://") && exists(name));
            parts.extend(found.filter(|found| !parts.contains(found)));
        }
    }
    parts
}

/// An export has converted files in place of most.
fn exists(path: &str) -> bool {
    FileAccess::file_exists(path) || (files::is_exported() && ResourceLoader::singleton().exists(path))
}

/// Whether it is a model that Godot has yet to import.
pub(crate) fn is_unimported(path: &str) -> bool {
    let is_model =
        path.rsplit_once('.').is_some_and(|(_, ending)| ENGINE_MODELS.contains(&ending.to_lowercase().as_str()));
    is_model && !files::sidecar(path).is_some_and(|sidecar| FileAccess::file_exists(&files::remap(&sidecar, "path")))
}
