//! Writing clips out of the project.

use godot::prelude::*;
use understudy_emote::{FinishOptions, emote_from_clip};
use understudy_formats::Armature;
use understudy_motion::Clip;

use crate::catalog::ClipCatalog;
use crate::catalog::editor::keyed_clip;
use crate::engine::files;

/// Writes the clips as a GLB, for the character that the catalog drives.
pub(super) fn write_pack(catalog: &Gd<ClipCatalog>, references: &[&str], path: &str) -> Result<(), String> {
    let file = files::on_disk(path);
    if file.exists() && !understudy_formats::is_pack(&file) {
        return Err(format!("{path} exists, and is not a pack that Understudy wrote. Choose another name"));
    }
    let clips: Vec<_> = references
        .iter()
        .map(|reference| keyed_clip(catalog, reference))
        .collect::<Result<_, _>>()
        .map_err(|error| error.to_string())?;
    let armature = Armature::new(clips.first().ok_or("the pack has no clips")?.0.skeleton.clone());
    let clips: Vec<&Clip> = clips.iter().map(|(_, clip)| clip).collect();
    let pack = understudy_formats::write_pack(&armature, &clips).map_err(|error| error.to_string())?;
    understudy_formats::write_whole(&file, &pack).map_err(|error| format!("{path} cannot be written: {error}"))
}

pub(super) fn write_emote(catalog: &Gd<ClipCatalog>, reference: &str, path: &str) -> Result<(), String> {
    let (character, clip) = &keyed_clip(catalog, reference).map_err(|error| error.to_string())?;
    let rig = &character.rig().map_err(|error| error.to_string())?;
    let mut options = FinishOptions::default();
    (options.title, options.is_loop) = (clip.name.clone(), Some(clip.info.is_loop));
    let emote = emote_from_clip(rig, clip, &clip.name, &options).map_err(|error| error.to_string())?;
    emote.write(&files::on_disk(path)).map_err(|error| error.to_string())
}
