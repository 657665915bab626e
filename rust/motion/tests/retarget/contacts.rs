//! Feet and hands touch where the source's do, and nowhere else.

use glam::Vec3;
use understudy_fixtures::{Motion, Rig as Actor};
use understudy_motion::{Options, RootMotion, Side};

use crate::stage::*;

fn loose() -> Options {
    options(RootMotion::Keep, |set| (set.foot_contacts, set.hand_contacts, set.body_contacts) = (false, false, false))
}

#[test]
fn planted_feet_stay_planted() {
    use Motion::*;
    for (name, actor) in actors() {
        for motion in [Walk, CurvedWalk, StartAndStop, Step, Idle, Stomp, Jump, Sit, Slide, PalmsOnFloor] {
            assert_in!(play(&actor, motion, &keep()).skate(&actor, motion, Vec3::ZERO), ..0.004, "{name} {motion:?}");
        }
    }
}

#[test]
fn without_contacts_they_slide() {
    for actor in [Actor::mixamo(), Actor::kevin()] {
        assert_in!(play(&actor, Motion::Sit, &loose()).skate(&actor, Motion::Sit, Vec3::ZERO), 0.015.., "sitting");
    }
}

#[test]
fn feet_hold_on_a_treadmill() {
    for (name, actor) in actors() {
        let played = play(&actor, Motion::WalkInPlace, &Options::default());
        assert_in!(played.skate(&actor, Motion::Walk, played.0.clip.info.stride_velocity), ..0.006, "{name}");
    }
}

#[test]
fn feet_neither_sink_nor_float() {
    for (name, actor) in actors() {
        for motion in [Motion::Walk, Motion::Stomp, Motion::Jump, Motion::Sit] {
            let lowest = -most(play(&actor, motion, &keep()).path("ball_l").iter().map(|at| -at.y));
            assert_in!(lowest - rest("ball_l").y, -0.004..0.004, "{name} {motion:?}");
        }
    }
}

#[test]
fn a_toe_that_the_source_buries_stays_near_the_floor() {
    let mut pointed = performer(&Actor::mixamo().clip(Motion::Walk, 30));
    let ankle = pointed.rig.skeleton().find("mixamorig:LeftFoot").unwrap();
    let track = pointed.takes[0].tracks.iter_mut().find(|track| track.bone == ankle).unwrap();
    track.rotation = track.rotation.keys().map(|(time, key)| (time, key * glam::Quat::from_rotation_x(-0.6))).collect();
    let depth = |options| {
        most(try_play(&pointed, "Walk", &options).unwrap().path("ball_l").iter().map(|at| rest("ball_l").y - at.y))
    };
    assert_in!(depth(loose()), 0.05.., "metres without contacts");
    assert_in!(depth(keep()), ..0.025, "metres");
    let repairs = try_play(&pointed, "Walk", &keep()).unwrap().0.repairs;
    assert!(matches!(repairs[..], [understudy_motion::Repair::FeetLifted { metres: 0.03..0.1 }]), "{repairs:?}");
}

#[test]
fn knees_neither_snap_nor_flip() {
    let bend = |at: &dyn Fn(&str) -> Vec3| {
        let (thigh, shin) = (at("knee_l") - at("hip_l"), at("ankle_l") - at("knee_l"));
        thigh.angle_between(shin).copysign(thigh.cross(shin).dot(at("hip_l") - at("hip_r"))).to_degrees()
    };
    for (name, actor) in actors() {
        for motion in [Motion::Walk, Motion::StartAndStop, Motion::Stomp, Motion::Jump] {
            let played = play(&actor, motion, &keep());
            let mut added = Vec::new();
            for time in played.times() {
                let got = bend(&|joint| played.at(joint, time));
                assert_in!(got, 1.0.., "{name} {motion:?} at {time}");
                added.push(Vec3::X * (got - bend(&|joint| actor.position(joint, motion, time.into()))));
            }
            assert_in!(jolt(&added), ..3.0, "{name} {motion:?}");
        }
    }
}

#[test]
fn a_slide_slides_and_a_jump_leaves_the_floor() {
    for (name, actor) in actors() {
        for (motion, axis) in [(Motion::Slide, Vec3::X), (Motion::Jump, Vec3::Y)] {
            let played = play(&actor, motion, &Options::default());
            let known = actor.position("ball_l", motion, 1.0) - actor.position("ball_l", motion, 0.0);
            let moved = played.at("ball_l", 1.0) - played.at("ball_l", 0.0);
            assert_in!(moved.dot(axis) / (known.dot(axis) * scale(&actor)), 0.92..1.08, "{name} {motion:?}");
        }
    }
}

#[test]
fn a_clap_claps() {
    let miss = |actor: &Actor, options: &Options| {
        let played = try_play(&performer(&actor.clip(Motion::Clap, 60)), "Clap", options).unwrap();
        let gap = |at: &dyn Fn(&str) -> Vec3| at("wrist_l").distance(at("wrist_r"));
        let known = gap(&|joint| actor.position(joint, Motion::Clap, 0.75)) * scale(actor);
        (gap(&|joint| played.at(joint, 0.75)) - known).abs()
    };
    for (name, actor) in actors() {
        assert_in!(miss(&actor, &keep()), ..0.01, "{name}");
    }
    assert_in!(miss(&Actor::mixamo(), &loose()), 0.04.., "without contacts");
}

#[test]
fn palms_rest_on_the_floor() {
    let wrists = |actor: &Actor, options: &Options| play(actor, Motion::PalmsOnFloor, options).path("wrist_l");
    for (name, actor) in actors() {
        let planted = &wrists(&actor, &keep())[31..60];
        assert_in!(most(planted.iter().map(|at| at.y)), 0.015..0.04, "height of {name}");
        assert_in!(spread(planted.iter().copied()), ..0.005, "drift of {name}");
    }
    let missed = actors().map(|(_, actor)| (wrists(&actor, &loose())[45].y - 0.025).abs());
    assert_in!(most(missed), 0.04.., "without contacts");
}

#[test]
fn footfalls_come_as_the_feet_land() {
    use Side::*;
    let cases: [(Motion, &[(Side, f32)]); 7] = [
        (Motion::Walk, &[(Left, 0.0), (Right, 0.5)]),
        (Motion::WalkInPlace, &[(Left, 0.0), (Right, 0.5)]),
        (Motion::Stomp, &[(Left, 0.7), (Right, 1.7)]),
        (Motion::Jump, &[(Left, 1.25), (Right, 1.25)]),
        (Motion::Idle, &[]),
        (Motion::Slide, &[]),
        (Motion::Sit, &[]),
    ];
    for (name, actor) in actors() {
        for (motion, known) in cases {
            let found = play(&actor, motion, &Options::default()).0.clip.info.footfalls;
            let length = motion.duration() as f32;
            let is_near = |one: f32, other: f32| (one - other + 0.07).rem_euclid(length) < 0.14;
            let is_found = |&(side, time): &_| found.iter().any(|it| it.side == side && is_near(it.time, time));
            assert!(found.len() == known.len() && known.iter().all(is_found), "{name} {motion:?}: {found:?}");
        }
    }
}

/// The solver takes 1024 frames at a time.
#[test]
fn a_long_take_has_no_seam_between_the_solvers_windows() {
    let (actor, motion) = (Actor::kevin(), Motion::LongWalk { seconds: 72.0 });
    let played = play(&actor, motion, &options(RootMotion::Keep, |set| set.max_error = 0.0));
    assert_in!(played.skate(&actor, motion, Vec3::ZERO), ..0.004, "skating");
    let knee = played.path("knee_l");
    let stride = knee[90] - knee[60];
    let from_the_cycle_before = (90..knee.len() - 60).map(|frame| knee[frame].distance(knee[frame - 30] + stride));
    assert_in!(most(from_the_cycle_before), ..0.001, "the knee");
}
