//! One platform's binaries.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::inspect::{self, Kind, NEWEST_GLIBC};
use super::toolchain::{Toolchain, triple_of};
use super::{Flavour, Platform, android, macos, web, windows};
use crate::process;

/// Binaries that have passed inspection.
#[derive(Default)]
pub(crate) struct Built {
    pub(crate) libraries: Vec<(Flavour, Vec<u8>)>,
    pub(crate) command: Option<Vec<u8>>,
}

pub(crate) fn build(platform: Platform) -> Result<Built> {
    let (toolchain, mut built) = (Toolchain::install()?, Built::default());
    for &flavour in platform.flavours() {
        for target in targets(platform) {
            let mut cargo = cargo_for(&toolchain, platform, &target)?;
            cargo.args(["--package", "understudy-extension"]);
            // With both flavours, so that the dependencies get the same features and compile once.
            cargo.args(platform.is_desktop().then_some("--package=understudy"));
            process::run(cargo.args((flavour == Flavour::Game).then_some("--no-default-features")))?;
        }
        built.libraries.push((flavour, collect(platform, Kind::Library)?));
    }
    built.command = platform.is_desktop().then(|| collect(platform, Kind::Command)).transpose()?;
    Ok(built)
}

fn targets(platform: Platform) -> Vec<String> {
    let [major, minor] = NEWEST_GLIBC;
    match platform {
        Platform::LinuxX86_64 => vec![format!("x86_64-unknown-linux-gnu.{major}.{minor}")],
        Platform::LinuxArm64 => vec![format!("aarch64-unknown-linux-gnu.{major}.{minor}")],
        Platform::Windows => vec![windows::TRIPLE.into()],
        Platform::MacOs => macos::TRIPLES.map(String::from).into(),
        Platform::Android => vec![android::TRIPLE.into()],
        Platform::Web => vec![web::TRIPLE.into()],
    }
}

fn cargo_for(toolchain: &Toolchain, platform: Platform, target: &str) -> Result<Command> {
    match platform {
        Platform::LinuxX86_64 | Platform::LinuxArm64 => toolchain.zigbuild(target),
        Platform::Windows => windows::cargo(toolchain),
        Platform::MacOs => macos::cargo(toolchain, target),
        Platform::Android => android::cargo(toolchain),
        Platform::Web => web::cargo(toolchain),
    }
}

/// What Cargo has just built, as it ships.
fn collect(platform: Platform, kind: Kind) -> Result<Vec<u8>> {
    let name = match (kind, platform) {
        (Kind::Command, _) => platform.command_name(),
        (Kind::Library, Platform::Windows) => "understudy_godot.dll",
        (Kind::Library, Platform::MacOs) => "libunderstudy_godot.dylib",
        (Kind::Library, Platform::Web) => "understudy_godot.wasm",
        (Kind::Library, _) => "libunderstudy_godot.so",
    };
    let output = |target: &String| Toolchain::build_folder().join(triple_of(target)).join("release").join(name);
    let outputs: Vec<PathBuf> = targets(platform).iter().map(output).collect();
    let bytes = match platform {
        Platform::MacOs => macos::signed_universal(&outputs)?,
        _ => fs::read(&outputs[0]).with_context(|| format!("cannot read {}", outputs[0].display()))?,
    };
    inspect::check(&bytes, platform, kind).with_context(|| format!("{name} for {platform} is not fit to ship"))?;
    Ok(bytes)
}
