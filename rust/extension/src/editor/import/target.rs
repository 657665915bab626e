//! The target rig, as Godot imported it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use godot::classes::resource_loader::CacheMode;
use godot::classes::{FileAccess, ResourceLoader};
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use understudy_catalog::Character;
use understudy_motion::{Rig, Skeleton, Skin};

use super::sidecar;
use crate::editor::file_kinds::is_model;
use crate::editor::options::Options;
use crate::engine::character::{self, with_instance};
use crate::engine::files::{self, Stamp};
use crate::engine::parts::{is_unimported, parts};
use crate::engine::{bone_map, report_warning};
use crate::problem::Problem;
use crate::settings::{self, TARGET_RIG};

#[derive(Debug, thiserror::Error)]
#[error("the target rig {scene} cannot be used: {cause}")]
pub(in crate::editor) struct TargetError {
    scene: String,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("it does not exist. Set {TARGET_RIG} to your character's scene")]
    Missing,
    #[error("it is imported as clips, not as a scene. Change that in the Import dock")]
    ImportedAsClips,
    #[error("it does not load as a scene. Set {TARGET_RIG} to your character's scene")]
    NotAScene,
    #[error("it has no Skeleton3D. Set {TARGET_RIG} to a scene that has one")]
    NoSkeleton,
    #[error(transparent)]
    BoneMap(#[from] Problem),
    #[error(transparent)]
    Skeleton(#[from] understudy_motion::Error),
}

/// The paths of a rig's scene and of its `BoneMap`. Either may be empty.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::editor) struct TargetFiles {
    pub scene: String,
    bone_map: String,
}

impl TargetFiles {
    pub fn of_project() -> Self {
        Self::default().resolve()
    }

    /// As the user gave them, so that an id still leads to a file that has moved.
    pub(super) fn named_in(options: &Options) -> Self {
        let [scene, bone_map] = ["target_rig", "target_bone_map"].map(|name| options.text(name).ok().flatten());
        Self { scene: scene.unwrap_or_default(), bone_map: bone_map.unwrap_or_default() }
    }

    /// Turns ids into paths, and fills in the project's settings. The project's bone map is for its own rig alone.
    pub(super) fn resolve(self) -> Self {
        let (scene, bone_map) = (files::normalize(&self.scene), files::normalize(&self.bone_map));
        match (scene.is_empty(), bone_map.is_empty()) {
            (true, true) => Self { scene: settings::target_rig(), bone_map: settings::target_bone_map() },
            (true, false) => Self { scene: settings::target_rig(), bone_map },
            (false, _) => Self { scene, bone_map },
        }
    }
}

pub(in crate::editor) struct Target {
    pub character: Character,
    pub rig: Rig,
    pub fingerprint: u64,
}

impl Target {
    /// Without a scene, it is the built-in mannequin.
    pub(super) fn read(files: &TargetFiles) -> Result<Self, TargetError> {
        let read = || {
            let (mut character, skin) = read_character(&files.scene)?;
            character.roles = bone_map::load(&files.bone_map)?;
            let rig = character.rig()?.with_skin(&skin);
            character.girths = rig.shape().girths();
            rig.warnings().iter().for_each(|warning| report_warning(&files.scene, warning));
            Ok(Self { fingerprint: character.fingerprint(), rig, character })
        };
        read().map_err(|cause| TargetError { scene: files.scene.clone(), cause })
    }
}

/// The targets that have been read. Each is kept until one of its files changes.
#[derive(Default)]
pub(in crate::editor) struct Targets(RefCell<BTreeMap<TargetFiles, Loaded>>);

struct Loaded {
    /// The files that it was read from, as they were.
    stamps: Vec<(String, [Stamp; 2])>,
    target: Result<Arc<Target>, Arc<TargetError>>,
}

impl Targets {
    pub fn load(&self, files: &TargetFiles) -> Result<Arc<Target>, Arc<TargetError>> {
        self.current(files).unwrap_or_else(|| {
            let target = Target::read(files).map(Arc::new).map_err(Arc::new);
            let mut paths = parts(&files.scene);
            paths.extend(Some(files.bone_map.clone()).filter(|path| !path.is_empty()));
            let stamps = paths.into_iter().map(|path| (path.clone(), Stamp::of_resource(&path))).collect();
            self.0.borrow_mut().insert(files.clone(), Loaded { stamps, target: target.clone() });
            target
        })
    }

    fn current(&self, files: &TargetFiles) -> Option<Result<Arc<Target>, Arc<TargetError>>> {
        let all = self.0.borrow();
        let Loaded { stamps, target } = all.get(files)?;
        stamps.iter().all(|(path, stamp)| Stamp::of_resource(path) == *stamp).then(|| target.clone())
    }

    /// What has to be imported before the target can be loaded, in that order. A clip can come before its rig in the
    /// editor's queue. Clips that the scene refers to are no part of the rig.
    pub(super) fn unimported_parts(&self, files: &TargetFiles) -> Vec<String> {
        if self.current(files).is_some() || !FileAccess::file_exists(&files.scene) {
            return Vec::new();
        }
        parts(&files.scene).into_iter().rev().filter(|path| is_unimported(path) && !gives_clips(path)).collect()
    }

    /// The skeletons in the rig's own model files, which can be read before Godot has imported anything.
    pub(super) fn skeletons(&self, files: &TargetFiles) -> Vec<Skeleton> {
        let parts = parts(&files.scene);
        let models = parts.iter().filter(|path| is_model(path) && !gives_clips(path));
        let read = models.filter_map(|path| understudy_formats::read(&files::on_disk(path)).ok());
        let mut skeletons: Vec<Skeleton> = read.map(|document| document.source.skeleton).collect();
        if skeletons.is_empty() && !parts.iter().any(|path| is_unimported(path)) {
            skeletons.extend(self.load(files).map(|target| target.character.skeleton.clone()));
        }
        skeletons
    }
}

fn gives_clips(path: &str) -> bool {
    sidecar::options_of(path).is_some()
}

fn read_character(path: &str) -> Result<(Character, Skin), Cause> {
    if path.is_empty() {
        godot_print!("Understudy: {TARGET_RIG} is not set, so clips are for the built-in mannequin.");
        return Ok(character::mannequin());
    } else if !FileAccess::file_exists(path) {
        return Err(Cause::Missing);
    } else if gives_clips(path) {
        return Err(Cause::ImportedAsClips);
    }
    let loaded = ResourceLoader::singleton().load_ex(path).cache_mode(CacheMode::IGNORE_DEEP).done();
    let scene = loaded.and_then(|resource| resource.try_cast::<PackedScene>().ok()).ok_or(Cause::NotAScene)?;
    Ok(with_instance(&scene, character::in_scene).flatten().ok_or(Cause::NoSkeleton)??)
}
