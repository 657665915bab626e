//! Skin stays out of the floor and the body, and touches where the source's does. Lengths are in metres.

use glam::{Mat4, Vec3};
use understudy_fixtures::{Motion, Rig as Actor};
use understudy_motion::{Options, Region, Retargeted, Rig, Role, RootMotion, Side, retarget};

use crate::skin_probe::*;
use crate::stage::*;
use crate::workshop::Armature;

fn off() -> Options {
    options(RootMotion::Keep, |set| set.body_contacts = false)
}

fn joint(rig: &Rig, made: &Retargeted, role: Role, time: f32) -> Mat4 {
    rig.skeleton().world_matrices(&made.clip.pose(rig.skeleton(), time))[rig.humanoid().bone(role)]
}

fn path(rig: &Rig, made: &Retargeted, role: Role) -> Vec<Vec3> {
    let frames = 0..=(made.clip.duration * 30.0).round() as u8;
    frames.map(|frame| joint(rig, made, role, f32::from(frame) / 30.0).w_axis.truncate()).collect()
}

/// The mannequin, with arms so many times as long.
fn with_arms(factor: f32) -> Rig {
    Rig::new(armature_with_arms(factor).source().skeleton).unwrap()
}

fn armature_with_arms(factor: f32) -> Armature {
    let mut rig = Armature::mannequin();
    for bone in rig.frames[0].iter_mut().filter(|bone| bone.w_axis.x.abs() > 0.2) {
        let beyond_the_shoulder = (bone.w_axis.x.abs() - 0.19).min(0.55);
        bone.w_axis.x += bone.w_axis.x.signum() * beyond_the_shoulder * (factor - 1.0);
    }
    rig
}

#[test]
fn arms_swing_past_a_belly_closely_and_smoothly() {
    let (stout, walk) = (Character::stout(), performer(&Actor::mixamo().clip(Motion::Walk, 30)));
    let [plain, made] = [off(), keep()].map(|options| stout.play_from(&walk, &options));
    let depth = |made| most([0.1, 0.3, 0.5, 0.8].map(|time| -stout.gap(made, time, LEFT_FOREARM_AND_HAND, TRUNK)));
    assert_in!(depth(&plain), 0.04.., "without body contacts");
    assert_in!(depth(&made), -0.015..0.012, "with them");
    let [before, after] = [&plain, &made].map(|made| path(&stout.rig, made, Role::Hand(Side::Left)));
    let correction: Vec<Vec3> = before.iter().zip(after).map(|(before, after)| after - before).collect();
    assert_in!(jolt(&[&correction[..], &correction[1..]].concat()), ..0.012, "the correction, over the seam too");

    let contacts = stout.rig.skin_contacts(&plain.clip.pose(stout.rig.skeleton(), 0.3));
    let is_of_left_arm = |region| matches!(region, Region::Forearm(Side::Left) | Region::Hand(Side::Left));
    let shown = most(contacts.iter().filter(|it| is_of_left_arm(it.region)).map(|it| it.depth));
    assert_in!(shown + stout.gap(&plain, 0.3, LEFT_FOREARM_AND_HAND, TRUNK), -0.015..0.035, "the preview's error");
    assert_in!(stout.rig.depths(&plain).in_body, shown.., "the report without body contacts");
    assert_in!(stout.rig.depths(&made).in_body, ..0.012, "the report with them");
}

#[test]
fn a_clip_that_is_clear_of_everything_is_left_alone() {
    let slim = Character::slim();
    let [plain, made] = [off(), keep()].map(|options| slim.play(Motion::Wave, &options));
    let [before, after] = [&plain, &made].map(|made| path(&slim.rig, made, Role::Hand(Side::Right)));
    assert_in!(most(before.iter().zip(after).map(|(before, after)| before.distance(after))), ..0.005, "the hand");
}

#[test]
fn the_clearance_scales_the_room_that_the_arms_leave() {
    let stout = Character::stout();
    let gap = |clearance| {
        let made = stout.play(Motion::Idle, &options(RootMotion::Keep, |set| set.body_clearance = clearance));
        stout.gap(&made, 1.0, LEFT_FOREARM_AND_HAND, TRUNK)
    };
    assert_in!(gap(1.2), 0.025..0.07, "at 120%");
    assert_in!(gap(0.8), -0.07..-0.025, "at 80%");
}

#[test]
fn hands_on_hips_find_the_hips_of_another_build() {
    let (slim, stout) = (Character::slim(), Character::stout());
    let given = slim.play(Motion::HandsOnHips, &off());
    assert_in!(slim.gap(&given, 1.5, LEFT_HAND, TRUNK), -0.015..0.015, "the source");
    let height = |made| joint(&slim.rig, made, Role::Hand(Side::Left), 1.5).w_axis.y;
    for mirror in [false, true] {
        let made = stout.play(Motion::HandsOnHips, &options(RootMotion::Keep, |set| set.mirror = mirror));
        assert_in!(stout.gap(&made, 1.5, LEFT_HAND, TRUNK), -0.02..0.012, "the stout one, mirrored: {mirror}");
        assert_in!(
            joint(&stout.rig, &made, Role::Hand(Side::Left), 1.5).w_axis.y - height(&given),
            -0.05..0.05,
            "height"
        );
    }
    // The other way round, nothing pushes: the hand has to be drawn in.
    let mut from_stout = glb(&understudy_fixtures::stout_mannequin_glb());
    from_stout.takes = vec![stout.play(Motion::HandsOnHips, &keep()).clip];
    let from_stout = understudy_motion::Performer::new(from_stout).unwrap();
    let gap = |options| slim.gap(&slim.play_from(&from_stout, &options), 1.5, LEFT_HAND, TRUNK);
    assert_in!(gap(off()), 0.05.., "on the slim one, without body contacts");
    assert_in!(gap(keep()), -0.012..0.015, "with them");
}

#[test]
fn a_back_and_a_head_lie_on_the_floor_and_not_in_it() {
    let stout = Character::stout();
    let [plain, made] = [off(), keep()].map(|options| stout.play(Motion::Lie, &options));
    assert_in!(stout.lowest(&plain, 1.0, TRUNK), ..-0.04, "without body contacts");
    for (part, name) in [(TRUNK, "back"), (HEAD, "head")] {
        assert_in!(stout.lowest(&made, 1.0, part), -0.008..0.015, "the {name}");
    }
    assert_in!(stout.lowest(&made, 1.0, &[""]), -0.008.., "all the skin");
    let reported = stout.rig.depths(&plain).in_floor.unwrap();
    assert_in!(reported + stout.lowest(&plain, 1.0, &[""]), -0.01..0.01, "the report's error");
}

#[test]
fn a_swimmer_is_not_lifted_out_of_the_water() {
    let mut swimmer = Armature::of(&source(&Actor::mixamo().clip(Motion::Lie, 30)));
    swimmer.frames[1..].iter_mut().flatten().for_each(|bone| bone.w_axis.y -= 0.3);
    let (slim, swimmer) = (Character::slim(), understudy_motion::Performer::new(swimmer.source()).unwrap());
    let made = slim.play_from(&swimmer, &keep());
    assert_in!(joint(&slim.rig, &made, Role::Hips, 1.0).w_axis.y, ..-0.1, "the hips");
    assert_eq!(slim.rig.depths(&made).in_floor, None);
}

#[test]
fn palms_of_any_source_are_planted_on_the_floor_with_no_finger_through_it() {
    let slim = Character::slim();
    for (name, actor) in actors() {
        let made = slim.play_from(&performer(&actor.clip(Motion::PalmsOnFloor, 30)), &keep());
        assert_in!(slim.lowest(&made, 1.5, LEFT_HAND), -0.005..0.008, "{name}");
        assert_in!(spread(path(&slim.rig, &made, Role::Hand(Side::Left))[31..60].to_vec()), ..0.005, "{name}");
    }
}

#[test]
fn two_hands_keep_their_grip_on_arms_of_any_length() {
    let actor = Actor::mixamo();
    let rifle = performer(&actor.clip(Motion::AimRifle, 30));
    for factor in [0.85, 1.7] {
        let rig = with_arms(factor);
        let slip = |options| {
            let made = retarget(&rifle.rig, &rifle.takes[0], &rig, "Aim", &options).unwrap();
            let [left, right] = Side::BOTH.map(|side| path(&rig, &made, Role::Hand(side)));
            most((0..left.len()).map(|frame| {
                let given = |joint| actor.position(joint, Motion::AimRifle, frame as f64 / 30.0);
                (left[frame] - right[frame]).distance((given("wrist_l") - given("wrist_r")) * scale(&actor))
            }))
        };
        assert_in!(slip(off()), 0.02.., "arms times {factor}, without body contacts");
        assert_in!(slip(keep()), ..0.01, "arms times {factor}");
    }
}

#[test]
fn the_other_hand_stays_on_a_prop_that_follows_the_solved_hand() {
    let mut rifleman = Armature::of(&source(&Actor::mixamo().clip(Motion::AimRifle, 30)));
    rifleman.add("Rifle", "mixamorig:RightHand", "mixamorig:RightHandMiddle1", 0.8);
    let rifleman = understudy_motion::Performer::new(rifleman.source()).unwrap();
    // The left wrist as the prop sees it, at some times.
    let grips = |factor: f32, body_contacts: bool| {
        let mut armature = armature_with_arms(factor);
        armature.add("Weapon", "hand_r", "middle_01_r", 0.8);
        let rig = Rig::new(armature.source().skeleton).unwrap();
        let carrying = options(RootMotion::Keep, |set| {
            set.body_contacts = body_contacts;
            set.props.insert("Rifle".into(), "Weapon".into());
        });
        let made = retarget(&rifleman.rig, &rifleman.takes[0], &rig, "Aim", &carrying).unwrap();
        assert_eq!(made.warnings, []);
        [0.2, 0.7, 1.2].map(|time| {
            let world = rig.skeleton().world_matrices(&made.clip.pose(rig.skeleton(), time));
            (world[armature.find("Weapon")].inverse() * world[armature.find("hand_l")]).w_axis
        })
    };
    let slip =
        |is_on| most(grips(1.0, is_on).into_iter().zip(grips(1.7, is_on)).map(|(one, other)| one.distance(other)));
    assert_in!(slip(false), 0.02.., "without body contacts");
    assert_in!(slip(true), ..0.01, "with them");
}

#[test]
fn a_hand_holds_on_to_a_ledge() {
    let (rig, ledge) = (with_arms(1.4), performer(&Actor::mixamo().clip(Motion::HoldLedge, 30)));
    let drift = |options| {
        spread(path(
            &rig,
            &retarget(&ledge.rig, &ledge.takes[0], &rig, "Hold", &options).unwrap(),
            Role::Hand(Side::Left),
        ))
    };
    assert_in!(drift(off()), 0.04.., "without body contacts");
    assert_in!(drift(keep()), ..0.005, "with them");
}
