//! The skin that comes with Understudy: a stagehand in a waistcoat. No two sides of a limb look alike.

use image::{Rgba, RgbaImage};

use crate::{Model, Part, Skin};

const SKIN: [u8; 3] = [214, 160, 122];
const HAIR: [u8; 3] = [74, 44, 32];
const SHIRT: [u8; 3] = [236, 230, 216];
const WAISTCOAT: [u8; 3] = [32, 118, 128];
const TROUSERS: [u8; 3] = [58, 66, 104];
const ORANGE: [u8; 3] = [240, 128, 48];
const GOLD: [u8; 3] = [238, 196, 84];
const DARK: [u8; 3] = [38, 34, 40];

/// The sides of a box, in the order that the model has them.
const TOP: usize = 0;
const BOTTOM: usize = 1;
const RIGHT: usize = 2;
const FRONT: usize = 3;
const LEFT: usize = 4;
const BACK: usize = 5;

impl Skin {
    pub fn builtin() -> Self {
        let blank =
            || Self::from_image(RgbaImage::from_pixel(64, 64, Rgba([1, 1, 1, 255]))).expect("it is 64 texels square");
        let mut image = RgbaImage::new(64, 64);
        for face in Model::new(blank()).faces() {
            let corner = face.skin_corner.as_uvec2();
            for (x, y) in face.texels() {
                // A little grain, as cloth has.
                let grain = 1.0 - ((x * 7 + y * 13 + x * y) % 5) as f32 * 0.02;
                let [red, green, blue] = paint(face.part, face.side, x - corner.x, y - corner.y)
                    .map(|value| (f32::from(value) * grain) as u8);
                image[(x, y)] = Rgba([red, green, blue, 255]);
            }
        }
        Self::from_image(image).expect("it is 64 texels square")
    }
}

fn paint(part: Part, side: usize, x: u32, y: u32) -> [u8; 3] {
    let (outer, trim) = if part.pivot().x > 0.0 { (LEFT, GOLD) } else { (RIGHT, ORANGE) };
    match part {
        Part::Head => match (side, x, y) {
            (BOTTOM, ..) => SKIN,
            (TOP, ..)
            | (_, _, 0..=1)
            | (BACK, _, 0..=6)
            | (RIGHT, 0..=3, 0..=5)
            | (LEFT, 4..=7, 0..=5)
            | (FRONT, 0 | 5..=7, 2) => HAIR,
            (FRONT, 1 | 6, 4) => SHIRT,
            (FRONT, 2 | 5, 4) => WAISTCOAT,
            (FRONT, 3 | 4, 6) => [168, 92, 80],
            _ => SKIN,
        },
        Part::Torso | Part::Body => match (side, x, y) {
            (BOTTOM, ..) | (RIGHT..=BACK, _, 11) => TROUSERS,
            (FRONT, 3 | 4, 10) | (BACK, 2..=5, 3) | (BACK, 3 | 4, 2..=5) => GOLD,
            (RIGHT..=BACK, _, 10) => DARK,
            (FRONT, 2..=5, 0) | (FRONT, 3 | 4, 1) => ORANGE,
            (FRONT, 2..=5, 1..=2) | (FRONT, 3 | 4, 3..=4) => SHIRT,
            _ => WAISTCOAT,
        },
        _ if part.is_arm() => match (side, x, y) {
            (BOTTOM, ..) | (RIGHT..=BACK, _, 9..) => SKIN,
            (TOP, ..) | (BACK, 1 | 2, 5..=6) => WAISTCOAT,
            (_, _, 8) => trim,
            (_, 1 | 2, 1..=3) if side == outer => trim,
            (FRONT, _, 7) => TROUSERS,
            _ => SHIRT,
        },
        _ => match (side, x, y) {
            (BOTTOM, ..) => HAIR,
            (FRONT, _, 11) => SHIRT,
            (RIGHT..=BACK, _, 10..) => DARK,
            (FRONT, 1 | 2, 5..=6) => WAISTCOAT,
            (_, 1, _) if side == outer => trim,
            (BACK, 1 | 2, 1..=2) => [112, 122, 168],
            _ => TROUSERS,
        },
    }
}
