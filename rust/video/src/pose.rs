//! One person's landmarks, from a crop round them.

use glam::{Vec2, Vec3};
use understudy_motion::LANDMARK_COUNT;

use crate::crop::Crop;
use crate::network::{Core, sigmoid};
use crate::{Error, Models, Picture};

const SIDE: usize = 256;
const HEAT_SIDE: usize = 64;
/// Cells round a point over which its heat map sharpens it, if that is sure enough.
const HEAT_RADIUS: usize = 3;
const LIKELY: f32 = 0.5;

/// In MediaPipe's axes: Y down, and Z away from the camera.
#[derive(Clone, Debug)]
pub(crate) struct Pose {
    /// In metres from between the hips.
    pub world: [Vec3; LANDMARK_COUNT],
    pub pixels: [Vec2; LANDMARK_COUNT],
    pub visibility: [f32; LANDMARK_COUNT],
    /// Where to look for them in a neighbouring frame.
    pub crop: Crop,
}

impl Pose {
    /// The mean way of its points through the picture, in lengths of the trunk.
    pub(crate) fn way_from(&self, earlier: &Self) -> f32 {
        const LEFT_SHOULDER: usize = 11;
        const LEFT_HIP: usize = 23;
        let ways = self.pixels.iter().zip(earlier.pixels).map(|(now, then)| now.distance(then));
        ways.sum::<f32>() / LANDMARK_COUNT as f32 / self.pixels[LEFT_SHOULDER].distance(self.pixels[LEFT_HIP])
    }
}

/// None if nobody is there.
pub(crate) fn find(models: &Models, picture: &Picture, crop: Crop, core: &Core) -> Result<Option<Pose>, Error> {
    let [points, presence, heat, world] = models.pose.run(crop.planes(picture, SIDE, 0.0), core)?;
    let pixel = |point: usize| {
        let rough = Vec2::from_slice(&points[5 * point..]) / SIDE as f32;
        crop.in_picture(sharpened(rough, &heat[point * HEAT_SIDE * HEAT_SIDE..]).unwrap_or(rough))
    };
    Ok((presence[0] > LIKELY).then(|| Pose {
        world: std::array::from_fn(|point| crop.upright(Vec3::from_slice(&world[3 * point..]))),
        pixels: std::array::from_fn(pixel),
        visibility: std::array::from_fn(|point| sigmoid(points[5 * point + 3])),
        crop: Crop::round_person(pixel(LANDMARK_COUNT), pixel(LANDMARK_COUNT + 1)),
    }))
}

/// The centre of the heat round a `point`.
fn sharpened(point: Vec2, heat: &[f32]) -> Option<Vec2> {
    let near = |at: f32| {
        let cell = (at * HEAT_SIDE as f32) as usize;
        cell.saturating_sub(HEAT_RADIUS)..(cell + HEAT_RADIUS + 1).min(HEAT_SIDE)
    };
    (point.min_element() >= 0.0 && point.max_element() < 1.0).then_some(())?;
    let (mut sum, mut total, mut hottest) = (Vec2::ZERO, 0.0, 0.0f32);
    for (x, y) in near(point.y).flat_map(|y| near(point.x).map(move |x| (x, y))) {
        let warmth = sigmoid(heat[y * HEAT_SIDE + x]);
        (sum, total, hottest) = (sum + Vec2::new(x as f32, y as f32) * warmth, total + warmth, hottest.max(warmth));
    }
    (hottest >= LIKELY).then(|| sum / total / HEAT_SIDE as f32)
}
