//! BVH and landmarks files that give the clip of a clean one, or say what is wrong.

use std::path::Path;

use glam::{EulerRot, Quat, Vec3};
use understudy_fixtures::{Motion, Rig as Actor, landmarks_json};
use understudy_formats::{Armature, Error, Format};
use understudy_motion::{LoopMode, Options, Performer, Rig, RootMotion, Source, Warning};

fn parse(format: Format, text: &str) -> Result<Source, Error> {
    format.parse(text.as_bytes(), Path::new("")).map(|document| document.source)
}

/// The furthest that a joint of the mannequin is from where the `clean` file puts it, in metres.
fn miss(format: Format, odd: &str, clean: &str) -> f32 {
    let target = Rig::new(Armature::mannequin().skeleton).unwrap();
    let mut options = Options::default();
    (options.root_motion, options.loop_mode) = (RootMotion::Keep, LoopMode::None);
    let [odd, clean] = [odd, clean].map(|text| {
        let clips = Performer::new(parse(format, text).unwrap()).unwrap().clips(&target, "", "", &options);
        let (clip, skeleton) = (clips.unwrap().swap_remove(0).clip, target.skeleton());
        Vec::from_iter((0..30).flat_map(|frame| skeleton.world_matrices(&clip.pose(skeleton, frame as f32 / 30.0))))
    });
    odd.iter().zip(clean).map(|(odd, clean)| odd.w_axis.distance(clean.w_axis)).fold(0.0, f32::max)
}

/// Changes the root's position and rotation in each frame of a fixture's BVH.
fn with_root(bvh: &str, change: impl Fn(Vec3, Quat) -> (Vec3, Quat)) -> String {
    let line = |line: &str| {
        let Ok(numbers) = line.split(' ').map(str::parse).collect::<Result<Vec<f32>, _>>() else { return line.into() };
        let [z, x, y] = [3, 4, 5].map(|at| numbers[at].to_radians());
        let (position, rotation) = change(Vec3::from_slice(&numbers), Quat::from_euler(EulerRot::ZXY, z, x, y));
        let angles = <[f32; 3]>::from(rotation.to_euler(EulerRot::ZXY)).map(f32::to_degrees);
        let numbers = position.to_array().into_iter().chain(angles).chain(numbers[6..].iter().copied());
        Vec::from_iter(numbers.map(|number| number.to_string())).join(" ")
    };
    Vec::from_iter(bvh.lines().map(line)).join("\n")
}

#[test]
fn a_bvh_may_have_y_up_in_its_offsets_and_z_up_in_its_motion() {
    let clean = Actor::mixamo().bvh(Motion::CurvedWalk, 30);
    let turn = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    let mixed = with_root(&clean, |position, rotation| (turn * position, turn * rotation));
    assert!(miss(Format::Bvh, &mixed, &clean) < 0.002);
}

#[test]
fn a_body_that_lies_on_the_floor_with_its_feet_at_the_origin_stays_there() {
    let turn = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    let prone = with_root(&Actor::mixamo().bvh(Motion::Idle, 10), |at, own| (turn * at + Vec3::Y * 22.0, turn * own));
    assert_eq!(parse(Format::Bvh, &prone).unwrap().skeleton.placement().rotation, Quat::IDENTITY);
}

#[test]
fn a_roots_positions_replace_its_offset_unless_that_buries_the_body() {
    let (actor, motion) = (Actor::mixamo(), Motion::Jump);
    let offset = actor.rest_position("pelvis").y * 100.0;
    let clean = actor.bvh(motion, 30).replacen("OFFSET 0.000 0.000 0.000", &format!("OFFSET 0 {offset} 0"), 1);
    let hips = |text: &str| parse(Format::Bvh, text).unwrap().takes[0].tracks[0].translation.sample(1.0).unwrap();
    let known = actor.position("pelvis", motion, 1.0) * 100.0;
    assert!(hips(&clean).distance(known) < 0.01);
    assert!(hips(&with_root(&clean, |position, own| (position - Vec3::Y * offset, own))).distance(known) < 0.01);
    assert_eq!(hips(&with_root(&clean, |_, own| (Vec3::ZERO, own))), Vec3::Y * offset);
}

#[test]
fn a_frame_time_is_read_to_the_digits_that_it_has() {
    let bvh = Actor::mixamo().bvh(Motion::Pose, 30);
    let rates = [
        (30.0, &["0.0333333", "0.033333335", "0.03333", "0.0333", "0.033", "3.3333e-02"][..]),
        (29.97, &["0.0333667", "0.033367", "0.03337", "0.0334", "0.03336670003"]),
        (23.976, &["0.0417083", "0.04171"]),
        (24.0, &["0.0416667", "0.041666", "0.0417"]),
        (59.94, &["0.0166833"]),
        (60.0, &["0.016667", "0.0167", "0.017"]),
        (120.0, &["0.0083", "0.008333"]),
        (12.5, &["0.080000"]),
    ];
    for (rate, time) in rates.into_iter().flat_map(|(rate, times)| times.iter().map(move |time| (rate, time))) {
        let read = parse(Format::Bvh, &bvh.replace("Time: 0.033333", &format!("Time: {time}"))).unwrap();
        assert!((read.takes[0].frame_rate - rate).abs() < 1e-3, "{time} gave {}", read.takes[0].frame_rate);
    }
}

#[test]
fn a_bvh_may_count_one_frame_too_many_or_hold_a_single_pose() {
    let clean = Actor::mixamo().bvh(Motion::Walk, 30);
    let takes = |text: &str| parse(Format::Bvh, text).map(|source| source.takes);
    assert_eq!(takes(&clean.replace("Frames: 31", "Frames: 32")).unwrap(), takes(&clean).unwrap());
    assert!(matches!(takes(&clean.replace("Frames: 31", "Frames: 33")), Err(Error::Truncated)));

    let two_frames = Actor::mixamo().bvh(Motion::Pose, 30);
    let timeless = two_frames.replace("Frames: 2", "Frames: 1").replace("Time: 0.033333", "Time: 0");
    assert!(miss(Format::Bvh, timeless.trim_end().rsplit_once('\n').unwrap().0, &two_frames) < 0.002);
    assert!(takes(&timeless).unwrap_err().to_string().contains("a frame time of 0 s"));
}

#[test]
fn a_bvhs_hierarchy_may_break_its_lines_anywhere() {
    let clean = Actor::mixamo().bvh(Motion::Pose, 30).replacen("}\n", "End Site\n{\nOFFSET 0 1 2\n}\n}\n", 1);
    let (hierarchy, motion) = clean.split_once("MOTION").unwrap();
    let one_line = hierarchy.replace('\n', " ").replacen(' ', "\n", 1) + "\nMOTION" + motion;
    let sites = ["End Site { OFFSET 0 1 2 }", "End Site{OFFSET 0 1 2}", "End Site\n{ OFFSET 0 1 2 }"];
    for text in sites.map(|site| clean.replace("End Site\n{\nOFFSET 0 1 2\n}", site)).into_iter().chain([one_line]) {
        assert_eq!(parse(Format::Bvh, &text).unwrap().skeleton, parse(Format::Bvh, &clean).unwrap().skeleton);
    }
}

/// A fixture's landmarks, with each point changed. `change` is given its frame and its number.
fn landmarks(motion: Motion, change: impl Fn(usize, usize, [f64; 4]) -> [f64; 4]) -> String {
    let mut frames = Actor::mixamo().landmarks(motion, 30);
    for (frame, points) in frames.iter_mut().enumerate() {
        points.iter_mut().enumerate().for_each(|(number, point)| *point = change(frame, number, *point));
    }
    landmarks_json(&frames, 30)
}

#[test]
fn zeros_are_landmarks_that_were_lost() {
    let clean = landmarks(Motion::Wave, |_, _, point| point);
    const LEFT_HIP: usize = 23;
    const RIGHT_WRIST: usize = 16;
    for lost in [0..33, LEFT_HIP..LEFT_HIP + 1, RIGHT_WRIST..RIGHT_WRIST + 1] {
        let is_lost = |frame: usize, number: usize| frame % 10 == 5 && lost.contains(&number);
        let zeroed =
            landmarks(Motion::Wave, |frame, number, it| if is_lost(frame, number) { [0.0, 0.0, 0.0, 1.0] } else { it });
        assert!(miss(Format::Landmarks, &zeroed, &clean) < 0.03, "{lost:?}");
    }
}

#[test]
fn landmarks_with_y_up_are_turned_over_but_a_handstand_is_not() {
    let clean = landmarks(Motion::Walk, |_, _, point| point);
    for (z_sign, warnings) in [(1.0, &[][..]), (-1.0, &[Warning::LandmarksTurnedOver])] {
        let y_up = landmarks(Motion::Walk, |_, _, [x, y, z, seen]| [x, -y, z_sign * z, seen]);
        assert!(miss(Format::Landmarks, &y_up, &clean) < 0.002);
        assert_eq!(parse(Format::Landmarks, &y_up).unwrap().warnings, warnings);
    }
    let handstand = landmarks(Motion::Idle, |_, number, [x, y, z, seen]| match number {
        13..=22 => [x, 1.1 + y, -z, seen],
        _ => [x, -y, -z, seen],
    });
    let source = parse(Format::Landmarks, &handstand).unwrap();
    assert!((source.takes[0].tracks[0].rotation.values()[0] * Vec3::Y).y < -0.9);
}

#[test]
fn landmarks_without_depth_are_refused() {
    for (scale, third) in [(1.0, 0.9), (500.0, 0.9), (1.0, 0.0)] {
        let flat =
            landmarks(Motion::Walk, |_, _, [x, y, ..]| [x * scale, y * scale, third, 7.0]).replace(", 7.0000]", "]");
        assert!(matches!(parse(Format::Landmarks, &flat), Err(Error::FlatLandmarks)), "{scale} {third}");
    }
}
