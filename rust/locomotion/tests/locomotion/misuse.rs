use glam::{Affine3A, Vec3};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use understudy_locomotion::{Hit, Placement, State, StateError};
use understudy_motion::Role;

use crate::track::*;

fn number() -> impl Strategy<Value = f32> {
    prop_oneof![8 => -5.0f32..5.0, 1 => Just(0.0), 1 => prop::sample::select(vec![f32::NAN, f32::INFINITY, 1e30, -1e-30, 1e5])]
}

fn vector() -> impl Strategy<Value = Vec3> {
    [number(), number(), number()].prop_map(Vec3::from)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..Config::with_cases(100) })]

    #[test]
    fn any_input_gives_a_finite_pose_and_is_got_over(frames in prop::collection::vec((number(), vector(), vector(), number(), any::<bool>()), 1..30)) {
        let (mut track, mut placement) = (Track::new(&ALL, 60.0), Placement::new(&RIG));
        for (seconds, velocity, place, scale, on_floor) in frames {
            let mut input = track.input();
            (input.seconds, input.velocity, input.on_floor) = (seconds / 20.0, velocity, on_floor);
            input.whereabouts.model_to_world = Affine3A::from_translation(place) * Affine3A::from_scale(Vec3::splat(scale));
            track.animator.update(&input, &mut track.events);
            let (mut pose, now) = (track.animator.pose().clone(), (&input.whereabouts, input.seconds));
            let floor = |from: Vec3, _| Some(Hit { position: from.with_y(0.0), normal: Vec3::Y });
            match track.animator.plans().map(|plans| placement.follow(now, plans, floor)) {
                Some(_) => placement.reach(&RIG, &mut pose),
                None => placement.place(&RIG, now, true, floor, &mut pose),
            }
            prop_assert!(pose.iter().all(|bone| bone.rotation.is_finite() && bone.position.length() < 10.0));
        }
        track.go(3.0, Vec3::ZERO, 0.0).frames.clear();
        prop_assert!(track.go(2.0, Vec3::Z, 0.0).drift().0 < 0.02);
    }

    #[test]
    fn a_damaged_state_is_refused_or_harmless(at in 1usize..200, byte: u8) {
        let mut track = Track::new(&ALL, 60.0);
        let mut bytes = track.go(0.2, Vec3::ZERO, 0.0).go(0.1, Vec3::Z, 0.0).animator.state().to_bytes();
        prop_assert_eq!(State::from_bytes(&bytes[..at]).err(), Some(StateError::Damaged));
        bytes[at] = byte;
        State::from_bytes(&bytes).into_iter().for_each(|state| track.animator.restore(state));
        prop_assert!(track.go(0.2, Vec3::Z, 0.0).path(Role::Head).iter().all(|at| at.is_finite()));
    }
}

#[test]
fn a_teleport_or_a_ride_changes_no_pose() {
    let poses = |carry: fn(usize) -> Vec3| {
        let mut track = Track::new(&ALL, 60.0);
        for frame in 0..90 {
            track.go(1.0 / 60.0, Vec3::Z, 0.0).place.position += carry(frame);
        }
        track
            .frames
            .into_iter()
            .map(|(_, pose)| RIG.model_of(&pose, RIG.leg_chain(understudy_motion::Side::Left).end).position)
    };
    let carries: [fn(usize) -> Vec3; 2] = [|frame| Vec3::X * 40.0 * f32::from(frame == 50), |_| Vec3::X * 0.3];
    for carry in carries {
        assert_in!(
            most(poses(|_| Vec3::ZERO).zip(poses(carry)).map(|(one, other)| one.distance(other))),
            ..0.01,
            "the foot"
        );
    }
}

#[test]
fn a_state_of_a_later_release_says_so() {
    assert_eq!(State::from_bytes(&[2, 0, 0]).err(), Some(StateError::Newer(2)));
}
