//! The files that a scene is made of.

use godot::classes::{FileAccess, ResourceLoader};
use godot::prelude::*;

use super::files;

/// The scene at `path`, and then all the files that it needs.
pub(crate) fn parts(path: &str) -> Vec<String> {
    let mut parts: Vec<String> = Some(path.into()).into_iter().filter(|_| !path.is_empty()).collect();
    let mut next = 0;
    while let Some(part) = parts.get(next).cloned() {
        next += 1;
        if !FileAccess::file_exists(&part) || is_unimported(&part) {
            continue;
        }
        for dependency in ResourceLoader::singleton().get_dependencies(&part).as_slice() {
            // Each is a path, or an id, a type and a path.
            let names: Vec<String> = dependency.to_string().split("::").map(files::normalize).collect();
            let found = names.into_iter().find(|name| name.starts_with("res://") && FileAccess::file_exists(name));
            parts.extend(found.filter(|found| !parts.contains(found)));
        }
    }
    parts
}

/// Whether it is a model that Godot has yet to import.
pub(crate) fn is_unimported(path: &str) -> bool {
    let is_model =
        [".glb", ".gltf", ".fbx", ".blend", ".dae", ".vrm"].iter().any(|it| path.to_lowercase().ends_with(it));
    is_model && !files::sidecar(path).is_some_and(|sidecar| FileAccess::file_exists(&files::remap(&sidecar, "path")))
}
