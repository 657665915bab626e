//! Stairs: the rise is travel, like the way forwards. Lengths are in metres.

use glam::Vec3;
use understudy_fixtures::{Motion, Rig as Actor};
use understudy_motion::{Performer, RootMotion, Side, smoothstep};

use crate::stage::*;
use crate::workshop::Armature;

const FLIGHTS: [Motion; 2] = [Motion::Stairs { up: true }, Motion::Stairs { up: false }];

fn travel(actor: &Actor, motion: Motion) -> Vec3 {
    (actor.position("pelvis", motion, motion.duration()) - actor.position("pelvis", motion, 0.0)) * scale(actor)
}

#[test]
fn a_stair_loop_closes_in_place_and_says_how_fast_it_climbs() {
    for ((name, actor), motion) in actors().into_iter().zip(FLIGHTS.into_iter().cycle()) {
        let played = play(&actor, motion, &options(RootMotion::InPlace, |_| {}));
        let (info, pelvis) = (&played.0.clip.info, played.path("pelvis"));
        assert!(info.is_loop, "{name}");
        assert_in!(travel(&actor, motion).y.abs(), 0.25.., "{name}: the rise");
        assert_in!(info.velocity.distance(travel(&actor, motion)), ..0.005, "{name}: the velocity");
        assert_in!(info.stride_velocity.distance(info.velocity), ..0.005, "{name}: the stride");
        assert_in!(spread(pelvis.iter().copied()), ..0.15, "{name}: the pelvis");
        assert_in!(jolt(&[pelvis[29], pelvis[30], pelvis[1]]), ..1.2 * jolt(&pelvis), "{name}: the seam");
        assert_in!(played.skate(&actor, motion, info.velocity), ..0.006, "{name}: the feet");
        assert_eq!(Side::BOTH.map(|side| info.footfalls.iter().filter(|it| it.side == side).count()), [1, 1], "{name}");
    }
}

#[test]
fn the_root_bone_takes_the_rise_and_the_feet_hold_on_the_steps() {
    for (actor, motion) in [Actor::kevin(), Actor::mixamo()].into_iter().zip(FLIGHTS) {
        let played = play(&actor, motion, &options(RootMotion::RootBone, |_| {}));
        assert_in!(played.at("root", 1.0).distance(travel(&actor, motion)), ..0.005, "{motion:?}");
        assert_in!(played.skate(&actor, motion, Vec3::ZERO), ..0.006, "{motion:?}");
    }
}

#[test]
fn a_one_shot_that_ends_on_a_step_climbs_and_half_a_jump_does_not() {
    let actor = Actor::mixamo();
    for motion in [true, false].map(|up| Motion::StepToLevel { up }) {
        let step = play(&actor, motion, &options(RootMotion::RootBone, |_| {}));
        assert!(!step.0.clip.info.is_loop);
        assert_in!(step.at("root", 2.0).y - travel(&actor, motion).y, -0.01..0.01, "the root in {motion:?}");
        assert_in!(step.skate(&actor, motion, Vec3::ZERO), ..0.006, "the feet in {motion:?}");
    }
    let take_off = play(&actor, Motion::Jump, &options(RootMotion::RootBone, |set| set.trim_end = 1.0));
    assert_in!(take_off.at("ball_l", 1.0).y, 0.15.., "the foot");
    assert_eq!(take_off.at("root", 1.0).y, 0.0);
}

#[test]
fn going_straight_up_and_stopping_is_no_loop() {
    let mut lift = Armature::of(&source(&Actor::mixamo().clip(Motion::Idle, 30)));
    for (pose, frame) in lift.frames[1..].iter_mut().zip(0u8..) {
        pose.iter_mut().for_each(|bone| bone.w_axis.y += smoothstep(20.0, 70.0, frame.into()));
    }
    assert!(!try_play(&Performer::new(lift.source()).unwrap(), "Up", &keep()).unwrap().0.clip.info.is_loop);
}
