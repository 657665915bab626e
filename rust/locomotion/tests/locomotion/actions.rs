use std::sync::Arc;

use glam::Vec3;
use understudy_fixtures::Motion;
use understudy_locomotion::{Action, Event, Layering};
use understudy_motion::{Clip, Marker, Role, RootMotion, Side};

use crate::track::*;

/// Its mask is `top` and all below it.
fn act(track: &mut Track, clip: &Clip, top: usize, blend_time: f32) {
    let has = |bone: usize| RIG.skeleton().lineage(bone).any(|above| above == top);
    let layering = (0..RIG.skeleton().bones().len())
        .map(|bone| Layering { weight: f32::from(has(bone)), is_in_model_space: false });
    let name = Arc::<str>::from(format!("{} {top}", clip.duration));
    track.animator.teach(name.clone(), Arc::new(Action::new(clip, &RIG, &layering.collect::<Vec<_>>()).unwrap()));
    track.animator.act(Some(name), blend_time);
}

#[test]
fn an_arm_waves_over_legs_that_walk_on() {
    let mut wave = clip(Motion::Wave, RootMotion::InPlace);
    wave.info.markers = [0.0, 1.0, wave.duration].map(|time| Marker { name: time.to_string(), time }).into();
    let [mut plain, mut waving] = [(); 2].map(|()| Track::new(&ALL, 60.0));
    act(waving.go(1.0, Vec3::Z, 0.0), &wave, RIG.humanoid().bone(Role::Shoulder(Side::Right)), 0.3);
    waving.go(4.0, Vec3::Z, 0.0);
    plain.go(5.0, Vec3::Z, 0.0);
    let apart =
        |role| most(plain.path(role).into_iter().zip(waving.path(role)).map(|(one, other)| one.distance(other)));
    assert_in!(apart(Role::Foot(Side::Left)), ..1e-4, "the legs");
    assert_in!(apart(Role::Hand(Side::Right)), 0.5.., "the hand");
    waving.events.retain(|event| !matches!(event, Event::Footstep { .. }));
    let markers = ["0", "1", "3"].map(|name| Event::Marker(name.into()));
    assert_eq!(waving.events, [&markers[..], &[Event::ActionFinished]].concat());
}

#[test]
fn a_transition_neither_pops_nor_slides() {
    let flex = clip(Motion::AimRifle, RootMotion::InPlace);
    let [cut, eased] = [0.0, 0.3].map(|blend_time| {
        let mut track = Track::new(&ALL, 60.0);
        act(track.go(1.2, Vec3::Z * 1.2, 0.0), &flex, 0, blend_time);
        track.go(3.0, Vec3::ZERO, 0.0);
        track
    });
    assert_in!(cut.jolt(Role::Hand(Side::Left)), 200.0.., "with no transition");
    assert_in!(eased.jolt(Role::Hand(Side::Left)), ..70.0, "with one");
    assert_in!(eased.drift().0, ..0.02, "drift");
}

#[test]
fn root_motion_carries_the_character_along_the_clips_path() {
    let turn = clip(Motion::CurvedWalk, RootMotion::RootBone);
    let mut track = Track::new(&ALL, 60.0);
    act(track.go(0.2, Vec3::ZERO, 0.0), &turn, 0, 0.3);
    track.go(4.0, Vec3::ZERO, 0.0);
    assert_in!(track.place.position.distance(turn.info.velocity * turn.duration), ..0.03, "the end");
    assert_in!((track.place.rotation * Vec3::Z).x, 0.99.., "the heading");
    assert_in!(track.drift().0, ..0.03, "drift");
}
