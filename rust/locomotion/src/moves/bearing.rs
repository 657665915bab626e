//! How a clip carries the body, for choosing the plainest of several.

use glam::Vec3;
use understudy_motion::pose::LocalPose;
use understudy_motion::{Rig, Role, Side};

use super::reel::Reel;

/// A clip that is less restless is a held pose.
const FROZEN: f32 = 0.005;

/// Lengths are means over the frames.
pub(super) struct Bearing {
    /// Of the hips, up to their height at rest.
    pub height: f32,
    /// The least cosine of the trunk's lean.
    pub uprightness: f32,
    /// Over the hips.
    hands_height: f32,
    /// Between each hand's and foot's mean place and the mirror image of the other's.
    lopsidedness: f32,
    /// How far the hands and the head are from their mean places, and the feet from theirs.
    restlessness: f32,
    shuffling: f32,
}

impl Bearing {
    pub(super) fn of(reel: &Reel, rig: &Rig) -> Self {
        let at = |pose: &LocalPose, role| rig.model_of(pose, rig.humanoid().bone(role)).position / rig.leg_length();
        let count = reel.poses.len() as f32;
        let mean = |role| reel.poses.iter().map(|pose| at(pose, role)).sum::<Vec3>() / count;
        let spread = |role| {
            let mean = mean(role);
            reel.poses.iter().map(|pose| at(pose, role).distance(mean)).sum::<f32>() / count
        };
        let mirror_gap = |role: fn(Side) -> Role| {
            mean(role(Side::Left)).distance(mean(role(Side::Right)) * Vec3::new(-1.0, 1.0, 1.0))
        };
        let lean = |pose: &LocalPose| (at(pose, Role::Head) - at(pose, Role::Hips)).normalize_or_zero().y;
        let [left, right] = Side::BOTH.map(Role::Hand);
        Self {
            height: mean(Role::Hips).y.min(at(rig.rest_local(), Role::Hips).y),
            uprightness: reel.poses.iter().map(lean).fold(1.0, f32::min),
            hands_height: mean(left).y.midpoint(mean(right).y) - mean(Role::Hips).y,
            lopsidedness: mirror_gap(Role::Hand) + 0.3 * mirror_gap(Role::Foot),
            restlessness: spread(left) + spread(right) + spread(Role::Head),
            shuffling: Side::BOTH.map(Role::Foot).map(spread).iter().sum(),
        }
    }

    /// Lower for an ordinary way of doing it. Arms that hardly swing make a plain idle, and a stiff gait.
    pub(super) fn oddness(&self, is_gait: bool) -> f32 {
        let fuss = if is_gait { -0.5 * self.restlessness } else { self.restlessness + 3.0 * self.shuffling };
        self.hands_height + self.lopsidedness + fuss + f32::from(self.restlessness < FROZEN)
            - self.height
            - self.uprightness
    }
}
