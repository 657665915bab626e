//! Programs from conda-forge, each set in a folder of its own.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{files, paths, process};

/// Installs `packages`, which are pinned as `name=version`, and gives their prefix.
pub(crate) fn conda_prefix(name: &str, packages: &[impl AsRef<str>]) -> Result<PathBuf> {
    let prefix = paths::target_dir().join("tools").join(name);
    let packages: Vec<&str> = packages.iter().map(AsRef::as_ref).collect();
    // Written last, so that an interrupted or outdated install is made again.
    let (receipt, wanted) = (prefix.join("installed.txt"), packages.join(" "));
    if std::fs::read_to_string(&receipt).is_ok_and(|installed| installed == wanted) {
        return Ok(prefix);
    }
    let micromamba = which::which("micromamba")
        .with_context(|| format!("`micromamba` is needed to install {wanted}: see https://mamba.readthedocs.io"))?;
    process::announce(&format!("Installing {wanted} into {}", prefix.display()));
    let mut create = Command::new(micromamba);
    create.args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"]);
    process::run(create.arg(&prefix).args(packages))?;
    files::write(&receipt, wanted)?;
    Ok(prefix)
}
