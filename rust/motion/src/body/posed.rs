//! A body's solids in one pose.

use glam::{Quat, Vec3};

use super::piece::{Hull, Piece};
use super::solid::{Solid, Spot};
use super::{BodyShape, Region};
use crate::pose::ModelPose;
use crate::transform::{Rigid, smoothstep};

/// A cosine. Skin that the line sees at a flatter angle is a ledge, whose plane says little of points away from it.
const LEAST_SLANT: f32 = 0.6;

/// Solids are counted as in [`Region::SOLIDS`]. All else is in model space.
pub(crate) struct PosedBody<'a> {
    solids: &'a [Solid],
    /// By link, those of one solid after those of another.
    model_to_solid: Vec<Rigid>,
    /// By solid.
    bounds: [Capsule; Region::SOLIDS.len()],
    /// What each radius is multiplied by.
    bulk: f32,
}

/// A plain capsule that holds a solid. Most points are outside it, and that is quick to tell.
#[derive(Clone, Copy, Default)]
struct Capsule {
    start: Vec3,
    direction: Vec3,
    length: f32,
    radius: f32,
    /// Where the solid's links begin.
    first_link: usize,
}

impl Capsule {
    fn distance_to(&self, point: Vec3) -> f32 {
        let offset = point - self.start;
        offset.distance(self.direction * offset.dot(self.direction).clamp(0.0, self.length)) - self.radius
    }
}

/// The skin near a point, as a plane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    /// Of the point above it. Inside, this is negative.
    pub height: f32,
    pub way_out: Vec3,
}

impl Surface {
    /// The height of the nearest corner of a `hull` round the point, and the vector to that corner.
    pub(crate) fn gap_to(self, hull: &Hull, rotation: Quat) -> (f32, Vec3) {
        let corner = rotation * hull.furthest(rotation.conjugate() * -self.way_out);
        (self.height + corner.dot(self.way_out), corner)
    }
}

impl BodyShape {
    /// Only the bones of the trunk, the head and the legs count.
    pub(crate) fn posed(&self, model: &ModelPose, bulk: f32) -> PosedBody<'_> {
        let mut model_to_solid = Vec::with_capacity(self.solids.iter().map(|solid| solid.links.len()).sum());
        let mut bounds = [Capsule::default(); Region::SOLIDS.len()];
        for (solid, bound) in self.solids.iter().zip(&mut bounds) {
            let first_link = model_to_solid.len();
            model_to_solid.extend(solid.links.iter().map(|link| link.bone_to_solid * model[link.bone].inverse()));
            let links = &model_to_solid[first_link..];
            let on_line = |link: &Rigid, height: f32| link.inverse().apply(Vec3::Y * height.clamp(0.0, solid.length));
            let (start, end) = (on_line(&links[0], 0.0), on_line(&links[links.len() - 1], solid.length));
            let (direction, length) = (end - start).normalize_and_length();
            let line = Capsule { start, direction, length, radius: 0.0, first_link };
            let joints = solid.links.iter().zip(links).skip(1).map(|(link, posed)| on_line(posed, link.takes_over[1]));
            let bow = joints.map(|joint| line.distance_to(joint)).fold(0.0, f32::max);
            *bound = Capsule { radius: solid.widest * bulk + bow, ..line };
        }
        PosedBody { solids: &self.solids, model_to_solid, bounds, bulk }
    }
}

impl PosedBody<'_> {
    fn links(&self, solid: usize) -> &[Rigid] {
        &self.model_to_solid[self.bounds[solid].first_link..][..self.solids[solid].links.len()]
    }

    /// Skinning in reverse: `point` in the solid's own space, and the rotation that took it there.
    fn straighten(&self, solid: usize, point: Vec3) -> (Vec3, Quat) {
        let links = self.links(solid);
        let (mut local, mut rotation) = (links[0].apply(point), links[0].rotation);
        for (link, to_solid) in self.solids[solid].links.iter().zip(links).skip(1) {
            let other = to_solid.apply(point);
            let share = smoothstep(link.takes_over[0], link.takes_over[1], local.y.midpoint(other.y));
            if share == 0.0 {
                break;
            } else if share == 1.0 {
                (local, rotation) = (other, to_solid.rotation);
            } else {
                (local, rotation) = (local.lerp(other, share), rotation.lerp(to_solid.rotation, share));
            }
        }
        (local, rotation)
    }

    /// If `point` is surely further from the solid than `within`, this gives instead a distance that it has at least.
    #[inline]
    pub(crate) fn surface_near(&self, solid: usize, point: Vec3, within: f32) -> Result<Surface, f32> {
        let at_least = self.bounds[solid].distance_to(point);
        if at_least > within { Err(at_least) } else { Ok(self.surface(solid, point)) }
    }

    fn surface(&self, solid: usize, point: Vec3) -> Surface {
        let ((local, rotation), solid) = (self.straighten(solid, point), &self.solids[solid]);
        let (spot, away) = Spot::under(local, solid.length);
        let (distance, (radius, way_out)) = (away.length(), solid.sample(spot));
        let way_out = way_out.normalize_or(Vec3::X);
        let slant = (way_out.dot(away) / distance).max(LEAST_SLANT);
        Surface { height: (distance - radius * self.bulk) * slant, way_out: rotation.conjugate() * way_out }
    }

    /// For each solid that may be `within` reach of the `piece`: its region, the gap to it, and the piece's nearest corner.
    pub(crate) fn gaps<'b>(
        &'b self,
        piece: &'b Piece,
        model: &ModelPose,
        within: f32,
    ) -> impl Iterator<Item = (Region, f32, Vec3)> + use<'b> {
        let (centre, rotation) = (piece.centre_in(model), model[piece.centre.bone].rotation);
        Region::SOLIDS.into_iter().enumerate().filter_map(move |(solid, region)| {
            let surface = self.surface_near(solid, centre, piece.hull.reach + within).ok()?;
            let (gap, corner) = surface.gap_to(&piece.hull, rotation);
            Some((region, gap, centre + corner))
        })
    }

    /// The top of the trunk's line.
    pub(crate) fn chest(&self) -> Vec3 {
        self.bounds[0].start + self.bounds[0].direction * self.bounds[0].length
    }

    /// The way to the body's left, at the chest.
    pub(crate) fn left(&self) -> Vec3 {
        self.links(0).last().map_or(Vec3::X, |chest| chest.rotation.conjugate() * Vec3::X)
    }

    /// Also gives `point` in the solid's own space.
    pub(crate) fn spot_under(&self, solid: usize, point: Vec3) -> (Spot, Vec3) {
        let local = self.straighten(solid, point).0;
        (Spot::under(local, self.solids[solid].length).0, local)
    }

    /// Where `spot` is, and the way out there.
    pub(crate) fn place_of(&self, solid: usize, spot: Spot) -> (Vec3, Vec3) {
        let (links, solid) = (self.links(solid), &self.solids[solid]);
        let (local, way_out) = (solid.point_at(spot, self.bulk), solid.sample(spot).1);
        let carried = |to_solid: &Rigid| (to_solid.inverse().apply(local), to_solid.rotation.conjugate() * way_out);
        let (place, way_out) =
            solid.links.iter().zip(links).skip(1).fold(carried(&links[0]), |below, (link, above)| {
                let (share, above) = (smoothstep(link.takes_over[0], link.takes_over[1], local.y), carried(above));
                (below.0.lerp(above.0, share), below.1.lerp(above.1, share))
            });
        (place, way_out.normalize_or(Vec3::X))
    }

    /// Lines that show the solids.
    pub(crate) fn wires(&self) -> impl Iterator<Item = [Vec3; 2]> {
        (0..self.solids.len())
            .flat_map(move |solid| Solid::wires().map(move |ends| ends.map(|spot| self.place_of(solid, spot).0)))
    }
}
