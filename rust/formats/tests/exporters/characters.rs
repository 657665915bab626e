//! Characters that Godot makes something else of than their files say. A pack must still find their bones.

use std::path::PathBuf;

use anyhow::Result;
use glam::{Mat4, Quat};
use serde_json::json;
use understudy_fixtures::{Motion, Quirk, Rig, Take, repository_root};
use understudy_formats::{SourceReader, write_whole};

use crate::document::Glb;
use crate::measure::{Export, check, check_in_godot};
use crate::{WALK, folder, originals};

type Edit = fn(&mut Glb);

const EDITS: [(&str, Edit); 9] = [
    ("with two top bones and no holder", |glb| {
        let aim = glb.push("/nodes", json!({"name": "Aim"}));
        glb.push("/skins", json!({"joints": [aim]}));
        let holder = glb.node("Armature").as_object_mut().unwrap();
        glb.json["scenes"][0]["nodes"] = holder.remove("children").unwrap();
        glb.push("/scenes/0/nodes", json!(aim));
    }),
    ("with a prop's armature first", add_prop_first),
    ("with a mesh named Head", |glb| glb.node("Mannequin")["name"] = json!("Head")),
    ("with a hat named Head", |glb| {
        let hat = glb.push("/nodes", json!({"name": "Head", "mesh": 0}));
        glb.node("Head")["children"] = json!([hat]);
    }),
    ("with a holder named as a bone", |glb| glb.node("Armature")["name"] = json!("pelvis")),
    ("with holders of one name", |glb| wrap(glb, json!({"name": "Armature"}))),
    ("with a nameless holder", |glb| wrap(glb, json!({}))),
    ("with a holder that is turned and scaled", |glb| {
        wrap(glb, json!({"name": "Sketchfab.model", "rotation": Quat::from_rotation_y(1.0), "scale": [2.5, 2.5, 2.5]}));
        glb.change_inverse_binds(|_, inverse| inverse * Mat4::from_rotation_x(-std::f32::consts::FRAC_PI_2));
    }),
    ("with a bone that its skin leaves out", |glb| {
        let (spare, left_out) = (glb.node_index("spine_01"), glb.node_index("spine_02"));
        let helper = glb.push("/nodes", json!({"name": "Helper"}));
        glb.push(&format!("/nodes/{spare}/children"), json!(helper));
        glb.json["skins"][0]["joints"][left_out] = json!(helper);
    }),
];

fn wrap(glb: &mut Glb, mut holder: serde_json::Value) {
    holder["children"] = glb.json["scenes"][0]["nodes"].clone();
    glb.json["scenes"][0]["nodes"] = json!([glb.push("/nodes", holder)]);
}

/// The prop's bone takes the place of the first node, which is the character's root.
fn add_prop_first(glb: &mut Glb) {
    let root = std::mem::replace(&mut glb.json["nodes"][0], json!({"name": "Blade"}));
    let root = glb.push("/nodes", root);
    glb.node("Armature")["children"][0] = json!(root);
    glb.json["skins"][0]["joints"][0] = json!(root);
    for channel in glb.json["animations"][0]["channels"].as_array_mut().unwrap() {
        if channel["target"]["node"] == 0 {
            channel["target"]["node"] = json!(root);
        }
    }
    glb.push("/skins", json!({"joints": [0]}));
    let holder = glb.push("/nodes", json!({"name": "Sword", "children": [0], "translation": [1, 0, 0]}));
    glb.push("/scenes/0/nodes", json!(holder));
}

#[test]
fn a_pack_finds_the_bones_as_godot_names_them() -> Result<()> {
    let folder = folder("characters")?;
    let [mixamo, reallusion, mannequin] = originals(&folder)?;
    let mut exports = Vec::from([mixamo, reallusion].map(|file| Export { original: file.clone(), file }));
    for (label, edit) in EDITS {
        let (export, mut glb) = (Export::of(&mannequin, label, "glb"), Glb::new(&std::fs::read(&mannequin)?));
        edit(&mut glb);
        write_whole(&export.file, &glb.to_bytes())?;
        exports.push(export);
    }
    let (rig, takes) = (Rig::mixamo().with_prefix("").skinned(), [Take::Motion("Walk", Motion::Walk)]);
    let export = Export::of(&folder.join("Plain.fbx"), "with a mesh named Head", "fbx");
    write_whole(&export.original, &rig.fbx(&takes, 30))?;
    write_whole(&export.file, &rig.fbx_with(&takes, 30, Quirk::MeshNamed("Head")))?;
    exports.push(export);
    check(&exports)
}

#[test]
fn a_bone_that_the_clip_leaves_at_rest_does_not_keep_the_saved_pose() -> Result<()> {
    let source = folder("fingerless")?.join("Walk.fbx");
    write_whole(&source, &Rig::mixamo().without_fingers().clip(Motion::Walk, 30))?;
    check_in_godot(
        &["Blender.fbx", "Blender.glb"].map(|name| repository_root().join("fixtures/exported").join(name)),
        &source,
    )
}

#[test]
#[ignore = "part of the full sweep"]
fn other_peoples_characters_play_a_pack_as_we_do() -> Result<()> {
    let Some(shared) = xtask::shared() else { return Ok(()) };
    let files = walkdir::WalkDir::new(shared.join("corpus")).sort_by_file_name().into_iter().flatten();
    let is_humanoid = |file: &PathBuf| SourceReader::default().read(file).is_ok_and(|(_, it)| it.is_skinned);
    let is_vrm = |file: &PathBuf| file.extension().is_some_and(|ending| ending == "vrm");
    let characters: Vec<_> =
        files.map(|entry| entry.into_path()).filter(|file| !is_vrm(file) && is_humanoid(file)).collect();
    assert!(characters.len() >= 10, "{characters:?}");
    check_in_godot(&characters, &repository_root().join(WALK))
}
