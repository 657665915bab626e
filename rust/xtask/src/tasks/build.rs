//! The release build.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, OS};

use anyhow::Result;

use super::notices;
use crate::paths::{self, ADDON};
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
    if libraries == Libraries::EditorAndGame {
        process::run(process::cargo(CARGO_BUILD).arg("--no-default-features"))?;
        install("game")?;
        install_licences()?;
    }
    // Last, so that the command that stays in the build folder has its default features.
    process::run(&mut process::cargo(CARGO_BUILD))?;
    install("editor")
}

fn install(flavour: &str) -> Result<()> {
    let built = paths::target_dir().join("release").join(format!("{DLL_PREFIX}understudy_godot{DLL_SUFFIX}"));
    files::replace(&built, &paths::repo().join(ADDON).join(library_path(flavour)))
}

/// An export puts these into the game.
fn install_licences() -> Result<()> {
    let addon = paths::repo().join(ADDON);
    files::replace(&paths::repo().join("LICENSE"), &addon.join("LICENSE"))?;
    files::write(&addon.join("THIRD-PARTY.txt"), notices::of_the_extension()?)
}

fn library_path(flavour: &str) -> String {
    format!("bin/{DLL_PREFIX}understudy.{OS}.{flavour}.{}{DLL_SUFFIX}", paths::godot_arch())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manifest_names_the_libraries_that_we_build() -> Result<()> {
        let manifest = std::fs::read_to_string(paths::repo().join(ADDON).join("understudy.gdextension"))?;
        for (feature, flavour) in [("editor", "editor"), ("template", "game")] {
            let entry = format!("{OS}.{feature}.{} = \"{}\"", paths::godot_arch(), library_path(flavour));
            assert!(manifest.contains(&entry), "the manifest lacks {entry}");
        }
        Ok(())
    }
}
