//! Motion from a video's pose landmarks, which are points without a skeleton.

mod body;
mod clean;
mod fit;
mod footage;
mod ground;
mod hands;
mod planting;
mod swaps;
mod upright;

use glam::Vec3;

use self::body::Body;
pub use self::footage::Footage;
use crate::{Error, Side, Source};

/// The points in a frame of MediaPipe Pose.
pub const LANDMARK_COUNT: usize = 33;
/// Those of one of MediaPipe's hands.
pub const HAND_LANDMARK_COUNT: usize = 21;

type Hand = [Vec3; HAND_LANDMARK_COUNT];

/// One point of one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Landmark {
    /// In metres, with Y up and Z towards the camera.
    pub position: Vec3,
    /// From 0 to 1.
    pub visibility: f32,
}

impl Landmark {
    pub const UNSEEN: Self = Self { position: Vec3::ZERO, visibility: 0.0 };
}

type Points = [Vec3; LANDMARK_COUNT];

/// MediaPipe's number for a point on the left. The one on the right follows it.
#[derive(Clone, Copy, PartialEq)]
enum Point {
    Ear = 7,
    Mouth = 9,
    Shoulder = 11,
    Elbow = 13,
    Wrist = 15,
    Little = 17,
    Index = 19,
    Hip = 23,
    Knee = 25,
    Ankle = 27,
    Heel = 29,
    Toe = 31,
}

const NOSE: usize = 0;

impl Point {
    fn on(self, side: Side) -> usize {
        self as usize + usize::from(side == Side::Right)
    }

    fn middle(self, points: &Points) -> Vec3 {
        points[self.on(Side::Left)].midpoint(points[self.on(Side::Right)])
    }

    /// From the right to the left.
    fn across(self, points: &Points) -> Vec3 {
        points[self.on(Side::Left)] - points[self.on(Side::Right)]
    }
}

impl Source {
    /// A skeleton of the person's proportions, and one take in which it follows the points.
    pub fn from_landmarks(frames: &[[Landmark; LANDMARK_COUNT]], frame_rate: f32) -> Result<Self, Error> {
        let mut points = clean::clean(frames, frame_rate)?;
        let warnings = upright::turn_over_if_y_is_up(&mut points).into_iter().collect();
        ground::remove_camera_tilt(&mut points);
        ground::flatten_feet(&mut points);
        let body = Body::measure(&points)?;
        let mut take = body.follow(&points, frame_rate);
        ground::walk(&body, &mut take);
        Ok(Self { declared_roles: body.roles(), warnings, ..Self::new(body.skeleton, vec![take]) })
    }
}
