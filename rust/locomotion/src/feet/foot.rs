//! A foot's pose, in terms that cannot make it slide.

use std::ops::{Add, Mul, Sub};

use glam::{EulerRot, Quat, Vec3};
use serde::{Deserialize, Serialize};
use understudy_motion::pose::Rigid;
use understudy_motion::{Rig, Side, shorter_way};

/// How high even the shortest step is.
const LEAST_LIFT: f32 = 0.062;
/// From the heel to the ball, on a rig whose toes begin under its ankle.
const SHORTEST_SOLE: f32 = 0.05;

/// While `base` and `yaw` stay, the foot holds its place at any pitch: it rolls on its heel or on its ball.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Foot {
    /// Where the heel would be if the sole rolled flat. Its height is the foot's lift.
    pub base: Vec3,
    /// Radians to the left of +Z.
    pub yaw: f32,
    /// Radians. Positive lifts the heel, and negative the toes.
    pub pitch: f32,
    pub roll: f32,
}

impl Foot {
    /// Its footprint.
    pub(crate) fn flat(self) -> Self {
        Self { base: self.base.with_y(0.0), yaw: self.yaw, ..Self::default() }
    }

    pub(crate) fn lifted_to(self, height: f32) -> Self {
        Self { base: self.base.with_y(height), ..self }
    }

    pub(crate) fn towards(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }

    /// The way that its toes point, along the floor.
    pub(crate) fn forward(self) -> Vec3 {
        Vec3::Z.rotate_y(self.yaw)
    }
}

impl Add for Foot {
    type Output = Self;

    fn add(self, Self { base, yaw, pitch, roll }: Self) -> Self {
        Self { base: self.base + base, yaw: self.yaw + yaw, pitch: self.pitch + pitch, roll: self.roll + roll }
    }
}

impl Sub for Foot {
    type Output = Self;

    /// Angles go the shorter way round.
    fn sub(self, other: Self) -> Self {
        let (yaw, pitch) = (shorter_way(self.yaw - other.yaw), shorter_way(self.pitch - other.pitch));
        Self { base: self.base - other.base, yaw, pitch, roll: self.roll - other.roll }
    }
}

impl Mul<f32> for Foot {
    type Output = Self;

    fn mul(self, by: f32) -> Self {
        Self { base: self.base * by, yaw: self.yaw * by, pitch: self.pitch * by, roll: self.roll * by }
    }
}

/// The height below which a foot would scuff, at that `progress` of a step.
pub(crate) fn least_lift(progress: f32, leg_length: f32) -> f32 {
    // It leaves the ground briskly, and does not hover at the top.
    let arc = (4.0 * progress * (1.0 - progress)).max(0.0);
    LEAST_LIFT * leg_length * (0.55 * arc.sqrt() + 0.45 * arc.powi(3))
}

/// One foot's build, in a frame at its heel whose +Z runs along the floor towards the ball.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sole {
    ankle: Rigid,
    pub ball: Vec3,
}

impl Sole {
    pub(super) fn new(rig: &Rig, side: Side) -> Self {
        let [heel, ball] = rig.sole(side);
        let shortest = SHORTEST_SOLE * rig.leg_length();
        let along = Some((ball - heel).with_y(0.0)).filter(|it| it.length() > shortest).unwrap_or(Vec3::Z * shortest);
        let frame = Rigid { rotation: Quat::from_rotation_y(along.x.atan2(along.z)), position: heel };
        let ankle = frame.inverse() * rig.rest_model()[rig.leg_chain(side).end];
        Self { ankle, ball: Vec3::new(0.0, ball.y, along.length()) }
    }

    pub(super) fn foot(&self, ankle: Rigid) -> Foot {
        let frame = ankle * self.ankle.inverse();
        let (yaw, roll, pitch) = frame.rotation.to_euler(EulerRot::YZX);
        let foot = Foot { base: Vec3::ZERO, yaw, pitch, roll };
        Foot { base: frame.position - self.frame(foot).position, ..foot }
    }

    pub(super) fn ankle(&self, foot: Foot) -> Rigid {
        self.frame(foot) * self.ankle
    }

    fn frame(&self, foot: Foot) -> Rigid {
        let (pivot, pitch) = (if foot.pitch > 0.0 { self.ball } else { Vec3::ZERO }, Quat::from_rotation_x(foot.pitch));
        let flat =
            Rigid { rotation: Quat::from_rotation_y(foot.yaw) * Quat::from_rotation_z(foot.roll), position: foot.base };
        flat * Rigid { rotation: pitch, position: pivot - pitch * pivot }
    }
}
