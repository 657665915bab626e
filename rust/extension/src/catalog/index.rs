//! Which clips each file holds, so that finding one loads no other.
//!
//! The index is a cache. It lives among the editor's own, is added to exports, and any entry that is missing or
//! stale is made again from its file.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use godot::classes::FileAccess;
use serde::{Deserialize, Serialize};

use super::pack_file::PackFile;
use crate::engine::files::{self, Stamp};
use crate::engine::library::IMPORTER;
use crate::engine::parts::parts;

const VERSION: u32 = 1;

static INDEX: LazyLock<Mutex<Index>> = LazyLock::new(|| {
    let stored = FileAccess::file_exists(&path()).then(|| FileAccess::get_file_as_bytes(&path()));
    let index = stored.and_then(|bytes| serde_json::from_slice::<Index>(bytes.as_slice()).ok());
    Mutex::new(index.filter(|index| index.version == VERSION).unwrap_or(Index { version: VERSION, ..Index::default() }))
});

#[derive(Default, Serialize, Deserialize)]
struct Index {
    version: u32,
    files: BTreeMap<String, Entry>,
    #[serde(skip)]
    is_unsaved: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    pub stamp: [Stamp; 2],
    /// Whether `RetargetImporter` made it.
    pub is_imported: bool,
    /// None until somebody needs to know.
    contents: Option<Arc<Contents>>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Contents {
    pub clips: Vec<String>,
    /// Whether Understudy made the clips, so that their names say nothing of whether they travel.
    pub is_ours: bool,
}

fn index() -> MutexGuard<'static, Index> {
    INDEX.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn path() -> String {
    files::cache_path("index.json")
}

/// A scene's clips may lie in the files that it is made of. It has no sidecar, so those take that stamp's place.
fn stamp(path: &str) -> [Stamp; 2] {
    let [own, sidecar] = Stamp::of_resource(path);
    if sidecar != Stamp::default() || !path.starts_with("res://") || files::is_exported() {
        return [own, sidecar];
    }
    [own, parts(path).iter().skip(1).flat_map(|part| Stamp::of_resource(part)).fold(sidecar, Stamp::with)]
}

/// What is known of a file without loading it.
pub(super) fn entry(path: &str, is_exported: bool) -> Entry {
    // What is packed into a game cannot change.
    let stamp = if is_exported && path.starts_with("res://") { Default::default() } else { stamp(path) };
    if let Some(entry) = index().files.get(path).filter(|entry| entry.stamp == stamp) {
        return entry.clone();
    }
    let sidecar = files::sidecar(path);
    let has_nothing = sidecar.as_ref().is_some_and(|sidecar| files::remap(sidecar, "path").is_empty());
    let is_imported = sidecar.is_some_and(|sidecar| files::remap(&sidecar, "importer") == IMPORTER);
    let entry = Entry { stamp, is_imported, contents: has_nothing.then(Arc::default) };
    store(path, entry.clone());
    entry
}

fn store(path: &str, entry: Entry) {
    let mut index = index();
    index.files.insert(path.into(), entry);
    index.is_unsaved = true;
}

impl Entry {
    /// Loads the file only if the index has nothing current on it.
    pub(super) fn contents(&self, path: &str) -> Arc<Contents> {
        let since = || index().files.get(path).filter(|entry| entry.stamp == self.stamp)?.contents.clone();
        self.contents.clone().or_else(since).unwrap_or_else(|| {
            let file = PackFile::open(path, self.stamp);
            self.learn(path, Contents { clips: file.clips.keys().cloned().collect(), is_ours: file.is_ours })
        })
    }

    pub(super) fn is_complete(&self) -> bool {
        self.contents.is_some()
    }

    pub(super) fn learn(&self, path: &str, contents: Contents) -> Arc<Contents> {
        let contents = Arc::new(contents);
        store(path, Entry { contents: Some(contents.clone()), ..self.clone() });
        contents
    }
}

/// Writes out what has been learnt. Failing to only costs time on the next run.
pub(super) fn save() {
    let mut index = index();
    if std::mem::take(&mut index.is_unsaved) && !files::is_exported() {
        index.files.retain(|path, _| path.starts_with("res://") && FileAccess::file_exists(path));
        understudy_formats::write_whole(&files::on_disk(&path()), &serde_json::to_vec(&*index).unwrap_or_default())
            .ok();
    }
}

/// The index for an export, whose files have no stamps.
#[cfg(feature = "editor")]
pub(crate) fn for_export(is_shipped: impl Fn(&str) -> bool) -> Vec<u8> {
    let mut files = index().files.clone();
    files.retain(|path, entry| {
        is_shipped(path) && path.starts_with("res://") && std::mem::take(&mut entry.stamp) == stamp(path)
    });
    serde_json::to_vec(&Index { version: VERSION, files, is_unsaved: false }).unwrap_or_default()
}
