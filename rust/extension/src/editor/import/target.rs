//! The target rig, as Godot imported it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use godot::classes::resource_loader::CacheMode;
use godot::classes::{FileAccess, ResourceLoader};
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use understudy_motion::{Rig, Skeleton};

use super::{job, lock, sidecar};
use crate::editor::options::Options;
use crate::engine::character::{self, with_instance};
use crate::engine::files::{self, Stamp};
use crate::engine::parts::{is_unimported, parts};
use crate::engine::{bone_map, report_warning};
use crate::settings;
use understudy_catalog::Character;

static LOADED: Mutex<BTreeMap<Choice, Loaded>> = Mutex::new(BTreeMap::new());

/// The paths of a rig's scene and of its `BoneMap`. Either may be empty.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::editor) struct Choice {
    pub scene: String,
    bone_map: String,
}

impl Choice {
    /// As the user gave them, so that an id still leads to a file that has moved.
    pub(super) fn of_file(options: &Options) -> Self {
        let [scene, bone_map] = ["target_rig", "target_bone_map"].map(|name| options.text(name).ok().flatten());
        Self { scene: scene.unwrap_or_default(), bone_map: bone_map.unwrap_or_default() }
    }

    /// Whether it can be loaded without importing anything.
    pub(super) fn is_ready(&self) -> bool {
        let choice = self.clone().or_the_projects();
        let is_loaded = lock(&LOADED).get(&choice).is_some_and(|known| known.target.is_ok());
        is_loaded || !parts(&choice.scene).iter().any(|path| is_unimported(path) && !gives_clips(path))
    }

    /// The project's bone map is for the project's rig alone.
    pub fn or_the_projects(self) -> Self {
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

#[derive(Clone)]
struct Loaded {
    /// The files that it was read from, as they were.
    files: Vec<(String, [Stamp; 2])>,
    target: Result<Arc<Target>, String>,
}

/// Without a scene, it is the built-in mannequin.
///
/// A clip can come before its rig in the editor's queue, so `import` is called for each part that is not imported yet.
pub(in crate::editor) fn load(choice: &Choice, import: &dyn Fn(&str)) -> Result<Arc<Target>, String> {
    let is_current = |known: &Loaded| known.files.iter().all(|(path, stamp)| Stamp::of_resource(path) == *stamp);
    let known = lock(&LOADED).get(choice).cloned();
    if let Some(known) = known.filter(is_current) {
        return known.target;
    }
    let target = read(choice, import).map(Arc::new);
    let target = target.map_err(|cause| format!("the target rig {} cannot be used: {cause}", choice.scene));
    let mut parts = parts(&choice.scene);
    parts.extend(Some(choice.bone_map.clone()).filter(|path| !path.is_empty()));
    let files = parts.into_iter().map(|path| (path.clone(), Stamp::of_resource(&path))).collect();
    lock(&LOADED).insert(choice.clone(), Loaded { files, target: target.clone() });
    target
}

fn read(choice: &Choice, import: &dyn Fn(&str)) -> Result<Target, String> {
    let mut character = if choice.scene.is_empty() {
        godot_print!("Understudy: {} is not set, so clips are for the built-in mannequin.", settings::TARGET_RIG);
        character::mannequin()
    } else {
        prepare(&choice.scene, import)?;
        read_scene(&choice.scene)?
    };
    character.roles = bone_map::load(&choice.bone_map).map_err(|error| error.to_string())?;
    let rig = character.rig().map_err(|error| error.to_string())?;
    rig.humanoid().warning().inspect(|warning| report_warning(&choice.scene, warning));
    Ok(Target { fingerprint: character.fingerprint(), rig, character })
}

fn gives_clips(path: &str) -> bool {
    files::sidecar(path).as_ref().is_some_and(sidecar::is_ours)
}

/// The skeletons in the rig's own model files, which can be read before Godot has imported anything.
pub(super) fn skeletons(choice: &Choice) -> Vec<Skeleton> {
    let parts = parts(&choice.scene);
    let models = parts.iter().filter(|path| job::is_model(path) && !gives_clips(path));
    let read = models.filter_map(|path| understudy_formats::read(&files::on_disk(path)).ok());
    let mut skeletons: Vec<Skeleton> = read.map(|document| document.source.skeleton).collect();
    if skeletons.is_empty() && !parts.iter().any(|path| is_unimported(path)) {
        skeletons.extend(load(choice, &|_| {}).map(|target| target.character.skeleton.clone()));
    }
    skeletons
}

/// Makes sure that `scene` can be loaded. It may well refer to clips, and those are no part of the rig.
fn prepare(scene: &str, import: &dyn Fn(&str)) -> Result<(), String> {
    if !FileAccess::file_exists(scene) {
        return Err(format!("{scene} does not exist. Set {} to your character's scene", settings::TARGET_RIG));
    } else if gives_clips(scene) {
        return Err(format!("{scene} is imported as clips, not as a scene. Change that in the Import dock"));
    }
    parts(scene).iter().rev().filter(|path| is_unimported(path) && !gives_clips(path)).for_each(|path| import(path));
    Ok(())
}

fn read_scene(path: &str) -> Result<Character, String> {
    let loaded = ResourceLoader::singleton().load_ex(path).cache_mode(CacheMode::IGNORE_DEEP).done();
    let scene = loaded.and_then(|resource| resource.try_cast::<PackedScene>().ok());
    let scene = scene.ok_or_else(|| {
        format!("it does not load as a scene. Set {} to your character's scene", settings::TARGET_RIG)
    })?;
    let character = with_instance(&scene, character::in_scene).flatten();
    let character = character
        .ok_or_else(|| format!("it has no Skeleton3D. Set {} to a scene that has one", settings::TARGET_RIG))?;
    character.map_err(|error| error.to_string())
}
