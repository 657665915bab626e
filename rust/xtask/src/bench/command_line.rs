//! A batch through `understudy retarget`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use super::cost::Cost;
use super::sources::Sources;
use super::{megabytes, print_heading};
use crate::paths;

pub(super) fn run(runs: usize) -> Result<()> {
    let (sources, scratch) = (Sources::find()?, tempfile::tempdir()?);
    let (batch, pack) = (scratch.path().join("batch"), scratch.path().join("pack.glb"));
    sources.copy_batch(&batch)?;
    let Cost { time, peak_memory } = Cost::of(&retarget(&batch, &pack), runs)?;
    let pack = fs::read(pack)?;
    let clips = count_clips(&pack).context("the pack has no animations")?;

    let title = format!("`understudy retarget` on {}", sources.describe_batch());
    print_heading(&title, &["Clips", "Time", "Clips a second", "Peak memory", "Pack"]);
    let (rate, memory, size) = (clips as f64 / time.median(), megabytes(peak_memory), megabytes(pack.len() as u64));
    println!("| {clips} | {time} | {rate:.0} | {memory} | {size} |");
    Ok(())
}

pub(super) fn retarget(source: &Path, pack: &Path) -> Command {
    let mut command = Command::new(paths::cli());
    command.arg("retarget").arg(source).arg("--out").arg(pack);
    command
}

fn count_clips(glb: &[u8]) -> Option<usize> {
    const JSON_START: usize = 20;
    let json: Value = serde_json::Deserializer::from_slice(glb.get(JSON_START..)?).into_iter().next()?.ok()?;
    json["animations"].as_array().map(Vec::len)
}
