//! What each mode does with travel and turning.

use glam::{Mat4, Quat, Vec3};
use understudy_fixtures::{Motion, Rig as Actor};
use understudy_motion::{LoopMode, Options, Performer, Rig, RootMotion, Skeleton, Warning, retarget, smoothstep};

use crate::stage::*;
use crate::workshop::Armature;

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
fn the_root_bone_gets_the_step_of_an_in_place_source() {
    for (name, actor) in actors() {
        let played = play(&actor, Motion::WalkInPlace, &on_root());
        let travel = played.at("root", 1.0) - played.at("root", 0.0);
        assert_in!(travel.distance(known_travel(&actor, Motion::Walk)), ..0.02, "{name}");
        assert_in!(travel.distance(played.0.clip.info.stride_velocity), ..0.002, "stride of {name}");
        assert_in!(played.skate(&actor, Motion::Walk, Vec3::ZERO), ..0.01, "feet of {name}");
    }
}

/// The motion, with the whole body moved by `shift` of where its hips are and of the time.
fn shifted(actor: &Actor, motion: Motion, shift: impl Fn(Vec3, f32) -> Vec3) -> Performer {
    let mut armature = Armature::of(&source(&actor.clip(motion, 30)));
    for (frame, pose) in (0u16..).zip(&mut armature.frames[1..]) {
        let time = f32::from(frame) / 30.0;
        let shift = shift(actor.position("pelvis", motion, time.into()).with_y(0.0), time);
        pose.iter_mut().for_each(|bone| bone.w_axis += shift.extend(0.0));
    }
    Performer::new(armature.source()).unwrap()
}

#[test]
fn the_root_bone_of_an_in_place_start_and_stop_stands_while_the_feet_do() {
    let (actor, motion) = (Actor::mixamo(), Motion::StartAndStop);
    let played = try_play(&shifted(&actor, motion, |hips, _| -hips), "Start", &on_root()).unwrap();
    let root = played.path("root");
    assert_in!(root[root.len() - 1].distance(known_travel(&actor, motion)), ..0.15, "travel");
    assert_in!(spread(root[..12].iter().copied()).max(spread(root[140..].iter().copied())), ..0.01, "standing");
}

#[test]
fn a_short_dash_on_gliding_feet_strides_the_way_that_it_goes() {
    let actor = Actor::mixamo();
    for way in [Vec3::Z, Vec3::NEG_Z, Vec3::X] {
        let dash = shifted(&actor, Motion::Clap, |_, time| way * 0.3 * time);
        for mode in [RootMotion::InPlace, RootMotion::RootBone, RootMotion::Keep] {
            let info = try_play(&dash, "Dodge", &options(mode, |_| {})).unwrap().0.clip.info;
            assert_in!(info.stride_velocity.distance(way * 0.3 * scale(&actor)), ..0.01, "{way} {mode:?}");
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
    assert_eq!(asked.warnings, [Warning::NoRootBone]);
}

#[test]
fn in_place_keeps_up_with_a_sudden_move() {
    let roll = shifted(&Actor::mixamo(), Motion::Jump, |_, time| Vec3::X * 3.6 * smoothstep(0.8, 1.2, time));
    let played = try_play(&roll, "Roll", &Options::default()).unwrap();
    assert_in!(spread(played.path("pelvis").iter().map(|at| at.with_y(0.0))), ..0.35, "metres strayed");
}

#[test]
fn in_place_removes_a_walk_there_and_back() {
    let mut walk = Armature::of(&source(&Actor::mixamo().clip(Motion::LongWalk { seconds: 1.5 }, 30)));
    walk.frames.extend(walk.frames.clone().into_iter().skip(1).rev());
    let there_and_back = Performer::new(walk.source()).unwrap();
    let played = try_play(&there_and_back, "Walk_Start", &Options::default()).unwrap();
    assert_in!(spread(played.path("pelvis")), ..0.3, "metres strayed");
}

#[test]
fn in_place_leaves_the_feet_of_a_body_that_lies_down_where_they_are() {
    let mut fall = Armature::mannequin();
    let upright = fall.frames[0].clone();
    for frame in 0..=45u8 {
        let tilt = Mat4::from_rotation_x(-1.5 * smoothstep(5.0, 40.0, frame.into()));
        let lean = Mat4::from_translation(Vec3::NEG_Z * 0.1 * smoothstep(5.0, 40.0, frame.into()));
        fall.frames.push(upright.iter().map(|bone| lean * tilt * *bone).collect());
    }
    let played = try_play(&Performer::new(fall.source()).unwrap(), "Fall", &Options::default()).unwrap();
    assert_in!(spread(played.path("ankle_l").iter().map(|at| at.with_y(0.0))), ..0.25, "metres");
}

/// The mannequin, turning by 50° over a second: all of it but the bones that `stay`.
fn turning_but_for(stay: &[&str]) -> Played {
    let mut turning = Armature::mannequin();
    let root = turning.find("root");
    let (rest, stay) = (turning.frames[0].clone(), stay.iter().map(|name| turning.find(name)).collect::<Vec<_>>());
    for frame in 0..=30u8 {
        let turn = Mat4::from_rotation_y(50f32.to_radians() * smoothstep(0.0, 30.0, frame.into()));
        let pose = rest.iter().enumerate().map(|(at, &bone)| match stay.contains(&at) {
            true => Mat4 { w_axis: turn * bone.w_axis, ..bone },
            false => turn * bone,
        });
        let sway = Mat4::from_translation(Vec3::X * 0.03 * (f32::from(frame) / 30.0 * std::f32::consts::PI).sin());
        turning.frames.push(pose.enumerate().map(|(at, bone)| if at == root { bone } else { sway * bone }).collect());
    }
    try_play(&Performer::new(turning.source()).unwrap(), "Take", &on_root()).unwrap()
}

#[test]
fn a_change_of_stance_is_no_turn_unless_the_files_own_root_turns() {
    for (stay, degrees) in [(&["root"][..], 50.0), (&["root", "Head"], 0.0), (&["Head"], 50.0)] {
        let played = turning_but_for(stay);
        let [first, last] = [0.0, 1.0].map(|time| Quat::from_mat4(&played.matrices(time)[bone("root")]));
        assert_in!(first.angle_between(last).to_degrees(), degrees - 1.0..degrees + 1.0, "{stay:?} stay");
    }
}

#[test]
fn a_root_that_jumps_back_on_its_last_key_is_not_believed() {
    let mut walk = Armature::of(&source(&Actor::kevin().clip(Motion::WalkOnRoot, 30)));
    *walk.frames.last_mut().unwrap() = walk.frames[1].clone();
    let once = options(RootMotion::InPlace, |set| set.loop_mode = LoopMode::None);
    let played = try_play(&Performer::new(walk.source()).unwrap(), "Walk", &once).unwrap();
    assert_in!(spread(played.path("pelvis")), ..0.1, "metres strayed");
}

#[test]
fn the_path_of_the_files_own_root_is_believed() {
    let mut lunge = Armature::mannequin();
    let (rest, root) = (lunge.frames[0].clone(), lunge.find("root"));
    for frame in 0..=30u8 {
        let shift = |end: f32| Mat4::from_translation(Vec3::Z * 0.6 * smoothstep(0.0, end, frame.into()));
        lunge.frames.push((0..rest.len()).map(|at| shift(if at == root { 30.0 } else { 10.0 }) * rest[at]).collect());
    }
    let played = try_play(&Performer::new(lunge.source()).unwrap(), "Lunge_Attack", &on_root()).unwrap();
    let given = lunge.frames[1..].iter().map(|pose| pose[root].w_axis.truncate());
    assert_in!(
        most(played.path("root").into_iter().zip(given).map(|(got, given)| got.distance(given))),
        ..0.003,
        "root"
    );
}
