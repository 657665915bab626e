//! Composites on a retargeted walk: their travel, their feet and what they say of themselves.

use std::path::Path;

use glam::{Mat4, Quat, Vec3};
use understudy_catalog::layers::{Layer, Mask, compose};
use understudy_fixtures::{Motion, Rig as Actor};
use understudy_formats::{Armature, Format};
use understudy_motion::{
    Clip, LoopMode, Marker, Options, Performer, Rig, RootMotion, Side, Skeleton, Transform, retarget,
};

/// The mannequin, with a root that is turned as a Z-up exporter leaves it.
fn turned_rig() -> Rig {
    let skeleton = Armature::mannequin().skeleton;
    let mut world = skeleton.world_matrices(&skeleton.rest_pose());
    world[skeleton.find("root").unwrap()] = Mat4::from_rotation_x(-90f32.to_radians());
    let rests = skeleton.pose_through(&world.into_iter().map(Some).collect::<Vec<_>>()).unwrap();
    let mut bones = skeleton.bones().to_vec();
    bones.iter_mut().zip(rests).for_each(|(bone, rest)| bone.rest = rest);
    Rig::new(Skeleton::new(bones, skeleton.placement()).unwrap()).unwrap()
}

fn clip(rig: &Rig, motion: Motion, root_motion: RootMotion) -> Clip {
    let source = Format::Fbx.parse(&Actor::mixamo().clip(motion, 30), Path::new("")).unwrap().source;
    let performer = Performer::new(source).unwrap();
    let mut options = Options::default();
    (options.root_motion, options.loop_mode) = (root_motion, LoopMode::Linear);
    retarget(&performer.rig, &performer.takes[0], rig, "Clip", &options).unwrap().clip
}

fn bake(rig: &Rig, layers: &[Layer], duration: f32) -> Clip {
    compose(rig.skeleton(), Some(rig.humanoid()), layers, duration).unwrap()
}

fn in_world(rig: &Rig, clip: &Clip, bone: &str, time: f32) -> Transform {
    let skeleton = rig.skeleton();
    Transform::from_matrix(skeleton.world_matrices(&clip.pose(skeleton, time))[skeleton.find(bone).unwrap()])
}

#[test]
fn travel_goes_on_at_the_stride_velocity_under_a_turned_root() {
    let rig = turned_rig();
    let wave = clip(&rig, Motion::Wave, RootMotion::InPlace);
    for (mode, carrier) in [(RootMotion::RootBone, "root"), (RootMotion::Keep, "pelvis")] {
        let walk = clip(&rig, Motion::Walk, mode);
        for duration in [0.0, 2.3, 0.5] {
            let baked = bake(&rig, &[Layer::new(&wave, Mask::Upper), Layer::new(&walk, Mask::Lower)], duration);
            assert_eq!(baked.info.root_motion, mode);
            let at = |time: f32| in_world(&rig, &baked, carrier, time).translation;
            for time in (1..=10u8).map(|tenth| baked.duration * f32::from(tenth) / 10.0) {
                let miss = (at(time) - at(0.0)).distance(baked.info.stride_velocity * time);
                assert!(
                    miss < 0.05 && baked.info.stride_velocity.z > 0.9,
                    "{mode:?}, {time} of {duration} s: {miss} m"
                );
            }
        }
    }
}

#[test]
fn a_curved_walk_goes_on_round_its_circle() {
    let rig = turned_rig();
    let curve = clip(&rig, Motion::CurvedWalk, RootMotion::RootBone);
    let baked = bake(&rig, &[Layer::new(&curve, Mask::Full)], 4.0 * curve.duration);
    let [start, across, end] = [0.0, 0.5, 1.0].map(|share| in_world(&rig, &baked, "root", share * baked.duration));
    assert!(across.translation.length() > 4.0 && end.translation.distance(start.translation) < 0.2, "{end:?}");
    assert!(across.rotation.angle_between(Quat::from_rotation_y(180f32.to_radians()) * start.rotation) < 0.05);
}

#[test]
fn planted_feet_hold_whatever_the_duration() {
    let rig = turned_rig();
    let walk = clip(&rig, Motion::Walk, RootMotion::InPlace);
    for (duration, cycles) in [(0.8, 1), (1.3, 1), (1.5, 2), (3.4, 3)] {
        let baked = bake(&rig, &[Layer::new(&walk, Mask::Lower)], duration);
        let pace = cycles as f32 / duration;
        assert!(baked.info.stride_velocity.distance(walk.info.stride_velocity * pace) < 1e-4, "{duration} s");
        assert!(baked.info.velocity.distance(walk.info.velocity * pace) < 1e-4, "{duration} s");
        assert_eq!((baked.duration, baked.info.footfalls.len()), (duration, 2 * cycles));
        // The right ball is down from 0.65 of each cycle to its end, where the seam is.
        let ball = |phase: f32| {
            let time = duration - (1.0 - phase) / pace;
            in_world(&rig, &baked, "ball_r", time).translation + baked.info.stride_velocity * time
        };
        let slide = [0.8, 0.9, 1.0].map(|phase| ball(phase).distance(ball(0.7)));
        assert!(slide.iter().all(|&metres| metres < 0.01), "{duration} s: {slide:?}");
    }
}

#[test]
fn steps_and_markers_follow_speed_offset_and_repeats() {
    let rig = turned_rig();
    let (mut walk, mut clap) =
        (clip(&rig, Motion::Walk, RootMotion::InPlace), clip(&rig, Motion::Clap, RootMotion::Keep));
    let marker = |name: &str, time| Marker { name: name.into(), time };
    walk.info.markers = vec![marker("dust", 0.25)];
    clap.info.markers = vec![marker("clap", 0.25), marker("dust_2", 1.0)];
    walk.info.footfalls.iter_mut().for_each(|it| it.time = if it.side == Side::Left { 0.0 } else { 0.5 });
    walk.info.stances.truncate(1);
    walk.info.stances[0].seconds = 0.0..0.625;

    let with_legs_at = |speed: f32| {
        let mut legs = Layer::new(&walk, Mask::Lower);
        (legs.speed, legs.offset) = (speed, 0.5);
        bake(&rig, &[Layer::new(&clap, Mask::Upper), legs], 0.0).info
    };
    let steps =
        |info: &understudy_motion::ClipInfo| info.footfalls.iter().map(|it| (it.side, it.time)).collect::<Vec<_>>();
    let info = with_legs_at(1.0);
    assert_eq!(
        info.markers,
        [marker("clap", 0.25), marker("dust", 0.75), marker("dust_2", 1.0), marker("dust_3", 1.75)]
    );
    assert_eq!(steps(&info), [(Side::Right, 0.0), (Side::Left, 0.5), (Side::Right, 1.0), (Side::Left, 1.5)]);
    assert_eq!(
        info.stances.iter().map(|it| it.seconds.clone()).collect::<Vec<_>>(),
        [0.0..0.125, 0.5..1.125, 1.5..2.0]
    );
    assert!(info.is_loop && info.root_motion == RootMotion::InPlace);

    let backwards = with_legs_at(-0.5);
    assert_eq!(
        (steps(&backwards), backwards.stride_velocity),
        (vec![(Side::Left, 1.75)], walk.info.stride_velocity * -0.5)
    );
    let held = with_legs_at(0.0);
    assert_eq!((held.footfalls.len(), held.markers.len(), held.stride_velocity), (0, 2, Vec3::ZERO));
}
