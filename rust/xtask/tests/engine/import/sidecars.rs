//! Options in `.import` files outlast slips, merges, other releases and a missing library.

use std::fs;

use anyhow::Result;
use understudy_fixtures::{Motion, Rig};
use xtask::{Project, paths};

use super::{WALK, assert_outcomes, choose_importer, edit_sidecar};

const FBX: &str = "animations/Walk.fbx";
const BVH: &str = "elsewhere/Capture.bvh";
const NAME: &str = "clip_name=\"Chosen\"";
const CONFLICT: &str = "<<<<<<< HEAD\nclip_name=\"Chosen\"\n=======\nclip_name=\"Theirs\"\n>>>>>>> theirs";
const CHOSEN: &str = "Chosen on Armature/Skeleton3D";

/// Each is a sound part of a sidecar, what becomes of it, and what the log then says.
const SLIPS: [(&str, &str, &str); 10] = [
    (NAME, CONFLICT, "it has a merge conflict at line"),
    ("type=", "<<<<<<< HEAD\n=======\n>>>>>>> theirs\ntype=", "it has a merge conflict at line 4"),
    ("props={}", r#"props={"a": "b" "c": "d"}"#, "it cannot be parsed"),
    ("events=[]\nfbx/importer=0", r#"events=[{"time": 0.1, "marker": "a"}"#, "it cannot be parsed"),
    ("mirror=false", "miror=true", "\"miror\" is not an option"),
    ("mirror=false", "mirror true", "\"mirrortruesmoothing\" is not an option"),
    ("events=[]", "events []", "\"events[]fbx/importer\" is not an option"),
    ("[params]", "[parms]", "its option clip_name is not under [params]"),
    ("understudy.retarget", "understudy.retagret", "its importer is \"understudy.retagret\""),
    ("\"version\": 1", "\"version\": 2", "it is from a newer release of Understudy"),
];

/// An imported project in which each of `paths` has a chosen name.
fn project(paths: &[&str]) -> Result<Project> {
    let mut project = Project::new()?;
    for path in paths {
        if path.ends_with(".bvh") {
            project.write(path, Rig::mixamo().bvh(Motion::Walk, 30))?;
        } else {
            project.copy(WALK, path)?;
        }
        choose_importer(&project, path, NAME)?;
    }
    project.import()?;
    Ok(project)
}

fn sidecars(project: &Project, paths: &[&str]) -> Result<Vec<String>> {
    paths.iter().map(|path| project.read(format!("{path}.import"))).collect()
}

fn import_without_library(project: &mut Project) -> Result<()> {
    fs::remove_dir_all(project.path(paths::ADDON).join("bin"))?;
    // Godot has plenty to say of a missing library.
    project.tolerate_error("").expect_warning("Understudy: its library is missing").import()?;
    project.install_addon()
}

#[test]
fn a_faulty_sidecar_is_reported_and_left_as_it_is_until_it_is_mended() -> Result<()> {
    let paths: Vec<String> = (0..SLIPS.len()).map(|number| format!("animations/{number}.fbx")).collect();
    let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
    let mut project = project(&paths)?;
    let sound = sidecars(&project, &paths)?;
    paths.iter().zip(SLIPS).try_for_each(|(path, (good, bad, _))| edit_sidecar(&project, path, good, bad))?;
    let faulty = sidecars(&project, &paths)?;

    for is_fresh_clone in [false, true] {
        if is_fresh_clone {
            project.fresh_clone()?;
        }
        for (path, (_, _, message)) in paths.iter().zip(SLIPS) {
            project.expect_error(&format!("Understudy: res://{path}.import: {message}"));
        }
        project.tolerate_error("ConfigFile parse error").tolerate_error("ResourceFormatImporter::load").import()?;
        assert_eq!(sidecars(&project, &paths)?, faulty);
    }

    paths.iter().zip(SLIPS).try_for_each(|(path, (good, bad, _))| edit_sidecar(&project, path, bad, good))?;
    project.import()?;
    assert_eq!(sidecars(&project, &paths)?, sound);
    assert_outcomes(&mut project, &Vec::from_iter(paths.iter().map(|&path| (path, CHOSEN))))
}

#[test]
fn a_conflict_outlasts_an_autoload_that_needs_the_clip() -> Result<()> {
    let mut project = project(&[FBX])?;
    project.write("early.gd", format!("@tool\nextends Node\nvar walk := load('res://{FBX}')\n"))?;
    project.set_setting("autoload/Early", "*res://early.gd")?;
    edit_sidecar(&project, FBX, NAME, CONFLICT)?;
    let faulty = sidecars(&project, &[FBX])?;
    project.fresh_clone()?;
    project.tolerate_error("Resource file not found").tolerate_error("imported/Walk.fbx");
    project.expect_error("it has a merge conflict").tolerate_error(FBX).import()?;
    assert_eq!(sidecars(&project, &[FBX])?, faulty);
    Ok(())
}

#[test]
fn a_conflict_arrives_while_the_editor_is_open() -> Result<()> {
    project(&[FBX])?
        .tolerate_error("ConfigFile parse error")
        .run_editor_tests("tests/editor/conflict_test.gd")
        .map(drop)
}

#[test]
fn a_sidecar_that_was_aside_when_the_editor_was_killed_is_put_back() -> Result<()> {
    let mut project = project(&[FBX])?;
    let before = sidecars(&project, &[FBX])?;
    fs::rename(project.path(format!("{FBX}.import")), project.path(format!("{FBX}.import.aside")))?;
    project.write(format!("{FBX}.import"), "[remap]\nimporter=\"keep\"\n")?;
    project.import()?;
    assert_eq!(sidecars(&project, &[FBX])?, before);
    Ok(())
}

#[test]
fn options_edited_by_hand_outlast_an_editor_without_the_library() -> Result<()> {
    for is_fresh_clone in [false, true] {
        let mut project = project(&[FBX, BVH])?;
        [FBX, BVH].iter().try_for_each(|path| edit_sidecar(&project, path, NAME, "clip_name=\"Merged\""))?;
        let edited = sidecars(&project, &[FBX, BVH])?;
        if is_fresh_clone {
            project.fresh_clone()?;
        }
        import_without_library(&mut project)?;
        assert_eq!(sidecars(&project, &[FBX, BVH])?, edited);

        project.import()?;
        let merged = "Merged on Armature/Skeleton3D";
        assert_outcomes(&mut project, &[(FBX, merged), (BVH, merged)])?;
    }
    Ok(())
}

#[test]
fn a_conflict_outlasts_an_editor_without_the_library() -> Result<()> {
    let mut project = project(&[FBX])?;
    edit_sidecar(&project, FBX, NAME, CONFLICT)?;
    let faulty = sidecars(&project, &[FBX])?;
    import_without_library(project.expect_error(&format!("Understudy: res://{FBX}.import: it cannot be parsed")))?;
    assert_eq!(sidecars(&project, &[FBX])?, faulty);
    Ok(())
}
