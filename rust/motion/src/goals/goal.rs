//! What is asked of a point of the body. Lengths are in metres, in model space.

use std::ops::Range;

use glam::Vec3;

/// A demand on one point, over an interval.
///
/// A weight says what a miss of one leg length costs, against one radian of change in a joint. Planted feet have 120.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    pub point: Point,
    /// Any beyond the motion's end are ignored.
    pub frames: Range<usize>,
    pub demand: Demand,
}

/// A point that is fixed to a bone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub bone: usize,
    /// From the bone's joint, along its own axes.
    pub offset: Vec3,
}

impl Point {
    pub fn joint(bone: usize) -> Self {
        Self { bone, offset: Vec3::ZERO }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Demand {
    /// The point's place in each of the goal's frames.
    At { places: Vec<Wanted> },
    /// The vector to the point from another, in each of the goal's frames. Both may move.
    Apart { from: Point, gaps: Vec<Wanted> },
    /// It pushes the point out, and never pulls it in.
    Outside { obstacle: Obstacle, weight: f32 },
}

/// A place or a gap, in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wanted {
    pub value: Vec3,
    /// By axis. Zero leaves that axis free.
    pub weight: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// All that is below this height.
    Floor { height: f32 },
    /// A part of the body itself, which may give way too.
    Ball { centre: Point, radius: f32 },
}

impl Goal {
    /// The point from which this goal's is measured; None for the model's origin.
    pub(super) fn origin(&self) -> Option<Point> {
        match self.demand {
            Demand::Apart { from: origin, .. }
            | Demand::Outside { obstacle: Obstacle::Ball { centre: origin, .. }, .. } => Some(origin),
            Demand::At { .. } | Demand::Outside { obstacle: Obstacle::Floor { .. }, .. } => None,
        }
    }
}

impl Obstacle {
    /// The way out for a point at `place` from the goal's origin, and how far that way the surface is from the origin.
    pub(super) fn surface(self, place: Vec3) -> (Vec3, f32) {
        match self {
            Self::Floor { height } => (Vec3::Y, height),
            Self::Ball { radius, .. } => (place.normalize_or(Vec3::Y), radius),
        }
    }
}
