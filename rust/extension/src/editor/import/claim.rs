//! Deciding which new files in the clip folders are ours.

use std::path::{Path, PathBuf};

use godot::prelude::*;
use rayon::prelude::*;
use understudy_formats::{Error, SourceReader};
use understudy_motion::{Likeness, Skeleton};

use super::batch::ParsedFiles;
use super::target::{TargetFiles, Targets};
use super::{documents, sidecar};
use crate::editor::file_kinds::{is_gltf_model, is_model};
use crate::engine::files;
use crate::engine::parts::parts;
use crate::settings;

pub(super) enum Verdict {
    Clips,
    /// It stays a scene, whose clips are for the target already.
    ReadyMade,
    /// It stays a scene, and may give a rest pose to the clips beside it.
    Model,
    Scene(SceneReason),
}

#[derive(Debug, thiserror::Error)]
pub(super) enum SceneReason {
    #[error("it is the target rig")]
    IsTheRig,
    #[error("it is part of the target rig")]
    IsPartOfTheRig,
    #[error(transparent)]
    NoHumanoidMotion(understudy_motion::Error),
}

/// Judges those of `paths` that lie in a clip folder and have no importer yet. What it reads goes into `parsed`.
pub(super) fn judge_new(paths: &[String], targets: &Targets, parsed: &ParsedFiles) -> Vec<(String, Verdict)> {
    let folders: Vec<String> = settings::folders().iter().map(|it| GString::from(it).path_join("").into()).collect();
    let is_new =
        |path: &&String| folders.iter().any(|folder| path.starts_with(folder)) && !sidecar::file_of(path).exists();
    let new: Vec<_> = paths.iter().filter(is_new).map(|path| (path.clone(), files::on_disk(path))).collect();
    if new.is_empty() {
        return Vec::new();
    }
    let rig = TargetFiles::of_project();
    let rig_parts = parts(&rig.scene);
    let has_gltf = new.iter().any(|(path, _)| is_gltf_model(path));
    let rig_skeletons = if has_gltf { targets.skeletons(&rig) } else { Vec::new() };
    let judge = |(path, file): (String, PathBuf)| {
        let verdict = if !is_model(&path) {
            Verdict::Clips
        } else if path == rig.scene {
            Verdict::Scene(SceneReason::IsTheRig)
        } else {
            judge_model(&file, rig_parts.contains(&path), is_gltf_model(&path).then_some(&rig_skeletons), parsed)
        };
        (path, verdict)
    };
    new.into_par_iter().map(judge).collect()
}

/// A damaged file is claimed too: our importer then says what is wrong, and tries again when it is replaced.
/// `targets` is given for a kind of file that may be a ready-made pack.
fn judge_model(file: &Path, is_in_rig: bool, targets: Option<&[Skeleton]>, parsed: &ParsedFiles) -> Verdict {
    // Where the target cannot be told yet, the catalog retargets a ready-made pack if need be.
    let suits_target = |own: &Skeleton| {
        targets
            .is_some_and(|all| all.is_empty() || all.iter().any(|target| own.likeness(target) >= Likeness::Compatible))
    };
    match documents::read(&SourceReader::default(), file) {
        Err(Error::Motion(error)) if error.is_no_humanoid() => Verdict::Scene(SceneReason::NoHumanoidMotion(error)),
        Ok((_, performer)) if is_in_rig && performer.is_skinned => Verdict::Scene(SceneReason::IsPartOfTheRig),
        Ok((_, performer)) if performer.is_only_a_model() => Verdict::Model,
        Ok((_, performer)) if suits_target(performer.rig.skeleton()) => Verdict::ReadyMade,
        Ok(_) if targets.is_some() && understudy_formats::is_pack(file) => Verdict::ReadyMade,
        Ok((_, performer)) => {
            parsed.keep(file, performer);
            Verdict::Clips
        }
        Err(_) => Verdict::Clips,
    }
}
