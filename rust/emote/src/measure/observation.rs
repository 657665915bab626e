//! Frames and skin, prepared for comparing at three levels of detail.
//!
//! Here the world is scaled so that a unit is about a model pixel. Colours are the square roots of the stored ones,
//! which keeps a light's gain a plain factor and gives dark cloth as much say as bright.

use std::sync::OnceLock;

use glam::{IVec2, UVec2, Vec2, Vec3A, Vec4};
use image::RgbaImage;
use rayon::prelude::*;
use sdfer::{Image2d, Unorm8, esdt};
use understudy_figure::{Figure, Model};

use super::bands;
use super::grain::{Directions, Edge};
use super::priors::Priors;
use super::shading::Shading;
use super::survey::{self, TickSurvey};
use crate::camera::Lens;
use crate::render::{Raster, SUBTEXELS, TEXTURE_SIDE};
use crate::{Camera, Capture, Error};

/// Model pixels kept round a silhouette, and to which distances from it are known.
const MARGIN: f32 = 5.0;

#[derive(Clone, Copy)]
pub(super) enum Detail {
    Coarse,
    Medium,
    Fine,
}

/// Image pixels across a texel at each level.
const PIXELS_PER_TEXEL: [f32; 3] = [1.35, 2.7, 5.4];

/// The scale, the light and the prepared skin, which hold for every tick.
pub(super) struct Calibration<'a> {
    pub capture: &'a Capture,
    cameras: Vec<Camera>,
    pub priors: Priors,
    pub model: Model,
    /// By texel: which of the [bands] it lies in.
    bands: Vec<u8>,
    /// By texel, from 0 to 1: how well its colour is known. None for a skin that was given.
    known: Option<Vec<f32>>,
    /// The capture's world units in one of ours.
    pub unit: f32,
    /// The colour and strength of the light, on average.
    pub light: Vec3A,
    /// None lets each face have any shade.
    pub shading: Option<Shading>,
    /// By level of detail: the skin, blurred as a pixel of that size blurs it.
    textures: [Vec<Vec3A>; 3],
    /// Blurred further, for the search.
    pub soft_texture: Vec<Vec3A>,
}

impl<'a> Calibration<'a> {
    pub(super) fn new(capture: &'a Capture, model: Model, unit: f32) -> Self {
        let textures = PIXELS_PER_TEXEL.map(|pixels| blurred_skin(&model, 1.2 / pixels));
        let (cameras, priors) = (capture.views().iter().map(|view| view.camera).collect(), Priors::SEVERAL_CAMERAS);
        let soft_texture = blurred_skin(&model, 2.0);
        Self {
            capture,
            cameras,
            priors,
            soft_texture,
            bands: bands::of_texels(&model),
            model,
            known: None,
            unit,
            light: Vec3A::ONE,
            shading: None,
            textures,
        }
    }

    pub(super) fn of_footage(capture: &'a Capture, camera: Camera, model: Model, known: Option<Vec<f32>>) -> Self {
        Self { cameras: vec![camera], priors: Priors::ONE_CAMERA, known, ..Self::new(capture, model, 1.0) }
    }

    /// Whether the [grain](super::grain) has to make up for a skin that was not given.
    pub(super) fn uses_grain(&self) -> bool {
        self.known.is_some()
    }

    /// How far the colour of that subtexel counts.
    pub(super) fn trust(&self, subtexel: u16) -> f32 {
        self.known.as_ref().map_or(1.0, |known| known[texel(subtexel)])
    }

    pub(super) fn band(&self, subtexel: u16) -> usize {
        self.bands[texel(subtexel)].into()
    }

    /// What a known texel that matches saves over an unknown one. Without it, a box would turn its unseen side forwards.
    pub(super) fn familiarity(&self) -> f32 {
        if self.uses_grain() { 0.3 } else { 0.0 }
    }

    /// For frames that are smaller by `shrink`.
    pub(super) fn lens(&self, view: usize, shrink: u32) -> Lens {
        Lens::new(&self.cameras[view], UVec2::from(self.capture.size()).as_vec2() / shrink as f32, self.unit)
    }

    pub(super) fn texture(&self, detail: Detail) -> &[Vec3A] {
        &self.textures[detail as usize]
    }

    pub(super) fn observe(&self, tick: usize, survey: &TickSurvey) -> Result<Observation<'_>, Error> {
        Ok(self.observe_frames(survey::frames(self.capture, tick)?, survey.centre / self.unit))
    }

    pub(super) fn observe_frames(&self, frames: Vec<RgbaImage>, centre: Vec3A) -> Observation<'_> {
        Observation { calibration: self, frames, centre, by_detail: Default::default() }
    }

    pub(super) fn calibrate_light(&mut self, tick: usize, survey: &TickSurvey, figure: &Figure) -> Result<(), Error> {
        let light = self.observe(tick, survey)?.light_on(figure);
        self.light = light;
        Ok(())
    }
}

/// One tick's frames.
pub(super) struct Observation<'a> {
    pub calibration: &'a Calibration<'a>,
    frames: Vec<RgbaImage>,
    pub centre: Vec3A,
    by_detail: [OnceLock<Vec<Picture>>; 3],
}

impl Observation<'_> {
    /// The light in which `figure` has the frames' mean colour. Any pose shows about the same faces.
    pub(super) fn light_on(&self, figure: &Figure) -> Vec3A {
        let (Calibration { model, light, .. }, texture) = (self.calibration, self.calibration.texture(Detail::Medium));
        let quads = model.quads(figure);
        let (mut seen, mut drawn) = (Vec4::splat(1e-3), Vec4::splat(1e-3));
        for picture in self.pictures(Detail::Medium) {
            seen += picture.pixels.iter().filter(|pixel| pixel.w < -0.5).map(|pixel| pixel.with_w(1.0)).sum::<Vec4>();
            let fragments =
                Raster::new(&quads, model.skin(), &picture.lens).fragments.into_iter().filter(|at| at.is_some());
            drawn += fragments.map(|at| texture[usize::from(at.subtexel)].extend(1.0)).sum::<Vec4>();
        }
        let gain = Vec3A::from_vec4((seen / seen.w + 0.01) / (drawn / drawn.w + 0.01));
        // A tint is limited, so that another skin altogether is not passed off as coloured light.
        let strength = gain.element_sum() / 3.0;
        light * gain.clamp(Vec3A::splat(0.85 * strength), Vec3A::splat(1.15 * strength))
    }

    /// Makes the pictures that several threads would otherwise each make.
    pub(super) fn prepare(&self) {
        for detail in [Detail::Fine, Detail::Medium, Detail::Coarse] {
            self.pictures(detail);
        }
    }

    pub(super) fn pictures(&self, detail: Detail) -> &[Picture] {
        let slot = &self.by_detail[detail as usize];
        // Not inside `get_or_init`: a thread that waits there could be handed a job that waits for the same slot.
        slot.get().unwrap_or_else(|| {
            let pictures = (0..self.frames.len()).into_par_iter().map(|view| self.picture(view, detail)).collect();
            slot.get_or_init(|| pictures)
        })
    }

    fn picture(&self, view: usize, detail: Detail) -> Picture {
        let (frame, wanted_pixels_per_texel) = (&self.frames[view], PIXELS_PER_TEXEL[detail as usize]);
        let size = UVec2::from(frame.dimensions());
        let given = self.calibration.lens(view, 1).pixels_per_unit(self.centre);
        let shrink = ((given / wanted_pixels_per_texel).round() as u32).clamp(1, (size.min_element() / 4).max(1));
        let pixels_per_texel = (given / shrink as f32).clamp(0.05, 50.0);

        let (low, high) = bounds(frame);
        let margin = (MARGIN * pixels_per_texel).ceil() as u32;
        let is_cut = low.min_element() == 0 || high.cmpge(size).any();
        let (corner, end) =
            ((low / shrink).saturating_sub(UVec2::splat(margin)), (high / shrink + margin + 1).min(size / shrink));
        let extent = end.saturating_sub(corner).max(UVec2::ONE);
        let sums = shrunk(frame, shrink, corner, extent);

        let mut alphas: Image2d<Unorm8> = Image2d::from_fn(extent.x as usize, extent.y as usize, |x, y| {
            Unorm8::encode(sums[y * extent.x as usize + x].w)
        });
        let radius = 2.0 * margin as f32;
        // The transform writes one pixel beyond the figure, which may touch the picture's edge.
        let params = esdt::Params { pad: 1, radius, cutoff: 0.5, solidify: false, preprocess: false };
        let field = esdt::glyph_to_sdf(&mut alphas, params, None).0;
        let pixels = sums.iter().enumerate().map(|(at, sum)| {
            let distance = (0.5 - field[(1 + at % extent.x as usize, 1 + at / extent.x as usize)].decode()) * radius;
            (square_root(Vec3A::from_vec4(*sum) / sum.w.max(1e-6)) / self.calibration.light).extend(distance)
        });
        let (lens, area) =
            (self.calibration.lens(view, shrink).cropped(corner, extent), sums.iter().map(|sum| sum.w).sum());
        let mut picture = Picture {
            lens,
            pixels_per_texel,
            is_cut,
            area,
            pixels: pixels.collect(),
            edges: Vec::new(),
            directions: Vec::new(),
        };
        match detail {
            _ if !self.calibration.uses_grain() => {}
            Detail::Fine => picture.edges = picture.pixels().map(|pixel| Edge::at(&picture, pixel)).collect(),
            _ => picture.directions = Directions::seen(&self.pictures(Detail::Fine)[view], &picture),
        }
        picture
    }
}

/// One view, cropped to the figure.
pub(super) struct Picture {
    pub lens: Lens,
    pub pixels_per_texel: f32,
    /// Whether the figure runs off the frame, so that what is outside the picture is unknown.
    pub is_cut: bool,
    /// Of the silhouette, in pixels.
    pub area: f32,
    /// The colour, and in W the distance in pixels from the outline, which is negative inside.
    pub pixels: Vec<Vec4>,
    /// By pixel. Empty unless the grain counts, and can be seen.
    pub edges: Vec<Edge>,
    /// By pixel. Empty unless the grain counts, and only a finer picture can see it.
    pub directions: Vec<Directions>,
}

impl Picture {
    pub(super) fn pixels(&self) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.lens.size.as_ivec2();
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
    }

    pub(super) fn index(&self, pixel: IVec2) -> usize {
        (pixel.y * self.lens.size.x as i32 + pixel.x) as usize
    }

    /// Across and down.
    pub(super) fn gradient(&self, pixel: IVec2) -> [Vec4; 2] {
        [IVec2::X, IVec2::Y].map(|step| (self.at(pixel + step) - self.at(pixel - step)) / 2.0)
    }

    /// The nearest pixel that there is.
    pub(super) fn at(&self, pixel: IVec2) -> Vec4 {
        let size = self.lens.size.as_ivec2();
        let IVec2 { x, y } = pixel.max(IVec2::ZERO).min(size - 1);
        self.pixels[(y * size.x + x) as usize]
    }
}

fn texel(subtexel: u16) -> usize {
    let [x, y] = subtexel.to_le_bytes().map(|at| usize::from(at) / SUBTEXELS);
    64 * y + x
}

fn square_root(colour: Vec3A) -> Vec3A {
    colour.map(f32::sqrt)
}

/// Of the pixels that are not transparent; the end is past the last.
fn bounds(frame: &RgbaImage) -> (UVec2, UVec2) {
    let spans = frame.as_chunks::<4>().0.chunks_exact(frame.width() as usize).zip(0..).filter_map(|(row, y)| {
        let (first, last) = (row.iter().position(|pixel| pixel[3] > 8)?, row.iter().rposition(|pixel| pixel[3] > 8)?);
        Some((UVec2::new(first as u32, y), UVec2::new(last as u32 + 1, y + 1)))
    });
    spans
        .reduce(|(low, high), (from, to)| (low.min(from), high.max(to)))
        .unwrap_or((UVec2::ONE, UVec2::from(frame.dimensions()) - 1))
}

/// Means of blocks of `shrink` pixels square, with premultiplied alpha. `corner` and `extent` count blocks.
fn shrunk(frame: &RgbaImage, shrink: u32, corner: UVec2, extent: UVec2) -> Vec<Vec4> {
    let mut sums = vec![Vec4::ZERO; extent.element_product() as usize];
    let rows = frame.as_chunks::<4>().0.chunks_exact(frame.width() as usize).skip((corner.y * shrink) as usize);
    for (y, row) in (0..extent.y * shrink).zip(rows) {
        let blocks = row[(corner.x * shrink) as usize..].chunks(shrink as usize);
        for (sum, block) in sums[(y / shrink * extent.x) as usize..][..extent.x as usize].iter_mut().zip(blocks) {
            for pixel in block.iter().filter(|pixel| pixel[3] > 0) {
                let colour = Vec4::from(pixel.map(f32::from)) / 255.0;
                *sum += colour.with_w(1.0) * (colour.w / (shrink * shrink) as f32);
            }
        }
    }
    sums
}

/// A box blur `width` texels wide that stays within each face, and leaves out an overlay's holes.
fn blurred_skin(model: &Model, width: f32) -> Vec<Vec3A> {
    let mut texture = vec![Vec3A::ZERO; TEXTURE_SIDE * TEXTURE_SIDE];
    for face in model.faces() {
        let (low, high) = (face.skin_corner, face.skin_corner + face.skin_size);
        let subtexels = face.texels().flat_map(|texel| (0..SUBTEXELS * SUBTEXELS).map(move |at| (texel, at)));
        for ((x, y), at) in subtexels {
            let (x, y) = (x as usize * SUBTEXELS + at % SUBTEXELS, y as usize * SUBTEXELS + at / SUBTEXELS);
            let middle = (Vec2::new(x as f32, y as f32) + 0.5) / SUBTEXELS as f32;
            let (from, to) = ((middle - width / 2.0).max(low), (middle + width / 2.0).min(high));
            let mut sum = Vec4::ZERO;
            for texel in (from.y as u32..to.y.ceil() as u32)
                .flat_map(|y| (from.x as u32..to.x.ceil() as u32).map(move |x| UVec2::new(x, y)))
            {
                let colour = Vec4::from(model.skin().image()[texel.into()].0.map(f32::from)) / 255.0;
                let overlap = (to.min(texel.as_vec2() + 1.0) - from.max(texel.as_vec2())).element_product();
                sum += colour.with_w(1.0) * if face.is_overlay && colour.w < 0.5 { 0.0 } else { overlap };
            }
            texture[y * TEXTURE_SIDE + x] = square_root(Vec3A::from_vec4(sum) / sum.w.max(1e-6));
        }
    }
    texture
}
