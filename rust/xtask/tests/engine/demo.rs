//! The demo's scenes.

use std::fs;

use anyhow::Result;
use xtask::{Project, paths};

#[test]
fn the_showcase_and_the_test_bed_work() -> Result<()> {
    let mut project = Project::new()?;
    for entry in fs::read_dir(paths::repo().join("godot-demo"))? {
        let entry = entry?;
        if entry.file_name() == "dances" || (entry.file_type()?.is_file() && entry.file_name() != "project.godot") {
            project.copy(entry.path(), entry.file_name())?;
        }
    }
    project.copy("fixtures/clips", "animations")?;
    project.copy("fixtures/clips/kevin", "animations/more")?;
    project.copy("fixtures/clips/cc", "animations/others")?;
    project.import()?;
    project.run_tests("tests/runtime/demo_test.gd")?;
    project.run_windowed_tests("tests/runtime/recording_test.gd").map(drop)
}
