//! What last became of each motion file.
//!
//! Each record is a file of its own in the editor's cache, so an editor that is killed mid-batch loses none. One that
//! is missing or cannot be read only costs an import.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::dependencies::Dependencies;
use crate::engine::files;

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Record {
    /// It has another importer, and the user has been told.
    LeftToGodot,
    /// It is ours, and is to be imported again.
    Stale,
    /// It is current for as long as its dependencies have this fingerprint. An import that failed has no clips.
    Imported { dependencies: Dependencies, fingerprint: u64, clips: Vec<String> },
}

/// By the path of the motion file.
pub(super) struct History(BTreeMap<String, Record>);

impl History {
    pub(super) fn load() -> Self {
        let files = folder().read_dir().into_iter().flatten().flatten();
        Self(files.filter_map(|file| serde_json::from_slice(&fs::read(file.path()).ok()?).ok()).collect())
    }

    pub(super) fn records(&self) -> &BTreeMap<String, Record> {
        &self.0
    }

    pub(super) fn get(&self, path: &str) -> Option<&Record> {
        self.0.get(path)
    }

    pub(super) fn set(&mut self, path: &str, record: Record) {
        let json = serde_json::to_vec(&(path, &record)).unwrap_or_default();
        understudy_files::write_whole(&file_for(path), &json).ok();
        self.0.insert(path.into(), record);
    }

    pub(super) fn forget(&mut self, path: &str) {
        fs::remove_file(file_for(path)).ok();
        self.0.remove(path);
    }

    /// The clips that each file gave when we last imported it.
    pub(super) fn clips_by_file(&self) -> BTreeMap<String, Vec<String>> {
        let clips = |(path, record): (&String, &Record)| match record {
            Record::Imported { clips, .. } => Some((path.clone(), clips.clone())),
            Record::LeftToGodot | Record::Stale => None,
        };
        self.0.iter().filter_map(clips).collect()
    }
}

/// `addons/understudy/fallback/stand_in_importer.gd` empties it.
fn folder() -> PathBuf {
    files::on_disk(&files::cache_path("imports"))
}

fn file_for(path: &str) -> PathBuf {
    folder().join(format!("{:016x}.json", xxh3_64(path.as_bytes())))
}
