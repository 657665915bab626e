//! What a skin's colours show of a pose while they are unknown: sleeves, cuffs, belts and shoes go round their box, and
//! are alike on the left and the right. So a hand that lies on the chest cannot pass for a part of the shirt.

use glam::{Vec3A, Vec4};
use understudy_figure::{Face, Model, Part};

/// Twelve rows each of the torso, the head, the arms and the legs.
pub(super) const BANDS: usize = 48;
/// By box: what a square model pixel costs that is nothing like its band. A shirt is less regular, and a head not at all.
const WEIGHTS: [f32; 6] = [0.55, 0.0, 0.9, 0.9, 0.9, 0.9];
/// A colour this far from its band's is half unlike it, once shading of up to so much is allowed for.
const TOLERANCE: f32 = 0.08;
const SHADING: f32 = 0.1;
/// How unlike its band a pixel usually is. That costs nothing, or boxes would hide behind the head.
const USUAL: f32 = 0.15;

/// Each band's colour, and in W how alike its texels are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bands(pub [Vec4; BANDS]);

impl Bands {
    pub(super) const UNKNOWN: Self = Self([Vec4::ZERO; BANDS]);
}

/// By texel of the skin.
pub(super) fn of_texels(model: &Model) -> Vec<u8> {
    let mut bands = vec![0; 64 * 64];
    for (face, (x, y)) in model.faces().iter().flat_map(|face| face.texels().map(move |at| (face, at))) {
        bands[(64 * y + x) as usize] = band(model, face, y - face.skin_corner.y as u32) as u8;
    }
    bands
}

/// Of that `row` of a face. The ends of a box go with the rows next to them.
pub(super) fn band(model: &Model, face: &Face, row: u32) -> usize {
    let kind = [0, 1, 2, 2, 3, 3][face.part as usize];
    let end = if face.side == 0 { 0 } else { model.shape(face.part).size.y as usize - 1 };
    12 * kind + if face.side < 2 { end } else { row as usize }
}

/// What a square model pixel of a box saves if it is `seen` in a band whose colours have that `sum`, and its W for a count.
pub(super) fn gain(part: Part, seen: Vec3A, sum: Vec4) -> f32 {
    let mean = Vec3A::from_vec4(sum / sum.w);
    let shade = (seen.dot(mean) / (mean.length_squared() + 1e-4)).clamp(1.0 - SHADING, 1.0 + SHADING);
    let error = seen.distance_squared(mean * shade);
    WEIGHTS[part as usize] * (USUAL - error / (error + TOLERANCE.powi(2)))
}
