//! Where things are.

use std::env;
use std::path::{Path, PathBuf};
use std::thread;

use crate::process::announce;

/// The add-on's folder, within the repository and within a Godot project.
pub const ADDON: &str = "addons/understudy";

/// The root of the repository.
pub fn repo() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask is two folders below the root")
}

/// Cargo's build folder.
pub fn target_dir() -> PathBuf {
    repo().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// The `understudy` command, as `cargo xtask build` leaves it.
pub fn cli() -> PathBuf {
    target_dir().join("release").join(format!("understudy{}", env::consts::EXE_SUFFIX))
}

/// What a release offers for download.
pub fn dist() -> PathBuf {
    repo().join("dist")
}

/// The add-on's zip, as `cargo xtask package` leaves it.
pub fn package() -> PathBuf {
    dist().join("understudy.zip")
}

/// The folder of other people's files that `$UNDERSTUDY_SHARED` names. Without it, reports the calling test as skipped.
pub fn shared() -> Option<PathBuf> {
    let folder = env::var_os("UNDERSTUDY_SHARED").map(|folder| repo().join(folder));
    if folder.is_none() {
        announce(&format!("skipped {}: UNDERSTUDY_SHARED is not set", thread::current().name().unwrap_or("a test")));
    }
    folder
}

/// This machine's architecture, as Godot spells it in file names.
pub(crate) fn godot_arch() -> &'static str {
    if cfg!(target_arch = "aarch64") { "arm64" } else { env::consts::ARCH }
}
