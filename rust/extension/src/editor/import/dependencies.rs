//! What an import depends on, apart from what Godot watches: the file and its options.

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::classes::ProjectSettings;
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use understudy_formats::Format;
use xxhash_rust::xxh3::xxh3_64;

use super::file_options::follows_project_root_motion;
use super::target::{TargetFiles, Targets};
use crate::editor::addon;
use crate::editor::options::Options;
use crate::engine::files::{self, Stamp};
use crate::settings;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Dependencies {
    follows_project_root_motion: bool,
    target: TargetFiles,
    files: Vec<String>,
    /// A folder whose models may give a rest pose.
    model_folder: Option<String>,
}

impl Dependencies {
    /// Works for options that are wrong too, since a change elsewhere may mend them.
    pub(super) fn of(path: &str, options: &VarDictionary) -> Self {
        let options = Options::among_others(options);
        let named = ["bone_map", "reference_file"].into_iter().filter_map(|name| options.text(name).ok().flatten());
        let companions = understudy_formats::companions(&files::on_disk(path)).into_iter();
        let companions = companions.map(|file| ProjectSettings::singleton().localize_path(&*file.to_string_lossy()));
        Self {
            follows_project_root_motion: follows_project_root_motion(&options),
            target: TargetFiles::named_in(&options),
            files: named.chain(companions.map(String::from)).collect(),
            model_folder: None,
        }
    }

    pub(super) fn add_file(&mut self, path: &str) {
        self.files.push(path.into());
    }

    pub(super) fn add_models_beside(&mut self, path: &str) {
        self.model_folder = Some(GString::from(path).get_base_dir().into());
    }

    fn stamps(&self) -> Vec<Stamp> {
        let mut watched: Vec<_> = self.files.iter().map(|path| files::on_disk(&files::normalize(path))).collect();
        if let Some(folder) = &self.model_folder {
            let beside = files::on_disk(folder).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            watched.extend(beside.filter(|file| matches!(Format::of(file), Some((Format::Fbx | Format::Gltf, _)))));
        }
        watched.sort();
        watched.iter().map(|file| Stamp::of(file)).collect()
    }
}

/// A fingerprint is a hash of the present state of an import's dependencies, and of the code that imports.
pub(super) struct Fingerprints {
    /// Taken as the editor opens, since an upgrade may replace the file while the old code still runs.
    library_hash: u64,
    /// Most files have the same dependencies.
    known: RefCell<BTreeMap<Dependencies, u64>>,
}

impl Fingerprints {
    pub(super) fn new() -> Self {
        Self { library_hash: addon::library_hash(), known: RefCell::default() }
    }

    pub(super) fn of(&self, dependencies: &Dependencies, targets: &Targets) -> u64 {
        if let Some(&known) = self.known.borrow().get(dependencies) {
            return known;
        }
        let target = targets.load(&dependencies.target.clone().resolve());
        let target = target.map(|target| target.fingerprint).map_err(|error| error.to_string());
        let root_motion = dependencies.follows_project_root_motion.then(settings::root_motion);
        let state = (self.library_hash, target, root_motion, dependencies.stamps());
        let fingerprint = xxh3_64(&serde_json::to_vec(&state).unwrap_or_default());
        self.known.borrow_mut().insert(dependencies.clone(), fingerprint);
        fingerprint
    }

    /// For when files or settings may have changed.
    pub(super) fn forget(&self) {
        self.known.take();
    }
}
