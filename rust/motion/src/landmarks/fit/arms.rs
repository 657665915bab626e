//! Whether an arm points towards the camera or away from it.
//!
//! A bone's length in the picture gives the size of its slant and not the sign, and the tracker's guess at an arm is
//! little better than chance. So every pair of slants is weighed by how well it suits the picture, that guess and a
//! human arm, and the weights are passed forwards and backwards in time, as in a hidden Markov model. The result is
//! the mean: where both signs stay likely, it lies between them, and does not flip.

use glam::{Mat3, Vec3};

use super::Sight;
use crate::Side;
use crate::landmarks::{Point, Points};

/// Radians out of the picture, evenly from one side to the other.
const SLANTS: usize = 15;
const STEEPEST: f32 = 1.4;
/// Where an elbow likes to point: outwards, up and forwards, as the trunk sees it.
const ELBOW_WAY: Vec3 = Vec3::new(0.2, -0.5, -0.84);
/// Costs: of each metre that an elbow sticks out another way, of a point in the middle of the trunk, and of each square
/// metre that a wrist is behind the shoulders.
const ASKEW: f32 = 53.0;
const IN_TRUNK: f32 = 9.6;
const BEHIND: f32 = 125.0;
/// Metres: half the trunk's width, its length, and half its depth.
const TRUNK: Vec3 = Vec3::new(0.18, 0.65, 0.14);
/// Errors last for several frames, so a second of them is worth only so many that are independent.
const FRAMES_WORTH: f32 = 15.0;
/// Radians a second: the deviation of a slant's change.
const SWING: f32 = 7.2;

/// How well a bone is seen. All that follows is in shares of its length.
struct Bone {
    ends: [Point; 2],
    /// The deviation of its length in the picture.
    length_noise: f32,
}

const BONES: [Bone; 2] = [
    Bone { ends: [Point::Shoulder, Point::Elbow], length_noise: 0.05 },
    Bone { ends: [Point::Elbow, Point::Wrist], length_noise: 0.09 },
];
/// The deviation of a guess at a depth. A forearm has a second guess, since it mostly points as its hand does.
const GUESS_NOISE: f32 = 0.6;
/// How much further away a bone points than the tracker has it: always, if its end is hidden, and than its hand.
const TOO_NEAR: f32 = 0.1;
const HIDDEN: f32 = 0.3;
const HAND_TOO_NEAR: f32 = 0.15;

/// By the upper arm's slant, and then the forearm's.
type Weights = [[f32; SLANTS]; SLANTS];

fn slant(index: usize) -> f32 {
    STEEPEST * (2.0 * index as f32 / (SLANTS - 1) as f32 - 1.0)
}

/// Moves the elbow and the wrist. `lengths` are the upper arm's and the forearm's.
pub(super) fn settle(sight: &Sight, side: Side, lengths: [f32; 2], frames: &mut [Points]) {
    let [shoulder, elbow, wrist] = [Point::Shoulder, Point::Elbow, Point::Wrist].map(|point| point.on(side));
    let arm_in = |frame: usize, points: &Points| {
        [0, 1].map(|at| Choices::new(sight, frame, points, (&BONES[at], side), lengths[at]))
    };
    let likelihoods: Vec<Weights> =
        (0..frames.len()).map(|at| likelihood(&arm_in(at, &frames[at]), &frames[at], side, sight.frame_rate)).collect();
    // The least of it lets any slant follow any other, after frames that were all wrong.
    let swing = (SWING / sight.frame_rate).max(0.6 * (slant(1) - slant(0)));
    let spread: Weights = table(|from, to| (-((slant(from) - slant(to)) / swing).powi(2) / 2.0).exp() + 1e-4);

    let mut belief = table(|_, _| 1.0);
    let mut pass_on = |likelihood: &Weights| {
        belief = product(&spread_out(&belief, &spread), likelihood);
        belief
    };
    let so_far: Vec<Weights> = likelihoods.iter().map(&mut pass_on).collect();
    let mut to_come = table(|_, _| 1.0);
    for (frame, points) in frames.iter_mut().enumerate().rev() {
        let (weights, [upper, lower]) = (product(&so_far[frame], &to_come), arm_in(frame, points));
        let mean = |bone: &Choices, weight: &dyn Fn(usize) -> f32| {
            (0..SLANTS).map(|at| bone.offsets[at] * weight(at)).sum::<Vec3>().normalize_or_zero()
                * bone.offsets[0].length()
        };
        points[elbow] = points[shoulder] + mean(&upper, &|at| weights[at].iter().sum());
        points[wrist] = points[elbow] + mean(&lower, &|at| weights.iter().map(|row| row[at]).sum());
        to_come = spread_out(&product(&to_come, &likelihoods[frame]), &spread);
    }
}

/// One bone in one frame, by slant.
struct Choices {
    offsets: [Vec3; SLANTS],
    costs: [f32; SLANTS],
}

impl Choices {
    fn new(sight: &Sight, frame: usize, points: &Points, (bone, side): (&Bone, Side), length: f32) -> Self {
        let (ends @ [from, to], rays) = (bone.ends.map(|end| end.on(side)), &sight.rays[frame]);
        let (away, across) = ((rays[from] + rays[to]).normalize(), rays[to] - rays[from]);
        let seen = across.length() * points[from].length().midpoint(points[to].length()) / length;
        let (across, hiddenness) = (across.normalize_or(Vec3::NEG_Y), 1.0 - sight.landmarks[frame][to].visibility);
        let guesses = [
            Some(sight.guessed_recession(frame, ends) + TOO_NEAR + HIDDEN * hiddenness),
            sight.recession_of_hand(frame, side).filter(|_| bone.ends[1] == Point::Wrist).map(|it| it + HAND_TOO_NEAR),
        ];
        let cost = |(sin, cos): (f32, f32)| {
            let too_long = (seen - cos) * sight.trust(frame, ends) / bone.length_noise;
            let unlike: f32 = guesses.iter().flatten().map(|guess| ((sin - guess) / GUESS_NOISE).powi(2) / 2.0).sum();
            2.0 * (too_long.powi(2) / 4.0).ln_1p() + unlike - cos.ln()
        };
        let slants: [(f32, f32); SLANTS] = std::array::from_fn(|at| slant(at).sin_cos());
        Self { offsets: slants.map(|(sin, cos)| (across * cos + away * sin) * length), costs: slants.map(cost) }
    }
}

fn likelihood([upper, lower]: &[Choices; 2], points: &Points, side: Side, frame_rate: f32) -> Weights {
    let up = (Point::Shoulder.middle(points) - Point::Hip.middle(points)).normalize_or(Vec3::Y);
    let left =
        (Point::Shoulder.across(points) + Point::Hip.across(points)).reject_from_normalized(up).normalize_or_zero();
    let to_trunk = Mat3::from_cols(left * side.sign(), up, left.cross(up)).transpose();
    let shoulder = to_trunk * (points[Point::Shoulder.on(side)] - Point::Shoulder.middle(points));
    let costs = table(|first, second| {
        let (elbow, forearm) = (to_trunk * upper.offsets[first], to_trunk * lower.offsets[second]);
        let (wrist, axis) = (elbow + forearm, (elbow + forearm).normalize_or_zero());
        let [bend, liked] = [elbow, ELBOW_WAY].map(|it| it.reject_from_normalized(axis));
        let depth_in_trunk = |point: Vec3| {
            let at = (shoulder + point) / TRUNK;
            if (-1.0..0.08).contains(&at.y) { (1.0 - at.with_y(0.0).length()).max(0.0) } else { 0.0 }
        };
        upper.costs[first]
            + lower.costs[second]
            + ASKEW * (bend.length() * liked.length() - bend.dot(liked))
            + IN_TRUNK * [elbow, elbow.midpoint(wrist), wrist].map(depth_in_trunk).iter().sum::<f32>()
            + BEHIND * wrist.z.min(0.0).powi(2)
    });
    let least = costs.as_flattened().iter().copied().fold(f32::MAX, f32::min);
    table(|first, second| ((least - costs[first][second]) * FRAMES_WORTH / frame_rate).exp().max(1e-12))
}

fn table(entry: impl Fn(usize, usize) -> f32) -> Weights {
    std::array::from_fn(|row| std::array::from_fn(|column| entry(row, column)))
}

/// Entry by entry, and scaled to sum to 1.
fn product(one: &Weights, other: &Weights) -> Weights {
    let product = table(|row, column| one[row][column] * other[row][column]);
    let total: f32 = product.as_flattened().iter().sum();
    table(|row, column| product[row][column] / total)
}

/// A frame later, when each slant may have changed.
fn spread_out(weights: &Weights, spread: &Weights) -> Weights {
    let along_rows = table(|row, column| (0..SLANTS).map(|from| weights[row][from] * spread[from][column]).sum());
    table(|row, column| (0..SLANTS).map(|from| along_rows[from][column] * spread[from][row]).sum())
}
