//! A batch dropped into the running editor, with our importer, with Godot's, and with one that does nothing.

use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::sources::{BATCH_SIZE, Sources};
use super::timings::Timings;
use super::{megabytes, print_heading};
use crate::{Project, files};

struct Run {
    import_seconds: f64,
    launch_seconds: f64,
    bytes: u64,
}

pub(super) fn run(runs: usize) -> Result<()> {
    let sources = Sources::find()?;
    let (mut ours, mut godots, mut idle) = (Vec::new(), Vec::new(), Vec::new());
    // In turns, so that a busy spell slows both.
    for _ in 0..runs {
        ours.push(import(&mut with_addon()?, &sources, "res")?);
        // The real files name textures that did not come with them.
        godots.push(import(without_addon()?.tolerate_error("").tolerate_warning(""), &sources, "scn")?);
        idle.push(import(&mut with_idle_importer()?, &sources, "nothing")?);
    }
    let title = format!("Importing {}", sources.describe_batch());
    print_heading(&title, &["Importer", "From drop to imported", "With the editor's start and exit", "Result"]);
    let rows = [("Godot's scene importer", godots), ("Understudy", ours), ("An importer that does nothing", idle)];
    let [godots, ours, idle] = rows.map(|(name, runs)| {
        let import: Timings = runs.iter().map(|run| run.import_seconds).collect();
        let launch: Timings = runs.iter().map(|run| run.launch_seconds).collect();
        println!("| {name} | {import} | {launch} | {} |", megabytes(runs[0].bytes));
        [import.median(), launch.median(), runs[0].bytes as f64]
    });
    let [import, launch, size] = [0, 1, 2].map(|column| godots[column] / ours[column]);
    println!("| Godot's over Understudy's | {import:.1} | {launch:.1} | {size:.1} |");
    println!("| Godot's over doing nothing | {:.1} | {:.1} | |", godots[0] / idle[0], godots[1] / idle[1]);
    Ok(())
}

fn with_addon() -> Result<Project> {
    let project = without_addon()?;
    project.install_addon()?;
    project.set_setting("understudy/clips/target_rig", "res://addons/understudy/mannequin.glb")?;
    Ok(project)
}

fn with_idle_importer() -> Result<Project> {
    let project = without_addon()?;
    project.set_setting("benchmark/idle_importer", true)?;
    Ok(project)
}

fn without_addon() -> Result<Project> {
    let project = Project::without_addon()?;
    project.copy("tests/editor", "tests/editor")?;
    Ok(project)
}

/// Each file must leave one result whose name has this `ending`.
fn import(project: &mut Project, sources: &Sources, ending: &str) -> Result<Run> {
    sources.copy_batch(&project.path(".incoming/batch"))?;
    let start = Instant::now();
    let log = project.run_editor_tests("tests/editor/import_benchmark.gd")?;
    let launch_seconds = start.elapsed().as_secs_f64();
    let import_seconds = log.lines().find_map(|line| line.strip_prefix("seconds: ")).context("no time was logged")?;

    let mut results = files::below(&project.path(".godot/imported"))?;
    results.retain(|file| {
        file.extension().is_some_and(|found| found == ending) && file.to_string_lossy().contains(".fbx-")
    });
    ensure!(results.len() == BATCH_SIZE, "only {} of {BATCH_SIZE} files were imported:\n{log}", results.len());
    let bytes = results.iter().map(|file| Ok(file.metadata()?.len())).sum::<Result<u64>>()?;
    Ok(Run { import_seconds: import_seconds.parse()?, launch_seconds, bytes })
}
