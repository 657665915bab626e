//! What a team does to a project, week in and week out.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};
use understudy_fixtures::{Motion, Rig};
use xtask::{Project, paths};

use super::{CLAP, MANNEQUIN, TARGET_RIG, WALK, assert_outcomes, choose_importer, imported_at, outcomes, result_of};

const STROLL: (&str, &str) = ("animations/own/Walk.fbx", "Stroll on Armature/Skeleton3D");
const PLAIN_CLAP: (&str, &str) = ("animations/own/Clap.fbx", "Clap on Armature/Skeleton3D");

/// An imported project. Its rig is set by id, as the Project Settings dialog does it, and one clip has an option.
fn project() -> Result<Project> {
    let mut project = Project::new()?;
    project.copy(MANNEQUIN, "rig.glb")?;
    project.write("rig.glb.import", "[remap]\nimporter=\"scene\"\nuid=\"uid://bq4jx2n7c1rig\"\n")?;
    project.set_setting(TARGET_RIG, "uid://bq4jx2n7c1rig")?;
    project.copy(CLAP, PLAIN_CLAP.0)?;
    project.copy(WALK, STROLL.0)?;
    choose_importer(&project, STROLL.0, "clip_name=\"Stroll\"\nevents=[{\"time\": 0.5, \"marker\": \"step\"}]")?;
    project.import()?;
    Ok(project)
}

/// What the team commits.
fn committed(project: &Project) -> Result<[String; 3]> {
    let [walk, clap] = [STROLL.0, PLAIN_CLAP.0].map(|path| project.read(format!("{path}.import")));
    Ok([walk?, clap?, project.read("rig.glb.import")?])
}

fn fill(project: &Project, folder: &str, count: usize) -> Result<()> {
    let walk = Rig::mixamo().without_fingers().clip(Motion::Walk, 10);
    (0..count).try_for_each(|number| project.write(format!("{folder}/{number}.fbx"), &walk))
}

#[test]
fn a_second_and_a_third_launch_import_and_change_nothing() -> Result<()> {
    let mut project = project()?;
    let before = (committed(&project)?, imported_at(&project, STROLL.0)?);
    for _ in 0..2 {
        project.run_windowed_editor_tests("tests/editor/launch_test.gd")?;
        assert_eq!((committed(&project)?, imported_at(&project, STROLL.0)?), before);
    }
    Ok(())
}

#[test]
fn a_fresh_clone_gives_the_same_bytes() -> Result<()> {
    let mut project = project()?;
    project.copy("fixtures/clips/kevin", "animations/kevin")?;
    project.import()?;
    let results = |project: &Project| -> Result<Vec<Vec<u8>>> {
        let paths = [STROLL.0, PLAIN_CLAP.0, "animations/kevin/Basic@Moves.fbx"];
        paths.iter().map(|path| Ok(fs::read(result_of(project, path)?)?)).collect()
    };
    let before = (committed(&project)?, results(&project)?);
    project.fresh_clone()?;
    project.import()?;
    assert_eq!(committed(&project)?, before.0);
    assert!(results(&project)? == before.1, "the clips differ");
    Ok(())
}

#[test]
fn clips_and_the_rig_are_moved_renamed_and_deleted() -> Result<()> {
    let mut project = project()?;
    project.copy(MANNEQUIN, ".incoming/rig.glb")?;
    project.run_windowed_editor_tests("tests/editor/moving_test.gd").map(drop)
}

#[test]
fn the_editor_is_killed_in_the_middle_of_an_import() -> Result<()> {
    const COUNT: usize = 300;
    let mut project = project()?;
    fill(&project, "animations/many", COUNT)?;
    let results = project.path(".godot/imported");
    let count = || fs::read_dir(&results).map_or(0, Iterator::count);
    let at_first = count();
    project.kill_import_when(|| count() > at_first + 20)?;
    assert!(count() < at_first + 2 * COUNT, "the import ended before it was killed");

    project.import()?;
    let outcomes = outcomes(&mut project)?;
    assert_eq!(outcomes[STROLL.0], STROLL.1);
    for number in 0..COUNT {
        assert_eq!(outcomes[&format!("animations/many/{number}.fbx")], format!("{number} on Armature/Skeleton3D"));
    }
    Ok(())
}

#[test]
fn paths_may_have_spaces_brackets_and_any_script() -> Result<()> {
    let mut project = Project::new()?;
    project.copy(MANNEQUIN, "герой [новый]/my rig (1).glb")?;
    project.set_setting(TARGET_RIG, "res://герой [новый]/my rig (1).glb")?;
    project.set_setting("understudy/clips/folders", vec!["res://動き [b]"])?;
    let names = BTreeMap::from([("歩く (1)", "歩く_1"), ("[b]50% off & 'on' #2", "b_50_off_on_2"), ("مشي é", "مشي_é")]);
    names.keys().try_for_each(|name| project.copy(WALK, format!("動き [b]/pack, {{one}}/{name}.fbx")))?;
    let script = "extends SceneTree\nfunc _init():\n\tvar hero = load('res://tests/runtime/figure.gd').new()\n\t\
        root.add_child(hero)\n\tfor clip in hero.catalog.list_clips():\n\t\tprint(clip, ' ', hero.catalog.play(clip))\n\tquit()\n";
    project.write("play.gd", script)?;
    project.import()?;
    let log = project.run_script("play.gd", &[])?;
    names.values().for_each(|clip| assert!(log.contains(&format!("pack, {{one}}/{clip} true")), "{log}"));
    Ok(())
}

#[test]
fn two_thousand_files_are_dropped_at_once() -> Result<()> {
    let mut project = Project::new()?;
    fill(&project, ".incoming/batch", 2000)?;
    project.run_editor_tests("tests/editor/import_benchmark.gd")?;
    let outcomes = outcomes(&mut project)?;
    assert_eq!(outcomes.values().filter(|outcome| outcome.ends_with(" on Armature/Skeleton3D")).count(), 2000);
    Ok(())
}

#[test]
fn the_addon_is_turned_off_and_on_again() -> Result<()> {
    let mut project = project()?;
    let before = committed(&project)?;
    // Godot leaks the harness's coroutines when it cancels them. The log names each leak, so any other still counts.
    project.tolerate_error("ObjectDB instances leaked").tolerate_error("Leaked instance: GDScriptFunctionState");
    project.tolerate_warning("Canceling suspended execution");
    // It cancels them in order to reload every script, and one of those was the add-on's.
    project.tolerate_error("Attempt to open script 'res://addons/understudy/fallback/plugin.gd'");
    project.run_editor_tests("tests/editor/removal_test.gd")?;
    assert!(!project.path(paths::ADDON).exists());
    project.fresh_clone()?;
    project.expect_warning("fallback/plugin.cfg' failed to load").import()?;
    assert!(project.read(format!("{}.import", STROLL.0))?.contains("importer=\"scene\""));
    project.read("project.godot")?.find("uid://bq4jx2n7c1rig").context("the setting is lost")?;

    project.install_addon()?;
    project.import()?;
    assert_outcomes(&mut project, &[PLAIN_CLAP, STROLL])?;
    assert_eq!(committed(&project)?, before);
    Ok(())
}
