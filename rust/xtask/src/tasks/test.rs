//! Every check, the quickest first.

use std::{env, fs};

use anyhow::Result;

use super::{Libraries, build, gdscript};
use crate::process::{self, cargo};
use crate::provision;

pub fn test() -> Result<()> {
    // Before the long builds, so that a missing Godot is reported at once.
    let godot = provision::godot()?;

    step("Format", || process::run(&mut cargo("fmt --all --check")))?;
    step("GDScript lints", gdscript::lint)?;
    step("Clippy", || process::run(&mut cargo("clippy --workspace --all-targets --all-features -- -D warnings")))?;
    step("Clippy, game library", || {
        process::run(&mut cargo("clippy -p understudy-extension --no-default-features -- -D warnings"))
    })?;
    step("Build", || build(Libraries::EditorAndGame))?;
    // After the build, because the scripts name the extension's classes.
    step("GDScript types", gdscript::check_types)?;
    step("Tests", || {
        make_way_for_rebuild()?;
        process::run(cargo("test --workspace --no-fail-fast").env("GODOT", godot))
    })
}

fn step(title: &str, action: impl FnOnce() -> Result<()>) -> Result<()> {
    eprintln!("\n== {title}");
    action()
}

/// `cargo test` rebuilds this very program. Windows cannot overwrite it while it runs, but can rename it.
fn make_way_for_rebuild() -> Result<()> {
    if cfg!(windows) {
        let running = env::current_exe()?;
        fs::rename(&running, running.with_extension("old.exe"))?;
    }
    Ok(())
}
