//! Building the libraries and the command.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::notices;
use crate::paths::{self, ADDON};
use crate::release::{Flavour, Platform};
use crate::{files, process};

/// Both builds name both packages, so that their dependencies get the same features and compile once.
const CARGO_BUILD: &str = "build --release -p understudy -p understudy-extension";

#[derive(Clone, Copy, PartialEq)]
pub enum Libraries {
    EditorOnly,
    EditorAndGame,
}

/// Fills the add-on's `bin` folder and builds the `understudy` command.
pub fn build(libraries: Libraries) -> Result<()> {
    let host = Platform::host()?;
    if libraries == Libraries::EditorAndGame {
        process::run(process::cargo(CARGO_BUILD).arg("--no-default-features"))?;
        install(host, Flavour::Game)?;
        install_licences()?;
    }
    // Last, so that the command that stays in the build folder has its default features.
    process::run(&mut process::cargo(CARGO_BUILD))?;
    install(host, Flavour::Editor)
}

/// Builds the library of the add-on in `project`, with the profile that compiles soonest. It never ships.
pub(super) fn build_for_demo(project: &Path) -> Result<()> {
    process::run(&mut process::cargo("build --profile demo -p understudy-extension"))?;
    files::replace(&built_by("demo"), &project.join(ADDON).join(Platform::host()?.library_path(Flavour::Editor)))
}

fn install(host: Platform, flavour: Flavour) -> Result<()> {
    files::replace(&built_by("release"), &paths::repo().join(ADDON).join(host.library_path(flavour)))
}

fn built_by(profile: &str) -> PathBuf {
    paths::target_dir().join(profile).join(format!("{DLL_PREFIX}understudy_godot{DLL_SUFFIX}"))
}

/// An export puts these into the game.
pub(super) fn install_licences() -> Result<()> {
    let addon = paths::repo().join(ADDON);
    files::replace(&paths::repo().join("LICENSE"), &addon.join("LICENSE"))?;
    files::write(&addon.join("THIRD-PARTY.txt"), notices::of_the_extension()?)
}
