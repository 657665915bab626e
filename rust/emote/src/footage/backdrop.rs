//! What is behind the figure. A figure hides the same pixels for most of the time, so those are never seen, and have to
//! be inferred: from a polynomial through a plain or graded background, and otherwise as [`scenery`].

use glam::{IVec2, UVec2, Vec3A};
use image::RgbaImage;
use nalgebra::{SMatrix, SVector};

use super::mask::{Area, Grid};
use super::scenery;

/// Colours, from 0 to 255 a channel, that are this far apart are different, whatever compression has done.
pub(super) const DIFFERENT: f32 = 16.0;
/// The share of the pixels along an edge that a graded background must explain.
const EXPLAINED: f32 = 0.85;
/// What fills more than this share of its bounds is no figure.
const PANEL: f32 = 0.9;
/// Every product of X and Y up to the fourth degree.
const TERMS: usize = 15;

pub(super) enum Backdrop {
    Transparent,
    /// The figure is nowhere outside its area. None where the figure always is.
    Picture(Grid<Option<Vec3A>>),
}

pub(super) fn colour(frame: &RgbaImage, pixel: IVec2) -> Vec3A {
    let [red, green, blue, _] = frame[(pixel.x as u32, pixel.y as u32)].0.map(f32::from);
    Vec3A::new(red, green, blue)
}

pub(super) fn whole(frame: &RgbaImage) -> Area {
    Area { low: IVec2::ZERO, end: UVec2::from(frame.dimensions()).as_ivec2() }
}

/// Such as the viewer on a page.
pub(super) fn is_panel(region: &[IVec2]) -> bool {
    Area::round(region.iter().copied())
        .is_some_and(|it| region.len() as f32 > PANEL * it.size().element_product() as f32)
}

impl Backdrop {
    pub(super) fn behind(samples: &[RgbaImage]) -> Self {
        let (first, all) = (&samples[0], whole(&samples[0]));
        if 10 * first.pixels().filter(|pixel| pixel[3] < 128).count() > first.pixels().len() {
            return Self::Transparent;
        }
        let moves = |at| samples.iter().any(|frame| colour(frame, at).distance(colour(first, at)) > 2.0 * DIFFERENT);
        let moving = Grid::new(all, moves).opened().regions(|_, _| true).into_iter().max_by_key(Vec::len);
        let moving = moving.and_then(Area::round).unwrap_or(all);
        // A screen recording has a page round the viewer, so ever smaller areas are tried.
        let reach = |share: f32| moving.grown((share * moving.size().max_element() as f32) as i32, all);
        let areas = [all].into_iter().chain([2.0, 1.2, 0.8, 0.5, 0.3, 0.15].map(reach));
        let scenery = || scenery::behind(samples, moving, [reach(0.7), reach(1.5), reach(3.0), all]);
        let is_the_page = |behind: &Grid<Option<Vec3A>>| {
            let differs = |at| behind.get(at).flatten().is_some_and(|lit| lit.distance(colour(first, at)) > DIFFERENT);
            let regions = Grid::new(behind.area, differs).regions(|_, _| true).into_iter();
            regions
                .filter(|it| it.iter().any(|&at| moving.contains(at)))
                .max_by_key(Vec::len)
                .is_some_and(|it| is_panel(&it))
        };
        let mut graded = areas.into_iter().filter_map(|area| graded(first, area));
        Self::Picture(graded.find(|behind| !is_the_page(behind)).unwrap_or_else(scenery))
    }
}

fn graded(frame: &RgbaImage, area: Area) -> Option<Grid<Option<Vec3A>>> {
    let terms = |pixel: IVec2| {
        let at = 2.0 * (pixel - area.low).as_vec2() / area.size().as_vec2() - 1.0;
        let products =
            (0..=4).flat_map(|degree| (0..=degree).map(move |of_x| at.x.powi(of_x) * at.y.powi(degree - of_x)));
        SVector::<f32, TERMS>::from_iterator(products)
    };
    let at = |fit: &SMatrix<f32, 3, TERMS>, pixel| Vec3A::from_slice((fit * terms(pixel)).as_slice());
    let miss = |fit: &SMatrix<f32, 3, TERMS>, pixel| at(fit, pixel).distance(colour(frame, pixel));
    let points = area.every((area.size().max_element() as usize / 80).max(1));
    let inside = area.grown(-area.size().min_element() / 16 - 1, area);
    let rim = points.clone().filter(|&pixel| !inside.contains(pixel));

    // The rim is fitted first, and then all that agrees with it. High degrees are held back where nothing needs them.
    let mut fit = SMatrix::<f32, 3, TERMS>::zeros();
    for (round, reach) in [1000.0, 40.0, 20.0, 10.0, 8.0, 5.0, 4.0, 4.0].into_iter().enumerate() {
        let holding = SVector::<f32, TERMS>::from_fn(|term, _| if term < 3 { 1e-4 } else { 0.05 });
        let (mut stiffness, mut force) = (SMatrix::from_diagonal(&holding), SMatrix::<f32, TERMS, 3>::zeros());
        for pixel in points.clone().filter(|&pixel| round >= 4 || !inside.contains(pixel)) {
            let weight = (1.0 + (miss(&fit, pixel) / reach).powi(2)).powi(-2);
            stiffness.ger(weight, &terms(pixel), &terms(pixel), 1.0);
            force.ger(weight, &terms(pixel), &SVector::from(colour(frame, pixel).to_array()), 1.0);
        }
        fit = stiffness.cholesky()?.solve(&force).transpose();
    }
    let explained = rim.clone().filter(|&pixel| miss(&fit, pixel) < DIFFERENT / 2.0).count();
    (explained as f32 >= EXPLAINED * rim.count() as f32).then(|| Grid::new(area, |pixel| Some(at(&fit, pixel))))
}
