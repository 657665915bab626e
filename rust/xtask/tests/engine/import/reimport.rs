//! Keeping clips up to date.

use std::fs;

use anyhow::{Context, Result};
use xtask::{Project, paths};

use super::{HERO, MANNEQUIN, TARGET_RIG, WALK, assert_outcomes, choose_importer, imported_at, outcomes};

#[test]
fn the_running_editor_follows_drops_and_changes() -> Result<()> {
    let mut project = Project::new()?;
    project.copy("fixtures", ".incoming")?;
    project.copy(MANNEQUIN, ".incoming/rig.glb")?;
    project.write(".incoming/hero.tscn", HERO)?;
    project.run_editor_tests("tests/editor/import_test.gd")?;

    project.import()?;
    assert_eq!(outcomes(&mut project)?["animations/new/Wave.FBX"], "scene", "a user's choice outlasts the editor");
    Ok(())
}

#[test]
fn another_build_of_the_library_imports_again() -> Result<()> {
    let mut project = Project::new()?;
    project.copy(WALK, "animations/Walk.fbx")?;
    project.import()?;
    let (sidecar, first) = (project.read("animations/Walk.fbx.import")?, imported_at(&project, "animations/Walk.fbx")?);
    for library in fs::read_dir(project.path(paths::ADDON).join("bin"))? {
        // The loader passes over bytes after the end.
        let library = library?.path();
        project.write(&library, [fs::read(&library)?, vec![0]].concat())?;
    }
    project.import()?;
    assert_ne!(imported_at(&project, "animations/Walk.fbx")?, first);
    assert_eq!(project.read("animations/Walk.fbx.import")?, sidecar);
    Ok(())
}

#[test]
fn one_import_catches_up_with_what_changed_between_launches() -> Result<()> {
    let mut project = Project::new()?;
    project.copy(MANNEQUIN, "rig.glb")?;
    project.set_setting(TARGET_RIG, "res://rig.glb")?;
    project.copy(WALK, "animations/Walk.fbx")?;
    project.copy(WALK, "Own.fbx")?;
    choose_importer(&project, "Own.fbx", "root_motion=\"keep\"")?;
    let import = |project: &mut Project| -> Result<_> {
        project.import()?;
        Ok([imported_at(project, "animations/Walk.fbx")?, imported_at(project, "Own.fbx")?])
    };
    let first = import(&mut project)?;
    assert_eq!(import(&mut project)?, first, "nothing changed");

    project.set_setting("understudy/clips/root_motion", "root_bone")?;
    let second = import(&mut project)?;
    assert_ne!(second[0], first[0], "this file follows the project's root motion");
    assert_eq!(second[1], first[1], "this file has its own");

    let mut rig = fs::read(project.path("rig.glb"))?;
    let name = rig.windows(8).position(|bytes| bytes == b"Armature").context("the mannequin has no Armature")?;
    rig[name..name + 8].copy_from_slice(b"Scaffold");
    project.write("rig.glb", rig)?;
    project.import()?;
    let expected = [("Own.fbx", "Own on Scaffold/Skeleton3D"), ("animations/Walk.fbx", "Walk on Scaffold/Skeleton3D")];
    assert_outcomes(&mut project, &expected)
}
