//! The block figure, the fitter, the recorder and their dock.

use std::process::Command;

use anyhow::{Result, ensure};
use xtask::{Project, paths};

const MARCH: &str = "fixtures/emotes/march.emote.json";

fn project() -> Result<Project> {
    let project = Project::new()?;
    project.copy(MARCH, "animations/emotes/March.emote.json")?;
    project.copy("fixtures/emotes/handstand.emote.json", "handstand.json")?;
    Ok(project)
}

#[test]
fn emotes_play_as_clips_and_on_the_block_figure_in_an_exported_game_too() -> Result<()> {
    let mut project = project()?;
    project.write("animations/items.json", "[]")?;
    project.import()?;
    assert!(!project.path("animations/items.json.import").exists());
    project.run_tests("tests/runtime/emotes_test.gd")?;
    project.export()?.run_tests("tests/runtime/emotes_test.gd")?;
    Ok(())
}

#[test]
fn scripts_fit_a_capture() -> Result<()> {
    let mut project = project()?;
    let mut synth = Command::new(paths::cli());
    synth.args(["emote", "synth", "--size=160"]).arg(paths::repo().join(MARCH)).arg(project.path("march"));
    ensure!(synth.output()?.status.success());
    project.import()?;
    project.run_tests("tests/editor/emote_fitter_test.gd").map(drop)
}

#[test]
fn the_dock_goes_from_a_scene_to_a_saved_emote_and_remembers_it() -> Result<()> {
    let mut project = project()?;
    project.run_windowed_editor_tests("tests/editor/emote_dock_test.gd")?;
    assert!(project.read(".godot/editor/project_metadata.cfg")?.contains("[b]Hup"));
    Ok(())
}
