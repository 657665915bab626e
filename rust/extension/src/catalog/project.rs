//! What all catalogs share.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::{Rc, Weak};

use godot::classes::resource_loader::CacheMode;
use godot::classes::{DirAccess, ResourceLoader};
use godot::prelude::*;
use understudy_catalog::{Clash, ClipStore, FileFacts, Files, PackFile, Packs, Places, insert_weeding};

use super::animations::Animations;
use super::index::{self, Index};
use super::loaded_file::LoadedFile;
use super::source_file::is_source;
use crate::engine::{files, loader_thread, report_warning};
use crate::locomotion::Prepared;
use crate::mixer::Mixers;
use crate::settings;

#[derive(Default)]
pub(crate) struct Project {
    pub mixers: Mixers,
    pub prepared: Prepared,
    pub store: ClipStore,
    pub(super) animations: Animations,
    pub(super) index: Index,
    /// By path and version. A file stays loaded only while some catalog holds it.
    loaded: RefCell<HashMap<(String, u64), Weak<LoadedFile>>>,
    /// Files whose scripts may be running now.
    opening: RefCell<HashSet<String>>,
    /// The last search of the folders, which spares a crowd from searching them once each.
    latest: RefCell<Weak<Packs>>,
    /// Counts the editor's changes to the project's files.
    pub(super) generation: Cell<u64>,
    serial: Cell<u64>,
}

/// The project's places, and a node's own. A node's name for a pack replaces the project's.
pub(super) fn places(extra_folders: &PackedStringArray, extra_packs: &VarDictionary) -> Places {
    let named = [&settings::packs(), extra_packs].map(|packs| packs.iter_shared().collect::<Vec<_>>()).concat();
    let named = named.into_iter().map(|(name, file)| (name.to_string(), files::normalize(&file.to_string())));
    Places {
        named: named.collect(),
        folders: [settings::folders(), settings::paths(&extra_folders.to_variant())].concat(),
        ..Places::default()
    }
}

impl Project {
    /// A number that it has not given before.
    pub(super) fn next_serial(&self) -> u64 {
        self.serial.replace(self.serial.get() + 1)
    }

    pub(super) fn discover(&self, places: Places) -> Rc<Packs> {
        let packs = Rc::new(Packs::discover(places, self));
        self.latest.replace(Rc::downgrade(&packs));
        packs
    }

    /// The packs of the project's settings alone.
    pub(crate) fn own_packs(&self) -> Rc<Packs> {
        self.discover(places(&PackedStringArray::new(), &VarDictionary::new()))
    }

    /// What another catalog found in the same places. It may be out of date.
    pub(super) fn latest(&self, places: &Places) -> Option<Rc<Packs>> {
        self.latest.borrow().upgrade().filter(|packs| packs.places() == places)
    }

    pub(super) fn forget_latest(&self) {
        self.latest.take();
    }

    /// None if the file is being opened already, and so one of its own scripts asks.
    pub(super) fn open(&self, path: &str, version: u64) -> Option<Rc<LoadedFile>> {
        if let Some(file) = self.already_loaded(path, version) {
            return Some(file);
        }
        self.opening.borrow_mut().insert(path.into()).then_some(())?;
        let file = Rc::new(match is_source(path) {
            true => LoadedFile::of_source(path, &self.store),
            false => {
                let mut loader = ResourceLoader::singleton();
                let resource =
                    loader.exists(path).then(|| loader.load_ex(path).cache_mode(self.cache_mode(path)).done());
                LoadedFile::of_resource(path, resource.flatten(), &self.store)
            }
        });
        self.opening.borrow_mut().remove(path);
        let mut loaded = self.loaded.borrow_mut();
        insert_weeding(&mut loaded, (path.into(), version), Rc::downgrade(&file), |_, file| file.strong_count() > 0);
        Some(file)
    }

    fn already_loaded(&self, path: &str, version: u64) -> Option<Rc<LoadedFile>> {
        self.loaded.borrow().get(&(path.into(), version))?.upgrade()
    }

    /// Godot's cache would give back a file as it was before it changed.
    fn cache_mode(&self, path: &str) -> CacheMode {
        if self.index.has_changed(path) { CacheMode::REPLACE_DEEP } else { CacheMode::REUSE }
    }

    pub(super) fn start_loading(&self, file: &PackFile) -> Loading {
        let (path, version) = (file.path.clone(), file.facts.version);
        let is_requested = !is_source(&path)
            && self.already_loaded(&path, version).is_none()
            && ResourceLoader::singleton().exists(&path)
            && loader_thread::request(&path);
        Loading { path, version, is_requested }
    }
}

impl Files for Project {
    fn list(&self, path: &str) -> Option<Vec<String>> {
        DirAccess::dir_exists_absolute(path).then(|| files::list(path))
    }

    fn facts(&self, path: &str, is_trusted: bool) -> Option<FileFacts> {
        // A scene or a resource can hold scripts, and a folder outside the project may be a mod's.
        let stem = index::stem(path).filter(|_| is_trusted || files::is_in_project(path) || is_source(path))?;
        let index::Entry { version, is_imported, .. } = self.index.entry(path);
        Some(FileFacts { stem, version, is_imported, is_ready_made: !is_imported && !is_source(path) })
    }

    /// Loads the file only if the index has nothing current on it.
    fn clips(&self, file: &PackFile) -> Option<Vec<String>> {
        let (path, version) = (&file.path, file.facts.version);
        self.index.clips(path, version).or_else(|| {
            let clips = self.open(path, version)?.names();
            self.index.learn(path, version, clips.clone());
            Some(clips)
        })
    }

    fn report(&self, file: &str, clash: Clash) {
        report_warning(file, clash);
    }
}

/// A file that Godot is loading into its cache, on another thread.
pub(super) struct Loading {
    path: String,
    pub version: u64,
    is_requested: bool,
}

impl Loading {
    pub(super) fn is_done(&self) -> bool {
        !self.is_requested || loader_thread::is_done(&self.path)
    }

    pub(super) fn finish(mut self, project: &Project) -> Option<Rc<LoadedFile>> {
        let _cached = self.collect();
        project.open(&self.path, self.version)
    }

    fn collect(&mut self) -> Option<Gd<Resource>> {
        std::mem::take(&mut self.is_requested).then(|| loader_thread::collect(&self.path))?
    }
}

impl Drop for Loading {
    /// Godot keeps a request until it is collected.
    fn drop(&mut self) {
        self.collect();
    }
}
