//! Other formats, other targets, and what a user can say of a rig.

use std::fs;
use std::process::Command;

use anyhow::Result;
use understudy_fixtures::{Motion, Rig, landmarks_json};
use xtask::{Project, paths};

use super::{CHARACTER, MANNEQUIN, TARGET_RIG, WALK, assert_outcomes, choose_importer, imported_at};

const RENAMED_RIG: &str = r#"[remap]
importer="scene"
[params]
_subresources={"nodes": {"PATH:Armature/Skeleton3D": {"retarget/bone_map": Resource("res://humanoid.tres")}}}
"#;

/// A `BoneMap` as Godot saves one. A `*` stands for each side.
fn bone_map(roles: &[(&str, &str)]) -> String {
    let head = "[gd_resource type=\"BoneMap\" format=3]\n[sub_resource type=\"SkeletonProfileHumanoid\" id=\"1\"]";
    let mut text = format!("{head}\n[resource]\nprofile = SubResource(\"1\")\n");
    for ((role, bone), (side, mark)) in roles.iter().flat_map(|pair| [(pair, ("Left", "l")), (pair, ("Right", "r"))]) {
        text += &format!("bone_map/{} = &\"{}\"\n", role.replace('*', side), bone.replace('*', mark));
    }
    text
}

/// A GLB of a walk on the mannequin's skeleton, as another tool would have written it.
fn foreign_glb(project: &Project) -> Result<Vec<u8>> {
    let path = project.path(".pack.glb");
    let output =
        Command::new(paths::cli()).arg("retarget").arg(paths::repo().join(WALK)).arg("-o").arg(&path).output()?;
    assert!(output.status.success(), "{output:?}");
    let mut glb = fs::read(path)?;
    let generator = glb.windows(10).position(|bytes| bytes == b"Understudy").unwrap();
    glb[generator..generator + 10].copy_from_slice(b"Some other");
    Ok(glb)
}

#[test]
fn every_format_is_claimed_but_a_glb_that_fits_the_target() -> Result<()> {
    for (target, on, of_glb) in
        [(MANNEQUIN, "Armature/Skeleton3D", "scene"), (CHARACTER, "Skeleton3D", "Pack on Skeleton3D")]
    {
        let (mut project, rig) = (Project::new()?, Rig::mixamo());
        project.copy(target, target)?;
        project.set_setting(TARGET_RIG, format!("res://{target}"))?;
        project.write("animations/Pack.glb", foreign_glb(&project)?)?;
        project.write("animations/Capture.BVH", rig.bvh(Motion::Walk, 30))?;
        project.write("animations/Filmed.landmarks.json", landmarks_json(&rig.landmarks(Motion::Wave, 30), 30))?;
        project.copy(MANNEQUIN, "animations/Avatar.vrm")?;
        project.import()?;

        let outcomes = super::outcomes(&mut project)?;
        assert_eq!(outcomes["animations/Pack.glb"], of_glb);
        assert_eq!(outcomes["animations/Capture.BVH"], format!("Capture on {on}"));
        assert_eq!(outcomes["animations/Filmed.landmarks.json"], format!("Filmed on {on}"));
        assert!(!project.path("animations/Avatar.vrm.import").exists());
    }
    Ok(())
}

#[test]
fn a_file_chooses_its_target_roles_and_events() -> Result<()> {
    let mut project = Project::new()?;
    let trunk = [("Root", "root"), ("Hips", "pelvis"), ("Spine", "spine_01"), ("Neck", "neck_01"), ("Head", "Head")];
    let arms =
        [("*Shoulder", "clavicle_*"), ("*UpperArm", "upperarm_*"), ("*LowerArm", "lowerarm_*"), ("*Hand", "hand_*")];
    let legs = [("*UpperLeg", "thigh_*"), ("*LowerLeg", "calf_*"), ("*Foot", "foot_*"), ("*Toes", "ball_*")];
    project.write("humanoid.tres", bone_map(&[&trunk[..], &arms, &legs].concat()))?;
    project.write("low_head.tres", bone_map(&[("Head", "neck_01")]))?;
    project.write("source.tres", bone_map(&[("Head", "mixamorig_Neck"), ("Jaw", "none")]))?;
    project.copy(MANNEQUIN, "renamed.glb")?;
    project.write("renamed.glb.import", RENAMED_RIG)?;
    project.copy(CHARACTER, "Character.fbx")?;
    let events = r#"events=[{"time": 0.25, "marker": "lift"}, {"time": 0.5, "method": "set_meta", "args": ["step", 2]},
        {"time": 0.25, "marker": "dust"}, {"time": 0.25, "marker": "thud"}, {"time": 0.7, "marker": "lift"},
        {"time": 9.0, "marker": "late"}]"#;
    for (name, options) in [
        ("Plain", ""),
        ("Renamed", "target_rig=\"res://renamed.glb\""),
        ("Other", "target_rig=\"res://Character.fbx\""),
        ("TargetMap", "target_bone_map=\"res://low_head.tres\""),
        ("SourceMap", "bone_map=\"res://source.tres\""),
        ("Roles", "roles={\"Head\": \"mixamorig:Neck\"}"),
        ("Events", events),
    ] {
        project.copy(WALK, format!("animations/{name}.fbx"))?;
        choose_importer(&project, &format!("animations/{name}.fbx"), options)?;
    }
    project.expect_warning("\"0.70 s: marker lift\" is left out: a clip can have only one marker of each name");
    project.expect_warning("Events.fbx: its event \"9.00 s: marker late\" is left out").import()?;
    project.run_tests("tests/runtime/rigs_test.gd")?;

    let before =
        ["SourceMap", "TargetMap", "Plain"].map(|name| imported_at(&project, &format!("animations/{name}.fbx")));
    ["source.tres", "low_head.tres"].iter().try_for_each(|map| project.write(map, bone_map(&[])))?;
    project.import()?;
    for (name, before) in ["SourceMap", "TargetMap", "Plain"].into_iter().zip(before) {
        assert_eq!(imported_at(&project, &format!("animations/{name}.fbx"))? == before?, name == "Plain", "{name}");
    }
    Ok(())
}

#[test]
fn a_model_that_arrives_later_gives_a_clip_its_rest() -> Result<()> {
    let mut project = Project::new()?;
    project.write("animations/Wave.fbx", Rig::mixamo().saved_in_motion().clip(Motion::Wave, 30))?;
    project.expect_warning("Wave.fbx: it holds no rest pose").import()?;
    let inferred = imported_at(&project, "animations/Wave.fbx")?;
    project.import()?;
    assert_eq!(imported_at(&project, "animations/Wave.fbx")?, inferred);

    project.write("animations/Model.fbx", Rig::mixamo().skinned().fbx(&[], 30))?;
    assert!(!project.import()?.contains("it holds no rest pose"));
    assert_ne!(imported_at(&project, "animations/Wave.fbx")?, inferred);
    Ok(())
}

#[test]
fn a_gltf_follows_the_file_that_holds_its_keys() -> Result<()> {
    let mut project = Project::new()?;
    let glb = foreign_glb(&project)?;
    let json_end = 20 + u32::from_le_bytes(glb[12..16].try_into()?) as usize;
    let mut json: serde_json::Value = serde_json::from_slice(&glb[20..json_end])?;
    json["buffers"][0]["uri"] = "the%20keys.bin".into();
    project.write("Walk.gltf", json.to_string())?;
    choose_importer(&project, "Walk.gltf", "")?;
    project.expect_error("Understudy: res://Walk.gltf").expect_error("Error importing").import()?;

    project.write("the keys.bin", &glb[json_end + 8..])?;
    project.import()?;
    imported_at(&project, "Walk.gltf").map(drop)
}

#[test]
fn a_file_that_becomes_the_rig_is_a_scene_again() -> Result<()> {
    let mut project = Project::new()?;
    project.copy("fixtures/odd/SkinnedWalk.fbx", "animations/Hero.fbx")?;
    project.copy(WALK, "animations/Walk.fbx")?;
    project.import()?;
    project.set_setting(TARGET_RIG, "res://animations/Hero.fbx")?;
    project.expect_warning("Hero.fbx: it is a scene again").import()?;
    assert_outcomes(&mut project, &[("animations/Hero.fbx", "scene"), ("animations/Walk.fbx", "Walk on Skeleton3D")])
}

#[test]
fn the_clips_dock_sets_up_browses_corrects_and_exports() -> Result<()> {
    let mut project = Project::new()?;
    project.copy("fixtures", ".incoming")?;
    project.run_windowed_editor_tests("tests/editor/clips_dock_test.gd")?;
    assert!(project.read("project.godot")?.contains("clips/target_rig="));
    Ok(())
}
