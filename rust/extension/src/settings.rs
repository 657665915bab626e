//! The project settings.

use godot::classes::ProjectSettings;
use godot::prelude::*;
use understudy_motion::RootMotion;

use crate::engine::files;

pub(crate) const TARGET_RIG: &str = "understudy/clips/target_rig";
pub(crate) const TARGET_BONE_MAP: &str = "understudy/clips/target_bone_map";
pub(crate) const FOLDERS: &str = "understudy/clips/folders";
pub(crate) const PACKS: &str = "understudy/clips/packs";
pub(crate) const ROOT_MOTION: &str = "understudy/clips/root_motion";
pub(crate) const DANCE_FOLDER: &str = "understudy/dances/folder";

pub(crate) const DEFAULT_FOLDER: &str = "res://animations";
pub(crate) const DEFAULT_DANCE_FOLDER: &str = "res://dances";
pub(crate) const DEFAULT_ROOT_MOTION: &str = RootMotion::InPlace.name();

fn get(name: &str) -> Variant {
    ProjectSettings::singleton().get_setting(name)
}

/// Empty if none is set.
fn path(name: &str) -> String {
    let path = get(name);
    if path.is_nil() { String::new() } else { files::normalize(&path.stringify().to_string()) }
}

pub(crate) fn target_rig() -> String {
    path(TARGET_RIG)
}

pub(crate) fn target_bone_map() -> String {
    path(TARGET_BONE_MAP)
}

pub(crate) fn dance_folder() -> String {
    Some(path(DANCE_FOLDER)).filter(|folder| !folder.is_empty()).unwrap_or(DEFAULT_DANCE_FOLDER.into())
}

pub(crate) fn folders() -> Vec<String> {
    let folders = get(FOLDERS);
    if folders.is_nil() { vec![DEFAULT_FOLDER.into()] } else { paths(&folders) }
}

/// A list of paths as people type one into `project.godot`: either kind of array, or a single string.
pub(crate) fn paths(list: &Variant) -> Vec<String> {
    let listed = list.try_to_relaxed::<PackedStringArray>().unwrap_or_else(|_| [list.stringify()].into());
    listed.as_slice().iter().map(|path| files::normalize(&path.to_string())).filter(|path| !path.is_empty()).collect()
}

/// Pack name to file.
pub(crate) fn packs() -> VarDictionary {
    let mut packs = VarDictionary::new();
    for (name, file) in get(PACKS).try_to::<AnyDictionary>().iter().flat_map(|packs| packs.iter_shared()) {
        packs.set(&name, &file);
    }
    packs
}

pub(crate) fn root_motion() -> String {
    let mode = get(ROOT_MOTION);
    if mode.is_nil() { DEFAULT_ROOT_MOTION.into() } else { mode.stringify().to_string() }
}
