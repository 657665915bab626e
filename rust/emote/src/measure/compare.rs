//! Rendering a figure against the frames: how far off it is, and which way each box should move.
//!
//! Costs are areas in square model pixels, averaged over the views, so they mean the same at any level of detail.

use glam::{IVec2, Vec3, Vec3A, Vec4};
use nalgebra::{SMatrix, SVector};
use rayon::prelude::*;
use understudy_figure::{FACES, Figure, Part};

use super::observation::{Detail, Observation, Picture};
use crate::render::{Fragment, Raster};

/// A colour this far off counts as half wrong.
const COLOUR_TOLERANCE: f32 = 0.06;
/// The normal equations have wider tolerances, in colour and in model pixels of outline, to draw a limb in from afar.
const COLOUR_REACH: f32 = 0.12;
const OUTLINE_REACH: f32 = 1.5;
const OUTLINE_WEIGHT: f32 = 4.0;
/// A wrong outline costs more than a wrong colour, since no lighting explains it.
pub(super) const OUTLINE_COST: f32 = 1.5;
/// How far one face's shading may be from the average. Colours are square roots, so this is 0.56 to 1.56 of the light.
const SHADES: (f32, f32) = (0.75, 1.25);

/// A box's unknowns: a shift, a turn about its pivot, its bend, and the figure's scale.
pub(super) type Change = SVector<f32, 8>;

/// The normal equations of one box.
#[derive(Clone, Copy, Default)]
pub(super) struct NormalEquations {
    pub stiffness: SMatrix<f32, 8, 8>,
    pub force: Change,
}

#[derive(Clone, Default)]
pub(super) struct Comparison {
    /// By box: its wrong colours and what it has outside the silhouette.
    pub wrong: [f32; 6],
    pub visible: [f32; 6],
    /// Of the silhouette, what no box covers.
    pub uncovered: f32,
    pub silhouette: f32,
    /// Empty unless it was asked for.
    pub equations: [NormalEquations; 6],
}

impl Comparison {
    pub(super) fn cost(&self) -> f32 {
        self.wrong.iter().sum::<f32>() + self.uncovered
    }

    pub(super) fn residual(&self) -> f32 {
        self.cost() / self.silhouette.max(1.0)
    }

    /// The residual of one box. A little area is added, so that a sliver does not stand out.
    pub(super) fn residual_of(&self, part: Part) -> f32 {
        self.wrong[part as usize] / (self.visible[part as usize] + 5.0)
    }

    fn add(&mut self, view: &Self, weight: f32) {
        for part in 0..6 {
            self.wrong[part] += view.wrong[part] * weight;
            self.visible[part] += view.visible[part] * weight;
            self.equations[part].stiffness += view.equations[part].stiffness * weight;
            self.equations[part].force += view.equations[part].force * weight;
        }
        self.uncovered += view.uncovered * weight;
        self.silhouette += view.silhouette * weight;
    }
}

pub(super) fn score(observation: &Observation, detail: Detail, figure: &Figure) -> Comparison {
    compare(observation, detail, figure, |view| view.score())
}

pub(super) fn linearize(observation: &Observation, detail: Detail, figure: &Figure) -> [NormalEquations; 6] {
    compare(observation, detail, figure, |view| Comparison { equations: view.linearize(), ..Comparison::default() })
        .equations
}

fn compare(
    observation: &Observation,
    detail: Detail,
    figure: &Figure,
    compare_view: impl Fn(&RenderedView) -> Comparison + Sync,
) -> Comparison {
    let (calibration, pictures) = (observation.calibration, observation.pictures(detail));
    let quads = calibration.model.quads(figure);
    let joints = Part::BOXES.map(|part| {
        let placed = figure[part];
        let fold = placed.position + placed.rotation * calibration.model.shape(part).centre * figure.scale;
        Joint { pivot: placed.position.into(), fold: fold.into(), hinge: (placed.rotation * Vec3::X).into() }
    });
    let views = pictures.par_iter().map(|picture| {
        let raster = Raster::new(&quads, calibration.model.skin(), &picture.lens);
        compare_view(&RenderedView::new(picture, raster, calibration.texture(detail), &joints))
    });
    // Summed in order, so that the number of threads changes nothing.
    let mut total = Comparison::default();
    for (view, picture) in views.collect::<Vec<_>>().iter().zip(pictures) {
        total.add(view, 1.0 / (picture.pixels_per_texel.powi(2) * pictures.len() as f32));
    }
    total
}

struct Joint {
    pivot: Vec3A,
    fold: Vec3A,
    hinge: Vec3A,
}

/// The figure as one view sees it, lit like the picture.
struct RenderedView<'a> {
    picture: &'a Picture,
    raster: Raster,
    texture: &'a [Vec3A],
    joints: &'a [Joint; 6],
    shades: [f32; FACES],
}

/// Whether a pixel is far enough inside the silhouette for its colour to be the figure's alone.
fn is_solid(seen: Vec4) -> bool {
    seen.w < -0.6
}

fn part_of(fragment: Fragment) -> usize {
    usize::from(fragment.face) / 12
}

impl<'a> RenderedView<'a> {
    /// A flat face is lit evenly by any distant light, so one gain a face is a model of every such lighting.
    fn new(picture: &'a Picture, raster: Raster, texture: &'a [Vec3A], joints: &'a [Joint; 6]) -> Self {
        let mut drawn = Self { picture, raster, texture, joints, shades: [1.0; FACES] };
        let mut sums = [(0.05, 0.05); FACES];
        drawn.for_each(|_, _, fragment, seen| {
            if is_solid(seen) {
                let (colour, sum) = (texture[usize::from(fragment.subtexel)], &mut sums[usize::from(fragment.face)]);
                *sum = (sum.0 + colour.dot(Vec3A::from_vec4(seen)), sum.1 + colour.length_squared());
            }
        });
        drawn.shades = sums.map(|(along, square)| (along / square).clamp(SHADES.0, SHADES.1));
        drawn
    }

    /// Each covered pixel, with its index in the raster and what the picture has there.
    fn for_each(&self, mut visit: impl FnMut(IVec2, usize, Fragment, Vec4)) {
        let (raster, picture_width) = (&self.raster, self.picture.lens.size.x as usize);
        for row in 1..raster.height() - 1 {
            let (first, start) = (raster.corner + IVec2::new(1, row as i32), row * raster.width + 1);
            let seen = &self.picture.pixels[first.y as usize * picture_width + first.x as usize..];
            for (column, (&fragment, &seen)) in
                raster.fragments[start..][..raster.width - 2].iter().zip(seen).enumerate()
            {
                if fragment.is_some() {
                    visit(first + IVec2::X * column as i32, start + column, fragment, seen);
                }
            }
        }
    }

    fn colour_error(&self, fragment: Fragment, seen: Vec4) -> Vec3A {
        self.texture[usize::from(fragment.subtexel)] * self.shades[usize::from(fragment.face)] - Vec3A::from_vec4(seen)
    }

    fn gradient(&self, pixel: IVec2) -> [Vec4; 2] {
        [IVec2::X, IVec2::Y].map(|step| (self.picture.at(pixel + step) - self.picture.at(pixel - step)) / 2.0)
    }

    fn score(&self) -> Comparison {
        // From nothing at the outline, where a pixel may fall either way, and growing with the distance from it.
        let past = |pixels: f32| {
            OUTLINE_COST * (2.0 * pixels - 0.4).clamp(0.0, 1.0) * (1.0 + 0.15 * pixels / self.picture.pixels_per_texel)
        };
        let mut result = Comparison { silhouette: self.picture.area, ..Comparison::default() };
        result.uncovered = self.picture.pixels.iter().filter(|seen| seen.w < 0.0).map(|seen| past(-seen.w)).sum();
        self.for_each(|pixel, _, fragment, seen| {
            // Where the picture has an edge, a point and a pixel's mean differ even when the pose is right.
            let edge: f32 = self.gradient(pixel).map(|along| Vec3A::from_vec4(along).length_squared()).iter().sum();
            let error = (self.colour_error(fragment, seen).length_squared() - edge).max(0.0);
            let colour = if is_solid(seen) { error / (error + COLOUR_TOLERANCE.powi(2)) } else { 0.0 };
            result.wrong[part_of(fragment)] += colour + past(seen.w);
            result.visible[part_of(fragment)] += 1.0;
            result.uncovered -= past(-seen.w);
        });
        result
    }

    fn linearize(&self) -> [NormalEquations; 6] {
        let mut equations = [NormalEquations::default(); 6];
        let (picture, raster) = (self.picture, &self.raster);
        let size = picture.lens.size.as_ivec2();
        self.for_each(|pixel, index, fragment, seen| {
            let around =
                [index - 1, index + 1, index - raster.width, index + raster.width].map(|index| raster.fragments[index]);
            let is_on_outline =
                around.iter().any(|other| !other.is_some()) && pixel.min_element() > 0 && (pixel + 1).cmplt(size).all();
            if !is_on_outline && !is_solid(seen) {
                return;
            }
            let [across, down] = self.gradient(pixel);
            if is_on_outline {
                // The centre of a pixel on the outline is, on average, a little under half a pixel inside it.
                let miss = (seen.w + 0.45) / picture.pixels_per_texel;
                let weight = OUTLINE_WEIGHT / (1.0 + (miss / OUTLINE_REACH).powi(2)) / picture.pixels_per_texel;
                let [x, y] = self.slopes(pixel, fragment);
                let (slope, of_box) = (x * across.w + y * down.w, &mut equations[part_of(fragment)]);
                of_box.stiffness.ger(weight, &slope, &slope, 1.0);
                of_box.force -= slope * (weight * (seen.w + 0.45));
                return;
            }
            let [across, down] = [across, down].map(Vec3A::from_vec4);
            let (xx, xy, yy) = (across.length_squared(), across.dot(down), down.length_squared());
            if xx + yy < 1e-4 {
                return;
            }
            // An edge where one box passes before another moves with the nearer.
            let mover = around
                .into_iter()
                .fold(fragment, |near, other| if other.depth < near.depth - 1.5 { other } else { near });
            let error = self.colour_error(fragment, seen);
            let weight = 1.0 / (error.length_squared() + COLOUR_REACH.powi(2));
            let ([x, y], of_box) = (self.slopes(pixel, mover), &mut equations[part_of(mover)]);
            of_box.stiffness += (x * xx + y * xy) * weight * x.transpose() + (x * xy + y * yy) * weight * y.transpose();
            of_box.force += (x * across.dot(error) + y * down.dot(error)) * weight;
        });
        equations
    }

    /// How the x and the y of the surface at `pixel` change with its box's unknowns.
    fn slopes(&self, pixel: IVec2, fragment: Fragment) -> [Change; 2] {
        let (centre, lens, joint) = (pixel.as_vec2() + 0.5, &self.picture.lens, &self.joints[part_of(fragment)]);
        let point = lens.unproject(centre, fragment.depth);
        let lever = point - joint.pivot;
        let bending = if fragment.face % 12 >= 6 { joint.hinge.cross(point - joint.fold) } else { Vec3A::ZERO };
        lens.slopes(centre, fragment.depth).map(|slope| {
            let turn = lever.cross(slope);
            Change::from([slope.x, slope.y, slope.z, turn.x, turn.y, turn.z, slope.dot(bending), slope.dot(lever)])
        })
    }
}
