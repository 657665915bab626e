//! A first look at every frame, for what can be told without posing anything.

use std::ops::Range;

use glam::{Mat3A, UVec2, Vec2, Vec3A};
use image::RgbaImage;
use rayon::prelude::*;

use super::progress::Progress;
use crate::camera::Lens;
use crate::{Capture, Error, FileProblem, Thumbnail};

/// Square model pixels that the figure covers from an average direction, with its limbs a little apart.
const TYPICAL_AREA: f32 = 305.0;

/// What the outlines of one tick show.
pub(super) struct TickSurvey {
    pub thumbnail: Thumbnail,
    /// Roughly the middle of the figure, in the capture's world.
    pub centre: Vec3A,
    /// World units in a model pixel, to within about a tenth. It is highest where the least is hidden.
    pub scale: f32,
}

pub(super) fn frames(capture: &Capture, tick: usize) -> Result<Vec<RgbaImage>, Error> {
    (0..capture.views().len())
        .into_par_iter()
        .map(|view| capture.frame(view, tick))
        .collect::<Vec<_>>()
        .into_iter()
        .collect()
}

pub(super) fn survey(capture: &Capture, ticks: Range<usize>, progress: &Progress) -> Result<Vec<TickSurvey>, Error> {
    let surveys: Vec<_> =
        ticks.into_par_iter().map(|tick| progress.advance(0.1).and_then(|()| survey_tick(capture, tick))).collect();
    surveys.into_iter().collect()
}

fn survey_tick(capture: &Capture, tick: usize) -> Result<TickSurvey, Error> {
    let frames = frames(capture, tick)?;
    let size = UVec2::from(capture.size()).as_vec2();
    let outlines =
        frames.iter().zip(capture.views()).map(|(frame, view)| (Lens::new(&view.camera, size, 1.0), silhouette(frame)));
    let seen: Vec<(Lens, (f32, Vec2))> = outlines.filter(|(_, (area, _))| *area >= 4.0).collect();
    if seen.len() < 2 {
        let empty = frames.iter().position(|frame| silhouette(frame).0 < 4.0).unwrap_or(0);
        return Err(Error::file(&capture.frame_path(empty, tick), FileProblem::EmptyFrame));
    }

    // The point nearest to the lines of sight through the silhouettes' centres.
    let (mut normal, mut right) = (Mat3A::ZERO, Vec3A::ZERO);
    for (lens, (_, middle)) in &seen {
        let point = lens.unproject(*middle, 1.0);
        let along = lens.towards_eye(point);
        let across = Mat3A::IDENTITY - Mat3A::from_cols(along * along.x, along * along.y, along * along.z);
        (normal, right) = (normal + across, right + across * point);
    }
    let centre = (normal.determinant() > 1e-3).then(|| normal.inverse() * right);
    let in_front = |centre: &Vec3A| seen.iter().all(|(lens, _)| lens.project(*centre).w > 0.0);
    let Some(centre) = centre.filter(in_front) else {
        return Err(Error::file(&capture.folder().join("views.json"), FileProblem::CamerasDiverge));
    };
    let area = seen.iter().map(|(lens, (area, _))| area / lens.pixels_per_unit(centre).powi(2)).sum::<f32>()
        / seen.len() as f32;
    Ok(TickSurvey { thumbnail: Thumbnail::new(&frames), centre, scale: (area / TYPICAL_AREA).sqrt() })
}

/// Its area in pixels, and its centre.
pub(super) fn silhouette(frame: &RgbaImage) -> (f32, Vec2) {
    let covered = frame.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] >= 128);
    let [count, x, y] = covered
        .fold([0u64; 3], |[count, sum_x, sum_y], (x, y, _)| [count + 1, sum_x + u64::from(x), sum_y + u64::from(y)]);
    (count as f32, Vec2::new(x as f32, y as f32) / count.max(1) as f32 + 0.5)
}
