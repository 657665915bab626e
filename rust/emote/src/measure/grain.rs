//! What a skin shows of a pose while its colours are unknown: each edge in it runs along the grid of its texels.
//!
//! The direction of the edges holds over several texels, which suits a search. Their places on the grid are precise,
//! and so can only be told from within a quarter of a texel.

use std::f32::consts::TAU;

use glam::{IVec2, Quat, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};
use understudy_figure::{FACES, Face, Figure, Model, Shape};

use super::observation::Picture;
use crate::camera::Lens;
use crate::render::Fragment;

/// A change in colour, for each pixel, that is as likely an edge as noise.
const FAINT: f32 = 0.012;
/// What a square model pixel of edges saves by running the right way, and by being in the right place.
const DIRECTION_GAIN: f32 = 0.35;
const PLACE_GAIN: f32 = 0.6;
/// Image pixels across a texel between which its grid fades from sight.
const VISIBLE: [f32; 2] = [2.2, 3.5];

/// An edge through one pixel.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    /// From 0 to 1.
    strength: f32,
    /// The cosine and sine of twice the angle of the direction across it, shorter if that is unclear.
    doubled: Vec2,
}

impl Edge {
    pub(super) fn at(picture: &Picture, pixel: IVec2) -> Self {
        let [across, down] = picture.gradient(pixel).map(Vec3A::from_vec4);
        let (xx, xy, yy) = (across.length_squared(), across.dot(down), down.length_squared());
        let energy = xx + yy;
        // The outline's own edge is measured far better as an outline.
        let strength = if picture.at(pixel).w < -1.6 { energy / (energy + FAINT * FAINT) } else { 0.0 };
        Self { strength, doubled: Vec2::new(xx - yy, 2.0 * xy) / (energy + 1e-9) }
    }
}

/// How much runs in each direction, as the first four harmonics.
#[derive(Clone, Copy, Default)]
pub(super) struct Directions([Vec4; 2]);

impl Directions {
    fn of_doubled(first: Vec2) -> Self {
        let second = first.rotate(first);
        Self([(first, second).into(), (second.rotate(first), second.rotate(second)).into()])
    }

    /// Of a face whose sides run those two ways in the image.
    pub(super) fn of_face(sides: [Vec2; 2]) -> Self {
        let [one, other] = sides.map(|side| Self::of_doubled(-side.rotate(side).normalize_or_zero()));
        Self([0, 1].map(|half| one.0[half] + other.0[half]))
    }

    /// By pixel of the `coarse` picture, those of the `fine` one's edges over about two texels.
    pub(super) fn seen(fine: &Picture, coarse: &Picture) -> Vec<Self> {
        let size = coarse.lens.size.as_ivec2();
        let mut cells = vec![Self::default(); size.element_product() as usize];
        let share = (coarse.pixels_per_texel / fine.pixels_per_texel).powi(2) / 16.0;
        for pixel in fine.pixels().filter(|&pixel| fine.at(pixel).w < 0.0) {
            let Edge { strength, doubled } = fine.edges[fine.index(pixel)];
            let own = Self::of_doubled(doubled).0.map(|half| half * strength * share);
            let seen = coarse.lens.project(fine.lens.unproject(pixel.as_vec2() + 0.5, 1.0));
            for step in (0..9).map(|at| IVec2::new(at % 3, at / 3) - 1) {
                let IVec2 { x, y } = ((seen.xy() / seen.w).as_ivec2() + step).clamp(IVec2::ZERO, size - 1);
                let weight = (2 - step.abs()).element_product() as f32;
                cells[(y * size.x + x) as usize].0.iter_mut().zip(own).for_each(|(sum, own)| *sum += own * weight);
            }
        }
        cells
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.0 = [self.0[0] + other.0[0], self.0[1] + other.0[1]];
    }

    /// A stiffness and a force, by the radian, that turn a `side` of a face towards the edges on it.
    fn pull(&self, side: Vec2) -> (f32, f32) {
        /// An outline pulls harder than it costs, so this must too.
        const INSISTENCE: f32 = 3.0;
        let harmonics = |Self([low, high]): Self| [low.xy(), low.zw(), high.xy(), high.zw()];
        let own = harmonics(Self::of_doubled(-side.rotate(side).normalize_or_zero()));
        let terms = harmonics(*self).into_iter().zip(own).zip([2.0, 4.0, 6.0, 8.0]);
        let sum: Vec2 =
            terms.map(|((seen, own), rate)| Vec2::new(rate * seen.length(), own.perp_dot(seen)) * rate).sum();
        (sum * DIRECTION_GAIN * INSISTENCE / 8.0).into()
    }

    /// What a square model pixel of that `face` saves here.
    pub(super) fn gain(&self, face: &Self) -> f32 {
        DIRECTION_GAIN * (self.0[0].dot(face.0[0]) + self.0[1].dot(face.0[1])) / 4.0
    }
}

/// The texels of one side of one half of a box.
#[derive(Clone, Copy, Default)]
pub(super) struct Lattice {
    /// In the world: a corner, and what gives a point's texel when it is dotted with the way from there.
    corner: Vec3A,
    axes: [Vec3A; 2],
    /// How far each of those coordinates can be trusted, from 0 to 1, and how it changes from pixel to pixel.
    trust: [f32; 2],
    slopes: [Vec2; 2],
    /// As [`Edge::doubled`].
    doubled: [Vec2; 2],
    directions: Directions,
    /// Its two sides in the image, and how their angles change as the box turns.
    sides: [(Vec2, Vec3A); 2],
}

impl Lattice {
    /// By [`Self::index`].
    pub(super) fn all(model: &Model, figure: &Figure, lens: &Lens) -> Vec<Self> {
        let mut all = vec![Self::default(); 2 * FACES];
        for (face, is_moved) in model.faces().iter().flat_map(|face| [(face, false), (face, true)]) {
            let index = face.part as usize * 12 + usize::from(is_moved) * 6 + face.side;
            all[index + FACES * usize::from(face.is_overlay)] =
                Self::new(face, model.shape(face.part), figure, is_moved, lens);
        }
        all
    }

    /// The first [`FACES`] are by [`understudy_figure::Quad::face`], and those of the overlays follow.
    pub(super) fn index(fragment: Fragment) -> usize {
        usize::from(fragment.face) + FACES * usize::from(fragment.is_overlay())
    }

    fn new(face: &Face, shape: Shape, figure: &Figure, is_moved: bool, lens: &Lens) -> Self {
        let placed = figure[face.part];
        let fold = if is_moved { shape.fold(placed.bend, 0.0) } else { Quat::IDENTITY };
        let in_world = |point: Vec3| {
            Vec3A::from(
                placed.position + placed.rotation * (shape.centre + fold * (point - shape.centre)) * figure.scale,
            )
        };
        let (corner, middle) = (in_world(face.corner), lens.project(in_world(face.point(Vec2::splat(0.5)))));
        let texels = [face.right / face.skin_size.x, face.down / face.skin_size.y];
        let sides = texels.map(|side| in_world(face.corner + side) - corner);
        let [across, down] = lens.slopes(middle.xy() / middle.w, middle.z);
        let [right, lower] = sides.map(|side| Vec2::new(across.dot(side), down.dot(side)));
        let area = right.perp_dot(lower);
        let slopes = [-lower.perp(), right.perp()].map(|slope| slope / area.abs().max(1e-3).copysign(area));
        // A mitre slides the texels along the box.
        let is_slid = |axis: usize| texels[axis].y != 0.0 && placed.bend.abs() > 0.25;
        let seen =
            |axis: usize| ((slopes[axis].length_recip() - VISIBLE[0]) / (VISIBLE[1] - VISIBLE[0])).clamp(0.0, 1.0);
        Self {
            corner,
            axes: sides.map(|side| side / side.length_squared()),
            trust: [0, 1].map(|axis| if is_slid(axis) { 0.0 } else { seen(axis).min(1.0) }),
            doubled: slopes.map(|slope| slope.rotate(slope).normalize_or_zero()),
            directions: Directions::of_face([right, lower]),
            sides: [(right, sides[0]), (lower, sides[1])].map(|(seen, side)| {
                (seen, side.cross(down * seen.x - across * seen.y) / seen.length_squared().max(1e-3))
            }),
            slopes,
        }
    }

    pub(super) fn directions(&self) -> &Directions {
        &self.directions
    }

    /// For each side: a stiffness, a force and the turn of the box that they act on, from all that is `seen` on the face.
    pub(super) fn turns(&self, seen: &Directions) -> [(f32, f32, Vec3A); 2] {
        self.sides.map(|(side, turn)| {
            let (stiffness, force) = seen.pull(side);
            (stiffness, force, turn)
        })
    }

    /// For each axis: how much of the `edge` at `point` lies across it, its radians along the grid, and the slope.
    fn phases(&self, edge: Edge, point: Vec3A) -> impl Iterator<Item = (f32, f32, Vec2)> {
        (0..2).filter_map(move |axis| {
            let weight = edge.strength * self.trust[axis] * edge.doubled.dot(self.doubled[axis]).max(0.0).powi(4);
            (weight > 0.02)
                .then(|| (PLACE_GAIN * weight, TAU * self.axes[axis].dot(point - self.corner), self.slopes[axis]))
        })
    }

    /// What a square model pixel of such edges saves.
    pub(super) fn gain(&self, edge: Edge, point: Vec3A) -> f32 {
        let placed: f32 = self.phases(edge, point).map(|(weight, phase, _)| weight * phase.cos()).sum();
        placed + edge.strength * Directions::of_doubled(edge.doubled).gain(&self.directions)
    }

    /// For each axis: a stiffness, the texels by which the surface should move along the slope, and that slope.
    pub(super) fn pulls(&self, edge: Edge, point: Vec3A) -> impl Iterator<Item = (f32, f32, Vec2)> {
        // An edge is spread over some of a texel, which flattens the valley by about this much.
        const SHARPNESS: f32 = 0.7;
        let pull = |(weight, phase, slope): (f32, f32, Vec2)| {
            (weight * TAU * TAU * SHARPNESS / 2.0, phase.sin() / (TAU * SHARPNESS), slope)
        };
        self.phases(edge, point).map(pull)
    }
}
