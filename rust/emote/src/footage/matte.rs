//! Cutting the figure out of a frame.

use glam::{IVec2, UVec2, Vec3A};
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

use super::backdrop::{Backdrop, DIFFERENT, colour, whole};
use super::camouflage::{self, OVER_NOISE, SMEAR};
use super::mask::{Area, Grid};
use super::shadow::{self, Floor};

/// Square model pixels that the figure typically covers, and the most that a hole in it does.
const TYPICAL_AREA: f32 = 360.0;
const LARGEST_HOLE: f32 = 2.5;
/// The least contrast that shows on a clean backdrop. Next to so many times as much, it is only the smear of that.
const FAINT: f32 = 7.0;
const SMEARING: f32 = 4.0;

/// A part of a frame, with straight alpha.
#[derive(Debug)]
pub(super) struct Sprite {
    pub corner: UVec2,
    pub image: RgbaImage,
}

/// What all frames have in common.
pub(super) struct Matte {
    backdrop: Backdrop,
    /// The share of the light that is left in a shadow with a hard edge.
    hard_shadow: Option<f32>,
    /// To within about a tenth.
    pub pixels_per_texel: f32,
}

impl Matte {
    pub(super) fn of(samples: &[RgbaImage]) -> Self {
        let backdrop = Backdrop::behind(samples);
        let contrasts: Vec<_> = samples.par_iter().map(|frame| contrasts(frame, &backdrop)).collect();
        let hard_shadow = |(frame, contrasts)| {
            let (Backdrop::Picture(behind), mask) = (&backdrop, standing_out(contrasts)?) else { return None };
            Floor::under(&figure_in(&mask), frame, behind, &mask).hard_shadow()
        };
        let hard_shadow = shadow::agreed(&samples.par_iter().zip(&contrasts).map(hard_shadow).collect::<Vec<_>>());
        let matte = Self { backdrop, hard_shadow, pixels_per_texel: 0.0 };
        let area = |(frame, contrasts)| matte.find(frame, contrasts).map_or(0, |(pixels, _)| pixels.len());
        let mut areas: Vec<usize> = samples.par_iter().zip(&contrasts).map(area).collect();
        Self {
            pixels_per_texel: (*areas.select_nth_unstable(samples.len() / 2).1 as f32 / TYPICAL_AREA).sqrt(),
            ..matte
        }
    }

    /// The figure's pixels, and those of them that are camouflaged.
    fn find(&self, frame: &RgbaImage, contrasts: &Grid<f32>) -> Option<(Vec<IVec2>, Grid<bool>)> {
        let mask = standing_out(contrasts)?;
        let Backdrop::Picture(behind) = &self.backdrop else {
            return Some((figure_in(&mask), Grid::of(mask.area, [])));
        };
        let bare = Floor::under(&figure_in(&mask), frame, behind, &mask).bare(self.hard_shadow);
        let mask = Grid::new(mask.area, |at| mask.has(at) && !bare.has(at));
        let camouflaged = camouflage::find(frame, behind, &mask);
        Some((figure_in(&Grid::new(mask.area, |at| mask.has(at) || camouflaged.has(at))), camouflaged))
    }

    /// None if nothing stands out.
    pub(super) fn cut_out(&self, frame: &RgbaImage) -> Option<Sprite> {
        let (contrasts, texel) = (contrasts(frame, &self.backdrop), self.pixels_per_texel.powi(2));
        let (pixels, camouflaged) = self.find(frame, &contrasts)?;
        let area = Area::round(pixels.iter().copied())?.grown(1, contrasts.area);
        let mut mask = Grid::of(area, pixels);
        let is_opaque = !matches!(self.backdrop, Backdrop::Transparent);
        // An eye may have the very colour of the backdrop.
        let gaps = Grid::new(area, |at| is_opaque && !mask.has(at)).regions(|_, _| true);
        let is_hole = |gap: &Vec<IVec2>| {
            (gap.len() as f32) < LARGEST_HOLE * texel && gap.iter().all(|&at| area.grown(-1, area).contains(at))
        };
        gaps.into_iter().filter(is_hole).flatten().for_each(|pixel| mask.set(pixel, true));

        let (core, size) = (mask.eroded().eroded().eroded(), area.size().as_uvec2());
        let image = RgbaImage::from_fn(size.x, size.y, |x, y| {
            let at = area.low + UVec2::new(x, y).as_ivec2();
            let Rgba([red, green, blue, alpha]) = frame[(at.x as u32, at.y as u32)];
            let is_smeared = is_opaque && mask.has(at) && !core.has(at) && !camouflaged.has(at);
            let share = if is_smeared { coverage(at, &mask, &contrasts) } else { 1.0 };
            Rgba(if mask.has(at) { [red, green, blue, (f32::from(alpha) * share) as u8] } else { [0; 4] })
        });
        Some(Sprite { corner: area.low.as_uvec2(), image })
    }
}

/// How unlike the backdrop each pixel is.
fn contrasts(frame: &RgbaImage, backdrop: &Backdrop) -> Grid<f32> {
    match backdrop {
        Backdrop::Transparent => Grid::new(whole(frame), |at| f32::from(frame[(at.x as u32, at.y as u32)][3])),
        Backdrop::Picture(behind) => Grid::new(behind.area, |at| {
            // Video blurs hues beyond an outline, but not brightness.
            let difference = behind.get(at).flatten().map_or(Vec3A::splat(100.0), |it| colour(frame, at) - it);
            let brightness = difference.dot(Vec3A::new(0.3, 0.59, 0.11));
            (3.0 * brightness.powi(2) + 0.4 * (difference - brightness).length_squared()).sqrt()
        }),
    }
}

/// With a margin round it. None if nothing does.
fn standing_out(contrasts: &Grid<f32>) -> Option<Grid<bool>> {
    let area = Area::round(contrasts.area.every(1).filter(|&at| contrasts.get(at) > Some(DIFFERENT)))?;
    // The legs may be faint as a whole.
    let area = area.grown(3 + 3 * area.size().y / 4, contrasts.area);
    let contrast = |at| contrasts.get(at).unwrap_or(0.0);
    let least = FAINT.max(OVER_NOISE * area.noise(contrast));
    let is_smear = |at: IVec2| {
        Area { low: at - SMEAR, end: at + SMEAR + 1 }.every(1).any(|it| contrast(it) > SMEARING * contrast(at))
    };
    let faint = Grid::new(area, |at| contrast(at) > least && (contrast(at) > DIFFERENT || !is_smear(at))).opened();
    let stands_out = |at| contrast(at) > DIFFERENT || faint.has(at);
    let area = Area::round(area.every(1).filter(|&at| stands_out(at)))?;
    Some(Grid::new(area.grown(3 + area.size().y / 8, contrasts.area), stands_out))
}

/// The largest thing that stands out, and whatever is as near to it as a loose limb would be.
fn figure_in(mask: &Grid<bool>) -> Vec<IVec2> {
    let regions = mask.opened().regions(|_, _| true);
    let Some(largest) = regions.iter().max_by_key(|region| region.len()) else { return Vec::new() };
    let near = Area::round(largest.iter().copied()).map(|it| it.grown(it.size().max_element() / 8, mask.area));
    let is_near = |region: &Vec<IVec2>| region.iter().any(|&pixel| near.is_some_and(|near| near.contains(pixel)));
    regions.iter().filter(|region| 40 * region.len() > largest.len() && is_near(region)).flatten().copied().collect()
}

/// Of a pixel near the outline, which video smears over several: its contrast over that a little further in. It is never
/// less than that of a pixel further out, or a strong colour inside would dent the outline.
fn coverage(pixel: IVec2, mask: &Grid<bool>, contrasts: &Grid<f32>) -> f32 {
    let around = Area { low: pixel - 4, end: pixel + 5 }.every(1).filter(|&at| mask.has(at));
    let inwards = around.map(|at| at - pixel).sum::<IVec2>().as_vec2().normalize_or_zero();
    let at = |steps: i32| contrasts.get(pixel + (inwards * steps as f32).round().as_ivec2()).unwrap_or(0.0);
    let share = |steps: i32| at(steps) / at(steps + 1).max(at(steps + 2)).max(DIFFERENT);
    (-2..=0).map(share).fold(0.0, f32::max).min(1.0)
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    /// With smooth edges.
    fn painted(seen: impl Fn(Vec2) -> Vec3A) -> RgbaImage {
        RgbaImage::from_fn(200, 190, |x, y| {
            let samples = (0..64).map(|at| UVec2::new(x, y).as_vec2() + UVec2::new(at % 8, at / 8).as_vec2() / 8.0);
            Rgba((samples.map(&seen).sum::<Vec3A>() / 64.0).extend(255.0).to_array().map(|it| it as u8))
        })
    }

    fn solid(frame: &RgbaImage) -> Vec<IVec2> {
        let sprite = Matte::of(std::slice::from_ref(frame)).cut_out(frame).unwrap();
        let solid = sprite.image.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] >= 128);
        solid.map(|(x, y, _)| (sprite.corner + UVec2::new(x, y)).as_ivec2()).collect()
    }

    #[test]
    fn grey_trousers_on_a_grey_backdrop_are_kept_and_a_shadow_with_a_hard_edge_is_not() {
        // The legs' edges are nearly upright, or the legs are spread wider than they are long.
        for (slant, lit, has_shadow) in
            [(0.02, 200.0, false), (0.6, 128.0, false), (0.6, 200.0, true), (0.02, 50.0, false)]
        {
            let is_leg = |at: Vec2| {
                (90.0..140.0).contains(&at.y) && ((at.x - 100.0).abs() - 9.0 - slant * (at.y - 90.0)).abs() < 10.0
            };
            let is_trunk =
                |at: Vec2| (20.0..90.0).contains(&at.y) && (at.x - 100.0).abs() < if at.y < 45.0 { 10.0 } else { 20.0 };
            let solid = solid(&painted(|at| match at {
                _ if is_trunk(at) => Vec3A::new(40.0, 160.0, 60.0),
                _ if is_leg(at) => Vec3A::splat(57.0),
                _ if has_shadow && ((at - Vec2::new(100.0, 138.0)) / Vec2::new(60.0, 16.0)).length() < 1.0 => {
                    Vec3A::splat(0.65 * lit)
                }
                _ => Vec3A::splat(lit),
            }));
            let legs =
                Area { low: IVec2::ZERO, end: IVec2::splat(190) }.every(1).filter(|at| is_leg(at.as_vec2())).count();
            let found = solid.iter().filter(|at| at.y >= 90).count();
            assert!(found.abs_diff(legs) < legs / 10, "{found} of {legs} at {slant}, {lit}, {has_shadow}");
        }
    }

    #[test]
    fn trousers_of_nearly_the_backdrops_colour_are_kept_and_the_shadow_under_them_is_not() {
        const LIT: Vec3A = Vec3A::new(120.0, 90.0, 80.0);
        let figure = Area { low: IVec2::new(60, 20), end: IVec2::new(100, 140) };
        let seen = |at: IVec2| {
            let from_feet = ((at - IVec2::new(80, 138)).as_vec2() / Vec2::new(55.0, 16.0)).length();
            let texel = (at / 5).element_sum() % 2;
            match figure.contains(at) && (at.y >= 60 || at.x < 80) {
                true if at.y < 90 => Vec3A::new(40.0, 160.0, 60.0),
                true => LIT * [0.9, 0.96][texel as usize] - Vec3A::Z * 9.0,
                false => LIT * (0.65 + 0.35 * from_feet.min(1.0)),
            }
        };
        let frame = painted(|at| seen(at.as_ivec2()));
        let solid = solid(&frame);
        assert_eq!(Area::round(solid.iter().copied()), Some(figure));
        assert!(solid.len() > 40 * 98, "{}", solid.len());
    }
}
