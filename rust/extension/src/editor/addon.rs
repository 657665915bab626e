//! The add-on's own files.

use godot::classes::{FileAccess, ProjectSettings};
use godot::global::Error;
use godot::prelude::*;
use godot::sys::{self, GodotFfi};
use xxhash_rust::xxh3::xxh3_64;

use crate::engine::report_warning;

pub(super) const MANIFEST: &str = "res://addons/understudy/understudy.gdextension";
pub(super) const MANNEQUIN: &str = "res://addons/understudy/mannequin.glb";
pub(super) const LICENCES: [&str; 2] = ["res://addons/understudy/LICENSE", "res://addons/understudy/THIRD-PARTY.txt"];

const FALLBACK_PLUGIN: &str = "res://addons/understudy/fallback/plugin.cfg";
const ENABLED_PLUGINS: &str = "editor_plugins/enabled";

/// Identifies this build. Unlike a version number, it changes with every change to the code.
pub(super) fn library_hash() -> u64 {
    // SAFETY: the library is loaded, and the engine constructs a string at the address that it is given.
    let path = unsafe {
        GString::new_with_uninit(|path| sys::interface_fn!(get_library_path)(sys::get_library(), path.cast()))
    };
    xxh3_64(FileAccess::get_file_as_bytes(&path).as_slice())
}

/// Enables the GDScript plugin that guards import options on a machine without this library. The setting reaches
/// that machine with `project.godot`.
pub(super) fn enable_fallback_plugin() {
    let mut settings = ProjectSettings::singleton();
    let mut enabled: PackedStringArray = settings.get_setting(ENABLED_PLUGINS).try_to_relaxed().unwrap_or_default();
    if enabled.contains(FALLBACK_PLUGIN) || !FileAccess::file_exists(FALLBACK_PLUGIN) {
        return;
    }
    enabled.push(FALLBACK_PLUGIN);
    settings.set_setting(ENABLED_PLUGINS, &enabled.to_variant());
    if settings.save() != Error::OK {
        report_warning("project.godot", "it cannot be saved, to enable the fallback plugin. Check its permissions");
    }
}
