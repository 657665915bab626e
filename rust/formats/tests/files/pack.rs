//! A pack reads back as the skeleton and the clips that were written.

use std::path::Path;

use understudy_fixtures::{Motion, Rig as Actor, Take};
use understudy_formats::{Armature, Error, Format, write_pack};
use understudy_motion::{Clip, Options, Performer, Rig};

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
