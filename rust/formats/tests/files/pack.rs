//! A pack reads back as the skeleton and the clips that were written.

use std::path::Path;

use serde_json::{Value, json};
use understudy_fixtures::{Motion, Rig as Actor, Take};
use understudy_formats::{Armature, Error, Format, PACK_VERSION, companions, write_pack};
use understudy_motion::{Clip, ClipInfo, Options, Performer, Rig};

fn pack() -> (Armature, Vec<Clip>, Vec<u8>) {
    let takes =
        [Take::Motion("Wave", Motion::Wave), Take::Motion("歩く", Motion::Walk), Take::Motion("Flex", Motion::Pose)];
    let source = Format::Fbx.parse(&Actor::cc().fbx(&takes, 60), Path::new("")).unwrap().source;
    let armature = Armature::mannequin();
    let target = Rig::new(armature.skeleton.clone()).unwrap();
    let results = Performer::new(source).unwrap().clips(&target, "", "", &Options::default()).unwrap();
    let clips: Vec<Clip> = results.into_iter().map(|result| result.clip).collect();
    let bytes = write_pack(&armature, &clips.iter().collect::<Vec<_>>()).unwrap();
    (armature, clips, bytes)
}

#[test]
fn a_pack_is_valid_gltf_with_a_skin_and_no_meshes() {
    let file = gltf::Gltf::from_slice(&pack().2).unwrap();
    assert_eq!((file.meshes().len(), file.skins().next().unwrap().joints().count()), (0, 65));
    assert!(file.animations().map(|animation| animation.name().unwrap()).eq(["Wave", "歩く", "Flex"]));
}

#[test]
fn every_bone_plays_as_it_did_before_it_was_written() {
    let (Armature { skeleton, .. }, clips, bytes) = pack();
    let read = Format::Gltf.parse(&bytes, Path::new("")).unwrap().source;
    assert_eq!(read.takes.len(), clips.len());
    for (clip, take) in clips.iter().zip(&read.takes) {
        assert_eq!((&take.name, take.duration, take.frame_rate), (&clip.name, clip.duration, clip.frame_rate));
        for time in (0..=7).map(|part| clip.duration * part as f32 / 7.0) {
            let after = read.skeleton.world_matrices(&take.pose(&read.skeleton, time));
            for (bone, before) in skeleton.bones().iter().zip(skeleton.world_matrices(&clip.pose(&skeleton, time))) {
                let after = after[read.skeleton.find(&bone.name).unwrap()];
                assert!(after.abs_diff_eq(before, 1e-4), "{} of {} at {time} s", bone.name, clip.name);
            }
        }
    }
}

#[test]
fn a_pack_that_is_cut_short_is_called_truncated() {
    let bytes = pack().2;
    for length in [0, 4, 11, 12, 100, bytes.len() - 1] {
        assert!(matches!(Format::Gltf.parse(&bytes[..length], Path::new("")), Err(Error::Truncated)), "{length}");
    }
}

/// The pack, with its JSON edited.
fn edited(bytes: &[u8], edit: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut glb = gltf::Glb::from_slice(bytes).unwrap();
    let mut document = serde_json::from_slice(&glb.json).unwrap();
    edit(&mut document);
    glb.json = document.to_string().into_bytes().into();
    glb.to_vec().unwrap()
}

#[test]
fn a_clips_info_is_on_its_animation_and_on_the_first_joint() {
    let (_, clips, bytes) = pack();
    assert!(!clips[1].info.footfalls.is_empty());
    let takes = Format::Gltf.parse(&bytes, Path::new("")).unwrap().source.takes;
    let document: Value = serde_json::from_slice(&gltf::Glb::from_slice(&bytes).unwrap().json).unwrap();
    let on_joint = &document["nodes"][0]["extras"]["understudy"];
    assert_eq!(on_joint["version"], PACK_VERSION);
    for (clip, take) in clips.iter().zip(takes) {
        assert_eq!(take.info, clip.info);
        assert_eq!(serde_json::from_value::<ClipInfo>(on_joint["clips"][&clip.name].clone()).unwrap(), clip.info);
    }
}

#[test]
fn a_pack_of_the_first_release_opens_and_a_newer_one_is_refused() {
    let bytes = pack().2;
    let first = edited(&bytes, |file| file["animations"][1]["extras"] = json!({"understudy": {"frame_rate": 60.0}}));
    let walk = &Format::Gltf.parse(&first, Path::new("")).unwrap().source.takes[1];
    assert_eq!((walk.frame_rate, &walk.info), (60.0, &ClipInfo::default()));

    let newer = edited(&bytes, |file| file["asset"]["extras"]["understudy"]["version"] = json!(PACK_VERSION + 1));
    assert!(Format::Gltf.parse(&newer, Path::new("")).unwrap_err().to_string().contains("Update Understudy"));
}

#[test]
fn a_gltfs_companions_are_its_buffer_files() {
    let folder = tempfile::tempdir().unwrap();
    let buffers = ["a%20b+c.bin", "data:;base64,AA=="].map(|uri| json!({"byteLength": 1, "uri": uri}));
    let path = folder.path().join("Walk.GLTF");
    std::fs::write(&path, json!({"asset": {"version": "2.0"}, "buffers": buffers}).to_string()).unwrap();
    assert_eq!(companions(&path), [folder.path().join("a b+c.bin")]);
    std::fs::write(&path, "{").unwrap();
    assert!(companions(&path).is_empty());
}
