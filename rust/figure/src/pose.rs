//! A pose in Emotecraft's own terms.

use std::f32::consts::{PI, TAU};
use std::ops::{Index, IndexMut};

use glam::{EulerRot, Quat, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    /// The torso's box alone.
    Torso,
    Head,
    RightArm,
    LeftArm,
    RightLeg,
    LeftLeg,
    /// The whole player. Its position is in blocks, and its bend carries the head and the arms.
    Body,
}

impl Part {
    pub const ALL: [Self; 7] =
        [Self::Body, Self::Torso, Self::Head, Self::RightArm, Self::LeftArm, Self::RightLeg, Self::LeftLeg];
    /// The parts that have a box, in the order of their discriminants.
    pub const BOXES: [Self; 6] =
        [Self::Torso, Self::Head, Self::RightArm, Self::LeftArm, Self::RightLeg, Self::LeftLeg];

    /// As files spell it.
    pub fn name(self) -> &'static str {
        ["torso", "head", "rightArm", "leftArm", "rightLeg", "leftLeg", "body"][self as usize]
    }

    /// As the current player spells it.
    pub(crate) fn snake_name(self) -> &'static str {
        ["torso", "head", "right_arm", "left_arm", "right_leg", "left_leg", "body"][self as usize]
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|part| part.name() == name || part.snake_name() == name)
    }

    /// Where the part rests, in model space.
    pub fn pivot(self) -> Vec3 {
        match self {
            Self::Body | Self::Torso | Self::Head => Vec3::ZERO,
            Self::RightArm => Vec3::new(-5.0, 2.0, 0.0),
            Self::LeftArm => Vec3::new(5.0, 2.0, 0.0),
            Self::RightLeg => Vec3::new(-1.9, 12.0, 0.1),
            Self::LeftLeg => Vec3::new(1.9, 12.0, 0.1),
        }
    }

    pub fn is_arm(self) -> bool {
        matches!(self, Self::RightArm | Self::LeftArm)
    }

    /// Whether the body's bend carries it.
    pub fn is_carried(self) -> bool {
        self == Self::Head || self.is_arm()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Channel {
    X,
    Y,
    Z,
    Pitch,
    Yaw,
    Roll,
    Bend,
    /// The direction of the bend's hinge. Only the classic player reads it.
    Axis,
}

impl Channel {
    pub const ALL: [Self; 8] = [Self::X, Self::Y, Self::Z, Self::Pitch, Self::Yaw, Self::Roll, Self::Bend, Self::Axis];
    pub const ANGLES: [Self; 3] = [Self::Pitch, Self::Yaw, Self::Roll];

    /// As files spell it.
    pub fn name(self) -> &'static str {
        ["x", "y", "z", "pitch", "yaw", "roll", "bend", "axis"][self as usize]
    }

    pub fn is_angle(self) -> bool {
        self >= Self::Pitch
    }
}

/// A value for each channel of each part. The default is the rest pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose([[f32; 8]; 7]);

impl Default for Pose {
    fn default() -> Self {
        let mut pose = Self([[0.0; 8]; 7]);
        Part::ALL.into_iter().for_each(|part| pose.set_position(part, part.pivot()));
        pose
    }
}

impl Pose {
    /// Model pixels in one block of the body's position. The game draws the player at 15/16 of its size.
    pub const BLOCK: f32 = 16.0 / 0.9375;

    /// The 41 channels that both of the game's players show alike, and that a fit measures.
    pub fn portable_channels() -> impl Iterator<Item = (Part, Channel)> {
        let all = Part::ALL.into_iter().flat_map(|part| Channel::ALL.map(|channel| (part, channel)));
        all.filter(|&key| key.0 != Part::Torso && key.1 != Channel::Axis && key != (Part::Head, Channel::Bend))
    }

    pub fn position(&self, part: Part) -> Vec3 {
        Vec3::from_slice(&self.0[part as usize])
    }

    pub fn set_position(&mut self, part: Part, position: Vec3) {
        position.write_to_slice(&mut self.0[part as usize]);
    }

    /// Pitch acts first, and roll last.
    pub fn rotation(&self, part: Part) -> Quat {
        Quat::from_euler(
            EulerRot::ZYX,
            self[(part, Channel::Roll)],
            self[(part, Channel::Yaw)],
            self[(part, Channel::Pitch)],
        )
    }

    /// Of the angles that give `rotation`, this sets those with the yaw within a quarter turn.
    pub fn set_rotation(&mut self, part: Part, rotation: Quat) {
        let (roll, yaw, pitch) = rotation.as_dquat().normalize().to_euler(EulerRot::ZYX);
        self.0[part as usize][3..6].copy_from_slice(&[pitch, yaw, roll].map(|angle| angle as f32));
    }

    /// The players interpolate raw angles. Of those that turn `part` as it is, this takes the nearest to the `other` pose's.
    pub fn unwind(&mut self, part: Part, other: &Self) {
        let [angles, near] = [&*self, other].map(|pose| Vec3::from_slice(&pose.0[part as usize][3..]));
        let [plain, flipped] = [angles, Vec3::new(angles.x + PI, PI - angles.y, angles.z + PI)]
            .map(|angles| angles + ((near - angles) / TAU).round() * TAU);
        let nearest = if flipped.distance(near) < plain.distance(near) { flipped } else { plain };
        nearest.write_to_slice(&mut self.0[part as usize][3..]);
    }
}

impl Index<(Part, Channel)> for Pose {
    type Output = f32;

    fn index(&self, (part, channel): (Part, Channel)) -> &f32 {
        &self.0[part as usize][channel as usize]
    }
}

impl IndexMut<(Part, Channel)> for Pose {
    fn index_mut(&mut self, (part, channel): (Part, Channel)) -> &mut f32 {
        &mut self.0[part as usize][channel as usize]
    }
}
