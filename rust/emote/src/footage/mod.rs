//! Frames from one camera of which nothing is known: a GIF, a video, or a folder of pictures.

mod backdrop;
mod camouflage;
mod dither;
mod mask;
mod matte;
mod reel;
mod scenery;
mod shadow;

use std::path::Path;

use glam::{Mat4, UVec2, Vec2, Vec4};
use image::{RgbaImage, imageops};
use rayon::prelude::*;
use understudy_figure::TICK;

use self::matte::{Matte, Sprite};
use self::reel::Reel;
use crate::cycle::{Cycle, Thumbnail, find_in_footage};
use crate::{Camera, Error, FileProblem};

/// Pixels along the longer side, as frames are first read, and across a texel, beyond which they are read smaller.
const LONGEST_SIDE: u32 = 1280;
const PIXELS_PER_TEXEL: f32 = 5.6;
/// Ticks. A frame that is shown for longer than this is a held pose, and no sample of a movement.
const HELD: f32 = 2.5;

/// The figure, cut out of each frame. All share one crop.
#[derive(Debug)]
pub(crate) struct Footage {
    sprites: Vec<Sprite>,
    /// For each tick, the nearest sprite, and by how many ticks that is later.
    ticks: Vec<(usize, f32)>,
    corner: UVec2,
    pub size: UVec2,
    /// Of the frames before they were cropped.
    pub whole_size: UVec2,
    /// To within about a tenth.
    pub pixels_per_texel: f32,
    pub cycle: Option<Cycle>,
}

impl Footage {
    /// `frame_rate` is that of a folder of pictures. `goes_on` cancels by returning false.
    pub(crate) fn read(path: &Path, frame_rate: f32, goes_on: &(dyn Fn() -> bool + Sync)) -> Result<Self, Error> {
        let look =
            |reel: &Reel| reel.samples().map(|samples| (Matte::of(&samples), UVec2::from(samples[0].dimensions())));
        let mut reel = Reel { path, frame_rate, longest_side: LONGEST_SIDE, goes_on };
        let (mut matte, mut whole_size) = look(&reel)?;
        if matte.pixels_per_texel > 1.25 * PIXELS_PER_TEXEL {
            reel.longest_side = (whole_size.max_element() as f32 * PIXELS_PER_TEXEL / matte.pixels_per_texel) as u32;
            (matte, whole_size) = look(&reel)?;
        }
        let pixels_per_texel = matte.pixels_per_texel;
        if pixels_per_texel < 1.0 {
            return Err(Error::file(path, FileProblem::NoFigure));
        }

        let (sprites, times) = reel.map(|frame| matte.cut_out(frame))?;
        let missing = |at: usize| Error::file(path, FileProblem::FigureLost { seconds: times[at] });
        let sprites = (0..).zip(sprites).map(|(at, sprite)| sprite.ok_or_else(|| missing(at)));
        let sprites: Vec<Sprite> = sprites.collect::<Result<_, _>>()?;
        let margin = UVec2::splat((6.0 * pixels_per_texel) as u32);
        let corner = sprites.iter().fold(whole_size, |low, it| low.min(it.corner)).saturating_sub(margin);
        let end = sprites.iter().fold(corner, |high, it| high.max(it.corner + UVec2::from(it.image.dimensions())));
        let times: Vec<f32> = times.into_iter().map(|seconds| seconds / TICK).collect();
        let size = (end + margin).min(whole_size) - corner;
        let mut footage =
            Self { ticks: nearest(&times), sprites, corner, size, whole_size, pixels_per_texel, cycle: None };

        let count = footage.sprites.len();
        let thumbnails: Vec<_> = (0..count).into_par_iter().map(|at| Thumbnail::new(&[footage.sprite(at)])).collect();
        footage.cycle = find_in_footage(&thumbnails).map(|Cycle { lead_in, length }| {
            let end = (lead_in as f32 + length).min(count as f32);
            let (before, after) = (times[end as usize], times[end.ceil() as usize]);
            let length = before + (after - before) * end.fract() - times[lead_in];
            Cycle { lead_in: times[lead_in].ceil() as usize, length: length.max(1.0) }
        });
        Ok(footage)
    }

    pub(crate) fn tick_count(&self) -> usize {
        self.ticks.len()
    }

    pub(crate) fn frame(&self, tick: usize) -> RgbaImage {
        self.sprite(self.ticks[tick.min(self.ticks.len() - 1)].0)
    }

    /// The ticks by which that tick's frame is later than the tick itself.
    pub(crate) fn delay(&self, tick: usize) -> f32 {
        self.ticks[tick].1
    }

    fn sprite(&self, index: usize) -> RgbaImage {
        let (mut frame, Sprite { corner, image }) = (RgbaImage::new(self.size.x, self.size.y), &self.sprites[index]);
        imageops::replace(&mut frame, image, (corner.x - self.corner.x).into(), (corner.y - self.corner.y).into());
        frame
    }

    /// At the origin, looking at the middle of the uncropped frame, with a `focal_length` in pixels.
    pub(crate) fn camera(&self, focal_length: f32) -> Camera {
        let (size, middle) = (self.size.as_vec2(), self.whole_size.as_vec2() / 2.0 - self.corner.as_vec2());
        let (zoom, aside) = (2.0 * focal_length / size, (1.0 - 2.0 * middle / size) * Vec2::new(1.0, -1.0));
        let depth = Vec4::new(aside.x, aside.y, -1.0, -1.0);
        let projection = Mat4::from_cols(Vec4::X * zoom.x, Vec4::Y * zoom.y, depth, Vec4::Z * -2.0);
        Camera { world_to_camera: Mat4::IDENTITY, projection }
    }
}

/// `times` are those at which each frame begins, and then the last ends.
fn nearest(times: &[f32]) -> Vec<(usize, f32)> {
    let (frames, end) = (&times[..times.len() - 1], times[times.len() - 1]);
    let of_tick = |tick: f32| {
        let shown = frames.partition_point(|&time| time <= tick + 1e-3) - 1;
        if times[shown + 1] - times[shown] > HELD {
            return (shown, 0.0);
        }
        let is_next_nearer = frames.get(shown + 1).is_some_and(|next| next - tick < tick - frames[shown] - 1e-3);
        let frame = shown + usize::from(is_next_nearer);
        (frame, frames[frame] - tick)
    };
    (0..((end - 0.01).ceil() as usize).max(1)).map(|tick| of_tick(tick as f32)).collect()
}
