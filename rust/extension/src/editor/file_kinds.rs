//! What a file is to the editor, going by its ending.

use std::path::Path;

use understudy_formats::Format;

/// As a file dialog takes them.
pub(super) const SCENES: &str = "*.tscn,*.scn,*.glb,*.gltf,*.fbx,*.blend,*.vrm";
pub(super) const RESOURCES: &str = "*.tres,*.res";

/// None for a file that we do not import. A VRM is a character, and is left to the add-ons that import those.
pub(super) fn motion_format(path: &str) -> Option<Format> {
    Format::of(Path::new(path)).map(|(format, _)| format).filter(|_| !has_ending(path, "vrm"))
}

/// The endings of the files that we import.
pub(super) fn motion_endings() -> impl Iterator<Item = &'static str> {
    Format::ENDINGS.iter().map(|&(ending, _)| ending).filter(|ending| motion_format(&format!("any.{ending}")).is_some())
}

/// Whether it is a motion file that Godot would import as a scene.
pub(super) fn is_model(path: &str) -> bool {
    matches!(motion_format(path), Some(Format::Fbx | Format::Gltf)) && !has_ending(path, "vrma")
}

pub(super) fn is_gltf_model(path: &str) -> bool {
    is_model(path) && motion_format(path) == Some(Format::Gltf)
}

fn has_ending(path: &str, ending: &str) -> bool {
    Path::new(path).extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}
