//! Rendering a figure against the frames: how far off it is, and which way each box should move.
//!
//! Costs are areas in square model pixels, averaged over the views, so they mean the same at any level of detail.

use glam::{IVec2, Vec2, Vec3, Vec3A, Vec4};
use nalgebra::{SMatrix, SVector};
use rayon::prelude::*;
use understudy_figure::{FACES, Figure, Part};

use super::bands::{self, BANDS};
use super::grain::{Directions, Lattice};
use super::observation::{Calibration, Detail, Observation, Picture};
use super::shading::{ANY_SHADE, Look};
use crate::render::{Fragment, Raster};

/// A colour this far off counts as half wrong.
const COLOUR_TOLERANCE: f32 = 0.06;
/// The normal equations have wider tolerances, in colour and in model pixels of outline, to draw a limb in from afar.
const COLOUR_REACH: f32 = 0.12;
const OUTLINE_REACH: f32 = 1.5;
const OUTLINE_WEIGHT: f32 = 4.0;
/// What a gap counts for that hair may fill.
const HAIR: f32 = 0.2;
/// A wrong outline costs more than a wrong colour, since no lighting explains it.
pub(super) const OUTLINE_COST: f32 = 1.5;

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
    /// By box: what is taken off the cost, where the skin was not given, for its [grain](super::grain), its [bands] and
    /// its known texels.
    pub bonus: [f32; 6],
    /// By box, in that case: about how much of what is uncovered lies along its outline.
    pub short: [f32; 6],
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
            self.bonus[part] += view.bonus[part] * weight;
            self.short[part] += view.short[part] * weight;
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

pub(super) fn linearize(
    observation: &Observation,
    detail: Detail,
    figure: &Figure,
    only: Option<Part>,
) -> [NormalEquations; 6] {
    compare(observation, detail, figure, |view| Comparison { equations: view.linearize(only), ..Comparison::default() })
        .equations
}

/// The faces that the first view shows, as they are lit there.
pub(super) fn looks(observation: &Observation, figure: &Figure) -> Vec<Look> {
    let looks = |view: &RenderedView| {
        let (mut areas, pixel) = ([0.0; FACES], view.picture.pixels_per_texel.powi(-2));
        view.for_each(|_, _, fragment, seen| areas[usize::from(fragment.face)] += pixel * f32::from(is_solid(seen)));
        let look = |face| Look { face, normal: view.normals[face], shade: view.shades[face], area: areas[face] };
        (0..FACES).map(look).filter(|look| look.area > 0.0).collect()
    };
    in_each_view(observation, Detail::Medium, figure, looks).swap_remove(0)
}

fn compare(
    observation: &Observation,
    detail: Detail,
    figure: &Figure,
    compare_view: impl Fn(&RenderedView) -> Comparison + Sync,
) -> Comparison {
    let (pictures, mut total) = (observation.pictures(detail), Comparison::default());
    // Summed in order, so that the number of threads changes nothing.
    for (view, picture) in in_each_view(observation, detail, figure, compare_view).iter().zip(pictures) {
        total.add(view, 1.0 / (picture.pixels_per_texel.powi(2) * pictures.len() as f32));
    }
    total
}

fn in_each_view<T: Send>(
    observation: &Observation,
    detail: Detail,
    figure: &Figure,
    work: impl Fn(&RenderedView) -> T + Sync,
) -> Vec<T> {
    let (calibration, pictures) = (observation.calibration, observation.pictures(detail));
    let quads = calibration.model.quads(figure);
    let mut normals = [Vec3A::ZERO; FACES];
    quads.iter().for_each(|quad| normals[usize::from(quad.face)] = quad.normal.into());
    let joints = Part::BOXES.map(|part| {
        let placed = figure[part];
        let fold = placed.position + placed.rotation * calibration.model.shape(part).centre * figure.scale;
        Joint { pivot: placed.position.into(), fold: fold.into(), hinge: (placed.rotation * Vec3::X).into() }
    });
    let views = pictures.par_iter().map(|picture| {
        let raster = Raster::new(&quads, calibration.model.skin(), &picture.lens);
        let lattices =
            if calibration.uses_grain() { Lattice::all(&calibration.model, figure, &picture.lens) } else { Vec::new() };
        let (texture, joints, normals, shades) = (calibration.texture(detail), &joints, &normals, [1.0; FACES]);
        work(&RenderedView { calibration, picture, raster, texture, joints, normals, lattices, shades }.lit())
    });
    views.collect()
}

struct Joint {
    pivot: Vec3A,
    fold: Vec3A,
    hinge: Vec3A,
}

/// The figure as one view sees it, lit like the picture.
struct RenderedView<'a> {
    calibration: &'a Calibration<'a>,
    picture: &'a Picture,
    raster: Raster,
    texture: &'a [Vec3A],
    joints: &'a [Joint; 6],
    normals: &'a [Vec3A; FACES],
    /// Empty unless the grain counts.
    lattices: Vec<Lattice>,
    shades: [f32; FACES],
}

/// Whether a pixel is far enough inside the silhouette for its colour to be the figure's alone.
fn is_solid(seen: Vec4) -> bool {
    seen.w < -0.6
}

/// What a square model pixel costs that is so many `pixels` on the wrong side of the outline. On it, one may fall either way.
pub(super) fn astray(pixels: f32) -> f32 {
    OUTLINE_COST * (2.0 * pixels - 0.4).clamp(0.0, 1.0)
}

impl RenderedView<'_> {
    /// A flat face is lit evenly by any distant light, so one gain a face is a model of every such lighting.
    fn lit(self) -> Self {
        let mut sums = [(0.05, 0.05); FACES];
        self.for_each(|_, _, fragment, seen| {
            if is_solid(seen) {
                let (colour, sum) =
                    (self.texture[usize::from(fragment.subtexel)], &mut sums[usize::from(fragment.face)]);
                *sum = (sum.0 + colour.dot(Vec3A::from_vec4(seen)), sum.1 + colour.length_squared());
            }
        });
        let shade = |face: usize| {
            let allowed = self.calibration.shading.as_ref().map_or(ANY_SHADE, |it| it.shades(face, self.normals[face]));
            (sums[face].0 / sums[face].1).max(*allowed.start()).min(*allowed.end())
        };
        Self { shades: std::array::from_fn(shade), ..self }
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

    fn around(&self, index: usize) -> [Fragment; 4] {
        [index - 1, index + 1, index - self.raster.width, index + self.raster.width].map(|at| self.raster.fragments[at])
    }

    /// The pixels by which the outline may be further out than ours: a head in an unknown skin has hair in places.
    fn room_for_hair(&self, fragment: Fragment) -> f32 {
        let is_bare_head = fragment.part() == Part::Head && !fragment.is_overlay();
        if is_bare_head && self.calibration.uses_grain() { 0.6 * self.picture.pixels_per_texel } else { 0.0 }
    }

    fn point(&self, pixel: IVec2, fragment: Fragment) -> Vec3A {
        self.picture.lens.unproject(pixel.as_vec2() + 0.5, fragment.depth)
    }

    fn score(&self) -> Comparison {
        let past = |pixels: f32| astray(pixels) * (1.0 + 0.15 * pixels / self.picture.pixels_per_texel);
        let bands = self.calibration.uses_grain().then(|| self.bands());
        let mut result = Comparison { silhouette: self.picture.area, ..Comparison::default() };
        result.uncovered = self.picture.pixels.iter().filter(|seen| seen.w < 0.0).map(|seen| past(-seen.w)).sum();
        self.for_each(|pixel, index, fragment, seen| {
            if self.calibration.uses_grain() && self.around(index).iter().any(|other| !other.is_some()) {
                let (short, hair) = ((-seen.w - 0.7).max(0.0), self.room_for_hair(fragment));
                result.short[fragment.part() as usize] += OUTLINE_COST * (short - (1.0 - HAIR) * short.min(hair));
                result.uncovered -= OUTLINE_COST * (1.0 - HAIR) * short.min(hair);
            }
            // Where the picture has an edge, a point and a pixel's mean differ even when the pose is right.
            let edge: f32 =
                self.picture.gradient(pixel).map(|along| Vec3A::from_vec4(along).length_squared()).iter().sum();
            let error = (self.colour_error(fragment, seen).length_squared() - edge).max(0.0);
            let colour = if is_solid(seen) { error / (error + COLOUR_TOLERANCE.powi(2)) } else { 0.0 };
            let trust = self.calibration.trust(fragment.subtexel);
            result.wrong[fragment.part() as usize] += colour * trust + past(seen.w);
            result.bonus[fragment.part() as usize] +=
                if is_solid(seen) { trust * self.calibration.familiarity() } else { 0.0 };
            if let Some(sums) = bands.as_ref().filter(|_| is_solid(seen)) {
                let sum = sums[self.calibration.band(fragment.subtexel)];
                result.bonus[fragment.part() as usize] += bands::gain(fragment.part(), Vec3A::from_vec4(seen), sum);
            }
            if let Some(&edge) = self.picture.edges.get(self.picture.index(pixel)) {
                let lattice = &self.lattices[Lattice::index(fragment)];
                result.bonus[fragment.part() as usize] += lattice.gain(edge, self.point(pixel, fragment));
            }
            result.visible[fragment.part() as usize] += 1.0;
            result.uncovered -= past(-seen.w);
        });
        for (face, lattice, seen) in self.directions_by_face() {
            result.bonus[face / 12] += seen.gain(lattice.directions());
        }
        result
    }

    /// The sum of the colours that are seen in each, with their number in W.
    fn bands(&self) -> [Vec4; BANDS] {
        let mut sums = [Vec4::ZERO; BANDS];
        self.for_each(|_, _, at, seen| {
            sums[self.calibration.band(at.subtexel)] += seen.with_w(1.0) * f32::from(is_solid(seen));
        });
        sums
    }

    /// Nothing unless the picture has directions.
    fn directions_by_face(&self) -> impl Iterator<Item = (usize, &Lattice, Directions)> {
        let (picture, mut sums) = (self.picture, Vec::new());
        if !picture.directions.is_empty() {
            sums = vec![Directions::default(); FACES];
            self.for_each(|pixel, _, at, _| sums[usize::from(at.face)].add(&picture.directions[picture.index(pixel)]));
        }
        self.lattices.iter().zip(sums).enumerate().map(|(face, (lattice, seen))| (face, lattice, seen))
    }

    fn linearize(&self, only: Option<Part>) -> [NormalEquations; 6] {
        let mut equations = [NormalEquations::default(); 6];
        let picture = self.picture;
        let size = picture.lens.size.as_ivec2();
        // With no colours to hold it, a box is dragged off by any outline that is near. So the reach is then in pixels.
        let reach = OUTLINE_REACH / if self.calibration.uses_grain() { picture.pixels_per_texel } else { 1.0 };
        // Of the many pixels of a texel in footage, those of a chequerboard serve.
        let every = if picture.edges.is_empty() { 1 } else { 2 };
        self.for_each(|pixel, index, fragment, seen| {
            if only.is_some_and(|part| part != fragment.part()) {
                return;
            }
            let around = self.around(index);
            let is_on_outline =
                around.iter().any(|other| !other.is_some()) && pixel.min_element() > 0 && (pixel + 1).cmplt(size).all();
            if !is_on_outline && (!is_solid(seen) || pixel.element_sum() % every != 0) {
                return;
            }
            let [across, down] = picture.gradient(pixel);
            if is_on_outline {
                // The centre of a pixel on the outline is, on average, a little under half a pixel inside it.
                let miss = (seen.w + 0.45) / picture.pixels_per_texel;
                let weight = OUTLINE_WEIGHT / (1.0 + (miss / reach).powi(2)) / picture.pixels_per_texel;
                let has_hair = (-self.room_for_hair(fragment)..-0.3).contains(&(seen.w + 0.45));
                let ([x, y], weight) =
                    (self.slopes(pixel, fragment), if has_hair { HAIR * HAIR * weight } else { weight });
                let (slope, of_box) = (x * across.w + y * down.w, &mut equations[fragment.part() as usize]);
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
            let weight = self.calibration.trust(fragment.subtexel) / (error.length_squared() + COLOUR_REACH.powi(2));
            let (mut stiffness, mut force) =
                (Vec3::new(xx, xy, yy) * weight, Vec2::new(across.dot(error), down.dot(error)) * weight);
            if let Some(&edge) = picture.edges.get(picture.index(pixel)).filter(|_| mover.face == fragment.face) {
                let lattice = &self.lattices[Lattice::index(fragment)];
                for (weight, miss, slope) in lattice.pulls(edge, self.point(pixel, fragment)) {
                    stiffness += Vec3::new(slope.x * slope.x, slope.x * slope.y, slope.y * slope.y) * weight;
                    force += slope * miss * weight;
                }
            }
            if stiffness != Vec3::ZERO {
                let ([x, y], of_box) = (self.slopes(pixel, mover), &mut equations[mover.part() as usize]);
                let ([xx, xy, yy], force) = ((stiffness * every as f32).to_array(), force * every as f32);
                of_box.stiffness += (x * xx + y * xy) * x.transpose() + (x * xy + y * yy) * y.transpose();
                of_box.force += x * force.x + y * force.y;
            }
        });
        for (face, lattice, seen) in self.directions_by_face() {
            for (stiffness, force, turn) in lattice.turns(&seen) {
                let bending = if face % 12 >= 6 { turn.dot(self.joints[face / 12].hinge) } else { 0.0 };
                let slope = Change::from([0.0, 0.0, 0.0, turn.x, turn.y, turn.z, bending, 0.0]);
                equations[face / 12].stiffness.ger(stiffness, &slope, &slope, 1.0);
                equations[face / 12].force += slope * force;
            }
        }
        equations
    }

    /// How the x and the y of the surface at `pixel` change with its box's unknowns.
    fn slopes(&self, pixel: IVec2, fragment: Fragment) -> [Change; 2] {
        let (centre, lens, joint) = (pixel.as_vec2() + 0.5, &self.picture.lens, &self.joints[fragment.part() as usize]);
        let point = self.point(pixel, fragment);
        let lever = point - joint.pivot;
        let bending = if fragment.face % 12 >= 6 { joint.hinge.cross(point - joint.fold) } else { Vec3A::ZERO };
        lens.slopes(centre, fragment.depth).map(|slope| {
            let turn = lever.cross(slope);
            Change::from([slope.x, slope.y, slope.z, turn.x, turn.y, turn.z, slope.dot(bending), slope.dot(lever)])
        })
    }
}
