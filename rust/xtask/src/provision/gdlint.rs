//! The GDScript linter, in a Python environment of its own.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::debian;
use crate::{paths, process};

const GDTOOLKIT_VERSION: &str = "4.5.0";

pub fn gdlint() -> Result<PathBuf> {
    let venv = paths::target_dir().join(format!("tools/gdtoolkit-{GDTOOLKIT_VERSION}"));
    let gdlint = venv_program(&venv, "gdlint");
    if !gdlint.exists() {
        process::announce(&format!("Installing gdtoolkit {GDTOOLKIT_VERSION} into {}", venv.display()));
        process::run(Command::new(python()?).args(["-m", "venv", "--clear"]).arg(&venv))?;
        process::run(
            Command::new(venv_program(&venv, "python"))
                .args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check"])
                .arg(format!("gdtoolkit=={GDTOOLKIT_VERSION}")),
        )?;
    }
    Ok(gdlint)
}

/// A Python that can make an environment with pip in it, which Debian's cannot until it has `python3-venv`.
fn python() -> Result<&'static str> {
    let is_usable = |name: &&str| process::read(Command::new(name).args(["-c", "import ensurepip, venv"])).is_ok();
    if let Some(name) = ["python3", "python", "py"].into_iter().find(is_usable) {
        return Ok(name);
    }
    debian::install("python3-venv").context("gdlint needs Python 3 with its venv module")?;
    Ok("python3")
}

fn venv_program(venv: &Path, name: &str) -> PathBuf {
    if cfg!(windows) { venv.join("Scripts").join(name).with_extension("exe") } else { venv.join("bin").join(name) }
}
