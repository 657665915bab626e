//! A GIF's few colours are often mixed in dots, which would pass for outlines and texels.

use image::{RgbaImage, imageops};

use super::backdrop::{DIFFERENT, colour, whole};

/// Pixels: the deviation of the blur that blends the dots.
const BLUR: f32 = 1.1;

/// Whether a fifth of its pixels differ from the mean of the two beside them. Texels have far fewer edges.
pub(super) fn is_in(frame: &RgbaImage) -> bool {
    let (pixels, step) = (whole(frame).grown(-1, whole(frame)).every(3), glam::IVec2::X);
    let is_dot =
        |&at: &_| colour(frame, at).distance(colour(frame, at - step).midpoint(colour(frame, at + step))) > DIFFERENT;
    frame.pixels().all(|pixel| pixel[3] == u8::MAX) && 5 * pixels.clone().filter(is_dot).count() > pixels.count()
}

pub(super) fn blended(frame: &RgbaImage) -> RgbaImage {
    imageops::blur(frame, BLUR)
}
