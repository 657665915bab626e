//! The project's files, in the editor and in an exported game.

use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use godot::classes::{ConfigFile, DirAccess, FileAccess, ProjectSettings, ResourceUid};
use godot::global::Error;
use godot::prelude::*;
use serde::{Deserialize, Serialize};

/// Folders are searched no deeper than this, which also ends a cycle of links.
const MAX_DEPTH: usize = 32;

/// A full `res://` path without a closing slash, from a path or a `uid://` as a user gave it.
pub(crate) fn normalize(path: &str) -> String {
    let path = path.trim();
    let ids = ResourceUid::singleton();
    if path.starts_with("uid://") {
        let id = ids.text_to_id(path);
        return if ids.has_id(id) { ids.get_id_path(id).to_string() } else { path.into() };
    }
    match path {
        "" => String::new(),
        _ if path.contains("://") || std::path::Path::new(path).is_absolute() => {
            GString::from(path).simplify_path().to_string()
        }
        _ => normalize(&format!("res://{path}")),
    }
}

/// The operating system's path.
pub(crate) fn on_disk(path: &str) -> PathBuf {
    ProjectSettings::singleton().globalize_path(path).to_string().into()
}

/// Where the editor keeps what it can make again. It is never committed, so it cannot conflict.
pub(crate) fn cache_path(name: &str) -> String {
    let is_hidden = ProjectSettings::singleton().get_setting("application/config/use_hidden_project_data_directory");
    format!("res://{}godot/understudy/{name}", if is_hidden.booleanize() { "." } else { "" })
}

/// Every file under `folder`, sorted, under the name by which it is loaded.
pub(crate) fn list(folder: &str) -> Vec<String> {
    // What is packed has only the stubs that point to converted files.
    let has_stubs = is_in_project(folder) && are_packed();
    let mut found = Vec::new();
    let mut pending = vec![(folder.to_owned(), 0)];
    while let Some((folder, depth)) = pending.pop() {
        let Some(access) = DirAccess::open(&folder) else { continue };
        let inside = |name: &str| GString::from(&folder).path_join(name).to_string();
        if FileAccess::file_exists(&inside(".gdignore")) {
            continue;
        }
        for name in access.get_files().as_slice().iter().map(GString::to_string) {
            match name.strip_suffix(".import").or(name.strip_suffix(".remap")) {
                Some(name) => found.extend(has_stubs.then(|| inside(name))),
                None => found.push(inside(&name)),
            }
        }
        if depth < MAX_DEPTH {
            pending
                .extend(access.get_directories().as_slice().iter().map(|name| (inside(&name.to_string()), depth + 1)));
        }
    }
    found.sort();
    found.dedup();
    found
}

pub(crate) fn is_exported() -> bool {
    !godot::classes::Os::singleton().has_feature("editor")
}

/// Whether the project's files come from a pack: the game is exported, or has called `load_resource_pack`.
pub(crate) fn are_packed() -> bool {
    is_exported() || FileAccess::get_modified_time("res://project.godot") == 0
}

/// Whether the game's makers put the file there. Any other may be a player's.
pub(crate) fn is_in_project(path: &str) -> bool {
    path.starts_with("res://") && !path.split(['/', '\\']).any(|part| part == "..")
}

/// The settings that Godot keeps beside an imported file.
pub(crate) fn sidecar(path: &str) -> Option<Gd<ConfigFile>> {
    config(&format!("{path}.import"))
}

/// None outside the project, since parsing one can load a script.
fn config(path: &str) -> Option<Gd<ConfigFile>> {
    let mut config = ConfigFile::new_gd();
    (is_in_project(path) && FileAccess::file_exists(path) && config.load(path) == Error::OK).then_some(config)
}

/// The file that Godot reads when it loads `path`.
pub(crate) fn loaded_in_place_of(path: &str) -> String {
    let stub = sidecar(path).or_else(|| config(&format!("{path}.remap")));
    stub.map_or_else(|| path.into(), |stub| remap(&stub, "path"))
}

/// A sidecar's text under `[remap]`; empty if it has none.
pub(crate) fn remap(sidecar: &Gd<ConfigFile>, key: &str) -> String {
    sidecar.get_value_ex("remap", key).default(&"".to_variant()).done().stringify().to_string()
}

/// Changes whenever a file does. A missing file has the default one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Stamp(u64, u64);

impl Stamp {
    pub(crate) fn of(file: &std::path::Path) -> Self {
        let Ok(metadata) = std::fs::metadata(file) else { return Self::default() };
        let modified =
            metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        Self(metadata.len(), modified.as_nanos() as u64)
    }

    /// Of a resource and its sidecar, which Godot writes again at each import.
    pub(crate) fn of_resource(path: &str) -> [Self; 2] {
        let file = on_disk(path);
        [Self::of(&file), Self::of(&file.with_added_extension("import"))]
    }
}
