//! Deciding which new files in the clip folders are ours.

use std::path::Path;

use godot::classes::FileAccess;
use godot::prelude::*;
use rayon::prelude::*;
use understudy_formats::{Error, SourceReader};
use understudy_motion::{Likeness, Skeleton};

use super::target::{self, Choice};
use super::{batch, job, ledger, sidecar};
use crate::engine::parts::parts;
use crate::engine::{files, report_warning};
use crate::settings;

enum Verdict {
    Clips,
    /// Its clips play on the target as they are.
    ReadyMade,
    Scene(String),
}

pub(super) fn is_gltf(path: &str) -> bool {
    job::is_model(path) && job::format_of(path) == Some(understudy_formats::Format::Gltf)
}

/// Claims those of `paths` that lie in a clip folder, hold humanoid motion and have no importer yet.
/// Gives those that it looked at and left to Godot.
pub(super) fn claim_new(paths: &[String]) -> Vec<String> {
    let folders = settings::folders();
    let is_new = |path: &&String| {
        folders.iter().any(|folder| path.starts_with(&files::join(folder, "")))
            && !FileAccess::file_exists(&format!("{path}.import"))
    };
    let new: Vec<_> = paths.iter().filter(is_new).map(|path| (path, files::on_disk(path))).collect();
    if new.is_empty() {
        return Vec::new();
    }
    let rig = Choice::default().or_the_projects();
    let rig_parts = parts(&rig.scene);
    let rig_skeletons = if new.iter().any(|(path, _)| is_gltf(path)) { target::skeletons(&rig) } else { Vec::new() };
    let judge = |(path, file): &(&String, std::path::PathBuf)| match () {
        () if !job::is_model(path) => Verdict::Clips,
        () if **path == rig.scene => Verdict::Scene("it is the target rig".into()),
        () => judge_model(file, rig_parts.contains(path), is_gltf(path).then_some(&rig_skeletons)),
    };
    let verdicts: Vec<Verdict> = new.par_iter().map(judge).collect();

    let mut left = Vec::new();
    for ((path, _), verdict) in new.into_iter().zip(verdicts) {
        match verdict {
            Verdict::Clips => {
                sidecar::claim(path);
                continue;
            }
            Verdict::ReadyMade => godot_print!("Understudy: {path} stays a scene, and is a ready-made pack."),
            Verdict::Scene(reason) => report_warning(path, format!("it stays a scene, because {reason}")),
        }
        ledger::note_scene(path);
        left.push(path.clone());
    }
    left
}

/// A damaged file is claimed too: our importer then says what is wrong, and tries again when it is replaced.
/// `targets` is given for a kind of file that may be a ready-made pack.
fn judge_model(file: &Path, is_in_rig: bool, targets: Option<&Vec<Skeleton>>) -> Verdict {
    // Where the target cannot be told yet, the catalog retargets a ready-made pack if need be.
    let fits = |own: &Skeleton| {
        targets
            .is_some_and(|all| all.is_empty() || all.iter().any(|target| own.likeness(target) >= Likeness::Compatible))
    };
    match SourceReader::default().read(file) {
        Err(Error::Motion(error)) if error.is_no_humanoid() => Verdict::Scene(error.to_string()),
        Ok((_, performer)) if is_in_rig && performer.is_skinned => {
            Verdict::Scene("it is part of the target rig".into())
        }
        Ok((_, performer)) if performer.is_only_a_model() => {
            Verdict::Scene(understudy_motion::Error::NoMotion.to_string())
        }
        Ok((_, performer)) if fits(performer.rig.skeleton()) => Verdict::ReadyMade,
        Ok(_) if targets.is_some() && understudy_formats::is_pack(file) => Verdict::ReadyMade,
        Ok((_, performer)) => {
            batch::keep(file, performer);
            Verdict::Clips
        }
        Err(_) => Verdict::Clips,
    }
}

/// Gives the project's rig back to the scene importer, if it was claimed before it became the rig. Tells its path.
pub(super) fn release_rig() -> Option<String> {
    let rig = Some(settings::target_rig()).filter(|rig| job::is_model(rig) && sidecar::release(rig))?;
    report_warning(&rig, "it is a scene again, because it is the target rig");
    ledger::note_scene(&rig);
    Some(rig)
}
