//! Fitting emotes to frames.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::cost::Cost;
use super::{megabytes, print_heading, real};
use crate::{paths, process};

pub(super) fn speed(runs: usize) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let synthetic = |name: &str, emote: &Path, ticks: usize| -> Result<PathBuf> {
        let folder = scratch.path().join(name);
        process::read(emote_command("synth").arg(emote).arg(&folder).arg(format!("--ticks=1:{}", 1 + ticks)))?;
        Ok(folder)
    };
    let mut captures = match real("emotes/captures") {
        Some(folder) => ["twerk", "lean80", "walk", "twobox"].map(|name| folder.join(name)).to_vec(),
        None => vec![synthetic("march", &paths::repo().join("fixtures/emotes/march.emote.json"), 12)?],
    };
    let long = scratch.path().join("long.json");
    std::fs::write(&long, long_one_shot())?;
    for ticks in [25, 50, 100, 200] {
        captures.push(synthetic(&format!("a one-shot of {ticks} ticks"), &long, ticks)?);
    }

    print_heading("`understudy emote fit`, from frames to emote", &["Capture", "Time", "Peak memory"]);
    for capture in &captures {
        let fit = |run: usize| {
            let (mut fit, name) = (emote_command("fit"), capture.file_name().unwrap_or_default().display());
            // A rig file of its own, or a later run would not measure.
            fit.arg(capture).arg("--rig").arg(scratch.path().join(format!("{name}-{run}.json")));
            fit.arg("--out").arg(scratch.path().join("emote.json"));
            fit
        };
        let Cost { time, peak_memory } = Cost::of_each((0..runs).map(fit))?;
        println!("| {} | {time} | {} |", capture.file_name().unwrap_or_default().display(), megabytes(peak_memory));
    }
    print_heading("Measuring the first of those", &["Method", "Time", "Ticks reached"]);
    process::run(cargo_bench("baseline").arg(&captures[0]))
}

pub(super) fn sweep() -> Result<()> {
    let folder = real("emotes/samples").unwrap_or_else(|| paths::repo().join("fixtures/emotes"));
    println!("\nSynthetic captures of the emotes in {}\n", folder.display());
    process::run(cargo_bench("sweep").arg(folder))
}

/// The seeds are none that the fit was tuned on.
pub(super) fn footage() -> Result<()> {
    let (samples, videos) =
        (real("emotes/samples").unwrap_or_else(|| paths::repo().join("fixtures/emotes")), tempfile::tempdir()?);
    print_heading("Emotes from one unknown camera", &["Video", "Time", "Mean error", "Worst part", "Reported as"]);
    process::run(cargo_bench("footage").arg(samples).arg(videos.path()).args(["5000", "20"]))
}

fn emote_command(name: &str) -> Command {
    let mut command = Command::new(paths::cli());
    command.args(["emote", name, "--force"]);
    command
}

fn cargo_bench(name: &str) -> Command {
    process::cargo(&format!("bench --quiet -p understudy-emote --bench {name} --"))
}

/// Each limb swings at a rate of its own, so that no pose comes twice.
fn long_one_shot() -> String {
    let step = |tick: i32| {
        let swing = |rate: f64| 0.9 * (rate * f64::from(tick)).sin();
        let limb =
            |rate, fold: f64| serde_json::json!({"pitch": swing(rate), "bend": fold * (0.9 + swing(0.7 * rate))});
        serde_json::json!({
            "tick": tick, "body": {"yaw": swing(0.05)}, "head": {"yaw": swing(0.11)},
            "rightArm": limb(0.31, -0.7), "leftArm": limb(0.23, -0.7), "rightLeg": limb(0.19, 0.7), "leftLeg": limb(0.13, 0.7),
        })
    };
    let moves: Vec<_> = (1..=200).map(step).collect();
    serde_json::json!({"version": 3, "emote": {"endTick": 200, "degrees": false, "moves": moves}}).to_string()
}
