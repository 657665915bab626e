//! Gathering an unknown skin from posed frames. Its colours are as the frames have them, with their light.

use glam::{Vec3A, Vec4};
use image::{Rgba, RgbaImage};
use rayon::prelude::*;
use understudy_figure::{Face, Figure, Model, Part, Skin};

use super::setting::{Posed, Setting, Stage};
use crate::Error;
use crate::measure::bands::{BANDS, Bands, band};
use crate::measure::observation::Detail;
use crate::render::{Raster, SUBTEXELS, TEXTURE_SIDE};

/// The most frames that are looked at, and the pixels in one that show a texel well.
const MOST_FRAMES: usize = 24;
const ENOUGH_PIXELS: f32 = 3.0;
/// How far a texel that was never seen is taken to be like those round its row of the box.
const GUESSED: f32 = 0.3;
/// And how far any texel is taken to be like its band, if that is all of one colour.
const BANDED: f32 = 0.5;
/// Colours that differ by this much from frame to frame are half unknown.
const UNSTEADY: f32 = 0.1;

pub(super) struct Gathered {
    pub skin: Skin,
    /// By texel, from 0 to 1.
    pub known: Vec<f32>,
}

impl Gathered {
    /// The face's texels that were seen, as square roots, with their columns and rows.
    pub(super) fn seen(&self, face: &Face) -> Vec<(u32, u32, Vec3A)> {
        let corner = face.skin_corner.as_uvec2();
        let colour = |at| Vec3A::from_vec4(Vec4::from(self.skin.image()[at].0.map(f32::from)) / 255.0).map(f32::sqrt);
        let seen = face.texels().filter(|&at| self.known[index(at)] > GUESSED);
        seen.map(|at| (at.0 - corner.x, at.1 - corner.y, colour(at))).collect()
    }

    /// The head has none.
    pub(super) fn bands(&self) -> Bands {
        let (model, mut texels) = (Model::new(self.skin.clone()), [const { Vec::new() }; BANDS]);
        for face in model.faces().iter().filter(|face| face.part != Part::Head) {
            for (_, row, colour) in self.seen(face) {
                texels[band(&model, face, row)].push(colour.extend(1.0) * ENOUGH_PIXELS);
            }
        }
        Bands(texels.map(|texels| consensus(texels.iter().copied())).map(|(colour, sureness)| colour.extend(sureness)))
    }
}

/// Each with its band and its box.
fn texels(model: &Model) -> impl Iterator<Item = (usize, (u32, u32), Part)> {
    let of_face = move |face| {
        Face::texels(face).map(move |at| (band(model, face, at.1 - face.skin_corner.y as u32), at, face.part))
    };
    model.faces().iter().flat_map(of_face)
}

/// With the square of the `colour`. A hole stays one.
fn paint(texel: &mut Rgba<u8>, colour: Vec3A) {
    texel.0[..3].copy_from_slice(&(colour * colour * 255.0).round().to_array().map(|it| it as u8));
}

fn index((x, y): (u32, u32)) -> usize {
    (64 * y + x) as usize
}

pub(super) fn blank(setting: &Setting) -> Skin {
    let grey =
        |size| RgbaImage::from_fn(size, size, |x, y| Rgba([128, 128, 128, if (x, y) == (0, 0) { 0 } else { 255 }]));
    let full = Model::new(Skin::from_image(grey(64)).expect("it is 64 texels square").with_slim_arms(setting.is_slim));
    let mut image = full.skin().image().clone();
    for face in full.faces().iter().filter(|face| face.is_overlay) {
        let is_worn = |at: (u32, u32)| match face.part {
            Part::Head => setting.hair.covers(face, at.into()),
            part => setting.is_clothed[part as usize],
        };
        face.texels().filter(|&at| !is_worn(at)).for_each(|at| image[at][3] = 0);
    }
    Skin::from_image(image).expect("it is 64 texels square")
}

/// A [`blank`] skin in the setting's bands.
pub(super) fn banded(setting: &Setting) -> Gathered {
    let model = Model::new(blank(setting));
    let (mut image, mut known) = (model.skin().image().clone(), vec![0.0; 64 * 64]);
    for (band, at) in texels(&model).map(|(band, at, _)| (setting.bands.0[band], at)).filter(|(band, _)| band.w > 0.0) {
        paint(&mut image[at], Vec3A::from_vec4(band));
        known[index(at)] = BANDED * band.w;
    }
    Gathered { skin: Skin::from_image(image).expect("it is 64 texels square"), known }
}

/// `stage` has the figure in a [`banded`] skin.
pub(super) fn gather(stage: &Stage, posed: &Posed) -> Result<Gathered, Error> {
    let (model, some) = (&stage.calibration.model, posed.par_iter().step_by(posed.len().div_ceil(MOST_FRAMES)));
    let looks: Vec<Vec<Vec4>> = some.map(|(index, figure)| look(stage, *index, figure)).collect::<Result<_, _>>()?;
    let (mut colours, mut known): (Vec<Vec3A>, Vec<f32>) =
        (0..64 * 64).map(|texel| consensus(looks.iter().map(|look| look[texel]).filter(|sum| sum.w > 0.0))).unzip();

    let mut rows = [Vec4::ZERO; BANDS];
    texels(model).for_each(|(row, at, _)| rows[row] += colours[index(at)].extend(1.0) * known[index(at)]);
    let mut image = model.skin().image().clone();
    for (row, at, part) in texels(model) {
        if known[index(at)] < GUESSED && rows[row].w > 0.0 {
            colours[index(at)] = Vec3A::from_vec4(rows[row] / rows[row].w);
            known[index(at)] = if part == Part::Head { GUESSED / 2.0 } else { GUESSED };
        }
        paint(&mut image[at], colours[index(at)]);
    }
    Ok(Gathered { skin: Skin::from_image(image).expect("it is 64 texels square"), known })
}

/// By texel, the sum of the pixels that show it, and in W their number. Those near its edge count for little.
fn look(stage: &Stage, tick: usize, figure: &Figure) -> Result<Vec<Vec4>, Error> {
    let (observation, model) = (stage.observe(tick)?, &stage.calibration.model);
    let picture = &observation.pictures(Detail::Fine)[0];
    let (raster, mut sums) =
        (Raster::new(&model.quads(figure), model.skin(), &picture.lens), vec![Vec4::ZERO; 64 * 64]);
    for (pixel, fragment) in picture.pixels().map(|pixel| (pixel, raster.at(pixel))) {
        let (seen, at) = (picture.at(pixel), usize::from(fragment.subtexel));
        let [x, y] = [at % TEXTURE_SIDE, at / TEXTURE_SIDE];
        if fragment.is_some() && seen.w < -0.6 {
            let weight: f32 = [x, y]
                .map(|at| if (1..SUBTEXELS - 1).contains(&(at % SUBTEXELS)) { 1.0 } else { 0.2 })
                .iter()
                .product();
            sums[y / SUBTEXELS * 64 + x / SUBTEXELS] += seen.with_w(1.0) * weight;
        }
    }
    Ok(sums)
}

/// The colour that most frames agree on, and how sure that is.
fn consensus(sums: impl Iterator<Item = Vec4> + Clone) -> (Vec3A, f32) {
    let looks = sums.map(|sum| (Vec3A::from_vec4(sum / sum.w), (sum.w / ENOUGH_PIXELS).min(1.0)));
    let near = |middle: Vec3A, reach: f32| -> Vec4 {
        let weighted = |(colour, weight): (Vec3A, f32)| {
            colour.extend(1.0) * weight / (1.0 + (colour.distance(middle) / reach).powi(2))
        };
        looks.clone().map(weighted).sum()
    };
    let mean = |sum: Vec4| Vec3A::from_vec4(sum / sum.w.max(1e-6));
    let all = near(Vec3A::ZERO, f32::INFINITY);
    let agreed = [2.0, 1.0, 0.5, 1.0].into_iter().fold(all, |sum, reach| near(mean(sum), reach * UNSTEADY));
    (mean(agreed), agreed.w / (all.w + 0.5))
}
