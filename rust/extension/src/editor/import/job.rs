//! One file's import, as plain data that any thread can work on.

use std::path::PathBuf;
use std::sync::Arc;

use godot::prelude::*;
use understudy_formats::{Format, Header, SourceReader};
use understudy_motion::{Performer, Retargeted};

use super::documents;
use super::draft::{self, Draft, ImportWarning};
use super::error::ImportError;
use super::file_options::FileOptions;
use super::target::{Target, Targets};
use crate::engine::files::{self, Stamp};
use crate::engine::library;

pub(in crate::editor) struct Job {
    pub file: PathBuf,
    pub stamp: Stamp,
    pub options: FileOptions,
    pub target: Arc<Target>,
    draft_file: PathBuf,
}

impl Job {
    pub fn new(path: &str, options: &VarDictionary, targets: &Targets) -> Result<Self, ImportError> {
        let (file, options) = (files::on_disk(path), FileOptions::parse(options)?);
        let target = targets.load(&options.target)?;
        Ok(Self { stamp: Stamp::of(&file), file, options, target, draft_file: draft::file_for(path) })
    }

    /// Whether both would give the same clips.
    pub fn is_same(&self, other: &Self) -> bool {
        self.stamp == other.stamp
            && self.options == other.options
            && self.target.fingerprint == other.target.fingerprint
    }

    pub fn read(&self) -> Result<(Header, Performer), ImportError> {
        Ok(documents::read(&self.options.reader, &self.file)?)
    }

    /// The file's name without its ending.
    pub fn stem(&self) -> String {
        Format::of(&self.file).map(|(_, stem)| stem).unwrap_or_default()
    }

    pub fn retarget(&self, performer: &Performer) -> Result<Vec<Retargeted>, ImportError> {
        Ok(performer.clips(&self.target.rig, &self.stem(), &self.options.clip_name, &self.options.solver)?)
    }

    /// `parsed` is the file as the default reader gave it, if it has been read already.
    pub(super) fn run(&self, parsed: Option<Performer>) -> Result<Draft, ImportError> {
        let FileOptions { reader, solver, events, .. } = &self.options;
        let performer = match parsed.filter(|_| *reader == SourceReader::default()) {
            Some(performer) => performer,
            None => self.read()?.1,
        };
        let clips = self.retarget(&performer)?;
        let library = library::build(&clips, &self.target.character, solver);

        let mut warnings = Vec::new();
        let of_solver = clips.iter().flat_map(|retargeted| &retargeted.warnings);
        let of_solver = of_solver.cloned().map(ImportWarning::Solver);
        let of_events = events.iter().filter_map(|event| event.add_to(&library).err()).map(ImportWarning::Event);
        for warning in of_solver.chain(of_events) {
            // Every take repeats the warnings about the rig.
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        draft::save(&library, &self.draft_file)?;
        Ok(Draft {
            file: self.draft_file.clone(),
            clip_names: clips.into_iter().map(|retargeted| retargeted.clip.name).collect(),
            warnings,
            looked_at_neighbours: performer.looked_at_neighbours,
        })
    }
}
