//! The add-on's stage, and the demo's playground.

use std::fs;

use anyhow::Result;
use xtask::{Project, paths};

#[test]
fn the_showcase_and_the_test_bed_work_on_a_games_own_character() -> Result<()> {
    let mut project = Project::new()?;
    project.copy("godot-demo/dances", "steps")?;
    project.set_setting("understudy/dances/folder", "res://steps")?;
    project.copy("fixtures/odd/Character.fbx", "Character.fbx")?;
    project.set_setting("understudy/clips/target_rig", "res://Character.fbx")?;
    project.copy("fixtures/clips", "animations")?;
    project.copy("fixtures/clips/kevin", "animations/more")?;
    project.copy("fixtures/clips/cc", "animations/others")?;
    project.import()?;
    project.run_tests("tests/runtime/demo_test.gd")?;
    project.run_windowed_tests("tests/runtime/recording_test.gd").map(drop)
}

#[test]
fn the_playground_can_be_played() -> Result<()> {
    let mut project = Project::new()?;
    for entry in fs::read_dir(paths::repo().join("godot-demo"))? {
        let entry = entry?;
        if entry.file_type()?.is_file() && entry.file_name() != "project.godot" {
            project.copy(entry.path(), entry.file_name())?;
        }
    }
    project.copy("fixtures/moves", "animations/moves")?;
    project.copy("fixtures/clips/cc", "animations/cc")?;
    project.import()?;
    project.run_steady_tests("tests/runtime/playground_test.gd").map(drop)
}
