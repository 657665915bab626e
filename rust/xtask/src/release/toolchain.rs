//! The compilers of a release. They are pinned, so that it does not depend on the machine that builds it.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::Platform;
use crate::provision::{cargo_zigbuild, conda_prefix};
use crate::{paths, process};

const RUST_VERSION: &str = "1.94.0";
/// The targets whose standard library conda-forge has. The others' is built from source.
const PREBUILT: [&str; 4] =
    ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu", "aarch64-apple-darwin", "x86_64-apple-darwin"];

pub(super) struct Toolchain {
    rust: PathBuf,
    zigbuild: PathBuf,
}

impl Toolchain {
    pub(super) fn install() -> Result<Self> {
        ensure!(Platform::host()? == Platform::LinuxX86_64, "building for every platform needs Linux on x86-64");
        let packages =
            ["rust".into(), "rust-src".into()].into_iter().chain(PREBUILT.map(|it| format!("rust-std-{it}")));
        let packages: Vec<_> = packages.map(|package| format!("{package}={RUST_VERSION}")).collect();
        Ok(Self { rust: conda_prefix("rust", &packages)?, zigbuild: cargo_zigbuild()? })
    }

    /// Apart from the ordinary build, whose compiler is another.
    pub(super) fn build_folder() -> PathBuf {
        paths::target_dir().join("cross")
    }

    /// `cargo build`, for a target whose linker the caller names. `tools` come last on the PATH.
    pub(super) fn build(&self, triple: &str, tools: Option<&Path>) -> Result<Command> {
        let mut cargo = Command::new(self.rust.join("bin/cargo"));
        self.configure(cargo.args(["build", "--target", triple]), triple, tools)?;
        Ok(cargo)
    }

    /// `cargo build` with Zig's C compiler and linker. A Linux `target` may end in a version of glibc.
    pub(super) fn zigbuild(&self, target: &str) -> Result<Command> {
        let mut cargo = Command::new(&self.zigbuild);
        self.configure(cargo.args(["zigbuild", "--target", target]), triple_of(target), None)?;
        Ok(cargo)
    }

    /// The LLVM tools that come with Rust.
    pub(super) fn llvm_tool(&self, name: &str) -> PathBuf {
        self.rust.join("lib/rustlib/x86_64-unknown-linux-gnu/bin").join(name)
    }

    pub(super) fn rust_source(&self) -> PathBuf {
        self.rust.join("lib/rustlib/src/rust")
    }

    fn configure(&self, cargo: &mut Command, triple: &str, tools: Option<&Path>) -> Result<()> {
        process::in_workspace(cargo).args(["--release", "--locked"]);
        if !PREBUILT.contains(&triple) {
            cargo.arg("-Zbuild-std");
        }
        // That flag needs this. It is set for every target, or the build scripts that they share would run again.
        cargo.env("RUSTC_BOOTSTRAP", "1");
        cargo.env("CARGO", self.rust.join("bin/cargo")).env("RUSTC", self.rust.join("bin/rustc"));
        cargo.env("CARGO_TARGET_DIR", Self::build_folder()).env("PATH", self.search_path(tools)?);
        // On arm64, C compilers fuse a multiplication with an addition, and an FBX would be read to other numbers.
        cargo.env("CFLAGS", "-ffp-contract=off");
        set_rust_flags(cargo, &[]);
        Ok(())
    }

    fn search_path(&self, tools: Option<&Path>) -> Result<OsString> {
        let (ours, users) = ([self.rust.join("bin"), self.zigbuild.with_file_name("")], env::var_os("PATH"));
        let users = users.iter().flat_map(env::split_paths);
        Ok(env::join_paths(ours.into_iter().chain(users).chain(tools.map(Path::to_owned)))?)
    }
}

/// Replaces any flags of the user's: one such as `target-cpu=native` would spoil a release.
pub(super) fn set_rust_flags(cargo: &mut Command, flags: &[&str]) {
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
}

/// Without any version of glibc.
pub(super) fn triple_of(target: &str) -> &str {
    target.split_once('.').map_or(target, |(triple, _)| triple)
}
