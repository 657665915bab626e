//! Motion files that the editor has never seen, such as a mod's.

use std::collections::BTreeMap;
use std::path::Path;

use understudy_formats::{Error, Format, SourceReader};
use understudy_motion::{Clip, Options, Retargeted, Rig};

use crate::engine::{files, report_warning};
use crate::settings;
use understudy_catalog::Character;

/// Whether the catalog must read the file itself: Godot imports nothing outside the project.
pub(super) fn is_source(path: &str) -> bool {
    !path.starts_with("res://") && Format::of(Path::new(path)).is_some()
}

/// A file's own rig and takes, from which each character's clips are made.
pub(super) struct SourceFile {
    pub rig: Rig,
    /// By the name of the clip.
    pub takes: BTreeMap<String, Clip>,
    pub options: Options,
}

impl SourceFile {
    /// Also gives what importing the file for the mannequin would, and that character.
    pub(super) fn read(path: &str) -> Result<(Self, Vec<Retargeted>, Character), Error> {
        let (_, performer) = SourceReader::default().read(&files::on_disk(path))?;
        performer.warnings().iter().for_each(|warning| report_warning(path, warning));
        let mut options = Options::default();
        options.root_motion = settings::root_motion().parse()?;
        let mannequin = crate::engine::character::mannequin();
        let stem = Format::of(Path::new(path)).map(|(_, stem)| stem).unwrap_or_default();
        let clips = performer.clips(&mannequin.rig()?, &stem, "", &options)?;
        let takes = clips.iter().map(|retargeted| retargeted.clip.name.clone()).zip(performer.takes).collect();

        Ok((Self { rig: performer.rig, takes, options }, clips, mannequin))
    }
}
