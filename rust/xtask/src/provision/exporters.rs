//! Blender and assimp. Those on the PATH are often too old: assimp 5.2 cannot read the FBX files that it writes.

use std::env::{self, consts};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::debian;
use crate::{paths, process};

/// `$BLENDER`, else a private copy of Debian's.
pub fn blender() -> Result<PathBuf> {
    chosen_or_unpacked("blender").context("install Blender 5 or later, and set BLENDER to its executable")
}

/// `$ASSIMP`, else a private copy of Debian's.
pub fn assimp() -> Result<PathBuf> {
    chosen_or_unpacked("assimp").context("install assimp 6 or later, and set ASSIMP to its executable")
}

fn chosen_or_unpacked(program: &str) -> Result<PathBuf> {
    if let Some(name) = env::var_os(program.to_uppercase()).filter(|name| !name.is_empty()) {
        return which::which(&name).with_context(|| format!("cannot use {}", name.display()));
    }
    ensure!(debian::has_apt() && consts::ARCH == "x86_64", "{program} can only be fetched on x86-64 Debian");
    let mut unpack = Command::new(paths::repo().join("tools/debian-app"));
    process::read(unpack.arg(program).stderr(Stdio::inherit())).map(PathBuf::from)
}
