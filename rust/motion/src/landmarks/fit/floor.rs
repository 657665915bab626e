//! The floor as the camera sees it, from where the feet were planted and from how the person stands over them.

use glam::{Mat2, Vec2, Vec3};

use super::Stances;
use crate::Side;
use crate::landmarks::Point::*;
use crate::landmarks::Points;
use crate::statistics::median;
use crate::transform::{Rigid, arc, smoothstep};

/// Metres by which footprints are off the floor, and the tangent by which a person's mean lean is off the vertical.
const ROUGHNESS: f32 = 0.04;
const LEAN: f32 = 0.03;
/// A cosine. A person who leans further from the picture's vertical is lying or tumbling, and shows no tilt.
const STANDING: f32 = 0.7;
/// Sines over which a steady lean to one side comes to be the camera's roll. A little is more likely the person's own.
const ROLL: [f32; 2] = [0.08, 0.2];
const ROUNDS: usize = 3;

pub(super) struct Floor {
    pub up: Vec3,
    /// Along `up`, from the camera.
    level: f32,
}

impl Floor {
    pub(super) fn under(frames: &[Points], stances: &Stances) -> Self {
        let planted = || stances.frames().map(|(side, frame)| (side, &frames[frame]));
        let lean =
            |points: &Points, feet| Self::weight_over(feet).map(|(point, share)| points[point] * share).iter().sum();
        let leans: Vec<Vec3> = match stances.is_empty() {
            true => frames.iter().map(|points| lean(points, Side::BOTH)).collect(),
            false => planted().map(|(side, points)| lean(points, [side; 2])).collect(),
        };
        let lean = leans.into_iter().filter(|it| it.y > STANDING * it.length()).sum::<Vec3>().normalize_or(Vec3::Y);
        let lean = lean.with_x(lean.x * smoothstep(ROLL[0], ROLL[1], lean.x.abs()));

        let mut floor = Self { up: lean.normalize(), level: 0.0 };
        for _ in 0..ROUNDS {
            let prints: Vec<Vec3> = planted().map(|(side, points)| points[floor.lower_of_sole(points, side)]).collect();
            let count = prints.len().max(1) as f32;
            let (centre, weight) = (prints.iter().sum::<Vec3>() / count, (LEAN / ROUGHNESS).powi(2) / count);
            // Least squares for the X and the Z of a normal whose Y is 1.
            let (mut normal, mut right) = (Mat2::IDENTITY, Vec2::new(lean.x, lean.z) / lean.y);
            for off in prints.iter().map(|print| print - centre) {
                let level = Vec2::new(off.x, off.z);
                normal += Mat2::from_cols(level * level.x, level * level.y) * weight;
                right -= level * off.y * weight;
            }
            let tilt = normal.inverse() * right;
            floor.up = Vec3::new(tilt.x, 1.0, tilt.y).normalize();
            floor.level = median(prints.iter().map(|print| print.dot(floor.up)));
        }
        floor
    }

    /// Points and their shares in the way from the middle of those `feet` to the body's centre of mass.
    pub(super) fn weight_over(feet: [Side; 2]) -> [(usize, f32); 8] {
        let shares = [(Hip, Side::BOTH, 0.35), (Shoulder, Side::BOTH, 0.15), (Heel, feet, -0.25), (Toe, feet, -0.25)];
        std::array::from_fn(|at| {
            let (point, sides, share) = shares[at / 2];
            (point.on(sides[at % 2]), share)
        })
    }

    pub(super) fn height_of(&self, point: Vec3) -> f32 {
        point.dot(self.up) - self.level
    }

    /// The heel's point or the toe's.
    pub(super) fn lower_of_sole(&self, points: &Points, side: Side) -> usize {
        let (heel, toe) = (Heel.on(side), Toe.on(side));
        if self.height_of(points[heel]) < self.height_of(points[toe]) { heel } else { toe }
    }

    pub(super) fn to_world(&self) -> Rigid {
        Rigid { rotation: arc(self.up, Vec3::Y), position: Vec3::NEG_Y * self.level }
    }
}
