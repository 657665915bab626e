//! Other people's programs that write or check the formats that we read. Their scripts are in `tests/exporters`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use serde::Serialize;
use serde_json::Value;

use crate::{files, paths, process, provision};

/// One file for Blender to open and export. The endings choose the formats.
#[derive(Serialize)]
pub struct BlenderJob {
    pub input: PathBuf,
    pub output: PathBuf,
    /// Whether to apply the objects' rotation and scale first, as many people do.
    pub apply_transforms: bool,
    /// The export operator's arguments.
    pub settings: Value,
}

/// Does all the jobs in one run, since Blender takes seconds to start.
pub fn blender(jobs: &[BlenderJob]) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let list = scratch.path().join("jobs.json");
    files::write(&list, serde_json::to_vec(jobs)?)?;
    let mut blender = Command::new(provision::blender()?);
    blender.args(["--background", "--factory-startup", "--python-exit-code", "1", "--python"]);
    process::read(blender.arg(script("blender_export.py")).arg("--").arg(list)).map(drop)
}

pub fn gltfpack(input: &Path, output: &Path, flags: &[&str]) -> Result<()> {
    let mut gltfpack = node()?;
    gltfpack.arg(node_modules()?.join("gltfpack/cli.js")).arg("-i").arg(input).arg("-o").arg(output);
    process::read(gltfpack.args(flags)).map(drop)
}

/// `format` is one of assimp's identifiers, such as `glb2`.
pub fn assimp(input: &Path, output: &Path, format: &str) -> Result<()> {
    let mut assimp = Command::new(provision::assimp()?);
    process::read(assimp.arg("export").arg(input).arg(output).arg(format!("-f{format}"))).map(drop)
}

/// The errors that Khronos's validator finds in a GLB.
pub fn validation_errors(glb: &[u8]) -> Result<Vec<String>> {
    let scratch = tempfile::tempdir()?;
    let file = scratch.path().join("checked.glb");
    files::write(&file, glb)?;
    let errors = process::read(node()?.arg(script("validate.cjs")).arg(file).env("NODE_PATH", node_modules()?))?;
    Ok(errors.lines().map(str::to_owned).collect())
}

fn script(name: &str) -> PathBuf {
    paths::repo().join("tests/exporters").join(name)
}

fn node() -> Result<Command> {
    Ok(Command::new(provision::program("node", "nodejs")?))
}

fn node_modules() -> Result<&'static Path> {
    static MODULES: LazyLock<Result<PathBuf>> = LazyLock::new(|| provision::node_modules(&script("package.json")));
    MODULES.as_deref().map_err(|error| anyhow!("{error:#}"))
}
