//! Lookups, bakes and retargeting in a running game, beside a plain GDScript catalog.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::json;

use super::print_heading;
use super::sources::{BATCH_SIZE, Sources};
use super::timings::Timings;
use crate::{Log, Project, files, paths, process};

pub(super) const MILLISECONDS: (f64, &str) = (1e3, "ms");
const MICROSECONDS: (f64, &str) = (1e6, "µs");

pub(super) fn run(runs: usize) -> Result<()> {
    let (mut project, ready_made, ready_clip) = project()?;
    print_heading("In a running game", &["Task", "Understudy", "Plain GDScript", "Ratio"]);
    for (task, method, argument, unit) in [
        (format!("First lookup in {ready_made}"), "first_lookup", ready_clip, MILLISECONDS),
        (format!("First lookup among {BATCH_SIZE} imported files"), "first_lookup", "batch/Wanted", MILLISECONDS),
        ("Cached lookup, 10 clips".into(), "cached_lookup", "10", MICROSECONDS),
        ("Cached lookup, 10,000 clips".into(), "cached_lookup", "10000", MICROSECONDS),
        ("Spawn characters of four builds, 200 in all".into(), "spawn", "200", MILLISECONDS),
    ] {
        // In turns, so that a busy spell slows both.
        let mut pair = || ["ours", "plain"].map(|kind| measure(&mut project, &[method, kind, argument]));
        let (ours, plain): (Vec<_>, Vec<_>) = (0..runs).map(|_| pair().into()).unzip();
        let [ours, plain] = [ours, plain].map(Result::<Timings>::from_iter);
        let (ours, plain) = (ours?, plain?);
        let ratio = plain.median() / ours.median();
        println!("| {task} | {} | {} | {ratio:.1} |", ours.in_unit(unit), plain.in_unit(unit));
    }
    for (task, arguments) in [
        ("Bake a 4 s composite, at 60 fps", &["bake"][..]),
        ("Retarget a 2 s clip, at 30 fps", &["retarget", "cc/Stomp"]),
        ("Retarget a 2 s clip, at 60 fps", &["retarget", "mixamo/Clap"]),
        ("That clip's first lookup after `preload_pack`", &["preloaded", "mixamo/Clap"]),
        ("One dancer starts a layered dance", &["dancers", "1"]),
        ("100 dancers start it", &["dancers", "100"]),
        ("List 200 files of a mod after `refresh()`", &["mods_again", "refresh"]),
        ("List them in a new catalog", &["mods_again", "anew"]),
    ] {
        let timings: Timings = (0..runs).map(|_| measure(&mut project, arguments)).collect::<Result<_>>()?;
        println!("| {task} | {} | | |", timings.in_unit(MILLISECONDS));
    }
    Ok(())
}

/// Also says what its ready-made pack is, and names a clip of that.
fn project() -> Result<(Project, &'static str, &'static str)> {
    let mut project = Project::new()?;
    let sources = Sources::find()?;
    project.copy("fixtures/clips", "animations")?;
    project.copy("fixtures/odd/Character.fbx", "Character.fbx")?;
    project.write("stout.glb", understudy_fixtures::stout_mannequin_glb())?;

    // One folder is one pack, in which each clip needs a name of its own.
    let (rounds, batch) = (project.path(".rounds"), project.path("animations/batch"));
    sources.copy_batch(&rounds)?;
    fs::create_dir(&batch)?;
    for (index, file) in files::below(&rounds)?.iter().enumerate().skip(1) {
        let copy = batch.join(format!("{index}.fbx"));
        fs::rename(file, &copy)?;
        let sidecar = format!("[remap]\nimporter=\"understudy.retarget\"\n[params]\nclip_name=\"Take{index}\"\n");
        files::write(&copy.with_added_extension("import"), sidecar)?;
    }
    project.copy("fixtures/clips/mixamo/Clap.fbx", batch.join("Wanted.fbx"))?;

    let pack = project.path("ready.glb");
    project.set_setting("understudy/clips/packs", json!({ "ready": "res://ready.glb" }))?;
    let (ready_made, clip) = if let Some(corpus) = sources.corpus() {
        files::copy(&corpus.join("target/UAL1_Standard.glb"), &pack)?;
        // The character that this pack was made for. Its textures did not come with it.
        project.copy(corpus.join("target/Superhero_Male_FullBody.gltf"), "hero.gltf")?;
        project.copy(corpus.join("target/Superhero_Male_FullBody.bin"), "Superhero_Male_FullBody.bin")?;
        project.tolerate_error(".png").tolerate_warning(".png").tolerate_warning("glTF: ");
        ("`UAL1_Standard.glb`", "ready/Dance")
    } else {
        let clips = paths::repo().join("fixtures/clips");
        process::read(Command::new(paths::cli()).arg("retarget").arg(clips).arg("--out").arg(&pack))?;
        ("a GLB of the fixtures", "ready/Clap")
    };
    project.import()?;
    Ok((project, ready_made, clip))
}

/// Seconds, in a process of its own.
fn measure(project: &mut Project, arguments: &[&str]) -> Result<f64> {
    logged_seconds(&project.run_benchmark("tests/runtime/benchmark.gd", arguments)?)
}

pub(super) fn logged_seconds(log: &Log) -> Result<f64> {
    let microseconds =
        log.lines().find_map(|line| line.strip_prefix("microseconds: ")).context("no time was logged")?;
    Ok(microseconds.parse::<f64>()? / 1e6)
}
