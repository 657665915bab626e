use glam::Vec3;
use understudy_fixtures::Motion;
use understudy_locomotion::{Hit, Placement};
use understudy_motion::{Role, RootMotion, Side};

use crate::track::*;

/// Each rises from Z = 1 to Z = 4.
const SLOPE: Ground = Ground {
    surface: |z| ((z.clamp(1.0, 4.0) - 1.0) * 0.45, if (1.0..4.0).contains(&z) { 0.45 } else { 0.0 }),
    path: |z| (z.clamp(1.0, 4.0) - 1.0) * 0.45,
};
const STAIRS: Ground = Ground {
    surface: |z| (((z - 1.0) / 0.3).floor().clamp(0.0, 10.0) * 0.17, 0.0),
    path: |z| (z.clamp(1.0, 4.0) - 1.0) / 0.3 * 0.17,
};
const FLAT: Ground = Ground { surface: |_| (0.0, 0.0), path: |_| 0.0 };

fn on(ground: Ground, z: f32) -> Track {
    let mut track = Track::new(&ALL, 60.0);
    (track.ground, track.place.position.z) = (Some((ground, Placement::new(&RIG))), z);
    track
}

#[test]
fn feet_hold_on_slopes_and_stairs_and_clear_their_edges() {
    for (name, ground) in [("slope", SLOPE), ("stairs", STAIRS)] {
        for (start, turn) in [(0.0, 0.0), (5.0, std::f32::consts::PI)] {
            let mut track = on(ground, start);
            track.place.rotation = glam::Quat::from_rotation_y(turn);
            let (drift, stances) = track.go(5.0, Vec3::Z, 0.0).drift();
            assert_in!(drift, ..0.02, "{name} from {start}");
            assert_in!(stances, track.footsteps().len() - 1.., "{name} from {start}: steps that met the ground");
            assert_in!(track.deepest(), ..0.03, "{name} from {start}");
        }
    }
}

#[test]
fn hips_stay_smooth_over_a_body_that_takes_each_stair_at_once() {
    let mut track = on(Ground { path: |z| (STAIRS.surface)(z).0, ..STAIRS }, 0.0);
    let hips = track.go(5.0, Vec3::Z, 0.0).path(Role::Hips);
    assert_in!(most(hips.windows(2).map(|pair| (pair[1].y - pair[0].y).abs())), ..0.06, "in a frame");
}

/// Plays the walk as a plain player would, on a body that goes at `haste` times its speed.
fn play_walk(track: &mut Track, haste: f32, locks: bool) {
    let walk = clip(Motion::Walk, RootMotion::InPlace);
    let frames = RIG.sample_local_poses(&walk, 0.0..walk.duration, 60.0).unwrap();
    for frame in 0..240 {
        track.advance_body(walk.info.stride_velocity * haste, 0.0);
        track.show(frames.pose(frame % 60).clone(), Some(locks));
    }
    track.frames.drain(..30);
}

#[test]
fn under_a_plain_player_planted_feet_are_locked() {
    for haste in [0.75, 1.25] {
        let [loose, locked] = [false, true].map(|locks| {
            let mut track = on(FLAT, 0.0);
            play_walk(&mut track, haste, locks);
            track.drift().0
        });
        assert_in!(loose, 0.1.., "loose, at {haste}");
        assert_in!(locked, ..0.02, "locked, at {haste}");
    }
    let mut track = on(SLOPE, 0.0);
    play_walk(&mut track, 1.0, true);
    assert_in!(track.deepest(), ..0.04, "on a slope");
    assert_in!(track.drift().1, 5.., "stances on a slope");
}

#[test]
fn still_ground_is_seldom_asked_for_and_ground_that_moves_is_followed() {
    let (mut track, mut placement) = (Track::new(&ALL, 60.0), Placement::new(&RIG));
    track.go(1.0, Vec3::ZERO, 0.0);
    let mut rays = 0;
    let mut frame = |height: f32| {
        let floor = |from: Vec3, _| (Some(Hit { position: from.with_y(height), normal: Vec3::Y }), rays += 1).0;
        let is_due = placement.follow((&track.whereabouts(), 1.0 / 60.0), track.animator.plans().unwrap(), floor);
        (is_due, rays, placement.shift(Side::Left).y)
    };
    let (is_due, rays, _) = (0..60).map(|_| frame(0.0)).last().unwrap();
    assert!(!is_due, "the flat floor changes no pose");
    assert_in!(rays, 4..80, "rays in a second");
    for step in 1..30 {
        let (is_due, _, height) = frame(0.003 * step as f32);
        assert!(step < 10 || (is_due && height > 0.003 * step as f32 - 0.004), "{height} at {step}");
    }
}

#[test]
fn with_no_ground_in_reach_the_pose_is_left_alone() {
    let (mut plain, mut high_up) = (Track::new(&ALL, 60.0), on(Ground { surface: |_| (-3.0, 0.0), ..FLAT }, 0.0));
    let [plain, high_up] =
        [&mut plain, &mut high_up].map(|track| track.go(1.0, Vec3::Z, 0.0).path(Role::Foot(Side::Left)));
    assert_in!(most(plain.into_iter().zip(high_up).map(|(one, other)| one.distance(other))), ..0.003, "the foot");
}
