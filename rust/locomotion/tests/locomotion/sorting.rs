use glam::Vec3;
use understudy_fixtures::Motion;
use understudy_locomotion::{Kind, MoveSet, Offer};
use understudy_motion::{Role, RootMotion, Side};

use crate::track::*;

#[test]
fn clips_are_sorted_by_how_they_move_wherever_their_travel_is() {
    let expected = [
        (Motion::Clap, Kind::Unused),
        (Motion::Stomp, Kind::Unused),
        (Motion::Idle, Kind::Idle),
        (Motion::Walk, Kind::Walk),
        (RUN, Kind::Run),
        (Motion::Run { heading: 70.0 }, Kind::Strafe),
        (Motion::Jump, Kind::Jump),
        (Motion::Stairs { up: true }, Kind::Unused),
        (Motion::StartAndStop, Kind::Unused),
        (Motion::Lie, Kind::Unused),
        (Motion::Sit, Kind::Unused),
    ];
    for root_motion in [RootMotion::InPlace, RootMotion::RootBone, RootMotion::Keep] {
        let clips = expected.map(|(motion, _)| clip(motion, root_motion));
        let moves = MoveSet::new(&RIG, &clips.each_ref().map(|clip| Offer { clip, kind: None }));
        assert_eq!(moves.kinds(), expected.map(|(_, kind)| kind), "{root_motion:?}");
        let mut track = Track::new(&moves.into(), 60.0);
        assert_in!(track.go(3.0, Vec3::Z * 1.2, 0.0).drift().0, ..0.015, "{root_motion:?}");
        assert_in!((track.path(Role::Hips)[179] - track.place.position).with_y(0.0).length(), ..0.1, "{root_motion:?}");
    }
}

#[test]
fn the_user_has_the_last_word_where_a_clip_can_do_the_job() {
    let clips =
        [Motion::Idle, Motion::Clap, Motion::Walk, Motion::Wave].map(|motion| clip(motion, RootMotion::InPlace));
    let wishes = [None, Some(Kind::Idle), Some(Kind::Unused), Some(Kind::Run)];
    let offers: Vec<Offer> = clips.iter().zip(wishes).map(|(clip, kind)| Offer { clip, kind }).collect();
    assert_eq!(MoveSet::new(&RIG, &offers).kinds(), [Kind::Unused, Kind::Idle, Kind::Unused, Kind::Unused]);
}

#[test]
fn a_missing_side_is_the_mirror_image_of_the_other() {
    let moves = moves(&[Motion::Idle, Motion::Walk, Motion::Run { heading: 70.0 }]);
    let [left, right] = Side::BOTH.map(|side| {
        let mut track = Track::new(&moves, 60.0);
        track.go(4.0, Vec3::Z.rotate_y(side.sign() * 70f32.to_radians()) * 3.5, 0.0);
        let knee = track.path(Role::LowerLeg(side));
        knee.iter().zip(&track.frames).skip(72).map(|(at, frame)| at - frame.0.position).sum::<Vec3>() / 168.0
    });
    assert_in!(left.distance(right * Vec3::new(-1.0, 1.0, 1.0)), ..0.02, "the knees' mean places");
}

#[test]
fn without_an_idle_or_a_gait_it_still_stands_and_steps() {
    for motions in [&[Motion::Walk][..], &[Motion::Idle], &[Motion::Sit]] {
        let mut track = Track::new(&moves(motions), 60.0);
        assert_in!(track.go(0.5, Vec3::ZERO, 0.0).go(2.0, Vec3::Z * 0.6, 0.0).drift().0, ..0.02, "{motions:?}");
        assert_in!(track.footsteps().len(), 2.., "{motions:?}");
        assert_in!(
            track.path(Role::Hand(Side::Left))[0].y - track.path(Role::Hips)[0].y,
            ..0.1,
            "{motions:?}: the arms"
        );
    }
}
