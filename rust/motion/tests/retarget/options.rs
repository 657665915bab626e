//! Trim, frame rate, mirror and smoothing.

use glam::{Quat, Vec3};
use understudy_fixtures::{Motion, Rig as Actor};
use understudy_motion::{Error, Options, RootMotion};

use crate::stage::*;

#[test]
fn trimming_cuts_both_ends() {
    let whole = play(&Actor::cc(), Motion::Wave, &keep());
    let cut =
        play(&Actor::cc(), Motion::Wave, &options(RootMotion::Keep, |set| (set.trim_start, set.trim_end) = (0.5, 1.5)));
    assert_eq!(cut.0.clip.duration, 1.0);
    let apart = cut.times().into_iter().map(|time| cut.at("wrist_r", time).distance(whole.at("wrist_r", time + 0.5)));
    assert_in!(most(apart), ..0.003, "the wrist");
}

#[test]
fn the_sources_frame_rate_is_kept_unless_another_is_asked_for() {
    for (source_rate, asked, rate) in
        [(24, None, 24.0), (60, None, 60.0), (60, Some(15.0), 15.0), (30, Some(120.0), 120.0)]
    {
        let options = options(RootMotion::Keep, |set| (set.frame_rate, set.max_error) = (asked, 0.0));
        let played = try_play(&performer(&Actor::kevin().clip(Motion::Walk, source_rate)), "Walk", &options).unwrap();
        assert_eq!((played.0.clip.frame_rate, played.0.clip.duration), (rate, 1.0));
        assert_eq!(played.0.clip.tracks[bone("knee_l")].rotation.times().len(), rate as usize + 1);
        assert_in!(played.at("pelvis", 1.0).z - played.at("pelvis", 0.0).z, 1.13..1.16, "at {rate} fps");
    }
}

#[test]
fn a_mirror_swaps_sides() {
    let pairs = [["thumb_04_leaf_l", "thumb_04_leaf_r"], ["wrist_r", "wrist_l"], ["ball_l", "ball_r"], ["head"; 2]];
    for (name, actor) in actors() {
        for motion in [Motion::Wave, Motion::CurvedWalk] {
            let plain = play(&actor, motion, &keep());
            let mirrored = play(&actor, motion, &options(RootMotion::Keep, |set| set.mirror = true));
            for [one, other] in pairs {
                let reflected = plain.path(one).into_iter().map(|at| at.with_x(-at.x));
                let apart = reflected.zip(mirrored.path(other)).map(|(a, b)| a.distance(b));
                assert_in!(most(apart), ..0.003, "{one} of {name} {motion:?}");
            }
            let sides = |played: &Played| played.0.clip.info.footfalls.iter().map(|it| it.side).collect::<Vec<_>>();
            assert_eq!(sides(&plain), sides(&mirrored).into_iter().map(|side| side.opposite()).collect::<Vec<_>>());
        }
    }
}

#[test]
fn smoothing_takes_out_jitter_and_leaves_the_motion() {
    let mut performer = performer(&Actor::mixamo().clip(Motion::Sit, 60));
    let smoothed = |seconds| options(RootMotion::Keep, |set| (set.smoothing, set.body_contacts) = (seconds, false));
    let clean = try_play(&performer, "Sit", &smoothed(0.0)).unwrap().path("wrist_l");
    let arm = performer.rig.skeleton().find("mixamorig:LeftArm").unwrap();
    let arm = &mut performer.takes[0].tracks.iter_mut().find(|track| track.bone == arm).unwrap().rotation;
    let jitter = |time: f32| Quat::from_rotation_x(0.03 * (40.0 * std::f32::consts::PI * time).sin());
    *arm = arm.keys().map(|(time, rotation)| (time, rotation * jitter(time))).collect();
    let wrist = |seconds| -> Vec<Vec3> { try_play(&performer, "Sit", &smoothed(seconds)).unwrap().path("wrist_l") };
    let (rough, smooth) = (wrist(0.0), wrist(0.05));
    assert_in!(jolt(&smooth) / jolt(&rough), ..0.15, "jitter left");
    assert_in!(most(smooth.iter().zip(clean).map(|(a, b)| a.distance(b))), ..0.005, "motion lost");
}

#[test]
fn smoothing_treats_a_loops_seam_like_any_other_frame() {
    let (actor, smoothed) = (Actor::mixamo(), options(RootMotion::InPlace, |set| set.smoothing = 0.1));
    let [one, three] = [1.0, 3.0].map(|seconds| play(&actor, Motion::LongWalk { seconds }, &smoothed));
    for joint in ["wrist_l", "ball_l", "pelvis"] {
        let apart = one.times().into_iter().map(|time| one.at(joint, time).distance(three.at(joint, time + 1.0)));
        assert_in!(most(apart), ..0.003, "{joint}");
    }
}

#[test]
fn options_out_of_range_are_refused() {
    let performer = performer(&Actor::mixamo().clip(Motion::Walk, 30));
    let mistakes: [fn(&mut Options); 6] = [
        |set| set.trim_start = -1.0,
        |set| (set.trim_start, set.trim_end) = (0.5, 0.5),
        |set| set.frame_rate = Some(0.0),
        |set| set.frame_rate = Some(f32::INFINITY),
        |set| set.smoothing = f32::NAN,
        |set| set.max_error = -0.001,
    ];
    for options in mistakes.map(|mistake| options(RootMotion::InPlace, mistake)) {
        assert!(matches!(try_play(&performer, "Walk", &options), Err(Error::BadOption(_))), "{options:?}");
    }
}

#[test]
fn the_shortest_takes_survive_every_option() {
    let performer = performer(&Actor::cc().clip(Motion::Pose, 30));
    for mode in [RootMotion::InPlace, RootMotion::RootBone, RootMotion::Keep] {
        for rate in [1.0, 30.0, 1000.0] {
            let options = options(mode, |set| (set.frame_rate, set.smoothing, set.mirror) = (Some(rate), 1.0, true));
            let played = try_play(&performer, "Pose_Loop", &options).unwrap();
            assert!(played.matrices(0.01).iter().all(|matrix| matrix.is_finite()), "{options:?}");
            assert_in!(played.0.clip.duration, 0.033..0.034, "length at {rate} fps");
        }
    }
}
