//! Motion files that the editor has never seen, such as a mod's.

use std::path::Path;

use understudy_catalog::{AdaptError, Target};
use understudy_formats::{Error, Format, SourceReader};
use understudy_motion::{Analysis, Clip, Options, Part};

use crate::engine::{files, report_warning};
use crate::settings;

/// Whether the catalog must read the file itself. Godot imports nothing outside the project, and must not be shown
/// such a file either: it would obey a `.import` or `.remap` file beside it, which can lead to a script.
pub(super) fn is_source(path: &str) -> bool {
    !files::is_in_project(path) && Format::of_any_copy(Path::new(path)).is_some()
}

/// A file's takes, from which each character's clips are made. A model has none.
pub(super) struct SourceFile {
    takes: Vec<Analysis>,
    options: Options,
}

impl SourceFile {
    pub(super) fn read(path: &str) -> Result<Self, Error> {
        let (_, performer) = SourceReader::default().read(&files::on_disk(path))?;
        if performer.takes.is_empty() && !performer.is_only_a_model() {
            return Err(understudy_motion::Error::NoMotion.into());
        }
        performer.warnings().iter().for_each(|warning| report_warning(path, warning));
        let mut options = Options::default();
        options.root_motion = settings::root_motion().parse()?;
        let stem = Format::of_any_copy(Path::new(path)).map(|(_, stem)| stem).unwrap_or_default();
        let takes = performer.parts(&stem, "", &options)?.iter().map(Part::analyse).collect::<Result<_, _>>()?;
        Ok(Self { takes, options })
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        self.takes.iter().map(|take| &take.name)
    }

    /// `take` is a place among the [`Self::names`].
    pub(super) fn clip_for(&self, take: usize, target: &Target) -> Result<Clip, AdaptError> {
        let take = &self.takes[take];
        let mut options = self.options.clone();
        options.body_contacts = target.character.body_contacts;
        let clip = target.rig_with_skin().map_err(Clone::clone).and_then(|rig| Ok(take.onto(rig, &options)?.clip));
        let skeleton = target.character.path.clone();
        clip.map_err(|cause| AdaptError::NotRetargeted { clip: take.name.clone(), skeleton, cause })
    }
}
