//! One body of constant bone lengths, fitted to a whole take's points in the picture.
//!
//! A tracker places a point in the picture to a few pixels, and only guesses its depth. So each joint stays on its
//! ray from the camera, and the fit finds how far along it is: from the lengths of the bones, from planted feet being on
//! the floor, from smoothness, and least from that guess. Lengths are in metres, for a person of average height.

mod arms;
mod depths;
mod floor;
mod stances;

use glam::{Vec2, Vec3};

use self::depths::Depths;
use self::floor::Floor;
pub(super) use self::stances::Stances;
use super::{Hand, LANDMARK_COUNT, Landmark, Point, Points};
use crate::Side;
use crate::statistics::Gaussian;
use crate::transform::arc;

/// In lengths of the picture's longer side: a phone's main camera, filming. A wrong one stretches travel in depth.
const FOCAL_LENGTH: f32 = 0.82;
/// Seconds: the deviation of the blur on the picture's points.
const BLUR: f32 = 0.03;
/// Seconds each way over which a hand's direction is averaged.
const HAND_BLUR: f32 = 0.1;
/// In the first rounds the body is still finding its depth, and cannot say where the floor is.
const ROUNDS: usize = 8;
const WITHOUT_FLOOR: usize = 2;

/// What the camera saw, by frame. It is at the origin, and looks along -Z.
pub(super) struct Sight<'a> {
    /// Of unit length.
    rays: Vec<Points>,
    /// The tracker's own points, in metres from the hips. Its Z runs back along the ray to those.
    guesses: &'a [Points],
    landmarks: &'a [[Landmark; LANDMARK_COUNT]],
    hands: &'a [[Option<Hand>; 2]],
    frame_rate: f32,
}

impl<'a> Sight<'a> {
    pub(super) fn new(
        picture: &[[Vec2; LANDMARK_COUNT]],
        guesses: &'a [Points],
        landmarks: &'a [[Landmark; LANDMARK_COUNT]],
        hands: &'a [[Option<Hand>; 2]],
        frame_rate: f32,
    ) -> Self {
        let last = picture.len() - 1;
        let steadied = |frame: usize, point: usize| {
            let [before, now, after] =
                [frame.saturating_sub(1), frame, last.min(frame + 1)].map(|it| picture[it][point]);
            now.clamp(before.min(after), before.max(after)).extend(-FOCAL_LENGTH)
        };
        let blur = Gaussian::new(BLUR * frame_rate, picture.len());
        let ray =
            |frame: usize, point: usize| blur.at(frame, picture.len(), |other| steadied(other, point)).normalize();
        Self {
            rays: (0..=last).map(|frame| std::array::from_fn(|point| ray(frame, point))).collect(),
            guesses,
            landmarks,
            hands,
            frame_rate,
        }
    }

    /// How far a bone's place in the picture can be trusted, from 0.3 to 1.
    fn trust(&self, frame: usize, ends: [usize; 2]) -> f32 {
        ends.map(|end| self.landmarks[frame][end].visibility).into_iter().fold(1.0, f32::min).max(0.3)
    }

    /// The share of a bone's length by which the tracker takes its second end to be further away.
    fn guessed_recession(&self, frame: usize, [from, to]: [usize; 2]) -> f32 {
        -(self.guesses[frame][to] - self.guesses[frame][from]).normalize_or_zero().z
    }

    /// The same of the hand's way from its wrist, if it was tracked on its own at about that time.
    fn recession_of_hand(&self, frame: usize, side: Side) -> Option<f32> {
        const MIDDLE_KNUCKLE: usize = 9;
        let reach = (HAND_BLUR * self.frame_rate).ceil() as usize;
        let near = self.hands[frame.saturating_sub(reach)..].iter().take(reach.min(frame) + reach + 1);
        let ways = near.filter_map(|hands| hands[side as usize]).map(|hand| hand[MIDDLE_KNUCKLE] - hand[0]);
        ways.sum::<Vec3>().try_normalize().map(|way| -way.z)
    }

    fn towards_hips(&self, frame: usize) -> Vec3 {
        Point::Hip.middle(&self.rays[frame]).normalize()
    }
}

/// The points in a world whose floor is at zero, and when the feet were planted. If the camera moves, none are taken
/// to be, and the points' place in that world means nothing.
pub(super) fn fit(sight: &Sight, camera_moves: bool) -> (Vec<Points>, Stances) {
    let mut depths = Depths::new(sight);
    let stances = if camera_moves { Stances::default() } else { Stances::find(sight, &depths.points()) };
    let mut floor = None;
    for round in 1..=ROUNDS {
        depths.improve(floor.as_ref().filter(|_| !stances.is_empty()).map(|floor| (floor, &stances)));
        if round >= WITHOUT_FLOOR {
            floor = Some(Floor::under(&depths.points(), &stances));
            depths.measure_bones();
        }
    }
    let mut frames = depths.points();
    Side::BOTH.into_iter().for_each(|side| arms::settle(sight, side, depths.arm_lengths(), &mut frames));

    let to_world = Floor::under(&frames, &stances).to_world();
    for (frame, points) in frames.iter_mut().enumerate() {
        carry_head_and_hands(&sight.guesses[frame], sight.towards_hips(frame), points);
        *points = points.map(|point| to_world.apply(point));
    }
    (frames, stances)
}

/// These are too small for their lengths in the picture to say anything, and stay as the tracker has them.
fn carry_head_and_hands(guess: &Points, towards_hips: Vec3, points: &mut Points) {
    let turn = arc(Vec3::NEG_Z, towards_hips);
    for point in 0..Point::Shoulder as usize {
        points[point] = Point::Shoulder.middle(points) + turn * (guess[point] - Point::Shoulder.middle(guess));
    }
    for side in Side::BOTH {
        let [elbow, wrist] = [Point::Elbow, Point::Wrist].map(|point| point.on(side));
        let with_forearm = arc(turn * (guess[wrist] - guess[elbow]), points[wrist] - points[elbow]) * turn;
        for finger in [Point::Little, Point::Index].map(|point| point.on(side)) {
            points[finger] = points[wrist] + with_forearm * (guess[finger] - guess[wrist]);
        }
    }
}
