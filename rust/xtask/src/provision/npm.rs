//! Packages from npm, for test pages.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::{files, paths, process};

/// Installs what `manifest` lists, in the build folder, and gives the `node_modules` that holds it.
pub fn node_modules(manifest: &Path) -> Result<PathBuf> {
    let folder = paths::target_dir().join("tools/npm");
    let _one_at_a_time = files::lock(&folder.with_extension("lock"))?;
    files::write(&folder.join("package.json"), std::fs::read(manifest)?)?;
    let mut npm = Command::new(super::program("npm", "npm")?);
    process::read(
        npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"]).current_dir(&folder),
    )?;
    Ok(folder.join("node_modules"))
}
