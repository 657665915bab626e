//! BVH, landmarks and VRM files, as they are really saved and as they go wrong.

use std::path::Path;

use glam::Vec3;
use serde_json::json;
use understudy_fixtures::{Motion, Rig as Actor, landmarks_json};
use understudy_formats::{Armature, Error, Format, SourceReader};
use understudy_motion::{Evidence, Finger, Performer, RestOrigin, Role, Side, Source};

const BVH: &str = "HIERARCHY
ROOT Bip01 Hips
{
\tOFFSET 0 5 0
\tCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
\tEnd Site
\t{
\t\tOFFSET 0 2 0
\t}
}
MOTION
Frames: 2
Frame Time: .0083333
0 7 0 0 0 0
1 7 0 90 90 0
";

fn parse(format: Format, bytes: impl AsRef<[u8]>) -> Result<Source, Error> {
    format.parse(bytes.as_ref(), Path::new("")).map(|document| document.source)
}

fn last_joint(source: &Source) -> Vec3 {
    let take = &source.takes[0];
    source.skeleton.world_matrices(&take.pose(&source.skeleton, take.duration)).last().unwrap().w_axis.truncate()
}

#[test]
fn a_bvh_reads_the_same_however_it_was_saved() {
    let utf16: Vec<u8> = format!("\u{feff}{BVH}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        BVH.to_owned(),
        format!("\u{feff}\n{}\0", BVH.replace('\n', " \r\n")),
        BVH.replace('\n', "\r"),
        BVH.replace("\n{", " {").replace("Frame Time: ", "FRAME TIME:\t").replace("Xrotation", "XROTATION"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let source = parse(Format::Bvh, bytes).unwrap();
        assert_eq!((source.skeleton.bones()[0].name.as_str(), source.takes[0].frame_rate), ("Bip01 Hips", 120.0));
        assert!(last_joint(&source).abs_diff_eq(Vec3::new(1.0, 7.0, 2.0), 1e-5), "{}", last_joint(&source));
    }
}

#[test]
fn a_bvh_with_z_up_is_stood_upright() {
    let text = BVH.replace("0 2 0", "0 0 -7").replace("0 7 0 0 0 0\n1 7 0 90 90 0", "0 0 7 0 0 0\n0 -3 7 0 0 0");
    assert!(last_joint(&parse(Format::Bvh, text).unwrap()).abs_diff_eq(Vec3::Z * 3.0, 1e-5));
}

#[test]
fn a_bad_bvh_names_its_line() {
    for (from, to, message) in [
        ("1 7 0 90", "1,5 7 0 90", "line 15: \"1,5\" is not a number (use a decimal point"),
        ("1 7 0 90", "nan 7 0 90", "line 15: \"nan\" is not a number"),
        ("0 7 0 0 0 0", "0 7 0", "line 14: it has 3 numbers, and the joints have 6 channels"),
        ("CHANNELS 6", "CHANNELS 5", "line 5: it promises 5 channels"),
        ("\t}\n", "", "\"Bip01 Hips\" has no closing brace"),
        (".0083333", "0", "line 13: a frame time of 0 s"),
        ("Frames: 2", "Frames: 4", "truncated"),
        ("Frames: 2", "Frames: 99999999999", "past the limit"),
        ("\tEnd Site", &"JOINT Deep\n{\n".repeat(5000), "the limit is 4096"),
    ] {
        let error = parse(Format::Bvh, BVH.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert!((0..BVH.len() - 2).all(|length| parse(Format::Bvh, &BVH[..length]).is_err()));
}

#[test]
fn landmarks_may_be_lists_or_objects_and_bad_ones_say_why() {
    let frames = Actor::mixamo().landmarks(Motion::Walk, 10);
    let objects = |frames: &[Vec<[f64; 4]>]| {
        let point = |&[x, y, z, visibility]: &[f64; 4]| json!({"x": x, "y": y, "z": z, "visibility": visibility});
        let frames: Vec<Vec<_>> = frames.iter().map(|points| points.iter().map(point).collect()).collect();
        json!({"fps": 10.0, "frames": frames}).to_string()
    };
    let text = landmarks_json(&frames, 10);
    let [one, other] =
        [text.clone(), objects(&frames)].map(|text| last_joint(&parse(Format::Landmarks, text).unwrap()));
    assert!(one.abs_diff_eq(other, 0.005), "{one} {other}");

    let changed = |change: fn(&mut Vec<[f64; 4]>)| {
        let mut frames = frames.clone();
        frames.iter_mut().for_each(change);
        landmarks_json(&frames, 10)
    };
    let in_image = |it: &mut [f64; 4]| *it = [0.5 + it[0] / 2.0, 0.5 + it[1] / 2.0, it[2], 1.0];
    let mut image = frames.clone();
    image.iter_mut().flatten().for_each(in_image);
    for (text, message) in [
        (changed(|points| points.truncate(17)), "frame 0 has 17 points, and not 33"),
        (changed(Vec::clear), "no frame has a visible shoulder"),
        (changed(|points| points.fill([-1.0, 0.0, 0.0, 1.0])), "have no length"),
        (landmarks_json(&image, 10), "positions in the image"),
        (landmarks_json(&frames, 0), "\"fps\" is 0"),
        (text.replace("\"version\": 1", "\"version\": 2"), "version 2"),
        (text.replace("fps", "rate"), "missing field `fps`"),
    ] {
        let error = parse(Format::Landmarks, text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_vrm_is_mapped_as_it_declares() {
    let skeleton = Armature::mannequin().skeleton;
    let nodes = skeleton.bones().iter().enumerate().map(|(at, bone)| {
        let children: Vec<usize> =
            (0..skeleton.bones().len()).filter(|&it| skeleton.bones()[it].parent == Some(at)).collect();
        json!({"translation": bone.rest.translation, "rotation": bone.rest.rotation, "children": children})
    });
    let nodes: Vec<_> = nodes.collect();
    let rig = understudy_motion::Rig::new(skeleton.clone()).unwrap();
    let names = || rig.humanoid().roles().map(|(role, node)| (role.to_string().replace("Left", "left"), node));
    let old_thumb = |name: String| name.replace("ThumbProximal", "ThumbIntermediate").replace("Metacarpal", "Proximal");
    let list: Vec<_> = names().map(|(name, node)| json!({"bone": old_thumb(name), "node": node})).collect();
    let map: serde_json::Map<_, _> = names().map(|(name, node)| (name, json!({"node": node}))).collect();
    for (extension, bones) in [("VRM", json!(list)), ("VRMC_vrm_animation", json!(map))] {
        let extensions = json!({extension: {"humanoid": {"humanBones": bones}}});
        let file = json!({"asset": {"version": "2.0"}, "nodes": nodes, "extensions": extensions});
        let found = Performer::new(parse(Format::Gltf, file.to_string()).unwrap()).unwrap().rig;
        assert!(found.humanoid().roles().eq(rig.humanoid().roles()), "{extension}");
        assert_eq!(found.humanoid().evidence(Role::Finger(Side::Left, Finger::Thumb, 0)), Some(Evidence::Declared));
    }
}

#[test]
fn a_model_that_is_put_beside_a_clip_gives_its_rest() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    let origin = |reader: &SourceReader| reader.read(&folder.path().join("Walk.fbx")).map(|read| read.1.rest_origin);
    write("Walk.fbx", &Actor::mixamo().saved_in_motion().clip(Motion::Walk, 30));
    write("Broken.fbx", b"Kaydara");
    write("Other.fbx", &Actor::cc().skinned().fbx(&[], 30));
    let mut reader = SourceReader::default();
    assert_eq!(origin(&reader).unwrap(), RestOrigin::Inferred);
    write("Hero.FBX", &Actor::mixamo().skinned().fbx(&[], 30));
    assert_eq!(origin(&reader).unwrap(), RestOrigin::Reference("Hero.FBX".into()));
    reader.reference = Some(folder.path().join("Broken.fbx"));
    assert!(origin(&reader).unwrap_err().to_string().contains("Broken.fbx cannot be used"));
}
