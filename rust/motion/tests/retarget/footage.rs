//! A video's landmarks with their places in the picture, from a made-up camera and a tracker that is poor at depth.

use glam::{Quat, Vec2, Vec3};
use understudy_fixtures::{Motion, Rig as Actor};
use understudy_motion::{Footage, LANDMARK_COUNT, Landmark, Performer, Source, Warning};

use crate::capture::limb_error;
use crate::stage::*;

const FOCAL_LENGTH: f32 = 0.82;
const LEGS: std::ops::Range<usize> = 25..LANDMARK_COUNT;

struct Film {
    landmarks: Vec<[Landmark; LANDMARK_COUNT]>,
    footage: Footage,
}

impl Film {
    /// From the front, above and looking down.
    fn of(motion: Motion) -> Self {
        Self::rolled(motion, 0.0)
    }

    fn rolled(motion: Motion, roll: f32) -> Self {
        let (actor, eye) = (Actor::mixamo(), Vec3::new(0.3, 1.9, 6.5));
        let to_camera = Quat::from_rotation_z(roll) * Quat::from_rotation_x(0.2);
        let (mut landmarks, mut picture) = (Vec::new(), Vec::new());
        for (frame, points) in actor.landmarks(motion, 30).iter().enumerate() {
            let [left, right] = ["hip_l", "hip_r"].map(|hip| actor.position(hip, motion, frame as f64 / 30.0));
            let hips = to_camera * (left.midpoint(right) - eye);
            let points: [Vec3; LANDMARK_COUNT] = std::array::from_fn(|at| {
                to_camera * Vec3::new(points[at][0] as f32, -points[at][1] as f32, -points[at][2] as f32)
            });
            picture.push(points.map(|point| (hips + point).truncate() * FOCAL_LENGTH / -(hips + point).z));
            landmarks.push(points.map(|at| Landmark { position: at.with_z(0.7 * at.z), visibility: 0.99 }));
        }
        let footage = Footage {
            hands: vec![[None; 2]; picture.len()],
            picture,
            corner: Vec2::new(0.375, 0.5),
            cuts: Vec::new(),
            camera_moves: false,
            has_several_people: false,
        };
        Self { landmarks, footage }
    }

    fn lose(&mut self, frames: std::ops::Range<usize>) {
        self.landmarks[frames.clone()].fill([Landmark::UNSEEN; LANDMARK_COUNT]);
        self.footage.picture[frames].fill([Vec2::NAN; LANDMARK_COUNT]);
    }

    fn source(&self) -> Source {
        Source::from_footage(&self.landmarks, &self.footage, 30.0).unwrap()
    }

    fn played(&self) -> Played {
        try_play(&Performer::new(self.source()).unwrap(), "Take", &keep()).unwrap()
    }
}

#[test]
fn a_walk_towards_a_tilted_camera_goes_its_distance_on_feet_that_hold() {
    let (actor, motion) = (Actor::mixamo(), Motion::StartAndStop);
    let played = Film::of(motion).played();
    let known = actor.position("hip_l", motion, motion.duration()) - actor.position("hip_l", motion, 0.0);
    let found = played.at("hip_l", played.0.clip.duration) - played.at("hip_l", 0.0);
    assert_in!(found.length() / (scale(&actor) * known.length()), 0.8..1.2, "travel");
    assert_in!(found.y.abs(), 0.0..0.03, "rise");
    assert_in!(limb_error(&played, motion), 0.0..8.0, "limbs");
    assert_in!(played.skate(&actor, motion, Vec3::ZERO), 0.0..0.04, "slide");
}

#[test]
fn a_jump_leaves_the_floor() {
    let (actor, motion) = (Actor::mixamo(), Motion::Jump);
    let played = Film::of(motion).played();
    let known = actor.position("hip_l", motion, 1.0).y - actor.position("hip_l", motion, 0.0).y;
    let found = played.at("hip_l", 1.0).y - played.at("hip_l", 0.0).y;
    assert_in!(found / (scale(&actor) * known), 0.8..1.2, "height");
}

#[test]
fn a_video_may_begin_in_the_air() {
    let mut film = Film::of(Motion::Jump);
    let whole = film.played();
    film.footage.cuts = vec![27];
    assert_in!(film.played().at("hip_l", 0.1).y - whole.at("hip_l", 1.0).y, -0.06..0.06, "height");
}

#[test]
fn a_crouch_shows_though_the_tracker_has_the_legs_flat() {
    let (actor, motion, mut film) = (Actor::mixamo(), Motion::Jump, Film::of(Motion::Jump));
    film.landmarks.iter_mut().flat_map(|frame| &mut frame[LEGS]).for_each(|point| point.position.z = 0.0);
    let played = film.played();
    let dip = |height: &dyn Fn(f32) -> f32| most(played.times().into_iter().map(|time| height(0.0) - height(time)));
    let known = scale(&actor) * dip(&|time| actor.position("hip_l", motion, time.into()).y);
    assert_in!(dip(&|time| played.at("hip_l", time).y) / known, 0.6..1.3, "dip of {known}");
}

#[test]
fn feet_that_are_taken_to_point_backwards_stay_on_their_soles() {
    let mut film = Film::of(Motion::Wave);
    for (frame, heel) in (20..40).flat_map(|frame| [(frame, 29), (frame, 30)]) {
        film.landmarks[frame].swap(heel, heel + 2);
        film.footage.picture[frame].swap(heel, heel + 2);
    }
    let played = film.played();
    assert_in!((played.at("ball_l", 1.0) - played.at("ankle_l", 1.0)).z, 0.05..0.2, "toes");
    assert_in!(played.at("ankle_l", 1.0).y - rest("ankle_l").y, -0.03..0.05, "ankle");
}

#[test]
fn swapped_legs_and_lost_frames_are_mended() {
    let (clean, mut film) = (Film::of(Motion::Slide).played(), Film::of(Motion::Slide));
    for (frame, left) in (25..31).flat_map(|frame| LEGS.step_by(2).map(move |left| (frame, left))) {
        film.landmarks[frame].swap(left, left + 1);
        film.footage.picture[frame].swap(left, left + 1);
    }
    film.lose(40..43);
    assert_in!(crate::workshop::apart(&clean, &film.played(), &["ankle_l", "ankle_r", "knee_l"]), 0.0..0.04, "legs");
}

#[test]
fn a_camera_that_leans_to_one_side_is_levelled() {
    assert_in!(limb_error(&Film::rolled(Motion::Wave, 0.35).played(), Motion::Wave), 0.0..8.0, "limbs");
}

#[test]
fn frames_in_which_the_front_is_taken_for_the_back_are_mended() {
    let (clean, mut film) = (Film::of(Motion::Wave).played(), Film::of(Motion::Wave));
    for frame in 25..33 {
        film.landmarks[frame].iter_mut().for_each(|point| point.position.z *= -1.0);
        for left in (7..LANDMARK_COUNT).step_by(2) {
            film.landmarks[frame].swap(left, left + 1);
            film.footage.picture[frame].swap(left, left + 1);
        }
    }
    assert_in!(crate::workshop::apart(&clean, &film.played(), &["wrist_l", "wrist_r", "knee_l"]), 0.0..0.01, "limbs");
}

#[test]
fn fingers_close_as_the_hand_was_seen_to() {
    let mut film = Film::of(Motion::Wave);
    for (frame, hands) in film.footage.hands.iter_mut().enumerate() {
        let curl = if (30..60).contains(&frame) { 1.2 } else { 0.0 };
        hands[0] = Some(std::array::from_fn(|point| {
            let Some(at) = point.checked_sub(1) else { return Vec3::ZERO };
            let knuckle = Vec3::new(0.09, 0.0, 0.04 - 0.02 * (at / 4) as f32);
            knuckle + (1..=at % 4).map(|bone| Vec3::X.rotate_z(-curl * bone as f32) * 0.03).sum::<Vec3>()
        }));
    }
    let played = film.played();
    let curl = |time: f32| {
        let [knuckle, middle, last] = ["middle_01_l", "middle_02_l", "middle_03_l"].map(|it| played.at(it, time));
        (middle - knuckle).angle_between(last - middle)
    };
    assert_in!(curl(1.5) - curl(0.5), 0.9..1.4, "closing");
}

#[test]
fn each_fault_of_the_filming_has_its_warning() {
    let spoilt = |spoil: fn(&mut Film)| {
        let mut film = Film::of(Motion::Wave);
        spoil(&mut film);
        film.source().warnings
    };
    assert_eq!(spoilt(|_| {}), []);
    assert_eq!(spoilt(|film| film.footage.camera_moves = true), [Warning::CameraMoves]);
    assert_eq!(spoilt(|film| film.footage.has_several_people = true), [Warning::SeveralPeople]);
    assert_eq!(spoilt(|film| film.footage.corner.y = 0.03), [Warning::LegsOutOfPicture]);
    assert_eq!(spoilt(|film| film.footage.cuts = vec![60]), [Warning::LongestShot { from: 0.0, to: 2.0 }]);
    assert_eq!(spoilt(|film| film.lose(60..91)), [Warning::OutOfPicture { from: 0.0, to: 2.0 }]);
}
