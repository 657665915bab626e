//! How far along its ray each joint is: robust Gauss-Newton over the whole take, in a narrow band.
//!
//! Each tolerance is the miss, in metres, that counts as one deviation.

use glam::Vec3;

use super::floor::Floor;
use super::{Sight, Stances};
use crate::Side;
use crate::landmarks::Point::{self, *};
use crate::landmarks::{LANDMARK_COUNT, Points};
use crate::least_squares::Banded;
use crate::statistics::{Gaussian, quantile};

const JOINTS: [Point; 8] = [Shoulder, Elbow, Wrist, Hip, Knee, Ankle, Heel, Toe];
const UNKNOWNS: usize = 2 * JOINTS.len();

struct Bone {
    ends: [Point; 2],
    /// On an average adult.
    length: f32,
    /// The tolerance of its length, and of the tracker's guess at its depth.
    tolerances: [f32; 2],
    /// The tracker flattens legs towards the picture, by this factor.
    flattening: f32,
}

/// The first five are measured on the person. One whose ends are the same point runs across the body.
const BONES: [Bone; 9] = [
    Bone { ends: [Shoulder, Elbow], length: 0.30, tolerances: [0.025, 0.1], flattening: 1.0 },
    Bone { ends: [Elbow, Wrist], length: 0.26, tolerances: [0.025, 0.1], flattening: 1.0 },
    Bone { ends: [Hip, Knee], length: 0.43, tolerances: [0.025, 0.06], flattening: 1.6 },
    Bone { ends: [Knee, Ankle], length: 0.43, tolerances: [0.025, 0.06], flattening: 1.6 },
    Bone { ends: [Shoulder, Hip], length: 0.52, tolerances: [0.025, 0.06], flattening: 1.0 },
    Bone { ends: [Shoulder, Shoulder], length: 0.34, tolerances: [0.055, 0.07], flattening: 1.0 },
    Bone { ends: [Hip, Hip], length: 0.2, tolerances: [0.055, 0.07], flattening: 1.0 },
    Bone { ends: [Ankle, Heel], length: 0.07, tolerances: [1.0, 0.03], flattening: 1.0 },
    Bone { ends: [Ankle, Toe], length: 0.18, tolerances: [1.0, 0.03], flattening: 1.0 },
];
const MEASURED: usize = 5;
/// A bone is seen at its full length, or by noise at more, in all but this share of the frames.
const FORESHORTENED: f32 = 0.7;

/// For the change of velocity in a thirtieth of a second: of a bone's depth, and of the hips'.
const BONE_JOLT: f32 = 0.02;
const HIPS_JOLT: f32 = 0.006;
const OFF_THE_FLOOR: f32 = 0.03;
/// For a planted foot's change of depth in a thirtieth of a second.
const SLIP: f32 = 0.01;
/// For a standing person's weight, before or behind their feet.
const OFF_BALANCE: f32 = 0.15;
/// For a knee that is less far forward than its leg's length asks, and the share of that length at which a leg is straight.
const KNEE: f32 = 0.01;
const STRAIGHT: f32 = 0.98;
/// For one round's change.
const STEP: f32 = 0.22;
/// Deviations beyond which a miss counts for less and less.
const OUTLIER: f32 = 2.0;
/// Seconds over which the first guess at the distance is evened out.
const EVENING: f32 = 0.13;

pub(super) struct Depths<'a> {
    sight: &'a Sight<'a>,
    /// By frame and point.
    depths: Vec<[f32; LANDMARK_COUNT]>,
    lengths: [f32; BONES.len()],
}

/// One frame's equations, in the changes of depth.
struct Equations<'a> {
    system: &'a mut Banded,
    frame: usize,
}

impl Equations<'_> {
    /// Each term is how many frames back, a point, and the slope of the `miss` by that point's depth.
    fn ask<const TERMS: usize>(&mut self, terms: [(usize, usize, f32); TERMS], miss: f32, tolerance: f32) {
        let weight = (1.0 + (miss / tolerance / OUTLIER).powi(2)).powf(-0.25) / tolerance;
        self.system.add(&terms.map(|(back, point, slope)| (unknown(self.frame - back, point), slope)), -miss, weight);
    }
}

fn unknown(frame: usize, point: usize) -> usize {
    frame * UNKNOWNS + if point < Hip as usize { point - Shoulder as usize } else { point - Hip as usize + 6 }
}

fn joints() -> impl Iterator<Item = usize> {
    JOINTS.into_iter().flat_map(|joint| Side::BOTH.map(|side| joint.on(side)))
}

impl Bone {
    fn on(&self, side: Side) -> [usize; 2] {
        let [from, to] = self.ends;
        [from.on(side), to.on(if from == to { side.opposite() } else { side })]
    }
}

impl<'a> Depths<'a> {
    /// At first, the tracker's points are put at the distance at which they look as large as they do.
    pub(super) fn new(sight: &'a Sight) -> Self {
        let spans = Side::BOTH
            .map(|side| [[Shoulder.on(side), Hip.on(side.opposite())], [Hip.on(side), Ankle.on(side)]])
            .concat();
        let size = |points: &Points, axes: Vec3| {
            spans.iter().map(|&[from, to]| ((points[from] - points[to]) * axes).length()).sum::<f32>()
        };
        let distance = |(guess, rays)| size(guess, Vec3::new(1.0, 1.0, 0.0)) / size(rays, Vec3::ONE).max(1e-3);
        let distances: Vec<f32> = sight.guesses.iter().zip(&sight.rays).map(distance).collect();
        let blur = Gaussian::new(EVENING * sight.frame_rate, distances.len());
        let depths = sight.guesses.iter().enumerate().map(|(frame, guess)| {
            let even = blur.at(frame, distances.len(), |other| Vec3::X * distances[other]).x;
            guess.map(|point| even - point.z)
        });
        Self { sight, depths: depths.collect(), lengths: BONES.map(|bone| bone.length) }
    }

    pub(super) fn points(&self) -> Vec<Points> {
        (0..self.depths.len()).map(|frame| self.points_in(frame)).collect()
    }

    fn points_in(&self, frame: usize) -> Points {
        std::array::from_fn(|point| self.sight.rays[frame][point] * self.depths[frame][point])
    }

    pub(super) fn arm_lengths(&self) -> [f32; 2] {
        [self.lengths[0], self.lengths[1]]
    }

    /// Halfway between what the picture shows and the average. The person's size cannot be seen, and stays the average.
    pub(super) fn measure_bones(&mut self) {
        for (bone, length) in BONES.iter().zip(&mut self.lengths).take(MEASURED) {
            let seen = self.sight.rays.iter().zip(&self.depths).flat_map(|(rays, depths)| {
                Side::BOTH
                    .map(|side| bone.on(side))
                    .map(|[from, to]| rays[from].distance(rays[to]) * depths[from].midpoint(depths[to]))
            });
            *length = bone.length.midpoint(quantile(seen, FORESHORTENED));
        }
        let scale = BONES[2..MEASURED].iter().map(|bone| bone.length).sum::<f32>()
            / self.lengths[2..MEASURED].iter().sum::<f32>();
        self.lengths[..MEASURED].iter_mut().for_each(|length| *length *= scale);
    }

    pub(super) fn improve(&mut self, ground: Option<(&Floor, &Stances)>) {
        let mut system = Banded::new(self.depths.len() * UNKNOWNS, 3 * UNKNOWNS);
        for frame in 0..self.depths.len() {
            joints().for_each(|joint| system.add(&[(unknown(frame, joint), 1.0)], 0.0, 1.0 / STEP));
            let equations = &mut Equations { system: &mut system, frame };
            self.ask_of_bones(equations);
            self.ask_of_knees(equations);
            if frame >= 2 {
                self.ask_for_smoothness(equations);
            }
            ground.inspect(|(floor, stances)| self.ask_of_feet(equations, floor, stances));
        }
        let changes = system.solve();
        for (frame, depths) in self.depths.iter_mut().enumerate() {
            joints().for_each(|joint| depths[joint] += changes[unknown(frame, joint)]);
        }
    }

    fn ask_of_bones(&self, equations: &mut Equations) {
        let (sight, frame) = (self.sight, equations.frame);
        let (points, rays, view) = (self.points_in(frame), &sight.rays[frame], sight.towards_hips(frame));
        for ((bone, &length), side) in
            BONES.iter().zip(&self.lengths).flat_map(|bone| Side::BOTH.map(|side| (bone, side)))
        {
            let ends @ [from, to] = bone.on(side);
            let along = |axis: Vec3| [(0, to, axis.dot(rays[to])), (0, from, -axis.dot(rays[from]))];
            let (direction, now) = (points[to] - points[from]).normalize_and_length();
            equations.ask(along(direction), now - length, bone.tolerances[0] / sight.trust(frame, ends));
            let guessed = sight.guessed_recession(frame, ends) * bone.flattening * length;
            equations.ask(along(view), view.dot(points[to] - points[from]) - guessed, bone.tolerances[1]);
        }
    }

    /// A leg that looks short may be bent either way, so its bones' lengths pull neither way, and the tracker often has
    /// it straight. But a knee bends forwards.
    fn ask_of_knees(&self, equations: &mut Equations) {
        let (points, rays) = (self.points_in(equations.frame), &self.sight.rays[equations.frame]);
        let (across, straight) = (Hip.across(&points) + Shoulder.across(&points), self.lengths[2] + self.lengths[3]);
        for side in Side::BOTH {
            let [hip, knee, ankle] = [Hip, Knee, Ankle].map(|point| point.on(side));
            let leg = points[ankle] - points[hip];
            let forward = leg.cross(across).normalize_or_zero();
            let least = ((STRAIGHT * straight).powi(2) - leg.length_squared()).max(0.0).sqrt() / 2.0;
            let out = forward.dot(points[knee] - points[hip].midpoint(points[ankle]));
            if out < least {
                let shares = [(knee, 1.0), (hip, -0.5), (ankle, -0.5)];
                equations.ask(shares.map(|(at, share)| (0, at, share * forward.dot(rays[at]))), out - least, KNEE);
            }
        }
    }

    fn ask_for_smoothness(&self, equations: &mut Equations) {
        let (frame, per_frame) = (equations.frame, (30.0 / self.sight.frame_rate).powi(2));
        let jolt = |point: usize| {
            self.depths[frame][point] - 2.0 * self.depths[frame - 1][point] + self.depths[frame - 2][point]
        };
        let terms = |point: usize, sign: f32| {
            [(0, 1.0), (1, -2.0), (2, 1.0)].map(|(back, factor)| (unknown(frame - back, point), sign * factor))
        };
        for side in Side::BOTH {
            equations.system.add(&terms(Hip.on(side), 1.0), -jolt(Hip.on(side)), 1.0 / (HIPS_JOLT * per_frame));
            for [from, to] in BONES.iter().map(|bone| bone.on(side)) {
                let terms = [terms(to, 1.0), terms(from, -1.0)];
                equations.system.add(terms.as_flattened(), jolt(from) - jolt(to), 1.0 / (BONE_JOLT * per_frame));
            }
        }
    }

    fn ask_of_feet(&self, equations: &mut Equations, floor: &Floor, stances: &Stances) {
        let frame = equations.frame;
        let (points, rays) = (self.points_in(frame), &self.sight.rays[frame]);
        for side in Side::BOTH {
            let (lowest, is_planted) = (floor.lower_of_sole(&points, side), stances.has(side, frame));
            for point in [Heel, Toe].map(|point| point.on(side)) {
                let height = floor.height_of(points[point]);
                if height < 0.0 || (is_planted && point == lowest) {
                    equations.ask([(0, point, floor.up.dot(rays[point]))], height, OFF_THE_FLOOR);
                }
            }
            if is_planted && frame > 0 {
                let (toe, tolerance) = (Toe.on(side), SLIP * 30.0 / self.sight.frame_rate);
                equations.ask(
                    [(0, toe, 1.0), (1, toe, -1.0)],
                    self.depths[frame][toe] - self.depths[frame - 1][toe],
                    tolerance,
                );
            }
        }
        if Side::BOTH.iter().all(|&side| stances.has(side, frame)) {
            let (forward, shares) = (Vec3::X.cross(floor.up), Floor::weight_over(Side::BOTH));
            let lean = shares.iter().map(|&(point, share)| share * forward.dot(points[point])).sum();
            equations.ask(shares.map(|(point, share)| (0, point, share * forward.dot(rays[point]))), lean, OFF_BALANCE);
        }
    }
}
