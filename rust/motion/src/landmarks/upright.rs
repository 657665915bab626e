//! Landmarks that a script has already turned to have Y up, and that reading has therefore stood on their head.

use glam::Vec3;

use super::{NOSE, Point, Points};
use crate::Warning;

/// The share of a video for which nobody is upside down, unless they stand on their hands.
const THROUGHOUT: f32 = 0.75;

/// A script may have negated Y alone, which leaves a mirror image, or Y and Z. Only the first can be told for certain.
pub(super) fn turn_over_if_y_is_up(frames: &mut [Points]) -> Option<Warning> {
    let share = |holds: fn(&Points) -> bool| frames.iter().filter(|it| holds(it)).count() as f32 / frames.len() as f32;
    let is_mirrored = share(is_mirrored) > THROUGHOUT;
    let is_turned_over = if is_mirrored {
        share(is_head_down) > 0.5
    } else {
        share(is_head_down) > THROUGHOUT && share(is_on_hands) < 0.5
    };
    if !is_turned_over {
        return None;
    }
    let turn = Vec3::new(1.0, -1.0, if is_mirrored { 1.0 } else { -1.0 });
    frames.iter_mut().flatten().for_each(|point| *point *= turn);
    (!is_mirrored).then_some(Warning::LandmarksTurnedOver)
}

fn spine(points: &Points) -> Vec3 {
    Point::Shoulder.middle(points) - Point::Hip.middle(points)
}

/// Nearer to straight down than to level.
fn is_head_down(points: &Points) -> bool {
    spine(points).angle_between(Vec3::NEG_Y) < std::f32::consts::FRAC_PI_4
}

/// Whether the face looks out of the back.
fn is_mirrored(points: &Points) -> bool {
    Point::Ear.across(points).cross(spine(points)).dot(points[NOSE] - Point::Ear.middle(points)) < 0.0
}

fn is_on_hands(points: &Points) -> bool {
    Point::Wrist.middle(points).y < points[NOSE].y
}
