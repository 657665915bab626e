//! One file's import, as plain data that any thread can work on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use godot::prelude::*;
use understudy_formats::Format;
use understudy_motion::{Options, Performer};

use super::draft::{self, Draft};
use super::importer::RetargetImporter;
use super::target::Target;
use crate::engine::files::{self, Stamp};
use crate::engine::library;
use crate::settings;

pub(super) fn format_of(path: &str) -> Option<Format> {
    Format::of(Path::new(path)).map(|(format, _)| format)
}

pub(super) fn read(file: &Path) -> Result<Performer, understudy_formats::Error> {
    Ok(Performer::new(understudy_formats::read(file)?.source)?)
}

/// A file's import options.
#[derive(Clone, PartialEq)]
pub(super) struct Settings {
    pub clip_name: String,
    pub options: Options,
    pub follows_project_root_motion: bool,
}

impl Settings {
    /// Options that are missing have their defaults.
    pub(super) fn parse(given: &VarDictionary) -> Result<Self, String> {
        let defaults = RetargetImporter::defaults();
        let value = |name: &str| given.get(name).or_else(|| defaults.get(name)).unwrap_or_default();
        fn typed<T: FromGodot>(name: &str, value: Variant) -> Result<T, String> {
            value
                .try_to_relaxed()
                .map_err(|_| format!("the option {name} cannot be {value}. Correct it in the Import dock"))
        }
        let text = |name| typed::<String>(name, value(name));
        let number = |name| typed::<f32>(name, value(name));
        let flag = |name| typed::<bool>(name, value(name));

        let follows_project_root_motion = text("root_motion")? == "project";
        let root_motion = if follows_project_root_motion { settings::root_motion() } else { text("root_motion")? };
        let mut options = Options::default();
        options.root_motion = root_motion.parse().map_err(|error| format!("{error}"))?;
        options.loop_mode = text("loop_mode")?.parse().map_err(|error| format!("{error}"))?;
        options.trim_start = number("trim_start")?;
        options.trim_end = number("trim_end")?;
        options.frame_rate = Some(number("frame_rate")?).filter(|&rate| rate != 0.0);
        options.mirror = flag("mirror")?;
        options.smoothing = number("smoothing")?;
        options.foot_contacts = flag("foot_contacts")?;
        options.hand_contacts = flag("hand_contacts")?;
        options.max_error = number("max_error_mm")? / 1000.0;
        Ok(Self { clip_name: text("clip_name")?, options, follows_project_root_motion })
    }

    /// Those of `given` that differ from their defaults.
    pub(super) fn changed(given: &VarDictionary) -> VarDictionary {
        let mut changed = VarDictionary::new();
        for (name, default) in RetargetImporter::defaults().iter_shared() {
            if let Some(value) = given.get(&name).filter(|value| *value != default) {
                changed.set(&name, &value);
            }
        }
        changed
    }
}

pub(super) struct Job {
    pub file: PathBuf,
    pub stamp: Stamp,
    pub settings: Settings,
    pub target: Arc<Target>,
    draft_file: PathBuf,
}

impl Job {
    pub(super) fn new(path: &str, settings: Settings, target: Arc<Target>) -> Self {
        let file = files::on_disk(path);
        Self { stamp: Stamp::of(&file), file, settings, target, draft_file: draft::file_for(path) }
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.stamp == other.stamp
            && self.settings == other.settings
            && self.target.fingerprint == other.target.fingerprint
    }

    /// `performer` is the file's, if it has been read already.
    pub(super) fn run(&self, performer: Option<Performer>) -> Result<Draft, String> {
        let performer = performer.map_or_else(|| read(&self.file), Ok).map_err(|error| error.to_string())?;
        let stem = Format::of(&self.file).map(|(_, stem)| stem).unwrap_or_default();
        let Settings { clip_name, options, .. } = &self.settings;
        let clips = performer.clips(&self.target.rig, &stem, clip_name, options).map_err(|error| error.to_string())?;
        Draft::save(&self.draft_file, &clips, &library::build(&clips, &self.target.character, options))
    }
}
