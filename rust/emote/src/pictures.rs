//! Pictures for checking a fit by eye.

use glam::{UVec2, Vec2, Vec4Swizzles};
use image::{Rgba, RgbaImage, imageops};
use understudy_figure::{Figure, Model, Skin};

use crate::camera::Lens;
use crate::{Capture, Cycle, Error, Lighting, Measurement, render};

const BACKGROUND: Rgba<u8> = Rgba([104, 108, 122, 255]);
const CAPTURED: Rgba<u8> = Rgba([255, 70, 160, 255]);
const FITTED: Rgba<u8> = Rgba([60, 235, 255, 255]);
const AGREED: Rgba<u8> = Rgba([255; 4]);
/// Pixels along a side of a tiled picture. Tiles shrink to fit.
const LARGEST_SHEET: u32 = 4096;

/// A capture beside what was measured in it.
pub struct Review<'a> {
    capture: &'a Capture,
    measurement: &'a Measurement,
    model: Model,
}

impl<'a> Review<'a> {
    pub fn new(capture: &'a Capture, skin: &Skin, measurement: &'a Measurement) -> Self {
        Self { capture, measurement, model: Model::new(skin.clone()) }
    }

    /// Our figure as `view` would see it at the capture's `tick`. A loop is known past its first period.
    pub fn render(&self, view: usize, tick: usize) -> Result<RgbaImage, Error> {
        let Measurement { ticks, cycle, units_per_px, filmed, .. } = self.measurement;
        let first = ticks.first().map_or(0, |first| first.tick);
        let in_first_period = |index: usize| match cycle.filter(|_| index >= ticks.len()) {
            Some(Cycle { lead_in, length }) => {
                (lead_in + ((index - lead_in) as f32 % length).round() as usize).min(ticks.len() - 1)
            }
            None => index,
        };
        let measured = tick.checked_sub(first).and_then(|index| ticks.get(in_first_period(index)));
        let measured =
            measured.ok_or_else(|| Error::file(self.capture.folder(), self.measurement.not_measured(tick)))?;
        let known = self.capture.view(view)?.camera;
        Ok(render(
            &self.model,
            &Figure::new(&measured.pose).scaled(*units_per_px),
            &filmed.as_ref().map_or(known, |filmed| filmed.camera_at((tick - first) as f32 + measured.delay)),
            self.capture.size(),
            Lighting::default(),
        ))
    }

    /// The frame, dimmed, with its outline in pink, ours in blue, and white where they agree.
    pub fn overlay(&self, view: usize, tick: usize) -> Result<RgbaImage, Error> {
        let (ours, frame) = (self.render(view, tick)?, self.capture.frame(view, tick)?);
        Ok(RgbaImage::from_fn(frame.width(), frame.height(), |x, y| {
            match (is_outline(&frame, x, y), is_outline(&ours, x, y)) {
                (true, true) => AGREED,
                (true, false) => CAPTURED,
                (false, true) => FITTED,
                (false, false) => {
                    Rgba([frame[(x, y)][0] / 2, frame[(x, y)][1] / 2, frame[(x, y)][2] / 2, frame[(x, y)][3]])
                }
            }
        }))
    }

    /// The frame, our render and their outlines, cropped alike to where the figure is in that view at any time.
    pub fn close_ups(&self, view: usize, tick: usize) -> Result<[RgbaImage; 3], Error> {
        const MARGIN: f32 = 4.0;
        let Measurement { ticks, units_per_px, filmed, is_slim, .. } = self.measurement;
        let (known, size) = (self.capture.view(view)?.camera, UVec2::from(self.capture.size()).as_vec2());
        let (mut low, mut high) = (size, Vec2::ZERO);
        for (index, measured) in ticks.iter().enumerate().step_by(ticks.len().div_ceil(50)) {
            let lens = Lens::new(&filmed.as_ref().map_or(known, |it| it.camera_at(index as f32)), size, *units_per_px);
            for point in Figure::new(&measured.pose).landmarks(*is_slim).into_iter().map(Into::into) {
                let (seen, margin) = (lens.project(point), MARGIN * lens.pixels_per_unit(point));
                (low, high) = (low.min(seen.xy() / seen.w - margin), high.max(seen.xy() / seen.w + margin));
            }
        }
        let (low, size) = (low.min(size - 1.0).as_uvec2(), (high - low.max(Vec2::ZERO)).as_uvec2().max(UVec2::ONE));
        let whole = [self.capture.frame(view, tick)?, self.render(view, tick)?, self.overlay(view, tick)?];
        Ok(whole.map(|picture| imageops::crop_imm(&picture, low.x, low.y, size.x, size.y).to_image()))
    }

    /// Every view's frame with our render to its right.
    pub fn compare_all(&self, tick: usize) -> Result<RgbaImage, Error> {
        let picture = |at: usize| {
            self.render(at / 2, tick)
                .and_then(|ours| if at % 2 == 1 { Ok(ours) } else { self.capture.frame(at / 2, tick) })
        };
        tile(self.capture, 2 * self.capture.views().len(), 8, picture)
    }

    pub fn overlay_all(&self, tick: usize) -> Result<RgbaImage, Error> {
        tile(self.capture, self.capture.views().len(), 5, |view| self.overlay(view, tick))
    }
}

impl Capture {
    /// Every frame: a row for each tick, and a column for each view.
    pub fn sheet(&self) -> Result<RgbaImage, Error> {
        let views = self.views().len();
        tile(self, views * self.tick_count(), if views == 1 { 10 } else { views }, |at| {
            self.frame(at % views, at / views)
        })
    }
}

fn is_outline(image: &RgbaImage, x: u32, y: u32) -> bool {
    let is_covered = |x: u32, y: u32| image.get_pixel_checked(x, y).is_some_and(|pixel| pixel[3] >= 128);
    is_covered(x, y)
        && ![(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)]
            .into_iter()
            .all(|(x, y)| is_covered(x, y))
}

fn tile(
    capture: &Capture,
    count: usize,
    columns: usize,
    picture: impl Fn(usize) -> Result<RgbaImage, Error>,
) -> Result<RgbaImage, Error> {
    let (columns, rows) = (columns.min(count) as u32, count.div_ceil(columns) as u32);
    let [width, height] = capture.size();
    let shrink = (columns * width).max(rows * height).div_ceil(LARGEST_SHEET);
    let (width, height) = ((width / shrink).max(1), (height / shrink).max(1));
    let mut sheet = RgbaImage::from_pixel(columns * width, rows * height, BACKGROUND);
    for at in 0..count as u32 {
        let tile = imageops::thumbnail(&picture(at as usize)?, width, height);
        imageops::overlay(&mut sheet, &tile, (at % columns * width).into(), (at / columns * height).into());
    }
    Ok(sheet)
}
