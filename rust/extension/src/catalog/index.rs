//! Which clips each file holds, so that finding one loads no other.
//!
//! The index is a cache. It lives among the editor's own, is added to exports, and any entry that is missing or
//! stale is made again from its file.

use std::cell::{Cell, LazyCell, RefCell};
use std::collections::{BTreeMap, HashSet};
use std::hash::{Hash, Hasher};
use std::path::Path;

use godot::classes::FileAccess;
use serde::{Deserialize, Serialize};
use understudy_formats::Format;
use xxhash_rust::xxh3::Xxh3;

use crate::engine::files::{self, Stamp};
use crate::engine::library::IMPORTER;
use crate::engine::parts::{ENGINE_MODELS, parts};

const VERSION: u32 = 2;
const RESOURCES: [&str; 4] = ["tscn", "scn", "tres", "res"];

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    files: Entries,
}

type Entries = BTreeMap<String, Entry>;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    pub version: u64,
    /// Whether `RetargetImporter` made it.
    pub is_imported: bool,
    /// None until somebody needs to know.
    clips: Option<Vec<String>>,
}

pub(super) struct Index {
    files: LazyCell<RefCell<Entries>>,
    is_unsaved: Cell<bool>,
    /// Packed files have no times, and must be read to tell whether they have changed. These have been read since the
    /// game last said that some might have. None while an export's index is taken at its word.
    checked: RefCell<Option<HashSet<String>>>,
    /// Files that have been seen in two versions.
    changed: RefCell<HashSet<String>>,
}

impl Default for Index {
    fn default() -> Self {
        let read = || {
            let bytes = FileAccess::file_exists(&path()).then(|| FileAccess::get_file_as_bytes(&path()));
            let stored = bytes.and_then(|bytes| serde_json::from_slice::<Stored>(bytes.as_slice()).ok());
            RefCell::new(
                stored.filter(|stored| stored.version == VERSION).map(|stored| stored.files).unwrap_or_default(),
            )
        };
        Self {
            files: LazyCell::new(read),
            is_unsaved: Cell::new(false),
            checked: RefCell::new((!files::is_exported()).then(HashSet::new)),
            changed: RefCell::default(),
        }
    }
}

pub(crate) fn path() -> String {
    files::cache_path("index.json")
}

impl Index {
    /// What is known of a file without loading it.
    pub(super) fn entry(&self, path: &str) -> Entry {
        let known = self.files.borrow().get(path).cloned();
        let version = if !files::is_in_project(path) {
            hashed(Stamp::of(&files::on_disk(path)))
        } else if files::are_packed() {
            let is_unchecked = self.checked.borrow_mut().as_mut().is_some_and(|checked| checked.insert(path.into()));
            known.as_ref().filter(|_| !is_unchecked).map_or_else(|| version_by_contents(path), |known| known.version)
        } else {
            version_by_stamps(path)
        };
        match known {
            Some(known) if known.version == version => return known,
            Some(_) => _ = self.changed.borrow_mut().insert(path.into()),
            None => {}
        }
        let sidecar = files::sidecar(path);
        let has_result = sidecar.as_ref().is_some_and(|it| FileAccess::file_exists(&files::remap(it, "path")));
        // Its import failed, or waits for a fault in its sidecar to be mended.
        let has_nothing =
            !has_result && files::is_in_project(path) && FileAccess::file_exists(&format!("{path}.import"));
        let is_imported = sidecar.is_some_and(|sidecar| files::remap(&sidecar, "importer") == IMPORTER);
        let entry = Entry { version, is_imported, clips: has_nothing.then(Vec::new) };
        self.files.borrow_mut().insert(path.into(), entry.clone());
        self.is_unsaved.set(true);
        entry
    }

    pub(super) fn clips(&self, path: &str, version: u64) -> Option<Vec<String>> {
        self.files.borrow().get(path).filter(|entry| entry.version == version)?.clips.clone()
    }

    pub(super) fn learn(&self, path: &str, version: u64, clips: Vec<String>) {
        if let Some(entry) = self.files.borrow_mut().get_mut(path).filter(|entry| entry.version == version) {
            entry.clips = Some(clips);
            self.is_unsaved.set(true);
        }
    }

    pub(super) fn has_changed(&self, path: &str) -> bool {
        self.changed.borrow().contains(path)
    }

    /// For when `load_resource_pack` may have replaced files.
    pub(super) fn doubt_packed_files(&self) {
        self.checked.replace(Some(HashSet::new()));
    }

    /// Writes out what has been learnt. Failing to only costs time on the next run.
    pub(super) fn save(&self) {
        if self.is_unsaved.take() && !files::are_packed() {
            let json = self.to_json(|path, entry| FileAccess::file_exists(path).then_some(entry.version));
            understudy_files::write_whole(&files::on_disk(&path()), &json).ok();
        }
    }

    /// The index for an export, in which the files will be packed.
    #[cfg(feature = "editor")]
    pub(super) fn for_export(&self, is_shipped: impl Fn(&str) -> bool) -> Vec<u8> {
        self.to_json(|path, entry| {
            (is_shipped(path) && entry.version == version_by_stamps(path)).then(|| version_by_contents(path))
        })
    }

    /// Of the project's files, those for which `version` gives one.
    fn to_json(&self, version: impl Fn(&str, &Entry) -> Option<u64>) -> Vec<u8> {
        let entries = self.files.borrow().clone().into_iter().filter(|(path, _)| files::is_in_project(path));
        let files = entries
            .filter_map(|(path, entry)| Some((path.clone(), Entry { version: version(&path, &entry)?, ..entry })));
        serde_json::to_vec(&Stored { version: VERSION, files: files.collect() }).unwrap_or_default()
    }
}

/// A file's name without its ending, if it is a kind of file that may hold clips.
pub(super) fn stem(path: &str) -> Option<String> {
    let ready_made = || {
        let (stem, ending) = Path::new(path).file_name()?.to_str()?.rsplit_once('.')?;
        RESOURCES.iter().chain(&ENGINE_MODELS).any(|known| ending.eq_ignore_ascii_case(known)).then(|| stem.to_owned())
    };
    Format::of_any_copy(Path::new(path)).map(|(_, stem)| stem).or_else(ready_made)
}

fn hashed(value: impl Hash) -> u64 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A scene has no sidecar, and its clips may lie in the files that it is made of.
fn version_by_stamps(path: &str) -> u64 {
    match Stamp::of_resource(path) {
        [_, sidecar] if sidecar == Stamp::default() => {
            hashed(parts(path).iter().map(|part| Stamp::of_resource(part)).collect::<Vec<_>>())
        }
        stamps => hashed(stamps),
    }
}

fn version_by_contents(path: &str) -> u64 {
    let contents = |part: &String| {
        let file = files::loaded_in_place_of(part);
        FileAccess::file_exists(&file).then(|| hashed(FileAccess::get_file_as_bytes(&file).as_slice()))
    };
    hashed(parts(path).iter().filter(|part| stem(part).is_some()).map(contents).collect::<Vec<_>>())
}
