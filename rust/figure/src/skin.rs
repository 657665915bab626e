//! Player skins: classic, slim and legacy.

use image::{GenericImageView, Rgba, RgbaImage, imageops};

/// Left, top, width and height, in texels.
type Area = [u32; 4];

/// The columns that three-pixel arms leave unused.
const UNUSED_WHEN_SLIM: [Area; 4] = [[50, 16, 2, 4], [54, 20, 2, 12], [42, 48, 2, 4], [46, 52, 2, 12]];
const OVERLAYS: [Area; 4] = [[32, 0, 32, 16], [0, 32, 64, 16], [0, 48, 16, 16], [48, 48, 16, 16]];
/// Each face of a limb within its 16 texels square, and how far right its mirror image goes.
const LIMB_FACES: [(Area, i64); 6] = [
    ([4, 0, 4, 4], 0),
    ([8, 0, 4, 4], 0),
    ([0, 4, 4, 12], 8),
    ([4, 4, 4, 12], 0),
    ([8, 4, 4, 12], -8),
    ([12, 4, 4, 12], 0),
];

/// An image of a size that no skin has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is {width}×{height}, and a skin is 64×64 or 64×32. Use the skin's own PNG, not a picture of it")]
pub struct NotASkin {
    pub width: u32,
    pub height: u32,
}

/// A 64×64 skin, and the width of the arms that it was drawn for.
#[derive(Clone, Debug, PartialEq)]
pub struct Skin {
    image: RgbaImage,
    is_slim: bool,
}

impl Skin {
    /// Takes 64×64, the legacy 64×32, or a multiple of either. The arms' width is told from the image.
    pub fn from_image(image: RgbaImage) -> Result<Self, NotASkin> {
        let (width, height) = image.dimensions();
        if width == 0 || width % 64 != 0 || (height != width && 2 * height != width) {
            return Err(NotASkin { width, height });
        }
        let given = if width == 64 { image } else { shrunk(&image, width / 64) };
        let mut image = RgbaImage::new(64, 64);
        imageops::replace(&mut image, &given, 0, 0);
        if given.height() == 32 {
            mirror_limb(&mut image, [0, 16], [16, 48]);
            mirror_limb(&mut image, [40, 16], [32, 48]);
        }
        // An image without transparency has no overlays: they would hide everything else.
        if given.pixels().all(|texel| texel[3] == 255) {
            texels(&OVERLAYS).for_each(|(x, y)| image[(x, y)][3] = 0);
        }
        let unused: Vec<[u8; 4]> = texels(&UNUSED_WHEN_SLIM).map(|at| image[at].0).collect();
        let is_blank = |blank: [u8; 4]| unused.iter().all(|texel| *texel == blank);
        let is_slim = given.height() == 64
            && (unused.iter().any(|texel| texel[3] < 255) || is_blank([0, 0, 0, 255]) || is_blank([255; 4]));
        Ok(Self { image, is_slim })
    }

    /// For when the arms' width is known from elsewhere.
    pub fn with_slim_arms(mut self, is_slim: bool) -> Self {
        // The image is all that a capture stores, so it has to tell the same.
        if is_slim {
            texels(&UNUSED_WHEN_SLIM).for_each(|at| self.image[at].0 = [0; 4]);
        } else if self.is_slim {
            texels(&UNUSED_WHEN_SLIM).for_each(|at| self.image[at][3] = 255);
            self.image[(50, 16)][2] ^= 1;
        }
        Self { is_slim, ..self }
    }

    pub fn image(&self) -> &RgbaImage {
        &self.image
    }

    pub fn is_slim(&self) -> bool {
        self.is_slim
    }
}

/// Each texel is the mean of its own block alone, and is there if most of that is.
fn shrunk(image: &RgbaImage, factor: u32) -> RgbaImage {
    RgbaImage::from_fn(image.width() / factor, image.height() / factor, |x, y| {
        let block = image.view(x * factor, y * factor, factor, factor);
        let shown: Vec<Rgba<u8>> = block.pixels().map(|(_, _, texel)| texel).filter(|texel| texel[3] >= 128).collect();
        let mean = |channel: usize| shown.iter().map(|texel| usize::from(texel[channel])).sum::<usize>() / shown.len();
        let is_there = 2 * shown.len() >= (factor * factor) as usize;
        Rgba(if is_there { [0, 1, 2, 3].map(|channel| mean(channel) as u8) } else { [0; 4] })
    })
}

fn texels(areas: &[Area]) -> impl Iterator<Item = (u32, u32)> + '_ {
    areas.iter().flat_map(|&[left, top, width, height]| {
        (top..top + height).flat_map(move |y| (left..left + width).map(move |x| (x, y)))
    })
}

fn mirror_limb(image: &mut RgbaImage, from: [u32; 2], to: [i64; 2]) {
    for ([x, y, width, height], shift) in LIMB_FACES {
        let face = imageops::flip_horizontal(&*image.view(from[0] + x, from[1] + y, width, height));
        imageops::replace(image, &face, to[0] + i64::from(x) + shift, to[1] + i64::from(y));
    }
}
