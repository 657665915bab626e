//! A library that is saved ahead, off the main thread. Importing it is then only a rename.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use godot::classes::{AnimationLibrary, ResourceSaver};
use godot::global::Error;
use godot::prelude::*;
use understudy_motion::Warning;
use xxhash_rust::xxh3::xxh3_64;

use super::error::ImportError;
use super::events::EventLeftOut;
use crate::engine::files;

/// Longer than any import takes.
const ABANDONED_AFTER: Duration = Duration::from_hours(24);

pub(super) struct Draft {
    pub file: PathBuf,
    pub clip_names: Vec<String>,
    pub warnings: Vec<ImportWarning>,
    /// Whether the models beside the file had a say in its rest pose.
    pub looked_at_neighbours: bool,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum ImportWarning {
    #[error("{0}")]
    Solver(Warning),
    #[error(transparent)]
    Event(EventLeftOut),
}

impl Draft {
    pub(super) fn move_to(&self, path: &str) -> Result<(), ImportError> {
        fs::rename(&self.file, files::on_disk(path)).map_err(ImportError::Disk)
    }
}

/// Where the draft of the motion file at `path` goes.
pub(super) fn file_for(path: &str) -> PathBuf {
    folder().join(format!("{:016x}.res", xxh3_64(path.as_bytes())))
}

pub(super) fn save(library: &Gd<AnimationLibrary>, file: &Path) -> Result<(), ImportError> {
    file.parent().map_or(Ok(()), fs::create_dir_all).map_err(ImportError::Disk)?;
    // The editor reacts to a save under `res://`, which it must not do on this thread. It ignores a native path.
    match ResourceSaver::singleton().save_ex(library).path(&*file.to_string_lossy()).done() {
        Error::OK => Ok(()),
        error => Err(ImportError::Disk(io::Error::other(error.as_str()))),
    }
}

pub(super) fn discard_all() {
    fs::remove_dir_all(folder()).ok();
}

/// Removes what editors that were killed left behind.
pub(super) fn discard_abandoned() {
    let is_old = |entry: &fs::DirEntry| {
        let modified = entry.metadata().and_then(|it| it.modified());
        modified.is_ok_and(|at| at.elapsed().is_ok_and(|age| age > ABANDONED_AFTER))
    };
    let folders = folder().with_file_name("").read_dir().into_iter().flatten().flatten();
    folders.filter(is_old).for_each(|abandoned| _ = fs::remove_dir_all(abandoned.path()));
}

/// One for each process, since a headless import may run beside an open editor.
fn folder() -> PathBuf {
    files::on_disk(&files::cache_path(&format!("drafts/{}", std::process::id())))
}
