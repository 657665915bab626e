//! Cutting the figure out of a frame.

use glam::{IVec2, UVec2, Vec3A};
use image::{Rgba, RgbaImage};

use super::backdrop::{Backdrop, DIFFERENT, colour, whole};
use super::camouflage::{self, tint};
use super::mask::{Area, Grid};

/// The most by which a shadow changes from one pixel to the next, and the share of the height in which it may lie.
const SOFT: f32 = 7.0;
const FLOOR: f32 = 0.4;
/// Square texels: the least that a shadow with a hard edge covers, and the most that a hole in the figure does.
const LEAST_SHADOW: f32 = 25.0;
const LARGEST_HOLE: f32 = 2.5;

/// A part of a frame, with straight alpha.
#[derive(Debug)]
pub(super) struct Sprite {
    pub corner: UVec2,
    pub image: RgbaImage,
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

/// The largest thing that stands out, and whatever is as near to it as a loose limb would be.
fn figure_in(mask: &Grid<bool>) -> Vec<IVec2> {
    let regions = mask.opened().regions(|_, _| true);
    let Some(largest) = regions.iter().max_by_key(|region| region.len()) else { return Vec::new() };
    let near = Area::round(largest.iter().copied()).map(|it| it.grown(it.size().max_element() / 8, mask.area));
    let is_near = |region: &Vec<IVec2>| region.iter().any(|&pixel| near.is_some_and(|near| near.contains(pixel)));
    regions.iter().filter(|region| 40 * region.len() > largest.len() && is_near(region)).flatten().copied().collect()
}

/// The figure's pixels, and those of them that are camouflaged. A shadow with a hard edge goes from `least_shadow` pixels on.
fn find(
    frame: &RgbaImage,
    backdrop: &Backdrop,
    contrasts: &Grid<f32>,
    least_shadow: f32,
) -> Option<(Vec<IVec2>, Grid<bool>)> {
    let stands_out = |at| contrasts.get(at) > Some(DIFFERENT);
    let area = Area::round(contrasts.area.every(1).filter(|&at| stands_out(at)))?;
    let area = area.grown(3 + area.size().y / 8, contrasts.area);
    let (mut mask, mut camouflaged) = (Grid::new(area, stands_out), Grid::new(area, |_| false));
    if let Backdrop::Picture(behind) = backdrop {
        remove_shadow(&mut mask, frame, behind, least_shadow);
        camouflaged = camouflage::find(frame, behind, &mask);
    }
    Some((figure_in(&Grid::new(area, |at| mask.has(at) || camouflaged.has(at))), camouflaged))
}

/// In pixels, with any dark shadow.
pub(super) fn rough_area(frame: &RgbaImage, backdrop: &Backdrop) -> f32 {
    find(frame, backdrop, &contrasts(frame, backdrop), f32::INFINITY).map_or(0.0, |(pixels, _)| pixels.len() as f32)
}

/// None if nothing stands out.
pub(super) fn cut_out(frame: &RgbaImage, backdrop: &Backdrop, pixels_per_texel: f32) -> Option<Sprite> {
    let (contrasts, texel) = (contrasts(frame, backdrop), pixels_per_texel.powi(2));
    let (pixels, camouflaged) = find(frame, backdrop, &contrasts, LEAST_SHADOW * texel)?;
    let area = Area::round(pixels.iter().copied())?.grown(1, contrasts.area);
    let mut mask = Grid::new(area, |_| false);
    pixels.into_iter().for_each(|pixel| mask.set(pixel, true));
    let is_opaque = !matches!(backdrop, Backdrop::Transparent);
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

/// Of a pixel near the outline, which video smears over several: its contrast over that a little further in. It is never
/// less than that of a pixel further out, or a strong colour inside would dent the outline.
fn coverage(pixel: IVec2, mask: &Grid<bool>, contrasts: &Grid<f32>) -> f32 {
    let around = Area { low: pixel - 4, end: pixel + 5 }.every(1).filter(|&at| mask.has(at));
    let inwards = around.map(|at| at - pixel).sum::<IVec2>().as_vec2().normalize_or_zero();
    let at = |steps: i32| contrasts.get(pixel + (inwards * steps as f32).round().as_ivec2()).unwrap_or(0.0);
    let share = |steps: i32| at(steps) / at(steps + 1).max(at(steps + 2)).max(DIFFERENT);
    (-2..=0).map(share).fold(0.0, f32::max).min(1.0)
}

/// A shadow is the backdrop, darker, low in the picture. Grey shoes are too, but do not fade into it, nor lie as wide.
fn remove_shadow(mask: &mut Grid<bool>, frame: &RgbaImage, behind: &Grid<Option<Vec3A>>, least_area: f32) {
    let Some(all) = Area::round(figure_in(mask)) else { return };
    // Camouflaged legs may part the shadow from the rest.
    let top = (all.end.y - (FLOOR * all.size().y as f32) as i32 - 3).max(mask.area.low.y);
    let floor = Area { low: mask.area.low.with_y(top), ..mask.area };
    let is_darkened = |at| behind.get(at).flatten().is_some_and(|lit| tint(colour(frame, at), lit) < 0.75 * DIFFERENT);
    let is_soft = |one, other| colour(frame, one).distance(colour(frame, other)) < SOFT;
    for region in Grid::new(floor, |at| !mask.has(at) || is_darkened(at)).regions(is_soft) {
        let is_wide = || Area::round(region.iter().copied()).is_some_and(|it| it.size().x > it.size().y);
        let fades = 4 * region.iter().filter(|&&at| !mask.has(at)).count() > region.len();
        if fades || (region.len() as f32 > least_area && is_wide()) {
            region.into_iter().for_each(|pixel| mask.set(pixel, false));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trousers_of_nearly_the_backdrops_colour_are_kept_and_the_shadow_under_them_is_not() {
        const LIT: Vec3A = Vec3A::new(120.0, 90.0, 80.0);
        let figure = Area { low: IVec2::new(60, 20), end: IVec2::new(100, 140) };
        let seen = |at: IVec2| {
            let from_feet = ((at - IVec2::new(80, 138)).as_vec2() / glam::Vec2::new(55.0, 16.0)).length();
            let texel = (at / 5).element_sum() % 2;
            match figure.contains(at) {
                true if at.y < 90 => Vec3A::new(40.0, 160.0, 60.0),
                true => LIT * [0.9, 0.96][texel as usize] - Vec3A::Z * 9.0,
                false => LIT * (0.65 + 0.35 * from_feet.min(1.0)),
            }
        };
        let frame = RgbaImage::from_fn(160, 170, |x, y| {
            Rgba(seen(UVec2::new(x, y).as_ivec2()).extend(255.0).to_array().map(|it| it as u8))
        });
        let sprite = cut_out(&frame, &Backdrop::Picture(Grid::new(whole(&frame), |_| Some(LIT))), 5.0).unwrap();
        let solid = sprite.image.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] >= 128);
        let solid: Vec<IVec2> = solid.map(|(x, y, _)| (sprite.corner + UVec2::new(x, y)).as_ivec2()).collect();
        assert_eq!(Area::round(solid.iter().copied()), Some(figure));
        assert!(solid.len() > 40 * 118, "{}", solid.len());
    }
}
