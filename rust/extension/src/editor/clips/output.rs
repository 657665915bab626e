//! Writing clips out of the project.

use godot::prelude::*;
use understudy_catalog::Character;
use understudy_emote::{FinishOptions, emote_from_clip};
use understudy_formats::Armature;
use understudy_motion::{Clip, Transform};

use super::error::DockError;
use crate::catalog::ClipCatalog;
use crate::catalog::editor::keyed_clip;
use crate::engine::files;

/// Writes the clips as a GLB, for the character that the catalog drives, which has those `girths`.
pub(super) fn write_pack(
    catalog: &Gd<ClipCatalog>,
    references: &[&str],
    girths: Vec<f32>,
    path: &str,
) -> Result<(), DockError> {
    let file = files::on_disk(path);
    if file.exists() && !understudy_formats::is_pack(&file) {
        return Err(DockError::NotOurPack(path.into()));
    }
    let clips: Vec<_> = references.iter().map(|reference| keyed_clip(catalog, reference)).collect::<Result<_, _>>()?;
    let mut armature = armature_of(&clips.first().ok_or(DockError::EmptyPack)?.0);
    armature.girths = girths;
    let clips: Vec<&Clip> = clips.iter().map(|(_, clip)| clip).collect();
    let pack = understudy_formats::write_pack(&armature, &clips)?;
    understudy_files::write_whole(&file, &pack).map_err(|cause| DockError::Write { path: path.into(), cause })
}

/// Under nodes of the same names as on the character, so that Godot gives the pack's tracks its paths.
fn armature_of(character: &Character) -> Armature {
    let mut armature = Armature::new(character.skeleton.clone());
    let names = character.path.rsplit_once('/').into_iter().flat_map(|(holders, _)| holders.split('/'));
    let mut holders: Vec<_> = names.map(|name| (name.to_owned(), Transform::IDENTITY)).collect();
    match holders.last_mut() {
        Some((_, transform)) => *transform = character.skeleton.placement(),
        // A skeleton that is turned or scaled needs a holder for that, although the character has none.
        None if character.skeleton.placement() != Transform::IDENTITY => return armature,
        None => {}
    }
    armature.holders = holders;
    armature
}

pub(super) fn write_emote(catalog: &Gd<ClipCatalog>, reference: &str, path: &str) -> Result<(), DockError> {
    let (character, clip) = &keyed_clip(catalog, reference)?;
    let rig = &character.rig()?;
    let mut options = FinishOptions::default();
    (options.title, options.is_loop) = (clip.name.clone(), Some(clip.info.is_loop));
    let emote = emote_from_clip(rig, clip, &clip.name, &options)?;
    Ok(emote.write(&files::on_disk(path))?)
}
