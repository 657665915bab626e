//! Loops are recognised, and play round without a hitch.

use glam::{Quat, Vec3};
use understudy_fixtures::{Motion, Rig as Actor, Take};
use understudy_motion::{LoopMode, Options, Performer, Repair, RootMotion, Track};

use crate::stage::*;

fn walk() -> Performer {
    performer(&Actor::mixamo().clip(Motion::Walk, 30))
}

fn track<'a>(performer: &'a mut Performer, name: &str) -> &'a mut Track {
    let bone = performer.rig.skeleton().find(&format!("mixamorig:{name}")).unwrap();
    performer.takes[0].tracks.iter_mut().find(|track| track.bone == bone).unwrap()
}

/// The clip closes on its first pose, and no frame of it, the seam included, is far from the flawless walk's.
fn assert_like_the_walk(played: &Played, tolerance: f32) {
    let (clip, skeleton) = (&played.0.clip, MANNEQUIN.skeleton());
    assert!(played.0.clip.info.is_loop);
    assert_eq!(played.matrices(0.0), skeleton.world_matrices(&clip.pose(skeleton, clip.duration)));
    let flawless = try_play(&walk(), "Walk", &Options::default()).unwrap();
    for joint in ["pelvis", "wrist_l", "knee_l", "ball_l", "ball_r"] {
        let share = |time: f32| time / clip.duration;
        let off: Vec<Vec3> =
            played.times().into_iter().map(|time| played.at(joint, time) - flawless.at(joint, share(time))).collect();
        assert_in!(jolt(&[&off[..], &off[1..]].concat()), ..tolerance, "{joint}");
    }
}

#[test]
fn a_loop_keeps_its_length_and_closes_on_its_first_key() {
    for (name, actor) in actors() {
        for motion in [Motion::Walk, Motion::WalkInPlace, Motion::Idle] {
            let result = play(&actor, motion, &Options::default()).0;
            assert!(result.clip.info.is_loop, "{name} {motion:?}");
            assert_eq!(result.clip.duration, motion.duration() as f32);
            for track in &result.clip.tracks {
                assert_eq!(track.rotation.values().first(), track.rotation.values().last(), "{name} {motion:?}");
                assert_eq!(track.translation.values().first(), track.translation.values().last());
                assert!([0.0, result.clip.duration].contains(track.rotation.times().last().unwrap()));
            }
        }
    }
}

#[test]
fn auto_goes_by_the_name_and_by_the_ends() {
    let cases = [
        (Motion::Walk, "Walking", true),
        (Motion::Walk, "Clip7", true),
        (Motion::Walk, "Walk_Start", false),
        (Motion::Jump, "Jump01", false),
        (Motion::Jump, "Jump_Loop", true),
        (Motion::Step, "Clip7", false),
        (Motion::StartAndStop, "Walk", false),
        (Motion::Step, "Step_Loop", true),
        (Motion::Sit, "Clip7", false),
        (Motion::Sit, "Idle", false),
        (Motion::Sit, "Sit_Loop", false),
        (Motion::CurvedWalk, "Walk", false),
        (Motion::CurvedWalk, "WalkCycle", true),
    ];
    for (motion, name, is_loop) in cases {
        let played = try_play(&performer(&Actor::cc().clip(motion, 30)), name, &Options::default()).unwrap();
        assert_eq!(played.0.clip.info.is_loop, is_loop, "{motion:?} called {name}");
    }
}

/// Whether the jump, which ends as it began, loops under these names.
fn jump_loops(file: &str, take: &'static str, chosen: &str) -> bool {
    let performer = performer(&Actor::cc().fbx(&[Take::Motion(take, Motion::Jump)], 10));
    performer.clips(&MANNEQUIN, file, chosen, &Options::default()).unwrap()[0].clip.info.is_loop
}

#[test]
fn every_hint_that_godot_knows_makes_a_loop_in_the_files_name_or_the_takes() {
    for hint in ["Jump_loop", "Jump-LOOP", "Jump_cYcLe", "Jump-cycle_002", "Jump_Loop3", "Jump$loop", "Jump_loop_mode"]
    {
        assert!(jump_loops(hint, "Take", "") && jump_loops("Jump", hint, ""), "{hint}");
    }
}

#[test]
fn a_chosen_name_has_no_say_in_what_loops() {
    assert!(jump_loops("Jump_Loop", "Take", "Attack"));
    assert!(!jump_loops("Jump", "Take", "Hop_Loop"));
}

#[test]
fn the_mode_overrules_both() {
    let mode = |mode| options(RootMotion::InPlace, |set| set.loop_mode = mode);
    assert!(!play(&Actor::cc(), Motion::Walk, &mode(LoopMode::None)).0.clip.info.is_loop);
    let sit = play(&Actor::cc(), Motion::Sit, &mode(LoopMode::Linear));
    assert!(sit.0.clip.info.is_loop);
    assert_eq!(sit.matrices(0.0), sit.matrices(2.0));
}

#[test]
fn a_small_mismatch_is_spread_over_the_clip() {
    let mut performer = walk();
    let arm = &mut track(&mut performer, "LeftArm").rotation;
    *arm = arm.keys().map(|(time, rotation)| (time, rotation * Quat::from_rotation_x(0.12 * time))).collect();
    let played = try_play(&performer, "Walk", &Options::default()).unwrap();
    assert!(matches!(played.0.repairs[..], [Repair::LoopClosed { metres: 0.003..0.02 }]), "{:?}", played.0.repairs);
    assert_like_the_walk(&played, 0.003);
}

#[test]
fn a_closing_pose_that_is_held_for_a_frame_is_released() {
    let mut performer = walk();
    performer.takes[0].duration = 31.0 / 30.0;
    let played = try_play(&performer, "Walk", &Options::default()).unwrap();
    assert_eq!(played.0.clip.duration, 31.0 / 30.0);
    assert_eq!(played.0.repairs, [Repair::HeldFrameReleased]);
    assert_like_the_walk(&played, 0.008);
}

#[test]
fn a_missing_closing_key_is_supplied() {
    let mut performer = walk();
    for track in &mut performer.takes[0].tracks {
        track.rotation = track.rotation.keys().take(30).collect();
        track.translation = track.translation.keys().take(30).collect();
    }
    let played = try_play(&performer, "Walk", &Options::default()).unwrap();
    assert_eq!(played.0.repairs, [Repair::ClosingFrameAdded]);
    assert_like_the_walk(&played, 0.008);
}

#[test]
fn a_short_cycle_that_ends_a_frame_before_it_closes_gets_that_frame() {
    for name in ["Walk", "Clip7"] {
        let mut short = performer(&Actor::mixamo().clip(Motion::Walk, 12));
        let whole = try_play(&short, name, &Options::default()).unwrap();
        short.takes[0].duration = 11.0 / 12.0;
        let played = try_play(&short, name, &Options::default()).unwrap();
        assert_eq!(played.0.repairs, [Repair::ClosingFrameAdded], "{name}");
        assert_in!(played.0.clip.duration, 0.999..1.001, "{name}");
        assert_in!(crate::workshop::apart(&played, &whole, &["ball_l", "ball_r", "wrist_l"]), ..0.015, "{name}");
    }
}

#[test]
fn a_cycle_that_jumps_back_on_its_last_key_travels_on() {
    let mut performer = walk();
    let hips = &mut track(&mut performer, "Hips").translation;
    *hips = hips.keys().take(30).chain([(1.0, hips.values()[0])]).collect();
    let played = try_play(&performer, "Walk", &Options::default()).unwrap();
    assert_like_the_walk(&played, 0.004);
    assert_in!(played.0.clip.info.velocity.z, 1.13..1.16, "speed");
    assert_eq!(played.0.repairs, [Repair::JumpBackRemoved]);
}

#[test]
fn a_cycle_that_overruns_before_it_jumps_back_ends_where_it_closed() {
    let mut performer = performer(&Actor::mixamo().clip(Motion::LongWalk { seconds: 32.0 / 30.0 }, 30));
    let hips = &mut track(&mut performer, "Hips").translation;
    *hips = hips.keys().take(31).chain([(31.0 / 30.0, hips.values()[30]), (32.0 / 30.0, hips.values()[0])]).collect();
    let played = try_play(&performer, "Walk", &Options::default()).unwrap();
    assert_in!(played.0.clip.duration, 0.999..1.001, "length");
    assert_eq!(played.0.repairs, [Repair::OverrunCut { frames: 2 }]);
    assert_like_the_walk(&played, 0.004);
}
