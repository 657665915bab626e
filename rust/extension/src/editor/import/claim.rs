//! Deciding which new files in the clip folders are ours.

use godot::classes::FileAccess;
use rayon::prelude::*;

use super::{batch, job, sidecar};
use crate::engine::{files, report_warning};
use crate::settings;

/// Claims those of `paths` that lie in a clip folder, hold humanoid motion and have no importer yet.
/// Gives those that it looked at and left to Godot.
pub(super) fn claim_new(paths: &[String]) -> Vec<String> {
    let (folders, rig) = (settings::folders(), settings::target_rig());
    let is_new = |path: &&String| {
        folders.iter().any(|folder| path.starts_with(&files::join(folder, "")))
            && !FileAccess::file_exists(&format!("{path}.import"))
    };
    let is_fbx = |path: &&String| job::format_of(path) == Some(understudy_formats::Format::Fbx);
    let new: Vec<_> = paths.iter().filter(is_fbx).filter(is_new).map(|path| (path, files::on_disk(path))).collect();
    let verdicts: Vec<Option<String>> = new.par_iter().map(|(path, file)| why_a_scene(file, **path == rig)).collect();
    let mut scenes = Vec::new();
    for ((path, _), verdict) in new.into_iter().zip(verdicts) {
        match verdict {
            None => sidecar::claim(path),
            Some(reason) => {
                super::ledger::note_scene(path);
                report_warning(path, format!("it stays a scene, because {reason}"));
                scenes.push(path.clone());
            }
        }
    }
    scenes
}

/// A damaged file is claimed too: our importer then says what is wrong, and tries again when it is replaced.
fn why_a_scene(file: &std::path::Path, is_target: bool) -> Option<String> {
    if is_target {
        return Some("it is the target rig".into());
    }
    match job::read(file) {
        Err(understudy_formats::Error::Motion(error)) if error.is_no_humanoid() => Some(error.to_string()),
        Ok(performer) if performer.is_only_a_model() => Some(understudy_motion::Error::NoMotion.to_string()),
        Ok(performer) => {
            batch::keep(file, performer);
            None
        }
        Err(_) => None,
    }
}
