//! Binaries for Windows that need nothing of Visual Studio's: they use the C runtime that is part of Windows.

use std::process::Command;

use anyhow::Result;
use serde_json::json;

use super::inspect::ENTRY_SYMBOL;
use super::toolchain::Toolchain;
use crate::files;

pub(super) const TRIPLE: &str = "x86_64-pc-windows-gnullvm";

pub(super) fn cargo(toolchain: &Toolchain) -> Result<Command> {
    // Rust's own list does not reach Zig, which would then export every symbol: more than a DLL can have.
    let exports = Toolchain::build_folder().join("exports.def");
    files::write(&exports, format!("EXPORTS\n{ENTRY_SYMBOL}\n"))?;
    let flags = json!([format!("-Clink-arg={}", exports.display())]);

    let mut cargo = toolchain.zigbuild(TRIPLE)?;
    cargo.args(["-Zprofile-rustflags", "--config"]);
    cargo.arg(format!("profile.release.package.understudy-extension.rustflags={flags}"));
    Ok(cargo)
}
