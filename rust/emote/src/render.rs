//! A software renderer for the figure.

use glam::{IVec2, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use image::{Rgba, RgbaImage};
use understudy_figure::{FACES, Figure, Model, Part, Quad, Skin};

use crate::Camera;
use crate::camera::Lens;

/// Fragments place themselves in the skin to this fraction of a texel.
pub(crate) const SUBTEXELS: usize = 4;
pub(crate) const TEXTURE_SIDE: usize = 64 * SUBTEXELS;

/// The nearest surface at a pixel's centre.
#[derive(Clone, Copy)]
pub(crate) struct Fragment {
    /// Infinite where there is none.
    pub depth: f32,
    /// Into a texture of [`TEXTURE_SIDE`].
    pub subtexel: u16,
    pub face: u8,
}

impl Fragment {
    pub(crate) const NONE: Self = Self { depth: f32::INFINITY, subtexel: 0, face: 0 };

    pub(crate) fn is_some(&self) -> bool {
        self.depth < f32::INFINITY
    }

    pub(crate) fn part(&self) -> Part {
        Part::BOXES[usize::from(self.face) / 12]
    }

    pub(crate) fn texel(&self) -> UVec2 {
        UVec2::from(self.subtexel.to_le_bytes().map(u32::from)) / SUBTEXELS as u32
    }

    /// By where a skin keeps its overlays.
    pub(crate) fn is_overlay(&self) -> bool {
        let UVec2 { x, y } = self.texel();
        [x >= 32, false, true, !(16..48).contains(&x)][y as usize / 16]
    }

    fn colour(&self, skin: &Skin) -> [u8; 4] {
        skin.image()[self.texel().into()].0
    }
}

/// What a camera sees of some quads. Only the rectangle that they cover is stored, with an empty pixel all round it.
pub(crate) struct Raster {
    /// The pixel of the first fragment. It may be just outside the image.
    pub corner: IVec2,
    pub width: usize,
    pub fragments: Vec<Fragment>,
}

impl Raster {
    pub(crate) fn new(quads: &[Quad], skin: &Skin, lens: &Lens) -> Self {
        let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
        let mut facing = Vec::with_capacity(quads.len());
        for quad in quads {
            let projected = quad.corners.map(|corner| lens.project(corner.into()));
            let pixels = projected.map(|at| at.xy() / at.w);
            // Rows run downwards, which turns anticlockwise into a negative area.
            let is_front = (pixels[2] - pixels[0]).perp_dot(pixels[3] - pixels[1]) < 0.0;
            if (is_front || quad.is_overlay) && projected.iter().all(|at| at.w > 1e-3 && at.is_finite()) {
                (low, high) = pixels.iter().fold((low, high), |(low, high), &at| (low.min(at), high.max(at)));
                facing.push((quad, pixels, projected));
            }
        }
        let inside = |pixel: Vec2| pixel.round().max(Vec2::ZERO).min(lens.size.as_vec2()).as_ivec2();
        let (low, high) = (inside(low), inside(high).max(inside(low)));
        let size = (high - low + 2).as_uvec2();
        let mut raster = Self {
            corner: low - 1,
            width: size.x as usize,
            fragments: vec![Fragment::NONE; size.element_product() as usize],
        };
        for (quad, pixels, projected) in facing {
            // Pulled in a hair, so that no rounding reads a neighbouring face's texel.
            let middle = quad.uvs[0].midpoint(quad.uvs[2]);
            let varying = |at: usize| {
                (quad.uvs[at].lerp(middle, 1e-3) * SUBTEXELS as f32).extend(projected[at].z).extend(1.0)
                    / projected[at].w
            };
            for corners in [[0, 1, 2], [0, 2, 3]] {
                raster.triangle(
                    corners.map(|at| pixels[at] - raster.corner.as_vec2()),
                    corners.map(varying),
                    quad,
                    skin,
                );
            }
        }
        raster
    }

    pub(crate) fn height(&self) -> usize {
        self.fragments.len() / self.width
    }

    pub(crate) fn at(&self, pixel: IVec2) -> Fragment {
        let UVec2 { x, y } = (pixel - self.corner).as_uvec2();
        let is_stored = (x as usize) < self.width && (y as usize) < self.height();
        if is_stored { self.fragments[y as usize * self.width + x as usize] } else { Fragment::NONE }
    }

    /// `varyings` are u, v, depth and 1, each over w, which makes them linear across the screen.
    fn triangle(&mut self, mut corners: [Vec2; 3], varyings: [Vec4; 3], quad: &Quad, skin: &Skin) {
        let (origin, [first, second]) = (corners[0], [corners[1] - corners[0], corners[2] - corners[0]]);
        let area = first.perp_dot(second);
        if area.abs() < 1e-3 {
            return;
        }
        let (along_first, along_second) = (varyings[1] - varyings[0], varyings[2] - varyings[0]);
        let per_column = (along_first * second.y - along_second * first.y) / area;
        let per_row = (along_second * first.x - along_first * second.x) / area;

        corners.sort_unstable_by(|one, other| one.y.total_cmp(&other.y));
        let [top, middle, bottom] = corners;
        let slope = |from: Vec2, to: Vec2| (to.x - from.x) / (to.y - from.y);
        let (long, upper, lower) = (slope(top, bottom), slope(top, middle), slope(middle, bottom));
        // The first pixel whose centre is past `edge`, kept off the empty border.
        let first_past = |edge: f32, count: usize| ((edge + 0.5) as usize).max(1).min(count - 1);
        for row in first_past(top.y, self.height())..first_past(bottom.y, self.height()) {
            let y = row as f32 + 0.5;
            let one = top.x + (y - top.y) * long;
            let other = if y <= middle.y { top.x + (y - top.y) * upper } else { middle.x + (y - middle.y) * lower };
            let (from, to) = (first_past(one.min(other), self.width), first_past(one.max(other), self.width));
            let mut varying = varyings[0] + per_row * (y - origin.y) + per_column * (from as f32 + 0.5 - origin.x);
            for fragment in &mut self.fragments[row * self.width..][from..to] {
                let value = varying / varying.wwww();
                varying += per_column;
                if value.z < fragment.depth {
                    let drawn = Fragment {
                        depth: value.z,
                        subtexel: u16::from_le_bytes([value.x as u8, value.y as u8]),
                        face: quad.face,
                    };
                    if !quad.is_overlay || drawn.colour(skin)[3] >= 128 {
                        *fragment = drawn;
                    }
                }
            }
        }
    }
}

/// An ambient light and a sun. Their strengths multiply the skin's colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lighting {
    pub ambient: f32,
    /// Towards the sun, and as long as it is strong.
    pub sun: Vec3,
}

impl Default for Lighting {
    fn default() -> Self {
        Self { ambient: 0.7, sun: Vec3::new(0.1, 0.22, 0.18) }
    }
}

/// A picture with smooth edges and straight alpha, on a transparent background.
pub fn render(model: &Model, figure: &Figure, camera: &Camera, size: [u32; 2], lighting: Lighting) -> RgbaImage {
    const SAMPLES: i32 = 3;
    let quads = model.quads(figure);
    let mut shades = [0.0; FACES];
    quads
        .iter()
        .for_each(|quad| shades[usize::from(quad.face)] = lighting.ambient + quad.normal.dot(lighting.sun).max(0.0));
    let raster =
        Raster::new(&quads, model.skin(), &Lens::new(camera, UVec2::from(size).as_vec2() * SAMPLES as f32, 1.0));

    let mut image = RgbaImage::new(size[0], size[1]);
    let low = raster.corner.max(IVec2::ZERO) / SAMPLES;
    let high = ((raster.corner + IVec2::new(raster.width as i32, raster.height() as i32)) / SAMPLES + 1)
        .min(UVec2::from(size).as_ivec2());
    for pixel in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| IVec2::new(x, y))) {
        let samples =
            (0..SAMPLES * SAMPLES).map(|at| raster.at(pixel * SAMPLES + IVec2::new(at % SAMPLES, at / SAMPLES)));
        let colour = |fragment: Fragment| {
            (Vec4::from(fragment.colour(model.skin()).map(f32::from)) * shades[usize::from(fragment.face)]).with_w(1.0)
        };
        let sum: Vec4 = samples.filter(Fragment::is_some).map(colour).sum();
        let mean = (sum / sum.w.max(1.0)).with_w(255.0 * sum.w / (SAMPLES * SAMPLES) as f32);
        image[(pixel.x as u32, pixel.y as u32)] = Rgba(mean.round().to_array().map(|value| value as u8));
    }
    image
}
