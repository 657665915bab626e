//! The joints of a hand that is large enough in the picture to show them.

use glam::{Vec2, Vec3};
use understudy_motion::HAND_LANDMARK_COUNT;

use crate::crop::Crop;
use crate::network::Core;
use crate::pose::Pose;
use crate::{Error, Models, Picture};

const SIDE: usize = 224;
/// The left wrist among a pose's points. The little finger and the index are 2 and 4 on, and the right's follow the left's.
const WRIST: usize = 15;
/// Metres: the crop's side, which holds an open hand with room to spare.
const CROP: f32 = 0.32;
/// Pixels. In a smaller crop, fingers are a blur.
const SMALLEST_CROP: f32 = 100.0;
const LIKELY: f32 = 0.8;
/// Crops. A wrist that is further from the pose's is the other hand's.
const SAME_WRIST: f32 = 0.2;

/// In metres from the hand's middle, in MediaPipe's axes.
pub(crate) type Hand = [Vec3; HAND_LANDMARK_COUNT];

/// `side` is 0 for the left.
pub(crate) fn find(
    models: &Models,
    picture: &Picture,
    pose: &Pose,
    side: usize,
    core: &Core,
) -> Result<Option<Hand>, Error> {
    let [wrist, little, index] = [0, 2, 4].map(|on| pose.pixels[WRIST + side + on]);
    let (knuckles, size) = (little.midpoint(index), CROP * pixels_per_metre(pose));
    if size < SMALLEST_CROP || pose.visibility[WRIST + side] < LIKELY {
        return Ok(None);
    }
    let crop = Crop { centre: knuckles, up: (knuckles - wrist).normalize_or(Vec2::NEG_Y) * size };
    let [points, presence, world] = models.hand.run(crop.planes(picture, SIDE, 0.0), core)?;
    let is_own = crop.in_picture(Vec2::from_slice(&points) / SIDE as f32).distance(wrist) < SAME_WRIST * size;
    Ok((presence[0] > LIKELY && is_own)
        .then(|| std::array::from_fn(|point| crop.upright(Vec3::from_slice(&world[3 * point..])))))
}

/// By the shoulders and the hips.
fn pixels_per_metre(pose: &Pose) -> f32 {
    let pairs = [(11, 24), (12, 23), (11, 12)];
    let pixels: f32 = pairs.iter().map(|&(from, to)| pose.pixels[from].distance(pose.pixels[to])).sum();
    pixels / pairs.iter().map(|&(from, to)| (pose.world[from] - pose.world[to]).truncate().length()).sum::<f32>()
}
