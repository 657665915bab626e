//! Locomotion, foot placement and roles: in a project, in an exported game and in the editor.

use anyhow::Result;
use xtask::Project;

use super::{CLAP, WALK, copy_with_option, run_each};

const SUITES: [&str; 2] = ["locomotion", "roles"];

fn project() -> Result<Project> {
    let mut project = Project::new()?;
    project.copy("fixtures/clips", "animations")?;
    project.copy("fixtures/moves", "animations/moves")?;
    project.copy("fixtures/odd/Character.fbx", "elsewhere/Character.fbx")?;
    copy_with_option(&project, WALK, "elsewhere/Travel.fbx", "root_motion=\"root_bone\"")?;
    let events =
        r#"events=[{"time": 0.4, "marker": "hit"}, {"time": 0.5, "method": "set_meta", "args": ["called", true]}]"#;
    copy_with_option(&project, CLAP, "elsewhere/Eventful.fbx", events)?;
    project.import()?;
    Ok(project)
}

#[test]
fn in_a_project_and_in_an_exported_game() -> Result<()> {
    let mut project = project()?;
    run_each(&SUITES, |suite| project.run_tests(suite))?;
    let mut game = project.export()?;
    // Debian's release template logs this whenever any `BoneAttachment3D` is freed.
    run_each(&SUITES, |suite| game.tolerate_error("Signal: 'skeleton_updated', callable: ''").run_tests(suite))
}

#[test]
fn in_the_editor() -> Result<()> {
    let mut project = project()?;
    for file in ["hero.tscn", "hero.gd"] {
        project.copy(format!("godot-demo/{file}"), file)?;
    }
    project.run_editor_tests("tests/editor/locomotion_test.gd").map(drop)
}
