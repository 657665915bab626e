//! Writing clips out of the project.

use std::rc::Rc;

use godot::classes::animation::LoopMode;
use understudy_emote::{FinishOptions, emote_from_clip};
use understudy_formats::Armature;
use understudy_motion::Clip;

use crate::catalog::{ClipCatalog, Fitted, Looping};
use crate::engine::files;

fn fitted(catalog: &mut ClipCatalog, reference: &str) -> Result<Rc<Fitted>, String> {
    catalog.fitted(&reference.into(), Looping::AsImported, None)
}

/// Writes the clips as a GLB, for the character that the catalog drives.
pub(super) fn write_pack(catalog: &mut ClipCatalog, references: &[&str], path: &str) -> Result<(), String> {
    let file = files::on_disk(path);
    if file.exists() && !understudy_formats::is_pack(&file) {
        return Err(format!("{path} exists, and is not a pack that Understudy wrote. Choose another name"));
    }
    let clips: Vec<_> = references.iter().map(|reference| fitted(catalog, reference)).collect::<Result<_, _>>()?;
    let armature = Armature::new(clips.first().ok_or("the pack has no clips")?.build.character.skeleton.clone());
    let clips: Vec<&Clip> = clips.iter().map(|fitted| fitted.clip()).collect();
    let pack = understudy_formats::write_pack(&armature, &clips).map_err(|error| error.to_string())?;
    understudy_formats::write_whole(&file, &pack).map_err(|error| format!("{path} cannot be written: {error}"))
}

pub(super) fn write_emote(catalog: &mut ClipCatalog, reference: &str, path: &str) -> Result<(), String> {
    let fitted = fitted(catalog, reference)?;
    let (rig, clip) = (fitted.build.rig().ok_or("the character is no humanoid")?, fitted.clip());
    let mut options = FinishOptions::default();
    (options.title, options.is_loop) = (clip.name.clone(), Some(fitted.animation.get_loop_mode() != LoopMode::NONE));
    let emote = emote_from_clip(rig, clip, &clip.name, &options).map_err(|error| error.to_string())?;
    emote.write(&files::on_disk(path)).map_err(|error| error.to_string())
}
