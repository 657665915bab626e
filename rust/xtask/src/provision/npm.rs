//! Packages from npm, for the tests.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::{files, paths, process};

/// Installs what `manifest` lists, in the build folder, and gives the `node_modules` that holds it.
pub fn node_modules(manifest: &Path) -> Result<PathBuf> {
    // In one folder, each manifest's install would remove the packages of the others.
    let name = manifest.parent().and_then(Path::file_name).unwrap_or_default();
    let folder = paths::target_dir().join("tools/npm").join(name);
    let _one_at_a_time = files::lock(&folder.with_extension("lock"))?;
    files::write(&folder.join("package.json"), std::fs::read(manifest)?)?;
    let mut npm = Command::new(super::program("npm", "npm")?);
    process::read(
        npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"]).current_dir(&folder),
    )?;
    Ok(folder.join("node_modules"))
}
