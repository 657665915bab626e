//! A frame on each part of the body that means the same on every rig, for what is held or worn there.

use glam::{Quat, Vec3};

use super::Rig;
use crate::transform::{Rigid, arc, turning};
use crate::{Finger, Role, Side};

/// Forearm lengths from the wrist to the knuckles, on a hand that has no fingers to show it.
const PALM: f32 = 0.35;
/// Palm lengths from the wrist to the middle of a handle: along the hand, and off its bones.
const HANDLE: [f32; 2] = [0.85, 0.3];

impl Rig {
    /// In model space, at rest. None if the rig lacks the role.
    ///
    /// A hand's is in the middle of its fist, with +Y out of the thumb's side, as a blade points, and +Z the way of the
    /// knuckles. Any other is at the joint, and has the model's axes when the body stands in a T-pose.
    pub fn grip(&self, role: Role) -> Option<Rigid> {
        let position = self.rest_model[self.humanoid.get(role)?].position;
        let rotation = match role {
            Role::Hand(side) => return Some(self.fist(side)),
            Role::Finger(side, ..) => self.hand_turn(side),
            Role::UpperArm(side) | Role::LowerArm(side) => arc(Vec3::X * side.sign(), self.direction(role)?),
            Role::UpperLeg(_) | Role::LowerLeg(_) => arc(Vec3::NEG_Y, self.direction(role)?),
            _ => Quat::IDENTITY,
        };
        Some(Rigid { rotation, position })
    }

    fn fist(&self, side: Side) -> Rigid {
        let (arm, turn, outwards) = (self.arm(side), self.hand_turn(side), Vec3::X * side.sign());
        let wrist = self.rest_model[arm.end].position;
        let palm =
            self.knuckle(side).map_or(PALM * self.rest_offset(arm.lower, arm.end).length(), |it| it.distance(wrist));
        Rigid {
            rotation: turn * turning([Vec3::Z, Vec3::Y], [outwards, Vec3::Z]),
            position: wrist + turn * (outwards * HANDLE[0] - Vec3::Y * HANDLE[1]) * palm,
        }
    }

    /// From a T-pose, with the palm down, to how the hand rests.
    fn hand_turn(&self, side: Side) -> Quat {
        let (arm, outwards) = (self.arm(side), Vec3::X * side.sign());
        let along = self.direction(Role::Hand(side)).unwrap_or(self.rest_offset(arm.lower, arm.end));
        let thumb = self.humanoid.get(Role::Finger(side, Finger::Thumb, 0)).map(|bone| self.rest_offset(arm.end, bone));
        let across = self.across_palm(side).or(thumb).unwrap_or(arc(outwards, along) * Vec3::Z);
        turning([outwards, Vec3::Z], [along, across])
    }
}
