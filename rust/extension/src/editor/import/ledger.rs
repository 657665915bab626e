//! What each import depended on, so that it can be made again when that changes.
//!
//! Each file has a record of its own in the editor's cache. An editor that is killed mid-batch then loses nothing.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};

use godot::classes::FileAccess;
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use understudy_formats::Format;
use xxhash_rust::xxh3::xxh3_64;

use super::needs::Needs;
use super::{job, lock, sidecar};
use crate::engine::files;
use crate::settings;

static RECORDS: LazyLock<Mutex<BTreeMap<String, Record>>> = LazyLock::new(|| {
    let files = std::fs::read_dir(files::on_disk(&files::cache_path("imports"))).into_iter().flatten().flatten();
    let records = files.filter_map(|file| serde_json::from_slice::<Record>(&std::fs::read(file.path()).ok()?).ok());
    Mutex::new(records.map(|record| (record.path.clone(), record)).collect())
});

/// Fingerprints that hold for the batch or the check under way.
static FINGERPRINTS: Mutex<BTreeMap<Needs, u64>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Serialize, Deserialize)]
struct Record {
    path: String,
    /// With their fingerprint at the time. None for a file that is left to Godot, once the user has been told.
    needs: Option<(Needs, u64)>,
    clips: Vec<String>,
}

fn fingerprint(needs: &Needs) -> u64 {
    let known = lock(&FINGERPRINTS).get(needs).copied();
    let fingerprint = known.unwrap_or_else(|| needs.fingerprint());
    lock(&FINGERPRINTS).insert(needs.clone(), fingerprint);
    fingerprint
}

/// For when files or settings may have changed.
pub(super) fn forget_fingerprints() {
    lock(&FINGERPRINTS).clear();
}

fn record_file(path: &str) -> PathBuf {
    files::on_disk(&files::cache_path(&format!("imports/{:016x}.json", xxh3_64(path.as_bytes()))))
}

fn store(record: Record) {
    // A record that cannot be written only costs an import at the next launch.
    let json = serde_json::to_vec(&record).unwrap_or_default();
    understudy_formats::write_whole(&record_file(&record.path), &json).ok();
    lock(&RECORDS).insert(record.path.clone(), record);
}

pub(super) fn note_import(path: &str, needs: Needs, clips: Vec<String>) {
    let fingerprint = fingerprint(&needs);
    store(Record { path: path.into(), needs: Some((needs, fingerprint)), clips });
}

pub(super) fn note_scene(path: &str) {
    store(Record { path: path.into(), needs: None, clips: Vec::new() });
}

pub(super) fn mark_stale(path: &str) {
    let record = lock(&RECORDS).get(path).cloned();
    if let Some(Record { path, needs: Some((needs, _)), clips }) = record {
        store(Record { path, needs: Some((needs, 0)), clips });
    }
}

/// Makes sure that a file of ours is followed although its record is gone.
pub(super) fn adopt(path: &str) {
    if !lock(&RECORDS).contains_key(path)
        && let Some(options) = super::options_of(path)
    {
        lock(&RECORDS).insert(
            path.into(),
            Record { path: path.into(), needs: Some((Needs::of(&options), 0)), clips: Vec::new() },
        );
    }
}

/// By file of ours, the clips that its last import gave.
pub(super) fn imports() -> BTreeMap<String, Vec<String>> {
    let records = lock(&RECORDS);
    records.values().filter(|it| it.needs.is_some()).map(|it| (it.path.clone(), it.clips.clone())).collect()
}

/// Our files whose last import failed.
pub(in crate::editor) fn failures() -> Vec<String> {
    imports().into_iter().filter(|(_, clips)| clips.is_empty()).map(|(path, _)| path).collect()
}

/// Our files, anywhere in the project, whose import is out of date; and those in `in_clip_folders` with no record.
pub(super) fn stale(in_clip_folders: &[String]) -> Vec<String> {
    let records = lock(&RECORDS).clone();
    let is_ours = |path: &str| files::sidecar(path).as_ref().is_some_and(sidecar::is_ours);
    let mut stale = Vec::new();
    for path in in_clip_folders.iter().filter(|path| !records.contains_key(*path)) {
        if is_ours(path) {
            stale.push(path.clone());
        } else if files::sidecar(path).is_some() {
            if job::format_of(path) == Some(Format::Fbx) && *path != settings::target_rig() {
                godot_print!(
                    "Understudy: {path} gives no retargeted clips, because it already has another importer. To change \
                     that, set Import As to Understudy Clips in the Import dock."
                );
            }
            note_scene(path);
        }
    }
    forget_fingerprints();
    for Record { path, needs, .. } in records.into_values() {
        let is_current = |(needs, then): (Needs, u64)| fingerprint(&needs) == then;
        if !FileAccess::file_exists(&path) {
            std::fs::remove_file(record_file(&path)).ok();
            lock(&RECORDS).remove(&path);
        } else if !needs.is_none_or(is_current) {
            if is_ours(&path) { stale.push(path) } else { note_scene(&path) }
        }
    }
    stale
}
