//! Motion capture: BVH, and a video's landmarks.

use std::path::Path;

use glam::{DQuat, DVec3, Vec3};
use understudy_fixtures::{JOINTS, Motion, Rig as Actor, landmarks_json};
use understudy_formats::Format;
use understudy_motion::Performer;

use crate::stage::*;
use crate::workshop::apart;

fn played(format: Format, text: &str) -> Played {
    let performer = Performer::new(format.parse(text.as_bytes(), Path::new("")).unwrap().source).unwrap();
    assert_eq!(performer.warnings(), []);
    try_play(&performer, "Take", &keep()).unwrap()
}

fn filmed(motion: Motion, spoil: impl Fn(usize, &mut Vec<[f64; 4]>)) -> Played {
    let mut frames = Actor::mixamo().landmarks(motion, 30);
    frames.iter_mut().enumerate().for_each(|(frame, points)| spoil(frame, points));
    played(Format::Landmarks, &landmarks_json(&frames, 30))
}

/// The mean degrees by which the mannequin's limbs differ from the actor's.
pub(crate) fn limb_error(played: &Played, motion: Motion) -> f32 {
    let spans = [["shoulder", "elbow"], ["elbow", "wrist"], ["hip", "knee"], ["knee", "ankle"]];
    let mut angles = Vec::new();
    for [from, to] in spans.iter().flat_map(|span| ["l", "r"].map(|side| span.map(|it| format!("{it}_{side}")))) {
        for time in played.times().into_iter().step_by(4) {
            let known = |joint| Actor::mixamo().position(joint, motion, time.into());
            angles.push((known(&to) - known(&from)).angle_between(played.at(&to, time) - played.at(&from, time)));
        }
    }
    (angles.iter().sum::<f32>() / angles.len() as f32).to_degrees()
}

#[test]
fn a_bvh_plays_like_the_same_motion_in_an_fbx() {
    for (name, actor) in actors() {
        for motion in [Motion::Walk, Motion::Jump] {
            let from_bvh = played(Format::Bvh, &actor.bvh(motion, 30));
            assert_in!(apart(&from_bvh, &play(&actor, motion, &keep()), &JOINTS), ..0.02, "{name} in {motion:?}");
        }
    }
}

#[test]
fn landmarks_give_the_limbs_and_stand_on_the_floor() {
    for motion in [Motion::Wave, Motion::Sit, Motion::CurvedWalk, Motion::PalmsOnFloor] {
        let played = filmed(motion, |_, _| {});
        assert_in!(limb_error(&played, motion), ..4.0, "{motion:?}");
        let lower_ball = |time| played.at("ball_l", time).y.min(played.at("ball_r", time).y) - rest("ball_l").y;
        assert_in!(most(played.times().into_iter().map(|time| lower_ball(time).abs())), ..0.04, "{motion:?}");
    }
}

#[test]
fn a_filmed_walk_gets_its_travel_back_from_its_feet() {
    let motion = Motion::LongWalk { seconds: 3.0 };
    let travel = |played: Played| played.at("pelvis", 3.0) - played.at("pelvis", 0.0);
    let known = travel(play(&Actor::mixamo(), motion, &keep()));
    assert_in!(travel(filmed(motion, |_, _| {})).distance(known) / known.length(), ..0.12, "share of the way");
}

#[test]
fn jitter_hidden_joints_lost_frames_and_a_tilted_camera_are_mended() {
    let played = filmed(Motion::Wave, |frame, points| {
        for (at, point) in points.iter_mut().enumerate() {
            let noise = |axis: usize| ((frame * 7919 + at * 104_729 + axis * 31).pow(2) % 1009) as f64 / 1009.0 - 0.5;
            let seen =
                DQuat::from_rotation_x(0.25) * DVec3::from_slice(point) + DVec3::from([0, 1, 2].map(noise)) * 0.03;
            point[..3].copy_from_slice(&seen.to_array());
        }
        match frame {
            20..40 => points[13] = [0.9, 0.9, 0.9, 0.1],
            50..53 => points.clear(),
            60 => points[15] = [0.9, -0.9, 0.0, 0.9],
            _ => {}
        }
    });
    assert_in!(limb_error(&played, Motion::Wave), ..4.0, "degrees");
    assert_in!(jolt(&played.path("wrist_l")), ..0.035, "the still hand");
    assert_in!(spread(played.path("ball_l")), ..0.08, "the planted foot");
}

#[test]
fn heels_that_the_tracker_puts_high_still_give_flat_feet() {
    // Y points down.
    let high_heels = filmed(Motion::Wave, |_, points| [29, 30].into_iter().for_each(|heel| points[heel][1] -= 0.08));
    assert_in!(apart(&high_heels, &filmed(Motion::Wave, |_, _| ()), &["ankle_l", "ankle_r"]), ..0.015, "metres");
}

#[test]
fn legs_below_the_picture_stand_straight() {
    let played = filmed(Motion::Wave, |_, points| {
        points[25..].iter_mut().for_each(|point| *point = [point[0], point[1] * 0.8, point[1] * 0.6, 0.05]);
    });
    assert_in!((played.at("ankle_l", 1.0) - played.at("hip_l", 1.0)).angle_between(Vec3::NEG_Y), ..0.1, "radians");
}
