//! Universal, signed binaries for macOS, without Apple's SDK.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::inspect::NEWEST_MACOS;
use super::toolchain::{Toolchain, set_rust_flags};
use crate::process;
use crate::provision::conda_prefix;

pub(super) const TRIPLES: [&str; 2] = ["aarch64-apple-darwin", "x86_64-apple-darwin"];
const CCTOOLS_PREFIX: &str = "bin/x86_64-apple-darwin13.4.0-";

pub(super) fn cargo(toolchain: &Toolchain, triple: &str) -> Result<Command> {
    let mut cargo = toolchain.zigbuild(triple)?;
    cargo.env("MACOSX_DEPLOYMENT_TARGET", format!("{NEWEST_MACOS}.0"));
    let room_for_a_signature = "-Clink-arg=-Wl,-headerpad,0x100";
    // By default a library is named after its path on the machine that built it.
    let name = "-Clink-arg=-Wl,-install_name,@rpath/libunderstudy.dylib";
    set_rust_flags(&mut cargo, &[room_for_a_signature, name]);
    Ok(cargo)
}

/// Signs each architecture's file ad hoc, and joins them.
pub(super) fn signed_universal(thin_files: &[PathBuf]) -> Result<Vec<u8>> {
    let tools = conda_prefix("macos", &["cctools_impl_osx-64=1030.6.3", "sigtool=0.1.3"])?;
    let cctool = |name: &str| tools.join(format!("{CCTOOLS_PREFIX}{name}"));
    let scratch = tempfile::tempdir()?;
    let universal = scratch.path().join("universal");

    let mut lipo = Command::new(cctool("lipo"));
    lipo.arg("-create").arg("-output").arg(&universal);
    for (index, file) in thin_files.iter().enumerate() {
        let signed = scratch.path().join(index.to_string());
        fs::copy(file, &signed)?;
        let mut codesign = Command::new(tools.join("bin/sigtool-codesign"));
        codesign.env("CODESIGN_ALLOCATE", cctool("codesign_allocate"));
        process::run(codesign.args(["--force", "--sign", "-", "--identifier", "understudy"]).arg(&signed))?;
        lipo.arg(signed);
    }
    process::run(&mut lipo)?;
    Ok(fs::read(universal)?)
}
