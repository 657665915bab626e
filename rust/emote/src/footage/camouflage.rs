//! Cloth of nearly the backdrop's colour, which would pass for the backdrop or for a shadow on it.
//!
//! A shadow keeps the backdrop's hue far more exactly than any cloth does, and has no texels.

use glam::{IVec2, Vec3A};
use image::RgbaImage;

use super::backdrop::{DIFFERENT, colour};
use super::mask::Grid;

/// A tint shows from this on, or from so many times what nine tenths of the backdrop's own pixels have.
const FAINTEST: f32 = 4.5;
pub(super) const OVER_NOISE: f32 = 3.0;
/// Pixels by which video smears a strong hue beyond its outline.
pub(super) const SMEAR: i32 = 2;
/// At the edge of a texel, the change from pixel to pixel changes by this.
const KINK: f32 = 7.0;
/// What holds for fewer than one of so many pixels of a patch is noise.
const SELDOM: usize = 8;
/// A patch of less than this share of the figure is a hue that video has left behind.
const SMALLEST: f32 = 0.015;

/// How far a colour is from any shade of the one that is `lit`.
pub(super) fn tint(seen: Vec3A, lit: Vec3A) -> f32 {
    seen.distance(lit * (seen.dot(lit) / lit.length_squared().max(1.0)).clamp(0.25, 1.0))
}

/// Those of its pixels that the figure's `mask` lacks.
pub(super) fn find(frame: &RgbaImage, behind: &Grid<Option<Vec3A>>, mask: &Grid<bool>) -> Grid<bool> {
    let area = mask.area;
    let tint_at = |at| behind.get(at).flatten().map_or(f32::MAX, |lit| tint(colour(frame, at), lit));
    let tints = Grid::new(area, tint_at);
    let least = FAINTEST.max(OVER_NOISE * area.noise(tint_at));

    let smeared = Grid::new(area, |at| tints.get(at) > Some(1.5 * DIFFERENT)).dilated(SMEAR);
    let is_tinted = |at| tints.get(at) > Some(least);
    let has_kink = |at: IVec2| {
        let kink = |step| colour(frame, at - step) + colour(frame, at + step) - 2.0 * colour(frame, at);
        area.grown(-1, area).contains(at) && IVec2::AXES.into_iter().any(|step| kink(step).length() > KINK)
    };
    let patches = Grid::new(area, |at| is_tinted(at) && !smeared.has(at)).eroded().eroded().regions(|_, _| true);
    let often = |patch: &[IVec2], test: &dyn Fn(IVec2) -> bool| {
        SELDOM * patch.iter().filter(|&&at| test(at)).count() > patch.len()
    };
    let smallest = SMALLEST * area.every(1).filter(|&at| mask.has(at)).count() as f32;
    let is_lost_cloth = |patch: &Vec<IVec2>| {
        patch.len() as f32 > smallest && often(patch, &has_kink) && often(patch, &|at| !mask.has(at))
    };
    let cloth = Grid::of(area, patches.into_iter().filter(is_lost_cloth).flatten()).dilated(2 + SMEAR);
    Grid::new(area, |at| cloth.has(at) && is_tinted(at) && !mask.has(at))
}
