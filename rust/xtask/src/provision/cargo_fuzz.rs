//! `cargo fuzz`, in the build folder.

use std::env::consts::EXE_EXTENSION;
use std::path::PathBuf;

use anyhow::Result;

use crate::{paths, process};

pub fn cargo_fuzz() -> Result<PathBuf> {
    let root = paths::target_dir().join("tools/cargo-fuzz");
    let program = which::which("cargo-fuzz").unwrap_or(root.join("bin/cargo-fuzz").with_extension(EXE_EXTENSION));
    if !program.exists() {
        process::run(process::cargo("install cargo-fuzz --locked --debug --root").arg(root))?;
    }
    Ok(program)
}
