//! A single joint that swings: the waist, the neck or a collarbone. Lengths are in leg lengths.

use glam::{Quat, Vec3, Vec4};

use super::carried::Carried;
use crate::pose::{LocalPose, ModelPose};
use crate::{Rig, Role, Side};

pub(super) struct Swivel {
    /// Its own bone, and then those of the next joints that may move.
    pub parts: Vec<usize>,
    /// Along its bone's own axes.
    axes: [Vec3; 2],
    /// Radians about each.
    limit: f32,
}

impl Swivel {
    /// The `axes` are in model space at rest.
    pub(super) fn new(rig: &Rig, bone: usize, axes: [Vec3; 2], limit: f32) -> Self {
        let arms = Side::BOTH.into_iter().flat_map(|side| [Role::Shoulder(side), Role::UpperArm(side)]);
        let neck = rig.humanoid().get(Role::Neck).or(rig.humanoid().get(Role::Head));
        let joints = arms.filter_map(|role| rig.humanoid().get(role)).chain(neck);
        let beyond: Vec<usize> = joints.filter(|&joint| rig.skeleton().is_below(joint, bone)).collect();
        let next = beyond.iter().filter(|&&joint| beyond.iter().all(|&other| !rig.skeleton().is_below(joint, other)));
        let axes = axes.map(|axis| rig.rest_model[bone].rotation.conjugate() * axis);
        Self { parts: std::iter::once(bone).chain(next.copied()).collect(), axes, limit }
    }

    pub(super) fn posed(&self, model: &ModelPose, leg_length: f32) -> PosedSwivel<'_> {
        let mut joints = [Vec3::ZERO; 4];
        joints.iter_mut().zip(&self.parts).for_each(|(joint, &bone)| *joint = model[bone].position / leg_length);
        PosedSwivel { swivel: self, joints, axes: self.axes.map(|axis| model[self.parts[0]].rotation * axis) }
    }
}

pub(super) struct PosedSwivel<'a> {
    swivel: &'a Swivel,
    /// By part.
    joints: [Vec3; 4],
    axes: [Vec3; 2],
}

impl PosedSwivel<'_> {
    fn turn(&self, change: Vec4) -> Quat {
        Quat::from_scaled_axis(self.axes[0] * change.x + self.axes[1] * change.y)
    }

    pub(super) fn carries(&self, part: usize, change: Vec4) -> Carried {
        let spins = [self.axes[0], self.axes[1], Vec3::ZERO, Vec3::ZERO];
        let own = Carried {
            pivot: self.joints[0],
            turn: self.turn(change),
            shift: Vec3::ZERO,
            spins,
            drifts: [Vec3::ZERO; 4],
        };
        if part == 0 {
            return own;
        }
        let arm = own.arm_to(self.joints[part]);
        Carried::shifted(arm - (self.joints[part] - own.pivot), spins.map(|spin| spin.cross(arm)))
    }

    pub(super) fn limited(&self, change: Vec4) -> Vec4 {
        change.clamp(Vec4::splat(-self.swivel.limit), Vec4::splat(self.swivel.limit))
    }

    pub(super) fn apply(&self, change: Vec4, rig: &Rig, pose: &mut LocalPose) {
        let parts = &self.swivel.parts;
        let mut rotations = [Quat::IDENTITY; 4];
        rotations.iter_mut().zip(parts).for_each(|(rotation, &bone)| *rotation = rig.rotation_of(pose, bone));
        rotations[0] = self.turn(change) * rotations[0];
        parts.iter().zip(rotations).for_each(|(&bone, rotation)| rig.orient(pose, bone, rotation));
    }
}
