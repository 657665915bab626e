//! What is asked of a point of the body. Lengths are in metres, in model space.

use std::ops::Range;

use glam::Vec3;

use crate::{Hull, Piece, Region, Side};

/// A demand on one point, over an interval.
///
/// A weight says what a miss of one leg length costs, against one radian of change in a joint. Planted feet have 120.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal<'a> {
    pub point: Point,
    /// Any beyond the motion's end are ignored.
    pub frames: Range<usize>,
    pub demand: Demand<'a>,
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
pub enum Demand<'a> {
    /// The point's place in each of the goal's frames.
    At { places: Vec<Wanted> },
    /// The vector to the point from another, in each of the goal's frames. Both may move.
    Apart { from: Point, gaps: Vec<Wanted> },
    /// It pushes the flesh round the point out, and never pulls it in.
    Outside { flesh: &'a Hull, obstacle: Obstacle, weight: f32 },
    /// How far that flesh is from the obstacle in each of the goal's frames. It may slide along it.
    Against { flesh: &'a Hull, obstacle: Obstacle, gaps: Vec<Gap> },
}

/// A place or a vector, in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wanted {
    pub value: Vec3,
    /// By axis. Zero leaves that axis free.
    pub weight: Vec3,
}

/// A distance, in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gap {
    pub distance: f32,
    pub weight: f32,
}

/// The body is taken as it is before the change, so it is an obstacle for [`super::Movers::Arms`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// All that is below this height.
    Floor { height: f32 },
    /// All of [`Region::SOLIDS`]. What is deep in the trunk or the head leaves towards `side`.
    Body { side: Side },
    /// One of them.
    Part(Region),
}

impl<'a> Goal<'a> {
    pub fn outside(piece: &'a Piece, obstacle: Obstacle, frames: Range<usize>, weight: f32) -> Self {
        Self { point: piece.centre, frames, demand: Demand::Outside { flesh: &piece.hull, obstacle, weight } }
    }

    pub fn against(piece: &'a Piece, obstacle: Obstacle, frame: usize, gap: Gap) -> Self {
        let demand = Demand::Against { flesh: &piece.hull, obstacle, gaps: vec![gap] };
        Self { point: piece.centre, frames: frame..frame + 1, demand }
    }

    /// The point from which this goal's is measured; None for the model's origin.
    pub(super) fn origin(&self) -> Option<Point> {
        if let Demand::Apart { from, .. } = self.demand { Some(from) } else { None }
    }

    pub(super) fn obstacle(&self) -> Option<Obstacle> {
        match self.demand {
            Demand::Outside { obstacle, .. } | Demand::Against { obstacle, .. } => Some(obstacle),
            Demand::At { .. } | Demand::Apart { .. } => None,
        }
    }
}
