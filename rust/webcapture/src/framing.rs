//! Finding the figure in a scene of unknown scale, from its outlines.

use glam::{Mat4, Vec2, Vec3};
use image::RgbaImage;
use understudy_emote::Camera;

use crate::Error;
use crate::page::Page;

const SIZE: u32 = 128;

#[derive(Clone, Copy)]
pub(crate) struct Ball {
    pub centre: Vec3,
    pub radius: f32,
}

/// Looks at ever larger cubes round the page's own camera until one holds the figure, and then closes in on that.
pub(crate) fn find_figure(page: &Page) -> Result<Ball, Error> {
    let (eye, near) = page.eye()?;
    let mut failure = Error::NothingShown;
    for doublings in 0..24 {
        match look(page, Ball { centre: eye, radius: near.max(1e-3) * 2f32.powi(doublings) }) {
            Ok(rough) => return look(page, Ball { radius: 1.2 * rough.radius, ..rough }),
            Err(Error::NothingShown) => {}
            Err(Error::TooWide) => failure = Error::TooWide,
            Err(error) => return Err(error),
        }
    }
    Err(failure)
}

/// What there is in the cube round `ball`, as seen from its front and its side.
fn look(page: &Page, Ball { centre, radius }: Ball) -> Result<Ball, Error> {
    let cameras = [Vec3::Z, Vec3::NEG_X].map(|side| Camera {
        world_to_camera: Mat4::look_to_rh(centre + 2.0 * radius * side, -side, Vec3::Y),
        projection: Mat4::orthographic_rh_gl(-radius, radius, -radius, radius, radius, 3.0 * radius),
    });
    let frames = page.shoot(&cameras, SIZE)?;
    if frames.iter().any(overflows) {
        return Err(Error::TooWide);
    }
    let [front, side] = [0, 1].map(|view| frames.get(view).and_then(extent));
    let (front, side) = front.zip(side).ok_or(Error::NothingShown)?;
    let [low, high] = [0, 1].map(|end| centre + radius * front[end].extend(side[end].x));
    Ok(Ball { centre: low.midpoint(high), radius: low.distance(high) / 2.0 })
}

fn covered(frame: &RgbaImage) -> impl Iterator<Item = (u32, u32)> {
    frame.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] >= 128).map(|(x, y, _)| (x, y))
}

/// The lower and the upper corner of what is drawn, from -1 to 1 with Y up.
fn extent(frame: &RgbaImage) -> Option<[Vec2; 2]> {
    let pixel = 2.0 / SIZE as f32;
    let corners = covered(frame).map(|(x, y)| Vec2::new(x as f32, (SIZE - 1 - y) as f32) * pixel - 1.0);
    corners.map(|low| [low, low + pixel]).reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])])
}

pub(crate) fn overflows(frame: &RgbaImage) -> bool {
    covered(frame).any(|(x, y)| x == 0 || y == 0 || x + 1 == frame.width() || y + 1 == frame.height())
}
