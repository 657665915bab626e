//! FBX files read as what was put in them.

use std::path::Path;

use fbxcel_dom::any::AnyDocument;
use fbxcel_dom::v7400::object::TypedObjectHandle;
use glam::Vec3;
use understudy_fixtures::{JOINTS, Motion, Rig, committed_files};
use understudy_formats::{Error, Format};
use understudy_motion::Source;

const ASCII: &[u8] = include_bytes!("swing.fbx");

fn parse(bytes: &[u8]) -> Result<Source, Error> {
    Format::Fbx.parse(bytes, Path::new("")).map(|document| document.source)
}

fn position(source: &Source, bone: &str, time: f32) -> Vec3 {
    let pose = source.takes[0].pose(&source.skeleton, time);
    source.skeleton.world_matrices(&pose)[source.skeleton.find(bone).unwrap()].w_axis.truncate()
}

/// Asserts that a second reader finds the same nodes under the same parents.
pub(crate) fn assert_same_hierarchy(name: &str, bytes: &[u8]) {
    let document = AnyDocument::from_seekable_reader(std::io::Cursor::new(bytes));
    let Ok(AnyDocument::V7400(_, document)) = document else { panic!("fbxcel-dom cannot read {name}") };
    let models = document.objects().filter_map(|object| match object.get_typed() {
        TypedObjectHandle::Model(model) => Some(model),
        _ => None,
    });
    let mut theirs: Vec<_> = models
        .map(|model| (model.name().unwrap().to_owned(), model.parent_model().map(|up| up.name().unwrap().to_owned())))
        .collect();
    let skeleton = parse(bytes).unwrap().skeleton;
    let bones = skeleton.bones();
    let mut ours: Vec<_> =
        bones.iter().map(|bone| (bone.name.clone(), bone.parent.map(|up| bones[up].name.clone()))).collect();
    theirs.sort();
    ours.sort();
    assert_eq!(ours, theirs, "{name}");
}

#[test]
fn fbxcel_dom_finds_the_same_names_and_hierarchy() {
    for (name, bytes) in committed_files().into_iter().filter(|(name, _)| name.ends_with(".fbx")) {
        assert_same_hierarchy(name, &bytes);
    }
}

#[test]
fn joints_are_where_they_were_put_in_any_unit_axis_and_frame_rate() {
    for (rig, fps) in [(Rig::mixamo().skinned(), 24), (Rig::cc(), 60), (Rig::kevin(), 30), (Rig::kevin_human(), 50)] {
        let source = parse(&rig.clip(Motion::CurvedWalk, fps)).unwrap();
        assert_eq!((source.takes[0].frame_rate, source.takes[0].duration), (fps as f32, 3.0));
        for (joint, time) in JOINTS.into_iter().flat_map(|joint| [0.0, 1.5, 3.0].map(|time| (joint, time))) {
            let name = rig.bone_name(joint);
            let miss = position(&source, &name, time).distance(rig.position(joint, Motion::CurvedWalk, time.into()));
            assert!(miss < 1e-4, "{name} is {miss} m off at {time} s");
        }
    }
}

#[test]
fn an_ascii_file_is_converted_and_its_take_starts_at_zero() {
    let source = parse(ASCII).unwrap();
    let take = &source.takes[0];
    assert_eq!((take.name.as_str(), take.duration, take.frame_rate), ("Swing", 1.0, 25.0));
    for (time, known) in [(0.0, Vec3::new(0.508, 0.254, 0.0)), (1.0, Vec3::new(0.0, 0.254, -0.508))] {
        let tip = position(&source, "Tip", time);
        assert!(tip.distance(known) < 1e-5, "{tip} at {time} s");
    }
}

#[test]
fn a_file_that_is_cut_short_is_called_truncated() {
    for whole in [&Rig::cc().clip(Motion::Pose, 30), ASCII] {
        for length in (0..20).map(|part| whole.len() * part / 20) {
            let outcome = parse(&whole[..length]).map(|source| source.takes.len());
            assert!(matches!(outcome, Err(Error::Truncated)), "{length} of {} bytes: {outcome:?}", whole.len());
        }
    }
}

#[test]
fn other_files_are_told_from_fbx() {
    assert!(matches!(parse(b"<html>Sign in to download</html>"), Err(Error::Invalid { .. })));
    assert_eq!(Format::of(Path::new("a/Run.v2.FBX")), Some((Format::Fbx, "Run.v2".into())));
    assert_eq!(Format::of(Path::new("Run.fbx.import")), None);
}
