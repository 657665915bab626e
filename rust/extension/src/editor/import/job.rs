//! One file's import, as plain data that any thread can work on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use godot::prelude::*;
use understudy_formats::{Format, Header, SourceReader};
use understudy_motion::{Performer, Retargeted};

use super::draft::{self, Draft};
use super::recipe::Recipe;
use super::target::{self, Target};
use crate::engine::files::{self, Stamp};
use crate::engine::library;

/// None for a file that we do not import. A VRM is a character, and is left to the add-ons that import those.
pub(super) fn format_of(path: &str) -> Option<Format> {
    Format::of(Path::new(path)).map(|(format, _)| format).filter(|_| !path.to_lowercase().ends_with(".vrm"))
}

/// Whether Godot would import the file as a scene.
pub(super) fn is_model(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| ["fbx", "glb", "gltf"].contains(&ending.to_lowercase().as_str()))
}

pub(in crate::editor) struct Job {
    pub file: PathBuf,
    pub stamp: Stamp,
    pub recipe: Recipe,
    pub target: Arc<Target>,
    draft_file: PathBuf,
}

impl Job {
    /// `import` is called for each part of the rig that is not imported yet.
    pub fn new(path: &str, options: &VarDictionary, import: &dyn Fn(&str)) -> Result<Self, String> {
        let (file, recipe) = (files::on_disk(path), Recipe::parse(options)?);
        let target = target::load(&recipe.target, import)?;
        Ok(Self { stamp: Stamp::of(&file), file, recipe, target, draft_file: draft::file_for(path) })
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.stamp == other.stamp && self.recipe == other.recipe && self.target.fingerprint == other.target.fingerprint
    }

    pub fn read(&self) -> Result<(Header, Performer), String> {
        self.recipe.reader.read(&self.file).map_err(|error| error.to_string())
    }

    pub fn retarget(&self, performer: &Performer) -> Result<Vec<Retargeted>, String> {
        let stem = Format::of(&self.file).map(|(_, stem)| stem).unwrap_or_default();
        let Recipe { clip_name, options, .. } = &self.recipe;
        performer.clips(&self.target.rig, &stem, clip_name, options).map_err(|error| error.to_string())
    }

    /// `as_found` is the file's performer without hints, if it has been read already.
    pub(super) fn run(&self, as_found: Option<Performer>) -> Result<Draft, String> {
        let Recipe { reader, options, events, .. } = &self.recipe;
        let as_found = as_found.filter(|_| *reader == SourceReader::default());
        let performer = as_found.map_or_else(|| self.read().map(|(_, performer)| performer), Ok)?;
        let clips = self.retarget(&performer)?;
        let library = library::build(&clips, &self.target.character, options);
        let unplaced: Vec<String> = events.iter().filter_map(|event| event.add_to(&library)).collect();

        let mut draft = Draft::save(&self.draft_file, &clips, &library)?;
        draft.warnings.extend(unplaced);
        draft.looked_at_neighbours = performer.looked_at_neighbours;
        Ok(draft)
    }
}
