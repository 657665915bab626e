//! A still background of any picture. What is hidden throughout is never seen, so the figure is told by its colours: those
//! that are not found round about.

use std::collections::HashSet;

use glam::{IVec2, IVec3, Vec3A};
use image::RgbaImage;

use super::backdrop::{DIFFERENT, colour, is_panel, whole};
use super::mask::{Area, Grid};

/// A larger area is needed if it shows so many times as much of the figure.
const MORE: f32 = 1.2;
/// The share of the figure's height in which a shadow is looked for, and the shares of the light that it may leave.
const FEET: f32 = 0.25;
const SHADES: [f32; 6] = [0.9, 0.82, 0.75, 0.68, 0.62, 0.56];

struct Palette(HashSet<IVec3>);

impl Palette {
    fn of(colours: impl Iterator<Item = Vec3A>) -> Self {
        Self(colours.map(Self::bin).collect())
    }

    fn bin(colour: Vec3A) -> IVec3 {
        (colour / 12.0).as_ivec3()
    }

    fn has(&self, colour: Vec3A) -> bool {
        self.0.contains(&Self::bin(colour))
    }
}

/// An area that is taken to hold the whole figure.
struct Guess {
    area: Area,
    outside: Palette,
    figure: Vec<IVec2>,
}

impl Guess {
    fn new(frame: &RgbaImage, area: Area, moving: Area) -> Self {
        let outside = Palette::of(round_about(area, whole(frame)).map(|at| colour(frame, at)));
        let is_figure = |region: &Vec<IVec2>| !is_panel(region) && region.iter().any(|&at| moving.contains(at));
        let foreign = Grid::new(area, |at| !outside.has(colour(frame, at))).opened().regions(|_, _| true);
        Self { area, outside, figure: foreign.into_iter().filter(is_figure).max_by_key(Vec::len).unwrap_or_default() }
    }
}

/// The pixels `within` that are outside the `area`, or near its edge.
fn round_about(area: Area, within: Area) -> impl Iterator<Item = IVec2> {
    let middle = area.grown(-area.size().min_element() / 25 - 1, area);
    within.every(1).filter(move |&at| !middle.contains(at))
}

/// At each pixel, the commonest of the colours that it ever has and that are also found round about. Only a hand may be
/// `moving`, so the `areas` grow.
pub(super) fn behind(samples: &[RgbaImage], moving: Area, areas: [Area; 4]) -> Grid<Option<Vec3A>> {
    let first = &samples[0];
    let guesses = areas.into_iter().map(|area| Guess::new(first, area, moving));
    let Guess { area, outside, figure } = guesses
        .reduce(|best, next| if next.figure.len() as f32 > MORE * best.figure.len() as f32 { next } else { best })
        .expect("there are four");

    // The middle of a shadow is never lit, and counts as background as it is.
    let bounds = Area::round(figure).unwrap_or(area);
    let top = bounds.end.y - (FEET * bounds.size().y as f32) as i32;
    let floor = Area { low: area.low.with_y(top), end: area.end };
    let shaded = Palette::of(round_about(area, floor).flat_map(|at| SHADES.map(|shade| colour(first, at) * shade)));
    Grid::new(area, |pixel| {
        let seen = || samples.iter().map(move |frame| colour(frame, pixel));
        let support = |own: &Vec3A| seen().filter(|other| other.distance(*own) < DIFFERENT / 2.0).count();
        let commonest = |palette: &Palette| seen().filter(|&own| palette.has(own)).max_by_key(support);
        commonest(&outside).or_else(|| commonest(&shaded).filter(|_| floor.contains(pixel)))
    })
}
