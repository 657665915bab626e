//! The turned square of a picture that a network looks at.

use glam::{Vec2, Vec3};

use crate::Picture;

/// In pixels, with Y down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crop {
    pub centre: Vec2,
    /// From the middle of its bottom to the middle of its top.
    pub up: Vec2,
}

impl Crop {
    pub(crate) fn whole(picture: &Picture) -> Self {
        let size = Vec2::new(picture.width as f32, picture.height as f32);
        Self { centre: size / 2.0, up: Vec2::NEG_Y * size.max_element() }
    }

    /// The largest squares at either end of the picture.
    pub(crate) fn halves(picture: &Picture) -> [Self; 2] {
        let size = Vec2::new(picture.width as f32, picture.height as f32);
        let side = size.min_element();
        [Vec2::splat(side / 2.0), size - side / 2.0].map(|centre| Self { centre, up: Vec2::NEG_Y * side })
    }

    /// MediaPipe's, round a person: from the hips, and a point on the circle that holds them.
    pub(crate) fn round_person(hips: Vec2, rim: Vec2) -> Self {
        Self { centre: hips, up: (rim - hips) * 2.5 }
    }

    /// For a `point` that goes from 0 to 1 across and down it.
    pub(crate) fn in_picture(self, point: Vec2) -> Vec2 {
        self.centre + self.up.perp().rotate(point - 0.5)
    }

    /// Turns a direction from its axes to the picture's.
    pub(crate) fn upright(self, vector: Vec3) -> Vec3 {
        self.up.perp().normalize_or(Vec2::X).rotate(vector.truncate()).extend(vector.z)
    }

    pub(crate) fn is_of_same_person(self, other: Self) -> bool {
        self.centre.distance(other.centre) < 0.2 * self.up.length().max(other.up.length())
    }

    /// Its red, green and blue planes, `side` pixels wide, from `black` to 1. Beyond the picture, its edge goes on.
    pub(crate) fn planes(self, picture: &Picture, side: usize, black: f32) -> Vec<f32> {
        let (mut planes, last) =
            (vec![0.0; 3 * side * side], Vec2::new(picture.width as f32, picture.height as f32) - 1.001);
        let pixel = |x: usize, y: usize| {
            let rgb = &picture.pixels[3 * (y * picture.width + x)..][..3];
            Vec3::new(rgb[0].into(), rgb[1].into(), rgb[2].into())
        };
        for (at, (y, x)) in (0..side).flat_map(|y| (0..side).map(move |x| (y, x))).enumerate() {
            let point = self.in_picture(Vec2::new(x as f32, y as f32) / side as f32).min(last).max(Vec2::ZERO);
            let (x, y) = (point.x as usize, point.y as usize);
            let [above, below] = [y, y + 1].map(|y| pixel(x, y).lerp(pixel(x + 1, y), point.x - x as f32));
            let colour = black + above.lerp(below, point.y - y as f32) * ((1.0 - black) / 255.0);
            (0..3).for_each(|channel| planes[channel * side * side + at] = colour[channel]);
        }
        planes
    }
}
