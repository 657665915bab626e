//! Which files become clips, and what is said of the others.

use std::fs;

use anyhow::Result;
use xtask::{Project, paths};

use super::{CLAP, HERO, MANNEQUIN, TARGET_RIG, WALK, assert_outcomes, choose_importer};

#[test]
fn one_import_sorts_a_fresh_clone_with_or_without_sidecars() -> Result<()> {
    let mut project = Project::new()?;
    project.copy(MANNEQUIN, "rig.glb")?;
    project.write("hero.tscn", HERO)?;
    project.set_setting(TARGET_RIG, "res://hero.tscn")?;
    project.copy("fixtures/odd", "animations")?;
    project.copy("fixtures/clips/kevin/Basic@Moves.fbx", "animations/deep/er/Moves.fbx")?;
    project.copy(WALK, "animations/Loud Walk.FBX")?;
    project.copy(WALK, "animations_old/Walk.fbx")?;
    project.copy(WALK, "animations/Mine.fbx")?;
    project.write("animations/Mine.fbx.import", "[remap]\nimporter=\"scene\"\n[params]\nfbx/importer=0\n")?;
    project.copy(CLAP, "elsewhere/Clap.fbx")?;
    choose_importer(&project, "elsewhere/Clap.fbx", "clip_name=\"Applause\"")?;

    let on_hero = |clips| format!("{clips} on Body/Armature/Skeleton3D");
    let moves = "Basic_Idle01 Basic_Walk01_Forwards Basic_Walk01_Forwards_RM";
    let expected = [
        ("animations/Character.fbx", "scene"),
        ("animations/Crate.fbx", "scene"),
        ("animations/Dog.fbx", "scene"),
        ("animations/Loud Walk.FBX", &on_hero("Loud_Walk")),
        ("animations/Mine.fbx", "scene"),
        ("animations/NoMotion.fbx", "failed"),
        ("animations/Pose.fbx", &on_hero("Pose")),
        ("animations/SkinnedWalk.fbx", &on_hero("SkinnedWalk")),
        ("animations/deep/er/Moves.fbx", &on_hero(moves)),
        ("animations_old/Walk.fbx", "scene"),
        ("elsewhere/Clap.fbx", &on_hero("Applause")),
    ];
    project.expect_warning("Crate.fbx: it stays a scene, because it is not a humanoid");
    project.expect_warning("Dog.fbx: it stays a scene, because it is not a humanoid");
    for has_sidecars in [false, true] {
        project.fresh_clone()?;
        let log = expect_failure(&mut project, "animations/NoMotion.fbx", "it was exported without motion").import()?;
        assert_eq!(log.contains("Character.fbx stays a scene, because it is a model"), !has_sidecars, "{log}");
        assert!(log.contains("Mine.fbx gives no retargeted clips"), "{log}");
        assert_eq!(log.matches("Dog.fbx: it stays a scene").count(), usize::from(!has_sidecars), "{log}");
        assert_outcomes(&mut project, &expected)?;
    }
    Ok(())
}

/// A light whose brightness is keyed.
const LAMP: &str = r#"{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
  "extensionsUsed": ["KHR_lights_punctual", "KHR_animation_pointer"],
  "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}},
  "nodes": [{"name": "Lamp", "extensions": {"KHR_lights_punctual": {"light": 0}}}],
  "buffers": [{"byteLength": 8, "uri": "data:application/octet-stream;base64,AAAAAAAAgD8="}],
  "bufferViews": [{"buffer": 0, "byteLength": 8}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]}],
  "animations": [{"samplers": [{"input": 0, "output": 0}], "channels": [{"sampler": 0, "target": {"path": "pointer",
    "extensions": {"KHR_animation_pointer": {"pointer": "/extensions/KHR_lights_punctual/lights/0/intensity"}}}}]}]}"#;

#[test]
fn a_lamp_stays_a_scene_and_a_misnamed_copy_is_pointed_out() -> Result<()> {
    let mut project = Project::new()?;
    project.write("animations/Lamp.gltf", LAMP)?;
    project.copy("fixtures/emotes/march.emote.json", "animations/march.emote (1).json")?;
    project.expect_warning("Lamp.gltf: it stays a scene, because it is not a humanoid");
    project.expect_warning("march.emote (1).json: it is not imported").import()?;
    assert!(project.read("animations/Lamp.gltf.import")?.contains("importer=\"scene\""));
    Ok(())
}

#[test]
fn bad_files_say_why_and_are_tried_again_once_replaced() -> Result<()> {
    let mut project = Project::new()?;
    let walk = fs::read(paths::repo().join(WALK))?;
    project.write("animations/Cut.fbx", &walk[..walk.len() / 2])?;
    project.copy("fixtures/odd/Dog.fbx", "animations/Dog.fbx")?;
    choose_importer(&project, "animations/Dog.fbx", "")?;
    project.copy(WALK, "animations/Short.fbx")?;
    choose_importer(&project, "animations/Short.fbx", "trim_start=5.0")?;
    project.copy(WALK, "animations/Walk.fbx")?;

    expect_failure(&mut project, "animations/Cut.fbx", "it is truncated");
    expect_failure(&mut project, "animations/Dog.fbx", "it is not a humanoid");
    let log = expect_failure(&mut project, "animations/Short.fbx", "trimming 5 s leaves nothing").import()?;
    assert!(log.contains("clips are for the built-in mannequin"), "{log}");
    assert_eq!(log.matches("it is truncated").count(), 1, "{log}");

    project.write("animations/Cut.fbx", &walk)?;
    choose_importer(&project, "animations/Short.fbx", "trim_start=0.5")?;
    project.import()?;
    let expected = [
        ("animations/Cut.fbx", "Cut on Armature/Skeleton3D"),
        ("animations/Dog.fbx", "failed"),
        ("animations/Short.fbx", "Short on Armature/Skeleton3D"),
        ("animations/Walk.fbx", "Walk on Armature/Skeleton3D"),
    ];
    assert_outcomes(&mut project, &expected)
}

fn expect_failure<'a>(project: &'a mut Project, path: &str, cause: &str) -> &'a mut Project {
    project.expect_error(&format!("res://{path}: {cause}")).expect_error(&format!("Error importing 'res://{path}'"))
}
