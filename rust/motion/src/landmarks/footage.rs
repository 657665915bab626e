//! Motion from a video that our own tracker has seen, which also knows where the points were in the picture.

use std::ops::Range;

use glam::Vec2;

use super::clean::{self, bridge};
use super::fit::{Sight, fit};
use super::{Body, Hand, LANDMARK_COUNT, Landmark, Point, Points, ground, hands, planting, swaps};
use crate::{Error, LandmarkFault, Side, Source, Warning};

/// Seconds. A pose that is held for no longer needs no warning.
const BRIEFLY: f32 = 0.3;

/// Its lists have an entry for each frame.
#[derive(Clone, Debug)]
pub struct Footage {
    /// Where each landmark is seen: from the picture's middle, with Y up, in lengths of its longer side. It is no
    /// number where nobody was found.
    pub picture: Vec<[Vec2; LANDMARK_COUNT]>,
    /// The picture's top right corner.
    pub corner: Vec2,
    /// Left and right, in metres and in the landmarks' axes.
    pub hands: Vec<[Option<Hand>; 2]>,
    /// The first frames of all shots but the first.
    pub cuts: Vec<usize>,
    pub camera_moves: bool,
    pub has_several_people: bool,
}

impl Source {
    /// As [`Self::from_landmarks`], with travel, jumps and fingers. The take is the longest shot, whole: where the person
    /// is out of the picture at its start or end, they hold their pose.
    pub fn from_footage(
        landmarks: &[[Landmark; LANDMARK_COUNT]],
        footage: &Footage,
        frame_rate: f32,
    ) -> Result<Self, Error> {
        let shot = footage.longest_shot();
        let shown: Vec<usize> = (0..shot.len())
            .filter(|frame| footage.shows_trunk(shot.start + frame) && clean::is_found(&landmarks[shot.start + frame]))
            .collect();
        if shown.is_empty() {
            return Err(Error::BadLandmarks(LandmarkFault::NobodySeen));
        }
        let (given, seen) = (&landmarks[shot.clone()], &footage.picture[shot.clone()]);
        let mut picture = bridge(
            &shown,
            shot.len(),
            |frame| seen[frame],
            |from, to, share| std::array::from_fn(|at| from[at].lerp(to[at], share)),
        );
        let mut landmarks = bridge(
            &shown,
            shot.len(),
            |frame| given[frame],
            |from, to, share| {
                std::array::from_fn(|at| Landmark {
                    position: from[at].position.lerp(to[at].position, share),
                    ..from[at]
                })
            },
        );
        swaps::mend(&mut picture, &mut landmarks, frame_rate);

        let seen_hands = &footage.hands[shot.clone()];
        let shows_legs =
            2 * shown.iter().filter(|&&frame| footage.shows(shot.start + frame, Point::Ankle)).count() > shown.len();
        let (mut points, mut stances) = (clean::clean(&landmarks, frame_rate)?, Default::default());
        if shows_legs {
            let guesses = clean::smoothed(&landmarks, frame_rate);
            (points, stances) =
                fit(&Sight::new(&picture, &guesses, &landmarks, seen_hands, frame_rate), footage.camera_moves);
        } else {
            ground::remove_camera_tilt(&mut points);
        }
        if !points.iter().all(|points: &Points| points.iter().all(|point| point.is_finite())) {
            return Err(Error::BadLandmarks(LandmarkFault::CollapsedLimbs));
        }
        hands::turn_wrists(seen_hands, frame_rate, &mut points);
        ground::flatten_feet(&mut points);
        let mut body = Body::measure(&points)?;
        let mut take = body.follow(&points, frame_rate);
        match stances.is_empty() {
            true => ground::walk(&body, &mut take),
            false => planting::plant(&body, &points, &stances, &mut take),
        }
        hands::add_fingers(seen_hands, &mut body, &mut take)?;

        let seconds = [shot.start, shot.end].map(|frame| frame as f32 / frame_rate);
        let [from, to] = [shown[0], shown[shown.len() - 1] + 1].map(|frame| frame as f32 / frame_rate);
        let warnings = [
            (from.max(take.duration - to) > BRIEFLY).then_some(Warning::OutOfPicture { from, to }),
            (shot.len() < footage.picture.len()).then_some(Warning::LongestShot { from: seconds[0], to: seconds[1] }),
            footage.has_several_people.then_some(Warning::SeveralPeople),
            (!shows_legs).then_some(Warning::LegsOutOfPicture),
            (shows_legs && footage.camera_moves).then_some(Warning::CameraMoves),
        ];
        let warnings = warnings.into_iter().flatten().collect();
        Ok(Self { declared_roles: body.roles(), warnings, ..Self::new(body.skeleton, vec![take]) })
    }
}

impl Footage {
    /// By the frames in which somebody was found.
    pub fn longest_shot(&self) -> Range<usize> {
        let mut bounds: Vec<usize> =
            self.cuts.iter().map(|&cut| cut.min(self.picture.len())).chain([0, self.picture.len()]).collect();
        bounds.sort_unstable();
        let shots = bounds.windows(2).rev().map(|pair| pair[0]..pair[1]);
        shots.max_by_key(|shot| shot.clone().filter(|&frame| self.shows_trunk(frame)).count()).unwrap_or_default()
    }

    /// Whether the left one or the right is in the picture.
    fn shows(&self, frame: usize, point: Point) -> bool {
        Side::BOTH.iter().any(|&side| self.picture[frame][point.on(side)].abs().cmple(self.corner).all())
    }

    /// Of somebody who is half out of the side of the picture, the tracker makes nonsense.
    fn shows_trunk(&self, frame: usize) -> bool {
        let points = &self.picture[frame];
        let is_inside = |point: Point| Side::BOTH.iter().all(|&side| points[point.on(side)].x.abs() < self.corner.x);
        points.iter().all(|point| point.abs().max_element() < 10.0 && point.is_finite())
            && is_inside(Point::Shoulder)
            && is_inside(Point::Hip)
    }
}
