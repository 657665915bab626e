//! Small convex pieces of flesh, each fixed to one bone.

use glam::{Vec3, Vec4};

use super::region::Region;
use crate::Rig;
use crate::goals::Point;
use crate::pose::ModelPose;

#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub region: Region,
    pub centre: Point,
    pub hull: Hull,
}

/// The points of a piece that stand out furthest, from its centre, along its bone's axes.
#[derive(Clone, Debug, PartialEq)]
pub struct Hull {
    corners: Vec<Vec3>,
    /// The same, four at a time: their X, their Y and their Z.
    batches: Vec<[Vec4; 3]>,
    /// To the furthest corner.
    pub(crate) reach: f32,
}

impl Hull {
    pub fn new(corners: Vec<Vec3>) -> Self {
        let batch =
            |four: &[Vec3]| [0, 1, 2].map(|axis| Vec4::from([0, 1, 2, 3].map(|at| four[at % four.len()][axis])));
        let reach = corners.iter().map(|corner| corner.length()).fold(0.0, f32::max);
        Self { batches: corners.chunks(4).map(batch).collect(), corners, reach }
    }

    /// The corner that is furthest along `direction`.
    pub(crate) fn furthest(&self, direction: Vec3) -> Vec3 {
        let (mut best, mut best_batch) = (Vec4::MIN, Vec4::ZERO);
        for (batch, &[x, y, z]) in self.batches.iter().enumerate() {
            let along = x * direction.x + y * direction.y + z * direction.z;
            best_batch = Vec4::select(along.cmpgt(best), Vec4::splat(batch as f32), best_batch);
            best = best.max(along);
        }
        let lane = best.max_position();
        self.corners.get(4 * best_batch[lane] as usize + lane).copied().unwrap_or_default()
    }
}

impl Piece {
    /// Round `points`, which are in model space at rest. It keeps the furthest one in each of the `directions`.
    pub(super) fn round(rig: &Rig, region: Region, bone: usize, points: &[Vec3], directions: &[Vec3]) -> Self {
        let (all, mut corners) = (Hull::new(points.to_vec()), Vec::new());
        for corner in directions.iter().map(|&direction| all.furthest(direction)) {
            if !corners.contains(&corner) {
                corners.push(corner);
            }
        }
        Self::with_corners(rig, region, bone, &corners)
    }

    /// The `corners` are in model space at rest.
    pub(super) fn with_corners(rig: &Rig, region: Region, bone: usize, corners: &[Vec3]) -> Self {
        let (centre, to_bone) = (middle_of(corners), rig.rest_model[bone].inverse());
        let hull = Hull::new(corners.iter().map(|corner| to_bone.rotation * (corner - centre)).collect());
        Self { region, centre: Point { bone, offset: to_bone.apply(centre) }, hull }
    }

    pub(crate) fn centre_in(&self, model: &ModelPose) -> Vec3 {
        model[self.centre.bone].apply(self.centre.offset)
    }

    /// Its point that is furthest along `direction`, in model space.
    pub(crate) fn furthest_in(&self, model: &ModelPose, direction: Vec3) -> Vec3 {
        let bone = model[self.centre.bone];
        bone.apply(self.centre.offset + self.hull.furthest(bone.rotation.conjugate() * direction))
    }

    /// The height of its lowest point. If that is surely above `exact_below`, a height between the two will do.
    pub(crate) fn lowest_in(&self, model: &ModelPose, exact_below: f32) -> f32 {
        let at_least = self.centre_in(model).y - self.hull.reach;
        if at_least > exact_below { at_least } else { self.furthest_in(model, Vec3::NEG_Y).y }
    }

    /// Its outline about each of its bone's axes, in model space.
    pub(super) fn wires(&self, model: &ModelPose) -> impl Iterator<Item = [Vec3; 2]> {
        const SIDES: u8 = 8;
        let corner = move |axis: usize, side: u8| {
            let (sin, cos) = (std::f32::consts::TAU * f32::from(side) / f32::from(SIDES)).sin_cos();
            let direction = Vec3::AXES[(axis + 1) % 3] * cos + Vec3::AXES[(axis + 2) % 3] * sin;
            model[self.centre.bone].apply(self.centre.offset + self.hull.furthest(direction))
        };
        (0..3).flat_map(move |axis| (0..SIDES).map(move |side| [corner(axis, side), corner(axis, side + 1)]))
    }

    pub(super) fn mirrored(&self) -> Self {
        let flipped = |point: &Vec3| point.with_x(-point.x);
        Self {
            region: self.region.mirrored(),
            centre: Point { offset: flipped(&self.centre.offset), ..self.centre },
            hull: Hull::new(self.hull.corners.iter().map(flipped).collect()),
        }
    }
}

/// The centre of the box round the points.
pub(super) fn middle_of(points: &[Vec3]) -> Vec3 {
    points.iter().copied().fold(Vec3::MAX, Vec3::min).midpoint(points.iter().copied().fold(Vec3::MIN, Vec3::max))
}

/// Towards the points on the surface of a cube that has so many `steps` from its centre to a face: 26 for one step,
/// and 98 for two.
pub(super) fn directions(steps: i8) -> Vec<Vec3> {
    let range = move || (-steps..=steps).map(f32::from);
    let grid = range().flat_map(|x| range().flat_map(move |y| range().map(move |z| Vec3::new(x, y, z))));
    grid.filter(|point| point.abs().max_element() == f32::from(steps)).map(Vec3::normalize).collect()
}
