//! FBX files that declare one thing and hold another, or that use what few files use.

use std::path::Path;

use glam::Vec3;
use understudy_fixtures::{Constraint, Motion, Quirk, Rig, Take};
use understudy_formats::{Error, Format};
use understudy_motion::{Performer, Source, Warning};

const SWING: &str = include_str!("swing.fbx");
const WAVE: [Take; 1] = [Take::Motion("Take 001", Motion::Wave)];

fn parse(bytes: impl AsRef<[u8]>) -> Result<Source, Error> {
    Format::Fbx.parse(bytes.as_ref(), Path::new("")).map(|document| document.source)
}

/// The takes' lengths in frames, and the warnings that reach the user.
fn declaring(motion: Motion, ranges: &[[usize; 2]]) -> (Vec<f32>, Vec<Warning>) {
    let takes = vec![Take::Motion("Take 001", motion); ranges.len()];
    let performer = Performer::new(parse(Rig::mixamo().fbx_with(&takes, 30, Quirk::Ranges(ranges))).unwrap()).unwrap();
    (performer.takes.iter().map(|take| (take.duration * 30.0).round()).collect(), performer.warnings())
}

#[test]
fn a_range_that_is_left_over_from_the_timeline_gives_way_to_the_keys() {
    for range in [[1, 24], [0, 40], [1, 120]] {
        let (frames, warnings) = declaring(Motion::LongWalk { seconds: 6.0 }, &[range]);
        assert_eq!(frames, [180.0], "{range:?}");
        assert!(matches!(warnings[..], [Warning::TakeRangeIgnored { keyed_milliseconds: 6000, .. }]), "{warnings:?}");
    }
    assert_eq!(declaring(Motion::StartAndStop, &[[1, 24]]).0, [165.0]);
}

#[test]
fn a_range_that_was_chosen_is_believed() {
    assert_eq!(declaring(Motion::LongWalk { seconds: 1.9 }, &[[0, 40]]), (vec![40.0], vec![]));
    let walk = Motion::LongWalk { seconds: 6.0 };
    assert_eq!(declaring(walk, &[[0, 20], [21, 70]]), (vec![20.0, 49.0], vec![]));
    for (range, length) in [([0, 30], 30.0), ([50, 70], 20.0)] {
        let (frames, warnings) = declaring(walk, &[range]);
        assert_eq!(frames, [length]);
        assert!(matches!(warnings[..], [Warning::KeysOutsideTake { .. }]), "{warnings:?}");
    }
}

#[test]
fn the_keys_give_the_rate_unless_the_stated_one_hits_them_all() {
    for (stated, keyed, read) in [(None, 96, 96.0), (None, 25, 25.0), (Some(24), 60, 60.0), (Some(60), 30, 60.0)] {
        let source = parse(Rig::mixamo().fbx_with(&WAVE, keyed, Quirk::StatedRate(stated))).unwrap();
        assert_eq!(source.takes[0].frame_rate, read, "{stated:?} with keys at {keyed}");
    }
}

#[test]
fn motion_that_is_left_in_a_constraint_is_refused_by_name() {
    let constrained = |bone, is_baked| {
        parse(Rig::mixamo().with_prefix("").fbx_with(&WAVE, 30, Quirk::Constraint(Constraint { bone, is_baked })))
    };
    let error = constrained("RightArm", false).unwrap_err().to_string();
    assert!(["\"RightArm\"", "\"Follow\"", "Bake"].iter().all(|part| error.contains(part)), "{error}");
    assert!(constrained("RightArm", true).is_ok());
    assert!(constrained("HeadTop_End", false).is_ok());
}

/// `swing.fbx` with a third bone on its tip, and the `edits` made in turn.
fn swing(edits: &[(&str, &str)]) -> String {
    let nail = "Model: 7, \"Model::Nail\", \"LimbNode\" {\nProperties70:  {\n\
        P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",4,5,6\n}\n}\nAnimationStack:";
    let text = SWING.replace("AnimationStack:", nail).replace("C: \"OO\",2,1", "C: \"OO\",2,1\nC: \"OO\",7,2");
    edits.iter().fold(text, |text, (from, to)| {
        assert!(text.contains(from), "{from}");
        text.replace(from, to)
    })
}

/// Gives how far the last bone gets from where it is in the plain file, which shows that the edits did something.
fn assert_as_ufbx_evaluates(text: &str) -> f32 {
    let target_axes = ufbx::CoordinateAxes::right_handed_y_up();
    let options = ufbx::LoadOpts { target_axes, target_unit_meters: 1.0, ..Default::default() };
    let scene = ufbx::load_memory(text.as_bytes(), options).unwrap();
    let (source, plain) = (parse(text).unwrap(), parse(swing(&[])).unwrap());
    let ours = |source: &Source, name: &str, time: f32| {
        let pose = source.takes[0].pose(&source.skeleton, time);
        source.skeleton.world_matrices(&pose)[source.skeleton.find(name).unwrap()].w_axis.truncate()
    };
    let mut change = 0.0_f32;
    for time in [0.0, 0.2, 0.6, 1.0] {
        let posed = ufbx::evaluate_scene(&scene, &scene.anim_stacks[0].anim, 1.0 + f64::from(time), Default::default());
        for name in ["Tip", "Nail"] {
            let matrix = posed.as_ref().unwrap().find_node(name).unwrap().node_to_world;
            let theirs = Vec3::new(matrix.m03 as f32, matrix.m13 as f32, matrix.m23 as f32);
            let ours = ours(&source, name, time);
            assert!(ours.distance(theirs) < 1e-4, "{name} is at {ours}, not {theirs}, at {time} s in\n{text}");
        }
        change = change.max(ours(&source, "Nail", time).distance(ours(&plain, "Nail", time)));
    }
    change
}

#[test]
fn a_channel_without_a_curve_has_the_takes_value() {
    let channel = "AnimationCurveNode: 8, \"AnimCurveNode::T\", \"\" {\nProperties70:  {\n\
        P: \"d|X\", \"Number\", \"\", \"A\",30\n}\n}\nAnimationLayer:";
    let links = "C: \"OO\",4,3\nC: \"OO\",8,4\nC: \"OP\",8,2, \"Lcl Translation\"";
    assert!(assert_as_ufbx_evaluates(&swing(&[("AnimationLayer:", channel), ("C: \"OO\",4,3", links)])) > 0.2);
}

#[test]
fn equal_keys_swing_if_their_tangents_slope() {
    // Cubic, with the user's tangents. The slopes are 200 and -200, which ASCII files write as a float's bits.
    let slopes = format!("a: {},{},0,0", 200_f32.to_bits(), (-200_f32).to_bits().cast_signed());
    let text = swing(&[("a: 0,90", "a: 0,0"), ("a: 4\n", "a: 1032\n"), ("a: 0,0,0,0", &slopes)]);
    assert_as_ufbx_evaluates(&text);
    let keys = parse(text).unwrap().takes.swap_remove(0).tracks.swap_remove(0).rotation;
    assert!(keys.values().iter().any(|key| key.angle_between(keys.values()[0]) > 0.5));
}

#[test]
fn scale_is_inherited_in_each_of_the_three_ways() {
    for (way, scale) in (0..3).flat_map(|way| ["2,2,2", "1.5,2,3", "-1,1,1"].map(|scale| (way, scale))) {
        let inherits = format!("\nP: \"InheritType\", \"enum\", \"\", \"\",{way}");
        let arm = format!("\"A\",0,0,10\nP: \"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",{scale}");
        let tip = format!("\"A\",20,0,0\nP: \"Lcl Rotation\", \"Lcl Rotation\", \"\", \"A\",10,20,50{inherits}");
        let nail = format!("\"A\",4,5,6{inherits}");
        let held = [("\"A\",0,0,10", arm.as_str()), ("\"A\",20,0,0", &tip), ("\"A\",4,5,6", &nail)];
        assert!(assert_as_ufbx_evaluates(&swing(&held)) > 0.1);
        let keyed = [("5,1, \"Lcl Rotation\"", "5,1, \"Lcl Scaling\""), ("a: 0,90", "a: 1,3"), ("\"d|Z\"", "\"d|X\"")];
        assert!(assert_as_ufbx_evaluates(&swing(&[held, keyed].concat())) > 0.1);
    }
}
