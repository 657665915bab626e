use glam::Vec3;
use understudy_fixtures::Motion;
use understudy_locomotion::{State, time_in_step_with};
use understudy_motion::{Role, RootMotion, Side};

use crate::track::*;

#[test]
fn feet_hold_at_any_speed_heading_and_frame_rate() {
    for (name, moves) in [("all", ALL.clone()), ("one walk", moves(&[Motion::Idle, Motion::Walk]))] {
        for (speed, rate) in [(0.4, 60.0), (1.2, 30.0), (2.4, 144.0), (3.6, 60.0)] {
            for degrees in [0.0f32, 30.0, 90.0, -112.0, 180.0] {
                let mut track = Track::new(&moves, rate);
                let (drift, stances) =
                    track.go(0.3, Vec3::ZERO, 0.0).go(3.0, Vec3::Z.rotate_y(degrees.to_radians()) * speed, 0.0).drift();
                assert_in!(drift, ..0.02, "{name}, {speed} m/s at {degrees}°");
                assert_in!(track.footsteps().len(), 3..20, "{name}, {speed} m/s at {degrees}°, {stances} stances");
                assert_in!(track.deepest(), ..0.005, "{name}, {speed} m/s at {degrees}°");
                assert!(track.footsteps().windows(2).all(|pair| pair[0] != pair[1]));
            }
        }
    }
}

#[test]
fn at_a_clips_own_speed_the_pose_is_that_clips() {
    let walk = clip(Motion::Walk, RootMotion::InPlace);
    let mut track = Track::new(&ALL, 60.0);
    track.go(3.0, walk.info.stride_velocity, 0.0);
    let joints = [Role::LowerLeg(Side::Left), Role::Foot(Side::Right), Role::Hand(Side::Left), Role::Head];
    let frames = RIG.sample_local_poses(&walk, 0.0..walk.duration, 240.0).unwrap();
    for (_, shown) in &track.frames[120..] {
        let apart = |own| {
            most(
                joints
                    .map(|role| RIG.humanoid().bone(role))
                    .map(|it| RIG.model_of(own, it).position.distance(RIG.model_of(shown, it).position)),
            )
        };
        assert_in!(-most(frames.poses().map(|own| -apart(own))), ..0.04, "from the nearest frame");
    }
}

#[test]
fn a_stop_and_a_turn_end_in_the_idles_stance_by_stepping() {
    let mut track = Track::new(&ALL, 60.0);
    track.go(0.2, Vec3::ZERO, 0.0).go(1.3, Vec3::Z * 4.0, 0.0).go(1.5, Vec3::ZERO, 0.0).events.clear();
    track.go(2.0, Vec3::ZERO, 1.5).go(1.5, Vec3::ZERO, 0.0);
    assert_in!(track.drift().0, ..0.015, "drift");
    assert_in!(track.footsteps().len(), 4..9, "steps in the turn");
    for side in Side::BOTH {
        let from_rest = |track: &Track| track.place.inverse().apply(*track.path(Role::Foot(side)).last().unwrap());
        assert_in!(
            from_rest(&track).distance(from_rest(Track::new(&ALL, 60.0).go(0.1, Vec3::ZERO, 0.0))),
            ..0.08,
            "{side:?}"
        );
    }
}

#[test]
fn a_jump_tucks_the_legs_and_lands_on_planted_feet() {
    let mut track = Track::new(&ALL, 60.0);
    track.go(0.3, Vec3::ZERO, 0.0).on_floor = false;
    track.velocity.y = 3.0;
    track.go(0.6, Vec3::Y * -3.0, 0.0).on_floor = true;
    (track.velocity, track.place.position) = (Vec3::ZERO, Vec3::ZERO);
    track.go(1.5, Vec3::ZERO, 0.0);
    let hips: Vec<f32> =
        track.path(Role::Hips).iter().zip(&track.frames).map(|(at, frame)| at.y - frame.0.position.y).collect();
    assert_in!(most(hips.iter().copied()) - hips[0], ..0.06, "the clip's own rise");
    assert_in!(most(hips[54..].iter().map(|now| hips[0] - now)), 0.1.., "the landing's crouch");
    assert_in!((hips[hips.len() - 1] - hips[0]).abs(), ..0.02, "afterwards");
    assert_eq!(track.footsteps().len(), 2);
}

#[test]
fn a_saved_state_replays_exactly_and_is_small() {
    let drive = |track: &mut Track| {
        track.frames.clear();
        track
            .go(0.4, Vec3::X * 2.0, 1.0)
            .go(1.0, Vec3::ZERO, 0.0)
            .frames
            .iter()
            .map(|it| it.1.clone())
            .collect::<Vec<_>>()
    };
    let (mut first, mut second) = (Track::new(&ALL, 60.0), Track::new(&ALL, 60.0));
    let bytes = first.go(0.5, Vec3::ZERO, 0.0).go(0.1, Vec3::Z, 0.0).animator.state().to_bytes();
    assert_in!(bytes.len(), ..500, "bytes");
    (second.place, second.velocity) = (first.place, first.velocity);
    second.animator.restore(State::from_bytes(&bytes).unwrap());
    assert!(drive(&mut first) == drive(&mut second));
}

#[test]
fn a_change_of_gait_keeps_the_foot_that_is_down() {
    let [walk, run, idle] = [Motion::Walk, RUN, Motion::Idle].map(|motion| clip(motion, RootMotion::InPlace));
    let [from, to, standing] = [&walk, &run, &idle].map(|clip| (&clip.info, clip.duration));
    for fall in &walk.info.footfalls {
        let matching = run.info.footfalls.iter().find(|other| other.side == fall.side).unwrap();
        assert_in!(
            time_in_step_with(from, fall.time + 0.05, to).unwrap() - matching.time,
            0.02..0.05,
            "{:?}",
            fall.side
        );
    }
    assert_eq!([time_in_step_with(from, 0.3, standing), time_in_step_with(standing, 0.3, to)], [None; 2]);
}
