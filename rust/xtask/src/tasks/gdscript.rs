//! Static checks of the GDScript.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::{Project, files, paths, process, provision};

pub(super) fn lint() -> Result<()> {
    let repo = paths::repo();
    let generated = [paths::target_dir(), repo.join("target"), repo.join("dist"), repo.join(".git")];
    let mut scripts = Vec::new();
    for entry in fs::read_dir(repo)? {
        let path = entry?.path();
        if !generated.contains(&path) {
            scripts.extend(scripts_below(&path)?);
        }
    }
    scripts.retain(|script| !script.starts_with(repo.join("godot-demo/addons")));
    process::run(Command::new(provision::gdlint()?).args(scripts).current_dir(repo))
}

/// Compiles the scripts of the demo, the add-on and the harness, each at the path that it runs from.
pub(super) fn check_types() -> Result<()> {
    let mut project = Project::without_addon()?;
    let demo = paths::repo().join("godot-demo");
    for file in files::below(&demo)? {
        let relative = file.strip_prefix(&demo)?;
        if !["addons", "animations"].iter().any(|copied| relative.starts_with(copied)) {
            project.copy(&file, relative)?;
        }
    }
    project.install_addon()?;
    project.import()?;
    project.check_types(&scripts_below(&project.path(""))?)
}

fn scripts_below(root: &Path) -> Result<Vec<PathBuf>> {
    let mut files = files::below(root)?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "gd"));
    Ok(files)
}
