//! Programs from Debian's packages.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{files, paths, process};

/// Finds `name` on the PATH. If it is missing and we are root on Debian, installs `package` first.
pub fn program(name: &str, package: &str) -> Result<PathBuf> {
    if let Ok(path) = which::which(name) {
        return Ok(path);
    }
    install(package).with_context(|| format!("`{name}` is needed, and is not on the PATH"))?;
    which::which(name).with_context(|| format!("the package {package} did not put `{name}` on the PATH"))
}

/// Debian's Chromium. Elsewhere None, since a capture finds the user's own browser.
pub fn chromium() -> Result<Option<PathBuf>> {
    has_apt().then(|| program("chromium", "chromium")).transpose()
}

pub(super) fn has_apt() -> bool {
    Path::new("/etc/debian_version").exists()
}

pub(super) fn install(package: &str) -> Result<()> {
    ensure!(has_apt(), "install what Debian calls {package}, then try again");
    let is_root = process::read(Command::new("id").arg("-u"))? == "0";
    ensure!(is_root, "run `sudo apt-get install {package}`, then try again");

    let _one_at_a_time = files::lock(&paths::target_dir().join("tools/apt.lock"))?;
    process::announce(&format!("Installing {package}"));
    apt_get(&["update"])?;
    apt_get(&["install", "--yes", "--no-install-recommends", package])
}

fn apt_get(arguments: &[&str]) -> Result<()> {
    process::run(Command::new("apt-get").arg("-qq").args(arguments).env("DEBIAN_FRONTEND", "noninteractive"))
}
