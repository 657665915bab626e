//! What the editor asks of the catalogs.

use std::collections::BTreeMap;

use godot::classes::{Animation, AnimationMixer, AnimationTree};
use godot::prelude::*;
use understudy_catalog::{Character, Files, names};
use understudy_motion::{BoneMap, Clip};

pub(crate) use super::index::path as index_path;
use super::node::ClipCatalog;
use super::registry;
use super::state::Settings;
use crate::mixer::library::{self, Entry, Looping};
use crate::mixer::{NewClip, nodes};
use crate::problem::Problem;

/// Changes whenever the editor has seen the project's files change.
pub(crate) fn generation() -> u64 {
    registry::project().map_or(0, |project| project.generation.get())
}

/// The index for an export, of the files for which `is_shipped` holds.
pub(crate) fn exported_index(is_shipped: impl Fn(&str) -> bool) -> Vec<u8> {
    registry::project().map(|project| project.index.for_export(is_shipped)).unwrap_or_default()
}

/// Sets the catalog's player, whose skeleton has these `roles`.
pub(crate) fn drive(catalog: &Gd<ClipCatalog>, player: &Gd<AnimationMixer>, roles: BoneMap) {
    ClipCatalog::with(catalog, |catalog| {
        let settings = catalog.settings.borrow().clone();
        catalog.configure(Settings { player: crate::engine::Link::to(Some(player)), roles, ..settings });
        Ok(())
    });
}

/// Gives the player the clip as it was imported, and returns its name there.
pub(crate) fn add_clip(catalog: &Gd<ClipCatalog>, reference: &str) -> StringName {
    ClipCatalog::with(catalog, |catalog| catalog.add_clip(&reference.into(), Looping::AsImported))
}

/// Each clip that is on offer, as its reference and the file that has it.
pub(crate) fn clips_and_files(catalog: &Gd<ClipCatalog>) -> Vec<(String, String)> {
    ClipCatalog::with(catalog, |catalog| {
        let packs = catalog.packs();
        let file = |reference: &str| packs.find(reference, &*catalog.project).map(|found| found.file.path.clone());
        Ok(catalog.references("").into_iter().filter_map(|it| file(&it).map(|file| (it, file))).collect())
    })
}

/// A clip, and the character on whose skeleton it is keyed.
pub(crate) fn keyed_clip(catalog: &Gd<ClipCatalog>, reference: &str) -> Result<(Character, Clip), Problem> {
    let catalog = ClipCatalog::state(catalog)?;
    let stored = catalog.playable(&reference.into(), Looping::AsImported, catalog.target().as_ref())?.stored;
    Ok((stored.target.character.clone(), stored.clip.clone()))
}

/// Lets the menus of a `tree` list every clip, by giving its player a blank one for each that it lacks. None takes
/// them away again.
pub(crate) fn fill_menus(tree: Option<&Gd<AnimationTree>>) {
    for catalog in registry::catalogs() {
        let Some(holder) = catalog.holder() else { continue };
        if tree.is_none_or(|tree| nodes::holder(&tree.clone().upcast()) != holder) {
            catalog.project.mixers.release(&holder, |_, entry| entry.is_blank());
            catalog.take_away_released();
            continue;
        }
        let blank = Animation::new_gd();
        for pack in catalog.pack_names() {
            let held = library::of_pack(&holder, &pack).map(|(_, library)| library);
            let clips =
                catalog.references(&pack).into_iter().filter_map(|it| Some(library::legal(names::split(&it)?.1)));
            let lacking = clips.filter(|name| held.as_ref().is_none_or(|held| !held.has_animation(name)));
            let blanks: Vec<_> =
                lacking.map(|name| NewClip { name, animation: blank.clone(), entry: Entry::BLANK }).collect();
            if !blanks.is_empty() {
                catalog.project.mixers.install(&holder, &pack, &blanks);
            }
        }
    }
}

/// Gives a `tree` the clips that its nodes have come to name.
pub(crate) fn supply(tree: &Gd<AnimationTree>) {
    let holder = Some(nodes::holder(&tree.clone().upcast()));
    registry::catalogs().iter().filter(|catalog| catalog.holder() == holder).for_each(|it| it.supply_trees(|_| {}));
}

/// Brings the index and every catalog up to date. `imports` are the clips that our importer made of each file,
/// wherever that is: a node may name other places than the project does.
pub(crate) fn files_changed(imports: &BTreeMap<String, Vec<String>>) {
    let Ok(project) = registry::project() else { return };
    project.generation.set(project.generation.get() + 1);
    for (path, clips) in imports {
        let entry = project.index.entry(path);
        if entry.is_imported && project.index.clips(path, entry.version).is_none() {
            project.index.learn(path, entry.version, clips.clone());
        }
    }
    let packs = project.own_packs();
    packs.names().filter_map(|pack| packs.files_of(pack)).flatten().for_each(|file| _ = project.clips(file));
    project.index.save();
    registry::catalogs().iter().for_each(|catalog| catalog.look_again(|_| {}));
}
