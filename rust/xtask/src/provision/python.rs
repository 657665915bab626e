//! Programs from PyPI, each in a Python environment of its own.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::debian;
use crate::{paths, process};

/// The GDScript linter.
pub fn gdlint() -> Result<PathBuf> {
    python_program("gdlint", &["gdtoolkit==4.5.0"])
}

/// Cargo with Zig as its C compiler and linker. Zig brings the C libraries of Linux, Windows and macOS.
pub(crate) fn cargo_zigbuild() -> Result<PathBuf> {
    python_program("cargo-zigbuild", &["cargo-zigbuild==0.24.0", "ziglang==0.15.2"])
}

/// Holds `zig` and its `lib`.
pub(crate) fn zig_folder() -> Result<PathBuf> {
    let mut python = Command::new(cargo_zigbuild()?.with_file_name("python"));
    Ok(process::read(python.args(["-c", "import ziglang; print(ziglang.__path__[0])"]))?.into())
}

/// A folder with MediaPipe's wheel in it, unpacked. Only its models are used, so any platform's will do.
pub fn mediapipe() -> Result<PathBuf> {
    let folder = paths::target_dir().join("tools/mediapipe-0.10.21");
    if !folder.join("mediapipe/modules").exists() {
        process::announce(&format!("Installing MediaPipe's models into {}", folder.display()));
        let install = "-m pip install --quiet --disable-pip-version-check --no-deps --no-compile --only-binary=:all: \
            --platform=manylinux_2_28_x86_64 --python-version=3.11 mediapipe==0.10.21 --target";
        process::run(Command::new(gdlint()?.with_file_name("python")).args(install.split(' ')).arg(&folder))?;
    }
    Ok(folder)
}

/// A program of the first of `packages`, which are pinned as `name==version`.
fn python_program(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let venv = paths::target_dir().join("tools").join(packages.join("-").replace("==", "-"));
    let program = venv_program(&venv, name);
    if !program.exists() {
        process::announce(&format!("Installing {} into {}", packages.join(" "), venv.display()));
        process::run(Command::new(python()?).args(["-m", "venv", "--clear"]).arg(&venv))?;
        process::run(
            Command::new(venv_program(&venv, "python"))
                .args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check"])
                .args(packages),
        )?;
    }
    Ok(program)
}

/// A Python that can make an environment with pip in it, which Debian's cannot until it has `python3-venv`.
fn python() -> Result<&'static str> {
    let is_usable = |name: &&str| process::read(Command::new(name).args(["-c", "import ensurepip, venv"])).is_ok();
    if let Some(name) = ["python3", "python", "py"].into_iter().find(is_usable) {
        return Ok(name);
    }
    debian::install("python3-venv").context("Python 3 is needed, with its venv module")?;
    Ok("python3")
}

fn venv_program(venv: &Path, name: &str) -> PathBuf {
    if cfg!(windows) { venv.join("Scripts").join(name).with_extension("exe") } else { venv.join("bin").join(name) }
}
