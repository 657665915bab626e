//! A quick estimate of what adding one box would do to the cost, for searching.
//!
//! The other boxes are rendered once. The box in question is then only a few dozen patches, each projected into each
//! view and looked up there: some microseconds, where a render takes a millisecond.

use glam::{IVec2, Mat4, Quat, UVec2, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};
use rayon::prelude::*;
use understudy_figure::{Face, Figure, Part, Placement, Shape};

use super::compare::OUTLINE_COST;
use super::grain::{Directions, Lattice};
use super::observation::{Calibration, Detail, Observation, Picture};
use crate::render::{Raster, SUBTEXELS, TEXTURE_SIDE};

/// Texels along a side of a patch.
const PATCH: f32 = 2.0;
/// What another box is taken to earn from the grain of a square model pixel, which two cannot both have.
const SHARED_GRAIN: f32 = 0.1;

/// The patches of one side of one half of a box.
struct Side {
    is_moved_by_bend: bool,
    normal: Vec3A,
    /// Of each patch, in square model pixels.
    area: f32,
    /// The ways in which its texels run.
    axes: [Vec3; 2],
    /// Place, and colour with how far that counts in W.
    patches: Vec<(Vec4, Vec4)>,
}

/// What a patch finds at a pixel.
#[derive(Clone, Copy)]
struct Cell {
    /// The blurred colour, and in W the model pixels outside the silhouette.
    seen: Vec4,
    /// Of the boxes that are there already.
    depth: f32,
    /// What the pixel costs as things are.
    cost: f32,
}

pub(super) struct Probe<'a> {
    shape: Shape,
    scale: f32,
    familiarity: f32,
    sides: Vec<Side>,
    views: Vec<(&'a Picture, Vec<Cell>)>,
    /// By cell of the only view, if the grain counts.
    directions: &'a [Directions],
}

/// From 0 to 1. Shading may account for some of a difference in brightness, and for none in hue.
fn mismatch(colour: Vec4, seen: Vec4, familiarity: f32) -> f32 {
    let (trust, colour, seen) = (colour.w, Vec3A::from_vec4(colour), Vec3A::from_vec4(seen));
    let shade = (colour.dot(seen) / (colour.length_squared() + 1e-6)).clamp(0.87, 1.13);
    let error = (colour * shade - seen).length_squared();
    trust * (error / (error + 0.08 * 0.08) - familiarity)
}

impl<'a> Probe<'a> {
    /// For `part`, among the `others` of `figure`.
    pub(super) fn new(observation: &'a Observation, figure: &Figure, part: Part, others: &[Part]) -> Self {
        let (calibration, directions) =
            (observation.calibration, &observation.pictures(Detail::Coarse)[0].directions[..]);
        let familiarity = calibration.familiarity();
        let mut quads = calibration.model.quads(figure);
        quads.retain(|quad| others.iter().any(|&other| other != part && other as u8 == quad.face / 12));
        let views = observation.pictures(Detail::Coarse).par_iter().map(|picture| {
            let raster = Raster::new(&quads, calibration.model.skin(), &picture.lens);
            let lattices = if directions.is_empty() {
                Vec::new()
            } else {
                Lattice::all(&calibration.model, figure, &picture.lens)
            };
            let cells = picture.pixels().enumerate().map(|(index, pixel)| {
                let (seen, fragment) = (softened(picture, pixel), raster.at(pixel));
                let drawn = || {
                    let grain =
                        directions.get(index).map(|it| it.gain(lattices[usize::from(fragment.face)].directions()));
                    mismatch(soft_colour(calibration, fragment.subtexel), seen, familiarity) - grain.unwrap_or(0.0)
                };
                Cell { seen, depth: fragment.depth, cost: if fragment.is_some() { drawn() } else { OUTLINE_COST } }
            });
            (picture, cells.collect())
        });
        Self {
            shape: calibration.model.shape(part),
            scale: figure.scale,
            familiarity,
            sides: sides(observation, part),
            views: views.collect(),
            directions,
        }
    }

    /// For a box that shares the gaps with others, and so gains nothing by filling them.
    pub(super) fn for_a_share(mut self) -> Self {
        let cells = self.views.iter_mut().flat_map(|(_, cells)| cells);
        cells.filter(|cell| cell.depth.is_infinite()).for_each(|cell| cell.cost = -SHARED_GRAIN);
        self
    }

    /// The change in cost if the box were at `placed`. The lower, the better.
    pub(super) fn cost(&self, placed: &Placement) -> f32 {
        let fixed = Mat4::from_scale_rotation_translation(Vec3::splat(self.scale), placed.rotation, placed.position);
        let fold = Quat::from_rotation_x(placed.bend);
        let halves =
            [fixed, fixed * Mat4::from_rotation_translation(fold, self.shape.centre - fold * self.shape.centre)];
        let middle = fixed.transform_point3a(self.shape.centre.into());
        let mut total = 0.0;
        for (picture, cells) in &self.views {
            let (eye, size) = (picture.lens.towards_eye(middle) / self.scale, picture.lens.size);
            let to_pixels = halves.map(|half| picture.lens.matrix * half);
            for side in &self.sides {
                let half = usize::from(side.is_moved_by_bend);
                let facing = halves[half].transform_vector3a(side.normal).dot(eye);
                if facing < 0.05 {
                    continue;
                }
                let own = (!self.directions.is_empty()).then(|| {
                    let middle = to_pixels[half] * side.patches[side.patches.len() / 2].0;
                    let ways = side.axes.map(|axis| to_pixels[half] * axis.extend(0.0));
                    Directions::of_face(ways.map(|way| way.xy() * middle.w - middle.xy() * way.w))
                });
                let costs = side.patches.iter().map(|&(place, colour)| {
                    let projected = to_pixels[half] * place;
                    let UVec2 { x, y } = (projected.xy() / projected.w + 1.0).as_uvec2().wrapping_sub(UVec2::ONE);
                    if x >= size.x || y >= size.y {
                        return if picture.is_cut { 0.0 } else { 3.0 * OUTLINE_COST };
                    }
                    let index = (y * size.x + x) as usize;
                    let cell = &cells[index];
                    let inside = if projected.z < cell.depth {
                        mismatch(colour, cell.seen, self.familiarity)
                            - own.map_or(0.0, |own| self.directions[index].gain(&own))
                            - cell.cost
                    } else {
                        0.0
                    };
                    inside + cell.seen.w.min(1.0) * (OUTLINE_COST * (1.0 + 0.4 * cell.seen.w) - inside)
                });
                total += costs.sum::<f32>() * side.area * facing;
            }
        }
        total / self.views.len() as f32
    }

    /// How deep a point is inside the visual hull, in model pixels. The head is the thickest thing there.
    pub(super) fn depth_inside(&self, point: Vec3) -> f32 {
        let depths = self.views.iter().map(|(picture, _)| {
            let projected = picture.lens.project(point.into());
            -picture.at((projected.xy() / projected.w).as_ivec2()).w / picture.pixels_per_texel
        });
        depths.fold(f32::MAX, f32::min)
    }
}

/// The colour blurred to about a patch's width, and the distance outside the silhouette.
fn softened(picture: &Picture, pixel: IVec2) -> Vec4 {
    let outside = (picture.at(pixel).w / picture.pixels_per_texel).max(0.0);
    if outside > 1.0 {
        return Vec4::W * outside;
    }
    let around = (-1..=1).flat_map(|y| (-1..=1).map(move |x| IVec2::new(x, y)));
    let weighted = around.map(|step| {
        let seen = picture.at(pixel + step);
        seen.with_w(1.0) * (0.4 - seen.w).clamp(0.0, 1.0) / (1 + step.length_squared()) as f32
    });
    let sum: Vec4 = weighted.sum();
    (sum / sum.w.max(1e-6)).with_w(outside)
}

fn soft_colour(calibration: &Calibration, subtexel: u16) -> Vec4 {
    calibration.soft_texture[usize::from(subtexel)].extend(calibration.trust(subtexel))
}

/// Where an overlay covers a patch, the patch has its colour and stands out with it.
fn sides(observation: &Observation, part: Part) -> Vec<Side> {
    let model = &observation.calibration.model;
    let shape = model.shape(part);
    let mut sides = Vec::new();
    for base in model.faces().iter().filter(|face| face.part == part && !face.is_overlay) {
        let overlay = model.faces().iter().find(|face| face.part == part && face.is_overlay && face.side == base.side);
        let counts = (base.skin_size / PATCH).ceil();
        let places = (0..counts.y as u32)
            .flat_map(|y| (0..counts.x as u32).map(move |x| (Vec2::new(x as f32, y as f32) + 0.5) / counts));
        let patches = places.map(|across| {
            let in_skin = |face: &Face| face.skin_corner + across * face.skin_size;
            let shown =
                overlay.filter(|face| model.skin().image()[in_skin(face).as_uvec2().into()][3] >= 128).unwrap_or(base);
            let subtexel = (in_skin(shown) * SUBTEXELS as f32).as_uvec2();
            (
                shown.point(across).extend(1.0),
                soft_colour(observation.calibration, (subtexel.y * TEXTURE_SIDE as u32 + subtexel.x) as u16),
            )
        });
        let (moved, fixed): (Vec<_>, Vec<_>) =
            patches.partition(|(place, _)| (place.y - shape.centre.y) * shape.moving_side > 0.0);
        let (normal, area) = (base.normal.into(), base.skin_size.element_product() / counts.element_product());
        sides.extend([(true, moved), (false, fixed)].map(|(is_moved_by_bend, patches)| Side {
            is_moved_by_bend,
            normal,
            axes: [base.right, base.down],
            area,
            patches,
        }));
    }
    sides.retain(|side| !side.patches.is_empty());
    sides
}
