//! The shadow on the floor, which is the backdrop, only darker. So are grey trousers.
//!
//! A flood from the backdrop follows any soft shadow, but also creeps up the blur along a slanting edge, and then takes a
//! whole leg. So the surfaces between the edges are judged first, and the flood stops at those that are cloth.

use glam::{IVec2, Vec3A};
use image::RgbaImage;

use super::backdrop::{DIFFERENT, colour};
use super::camouflage::tint;
use super::mask::{Area, Grid};

/// The share of the figure's height in which a shadow may lie.
const FLOOR: f32 = 0.4;
/// The most by which a shadow changes from one pixel to the next.
const SOFT: f32 = 7.0;
/// The most by which a surface changes across a pixel: in any light, and as a share of the backdrop's colour.
const CALM: [f32; 2] = [4.0, 0.04];
/// Shares of the light: what is left in the darkest shadow with a hard edge, and by how much its pieces differ.
const DARKEST: f32 = 0.35;
const ALIKE: f32 = 0.04;
/// Its largest piece has at least this share of the figure's pixels.
const SMALLEST: f32 = 0.03;

/// The part of a frame that is round the figure's feet.
pub(super) struct Floor<'a> {
    frame: &'a RgbaImage,
    behind: &'a Grid<Option<Vec3A>>,
    /// What stands out from that.
    mask: &'a Grid<bool>,
    area: Area,
    figure_pixels: usize,
    /// The change in colour that may be by chance.
    noise: f32,
}

/// The share of the light that is left in a shadow with a hard edge, if a third of the frames' `finds` agree on it.
pub(super) fn agreed(finds: &[Option<f32>]) -> Option<f32> {
    let support = |light: &f32| finds.iter().flatten().filter(|other| (*other - light).abs() < ALIKE).count();
    finds.iter().flatten().copied().max_by_key(support).filter(|light| 3 * support(light) >= finds.len())
}

impl<'a> Floor<'a> {
    pub(super) fn under(
        figure: &[IVec2],
        frame: &'a RgbaImage,
        behind: &'a Grid<Option<Vec3A>>,
        mask: &'a Grid<bool>,
    ) -> Self {
        let all = Area::round(figure.iter().copied()).unwrap_or(mask.area);
        // Camouflaged legs may part the shadow from the rest.
        let top = (all.end.y - (FLOOR * all.size().y as f32) as i32 - 3).max(mask.area.low.y);
        let area = Area { low: mask.area.low.with_y(top), ..mask.area };
        let miss = |at| behind.get(at).flatten().map_or(0.0, |lit| colour(frame, at).distance(lit));
        Self { frame, behind, mask, area, figure_pixels: figure.len(), noise: 2.0 * mask.area.noise(miss) }
    }

    /// The light in what looks like a shadow with a hard edge. One frame may be wrong about it.
    pub(super) fn hard_shadow(&self) -> Option<f32> {
        let is_large = |surface: &Vec<IVec2>| surface.len() as f32 > SMALLEST * self.figure_pixels as f32;
        let flat = self.surfaces().into_iter().filter(|it| is_large(it) && !self.fades(it) && self.lies_flat(it));
        flat.filter_map(|it| self.light_on(&it)).find(|&light| light > DARKEST)
    }

    /// The pixels that are no part of the figure. `hard` is the light in a shadow with a hard edge.
    pub(super) fn bare(&self, hard: Option<f32>) -> Grid<bool> {
        let is_hard = |surface: &[IVec2]| {
            hard.zip(self.light_on(surface)).is_some_and(|(hard, light)| (light - hard).abs() < ALIKE)
        };
        let (shadows, cloth): (Vec<_>, Vec<_>) =
            self.surfaces().into_iter().partition(|it| self.fades(it) || is_hard(it));
        let [shadows, cloth] = [shadows, cloth].map(|surfaces| Grid::of(self.area, surfaces.concat()));
        let cloth = cloth.dilated(1);
        let is_soft = |one, other| self.change(one, other) < SOFT.max(self.noise);
        let floods = Grid::new(self.area, |at| self.has_its_hue(at) && !cloth.has(at)).regions(is_soft);
        Grid::of(self.area, floods.into_iter().filter(|flood| flood.iter().any(|&at| shadows.has(at))).flatten())
    }

    fn lit(&self, pixel: IVec2) -> Vec3A {
        self.behind.get(pixel).flatten().unwrap_or_default()
    }

    /// In colour between two pixels, beyond the backdrop's own.
    fn change(&self, one: IVec2, other: IVec2) -> f32 {
        let pixels = [one, other].map(|at| at.clamp(self.area.low, self.area.end - 1));
        let ([one, other], [lit, other_lit]) =
            (pixels.map(|at| colour(self.frame, at)), pixels.map(|at| self.lit(at) + 1.0));
        one.distance(other).min(one.distance(other * lit / other_lit))
    }

    fn has_its_hue(&self, pixel: IVec2) -> bool {
        !self.mask.has(pixel) || tint(colour(self.frame, pixel), self.lit(pixel)) < 0.75 * DIFFERENT
    }

    fn surfaces(&self) -> Vec<Vec<IVec2>> {
        let is_calm = |at: IVec2| {
            let most = CALM[0].max(CALM[1] * self.lit(at).length()).max(self.noise);
            let change = |step: IVec2| self.change(at - step, at + step);
            // The floor is foreshortened, so down the picture a soft shadow may be a steep slope.
            let is_slope = || change(2 * IVec2::Y) > 1.6 * change(IVec2::Y) && change(IVec2::Y) < 3.0 * most;
            change(IVec2::X) < most && (change(IVec2::Y) < most || is_slope())
        };
        Grid::new(self.area, |at| self.has_its_hue(at) && is_calm(at)).regions(|_, _| true)
    }

    /// The share of the backdrop's light, if the surface has its very hue.
    fn light_on(&self, surface: &[IVec2]) -> Option<f32> {
        let mean = |of: &dyn Fn(IVec2) -> Vec3A| surface.iter().map(|&at| of(at)).sum::<Vec3A>() / surface.len() as f32;
        let (seen, lit) = (mean(&|at| colour(self.frame, at)), mean(&|at| self.lit(at)));
        (tint(seen, lit) < DIFFERENT / 3.0).then(|| seen.length() / lit.length().max(1.0))
    }

    fn fades(&self, surface: &[IVec2]) -> bool {
        let is_backdrop = |&&at: &&IVec2| {
            let darkening = self.lit(at) - colour(self.frame, at);
            !self.mask.has(at) || (darkening.element_sum() > 0.0 && darkening.length() < DIFFERENT)
        };
        4 * surface.iter().filter(is_backdrop).count() > surface.len()
    }

    /// Thighs are as wide, but higher up. So are legs that are spread, but with a gap between their feet.
    fn lies_flat(&self, surface: &[IVec2]) -> bool {
        Area::round(surface.iter().copied()).is_some_and(|area| {
            let near_the_front = IVec2::new(area.low.x.midpoint(area.end.x), area.end.y - 1 - area.size().y / 4);
            let is_low = area.end.y > self.area.low.y.midpoint(self.area.end.y);
            is_low && area.size().x > area.size().y && self.mask.has(near_the_front)
        })
    }
}
