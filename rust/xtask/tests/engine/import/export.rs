//! What an export ships, and what it keeps back.

use std::fs;

use anyhow::Result;
use xtask::{Game, Project};

use super::{CLAP, MANNEQUIN, TARGET_RIG, WALK, choose_importer};

const SUITE: &str = "tests/runtime/shipped_test.gd";
const SECRET: &str = "animations/secret/Finale.fbx";

/// Has clips to ship, and a clip and a rest pose to keep back.
fn project() -> Result<Project> {
    let mut project = Project::new()?;
    project.set_setting(TARGET_RIG, format!("res://{MANNEQUIN}"))?;
    project.set_setting("understudy/clips/packs", serde_json::json!({ "far": "res://elsewhere/Clap.fbx" }))?;
    project.copy(CLAP, "elsewhere/Clap.fbx")?;
    choose_importer(&project, "elsewhere/Clap.fbx", "")?;
    project.copy("fixtures/emotes/march.emote.json", "animations/moves/march.emote.json")?;
    project.write("dances/stroll.json", r#"{"version": 1, "bpm": 120, "moves": [{"clip": "moves/Walk"}]}"#)?;
    project.copy("fixtures/odd/Character.fbx", "animations/secret/Villain.fbx")?;
    project.copy(WALK, "animations/moves/Walk.fbx")?;
    choose_importer(&project, "animations/moves/Walk.fbx", "reference_file=\"res://animations/secret/Villain.fbx\"")?;
    project.copy(CLAP, SECRET)?;
    choose_importer(&project, SECRET, "clip_name=\"Betrayal\"")?;
    project.import()?;
    Ok(project)
}

fn assert_ships_all_but_the_secret(mut game: Game) -> Result<()> {
    game.run_tests(SUITE)?;
    for file in fs::read_dir(game.folder())? {
        let file = file?.path();
        if file.extension().is_some_and(|ending| ending == "pck") {
            let pack = String::from_utf8_lossy(&fs::read(file)?).into_owned();
            assert!(pack.contains("moves/Walk.fbx.import") && !pack.contains("Betrayal"));
        }
    }
    Ok(())
}

#[test]
fn each_way_to_exclude_a_file_keeps_its_name_out_of_the_game() -> Result<()> {
    let mut project = project()?;
    assert_ships_all_but_the_secret(project.export_without(&["animations/secret/*"])?)?;
    for selection in [
        format!(
            "export_filter=\"exclude\"\nexport_files=[\"res://{SECRET}\", \"res://animations/secret/Villain.fbx\"]"
        ),
        "export_filter=\"customized\"\ncustomized_files={\"res://animations/secret/\": \"remove\"}".into(),
    ] {
        assert_ships_all_but_the_secret(project.export_with(&selection, &[])?)?;
    }
    Ok(())
}

#[test]
fn clips_dances_and_the_library_ship_with_selected_scenes_or_resources() -> Result<()> {
    let mut project = project()?;
    for kind in ["scenes", "resources"] {
        let selection = format!(
            "export_filter=\"{kind}\"\nexport_files=[\"res://{MANNEQUIN}\"]\ninclude_filter=\"tests/harness/*, {SUITE}\""
        );
        assert_ships_all_but_the_secret(project.export_with(&selection, &["animations/secret/*"])?)?;
    }
    Ok(())
}

#[test]
fn an_export_ships_no_stale_clip() -> Result<()> {
    let mut project = Project::new()?;
    project.copy(WALK, "animations/Walk.fbx")?;
    project.import()?;
    project.set_setting("understudy/clips/root_motion", "keep")?;
    let check = "check_eq(load('res://animations/Walk.fbx').get_meta('understudy').root_motion, 'keep')";
    project.write("kept.gd", format!("extends 'res://tests/harness/suite.gd'\nfunc test_travel():\n\t{check}\n"))?;
    project.export()?.run_tests("kept.gd").map(drop)
}
