//! A library that is saved ahead, off the main thread. Importing it is then only a rename.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use godot::classes::{AnimationLibrary, ResourceSaver};
use godot::global::Error;
use godot::prelude::*;
use understudy_motion::Retargeted;
use xxhash_rust::xxh3::xxh3_64;

use crate::engine::files;

const DAY: std::time::Duration = std::time::Duration::from_hours(24);

pub(super) struct Draft {
    file: PathBuf,
    pub clip_names: Vec<String>,
    pub warnings: BTreeSet<String>,
    /// Whether the models beside the file had a say in its rest pose.
    pub looked_at_neighbours: bool,
}

impl Draft {
    pub(super) fn save(file: &Path, clips: &[Retargeted], library: &Gd<AnimationLibrary>) -> Result<Self, String> {
        file.parent().map_or(Ok(()), fs::create_dir_all).map_err(cannot_save)?;
        // The editor reacts to a save under `res://`, which it must not do on this thread. It ignores a native path.
        match ResourceSaver::singleton().save_ex(library).path(&*file.to_string_lossy()).done() {
            Error::OK => Ok(Self {
                file: file.into(),
                clip_names: clips.iter().map(|retargeted| retargeted.clip.name.clone()).collect(),
                warnings: clips.iter().flat_map(|retargeted| &retargeted.warnings).map(ToString::to_string).collect(),
                looked_at_neighbours: false,
            }),
            error => Err(cannot_save(error.as_str())),
        }
    }

    pub(super) fn move_to(&self, path: &str) -> Result<(), String> {
        fs::rename(&self.file, files::on_disk(path)).map_err(cannot_save)
    }
}

/// Where the draft of the motion file at `path` goes.
pub(super) fn file_for(path: &str) -> PathBuf {
    folder().join(format!("{:016x}.res", xxh3_64(path.as_bytes())))
}

pub(super) fn discard_all() {
    fs::remove_dir_all(folder()).ok();
}

/// Removes what editors that were killed left behind. No import takes a day.
pub(super) fn discard_abandoned() {
    let is_old = |entry: &fs::DirEntry| {
        entry.metadata().and_then(|it| it.modified()).is_ok_and(|at| at.elapsed().is_ok_and(|age| age > DAY))
    };
    let folders = folder().with_file_name("").read_dir().into_iter().flatten().flatten();
    folders.filter(is_old).for_each(|abandoned| _ = fs::remove_dir_all(abandoned.path()));
}

/// One for each process, since a headless import may run beside an open editor.
fn folder() -> PathBuf {
    files::on_disk(&files::cache_path(&format!("drafts/{}", std::process::id())))
}

fn cannot_save(cause: impl std::fmt::Display) -> String {
    format!("its clips cannot be saved ({cause}). Check the disk's space and permissions")
}
