//! What each mode does with travel and turning.

use glam::{Quat, Vec3};
use understudy_fixtures::{Motion, Rig as Actor};
use understudy_motion::{LoopMode, Options, Rig, RootMotion, Skeleton, retarget};

use crate::stage::*;

fn on_root() -> Options {
    options(RootMotion::RootBone, |_| {})
}

fn known_travel(actor: &Actor, motion: Motion) -> Vec3 {
    let [from, to] = [0.0, motion.duration()].map(|time| actor.position("pelvis", motion, time));
    (to - from).with_y(0.0) * scale(actor)
}

fn facing(played: &Played, time: f32) -> f32 {
    let across = played.at("hip_l", time) - played.at("hip_r", time);
    (-across.z).atan2(across.x).to_degrees()
}

#[test]
fn keep_leaves_the_travel_on_the_hips_wherever_the_source_had_it() {
    for (name, actor) in actors() {
        for motion in [Motion::Walk, Motion::WalkOnRoot, Motion::CurvedWalk] {
            let played = play(&actor, motion, &keep());
            let travel = played.at("pelvis", played.0.clip.duration) - played.at("pelvis", 0.0);
            assert_in!(travel.distance(known_travel(&actor, motion)), ..0.03, "{name} {motion:?}");
            assert_eq!((spread(played.path("root")), played.0.clip.info.velocity), (0.0, Vec3::ZERO));
        }
    }
}

#[test]
fn in_place_removes_travel_and_keeps_sway_height_and_velocity() {
    for (name, actor) in actors() {
        let treadmill = play(&actor, Motion::WalkInPlace, &Options::default());
        let speed = known_travel(&actor, Motion::Walk);
        assert_eq!(treadmill.0.clip.info.velocity, Vec3::ZERO, "{name}");
        assert_in!(treadmill.0.clip.info.stride_velocity.distance(speed), ..0.02, "{name}");
        for motion in [Motion::Walk, Motion::WalkOnRoot] {
            let played = play(&actor, motion, &Options::default());
            let apart = played.path("pelvis").into_iter().zip(treadmill.path("pelvis")).map(|(a, b)| a.distance(b));
            assert_in!(most(apart), ..0.005, "{name} {motion:?}");
            assert_in!(spread(played.path("pelvis")), 0.015..0.06, "sway of {name} {motion:?}");
            assert_in!(played.0.clip.info.velocity.distance(speed), ..0.01, "velocity of {name} {motion:?}");
            assert_in!(played.skate(&actor, motion, played.0.clip.info.velocity), ..0.004, "feet of {name} {motion:?}");
        }
    }
}

#[test]
fn in_place_follows_a_curve_and_keeps_its_turn() {
    for (name, actor) in actors() {
        let played = play(&actor, Motion::CurvedWalk, &Options::default());
        assert_in!(spread(played.path("pelvis")), ..0.1, "{name}");
        assert_in!(facing(&played, 3.0) - facing(&played, 0.0), 88.0..92.0, "{name}");
    }
}

#[test]
fn in_place_stands_still_before_and_after_a_walk() {
    for (name, actor) in actors() {
        let played = play(&actor, Motion::StartAndStop, &Options::default());
        assert_in!(spread(played.path("pelvis")), ..0.15, "{name}");
        let ball = played.path("ball_l");
        assert_in!(spread(ball[..12].iter().copied()), ..0.004, "{name} before");
        assert_in!(spread(ball[135..].iter().copied()), ..0.004, "{name} after");
    }
}

#[test]
fn in_place_does_not_make_a_step_or_a_sit_skate() {
    for (name, actor) in actors() {
        for motion in [Motion::Step, Motion::Sit, Motion::Jump, Motion::Slide] {
            let played = play(&actor, motion, &Options::default());
            assert_in!(played.skate(&actor, motion, Vec3::ZERO), ..0.004, "{name} {motion:?}");
            assert_eq!(played.0.clip.info.velocity, Vec3::ZERO, "{name} {motion:?}");
        }
    }
}

#[test]
fn the_root_bone_takes_travel_and_turning_and_the_body_moves_as_before() {
    let cases = [(Motion::Walk, 0.0), (Motion::CurvedWalk, 90.0), (Motion::StartAndStop, 0.0), (Motion::Step, 0.0)];
    for (name, actor) in actors() {
        for (motion, degrees) in cases {
            let (played, kept) = (play(&actor, motion, &on_root()), play(&actor, motion, &keep()));
            let apart = played.path("ball_r").into_iter().zip(kept.path("ball_r")).map(|(a, b)| a.distance(b));
            assert_in!(most(apart), ..0.002, "{name} {motion:?}");

            let [first, last] = [0.0, played.0.clip.duration].map(|time| played.matrices(time)[bone("root")]);
            let (_, turn, travel) = (last * first.inverse()).to_scale_rotation_translation();
            let known_turn = Quat::from_rotation_y(f32::to_radians(degrees));
            assert_in!(turn.angle_between(known_turn).to_degrees(), ..2.0, "turn of {name} {motion:?}");
            assert_in!(travel.distance(known_travel(&actor, motion)), ..0.06, "travel of {name} {motion:?}");
            assert_in!(most(played.path("root").iter().map(|at| at.y.abs())), ..1e-4, "height of {name} {motion:?}");
        }
    }
}

#[test]
fn sitting_down_does_not_move_the_root_bone() {
    for (name, actor) in actors() {
        assert_in!(spread(play(&actor, Motion::Sit, &on_root()).path("root")), ..0.005, "{name}");
    }
}

#[test]
fn a_curved_loop_gives_up_its_turn_in_place() {
    for (name, actor) in actors() {
        let looped = options(RootMotion::InPlace, |set| set.loop_mode = LoopMode::Linear);
        let played = play(&actor, Motion::CurvedWalk, &looped);
        assert_in!(most(played.times().into_iter().map(|time| facing(&played, time).abs())), ..10.0, "{name}");
        let hips = played.path("pelvis");
        assert_in!(jolt(&[&hips[..], &hips[1..]].concat()), ..0.008, "{name}");
    }
}

#[test]
fn a_target_without_a_root_bone_keeps_the_travel_and_says_so() {
    let performer = performer(&Actor::kevin().clip(Motion::Walk, 30));
    let rootless: Skeleton = source(&Actor::mixamo().clip(Motion::Pose, 30)).skeleton;
    let target = Rig::new(rootless).unwrap();
    let [asked, kept] = [on_root(), keep()]
        .map(|options| retarget(&performer.rig, &performer.takes[0], &target, "Walk", &options).unwrap());
    assert_eq!(asked.clip, kept.clip);
    assert!(asked.warnings[0].contains("no root bone"));
}
