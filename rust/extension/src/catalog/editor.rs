//! What the editor asks of the catalogs.

use godot::classes::AnimationMixer;
use godot::classes::animation::LoopMode;
use godot::prelude::*;
use understudy_catalog::Character;
use understudy_motion::{BoneMap, Clip};

pub(crate) use super::generation;
pub(crate) use super::index::{for_export as exported_index, path as index_path};
use super::{ClipCatalog, GENERATION, Looping, index, packs};
use crate::problem::Problem;

/// Sets the catalog's player, whose skeleton has these `roles`.
pub(crate) fn drive(catalog: &Gd<ClipCatalog>, player: &Gd<AnimationMixer>, roles: BoneMap) {
    catalog.clone().bind_mut().drive(player, roles);
}

/// Gives the player the clip as it was imported, and returns its name there.
pub(crate) fn add_clip(catalog: &Gd<ClipCatalog>, reference: &str) -> StringName {
    catalog.clone().bind_mut().add_clip(reference.into(), false)
}

/// Each clip that is on offer, as its reference and the file that has it.
pub(crate) fn clips_and_files(catalog: &Gd<ClipCatalog>) -> Vec<(String, String)> {
    catalog.clone().bind_mut().clips_and_files()
}

/// A clip, and the character on whose skeleton it is keyed.
pub(crate) fn keyed_clip(catalog: &Gd<ClipCatalog>, reference: &str) -> Result<(Character, Clip), Problem> {
    let fitted =
        catalog.clone().bind_mut().fitted(&reference.into(), Looping::AsImported, None).map_err(Problem::NoClip)?;
    let mut clip = fitted.clip().clone();
    clip.info.is_loop = fitted.animation.get_loop_mode() != LoopMode::NONE;
    Ok((fitted.build.character.clone(), clip))
}

/// Brings the index up to date with the project's packs, and with the clips that our importer made of each file,
/// wherever that is: a node may name other places.
pub(crate) fn files_changed(imports: &std::collections::BTreeMap<String, Vec<String>>) {
    GENERATION.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    for (path, clips) in imports {
        let entry = index::entry(path, false);
        if entry.is_imported && !entry.is_complete() {
            entry.learn(path, index::Contents { clips: clips.clone(), is_ours: true });
        }
    }
    let packs = packs::Packs::discover(packs::Places::new(&Default::default(), &Default::default()));
    packs.iter().flat_map(|(_, pack)| &pack.files).for_each(|file| _ = file.entry.contents(&file.path));
    index::save();
}
