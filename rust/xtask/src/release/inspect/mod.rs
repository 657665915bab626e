//! What a binary's own headers tell of whether it will load.

mod elf;
mod mach_o;
mod pe;
mod wasm;

use anyhow::{Result, ensure};

use super::Platform;

/// The newest that a binary may ask for: the one that Godot's own builds need.
pub(super) const NEWEST_GLIBC: [u32; 2] = [2, 28];
/// The newest that a binary may ask for: the first for arm64.
pub(super) const NEWEST_MACOS: u32 = 11;
/// Google Play refuses a library that is aligned to smaller pages.
pub(super) const ANDROID_PAGE_SIZE: u64 = 16384;
/// As the manifest names it.
pub(super) const ENTRY_SYMBOL: &str = "gdext_rust_init";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Library,
    Command,
}

pub(super) fn check(bytes: &[u8], platform: Platform, kind: Kind) -> Result<()> {
    match platform {
        Platform::LinuxX86_64 => elf::check_linux(bytes, goblin::elf::header::EM_X86_64, kind),
        Platform::LinuxArm64 => elf::check_linux(bytes, goblin::elf::header::EM_AARCH64, kind),
        Platform::Android => elf::check_android(bytes),
        Platform::Windows => pe::check(bytes, kind),
        Platform::MacOs => mach_o::check(bytes, kind),
        Platform::Web => wasm::check(bytes),
    }
}

fn check_entry<'a>(kind: Kind, mut exports: impl Iterator<Item = &'a str>) -> Result<()> {
    ensure!(kind == Kind::Command || exports.any(|name| name == ENTRY_SYMBOL), "it does not export {ENTRY_SYMBOL}");
    Ok(())
}

fn check_imports(libraries: &[&str], is_part_of_the_system: impl Fn(&str) -> bool) -> Result<()> {
    let foreign: Vec<_> = libraries.iter().copied().filter(|name| !is_part_of_the_system(name)).collect();
    ensure!(foreign.is_empty(), "it needs {}, which the system may lack", foreign.join(" and "));
    Ok(())
}
