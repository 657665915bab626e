//! Inverse kinematics for an arm or a leg, in one frame.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::buffers::LocalPose;
use super::hierarchy::{model_transform, set_model_rotation};
use crate::Skeleton;
use crate::transform::{Rigid, angle_about, arc};

/// Radians. A limb that reads as bent this far backwards is folded flat, the right way.
const MOST_BACKWARD_BEND: f32 = 2.0;

/// Two bones with a hinge between them, and the hand or foot at the end. Twist bones may lie in between.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TwoBoneChain {
    pub upper: usize,
    pub lower: usize,
    pub end: usize,
    /// The unit axis about which the chain folds, in the upper bone's own space. A positive turn bends it further.
    pub hinge: Vec3,
}

impl TwoBoneChain {
    fn joints(&self, skeleton: &Skeleton, pose: &LocalPose) -> [Rigid; 3] {
        [self.upper, self.lower, self.end].map(|bone| model_transform(skeleton, pose, bone))
    }
}

/// How a chain's length, from its top to its end, depends on its bend.
#[derive(Clone, Copy)]
pub(crate) struct TwoBoneShape {
    /// Radians about the hinge; 0 is straight.
    pub bend: f32,
    /// At a bend of θ, the length squared is `base + fold × cos θ`.
    base: f32,
    fold: f32,
}

impl TwoBoneShape {
    /// From the two bones as vectors, and the unit hinge, all in one space.
    pub(crate) fn new(upper: Vec3, lower: Vec3, hinge: Vec3) -> Self {
        let bend = angle_about(hinge, upper, lower);
        let bend = if bend < -MOST_BACKWARD_BEND { bend + TAU } else { bend };
        let fold = 2.0 * upper.cross(hinge).length() * lower.cross(hinge).length();
        Self { bend, base: (upper + lower).length_squared() - fold * bend.cos(), fold }
    }

    /// The length once `added_bend` is added, and its slope by that. It is kept off zero, where the slope has no bound.
    pub(crate) fn length(&self, added_bend: f32) -> (f32, f32) {
        let (sin, cos) = (self.bend + added_bend).sin_cos();
        let length = (self.base + self.fold * cos).max(1e-4).sqrt();
        (length, -self.fold * sin / (2.0 * length))
    }

    /// The bend to add to come as near to `length` as the chain can.
    fn added_bend_for(&self, length: f32) -> f32 {
        let cosine = (length * length - self.base) / self.fold;
        if cosine.is_finite() { cosine.clamp(-1.0, 1.0).acos() - self.bend } else { 0.0 }
    }
}

/// Brings the chain's end to `target`, in model space, and keeps its rotation there. Out of reach, the chain points at
/// the target. A target that is no number, or is on the chain's top joint, gives no direction to point in.
pub fn two_bone_ik(skeleton: &Skeleton, chain: &TwoBoneChain, target: Vec3, pose: &mut LocalPose) {
    let [top, middle, end] = chain.joints(skeleton, pose);
    let shape =
        TwoBoneShape::new(middle.position - top.position, end.position - middle.position, top.rotation * chain.hinge);
    let way = target - top.position;
    bend_and_aim(skeleton, chain, shape.added_bend_for(way.length()), way, pose);
}

/// Folds the chain by `added_bend` radians, then swings it the shortest way until its end lies along `direction` from
/// its top. The end keeps its rotation in model space.
pub fn bend_and_aim(skeleton: &Skeleton, chain: &TwoBoneChain, added_bend: f32, direction: Vec3, pose: &mut LocalPose) {
    let [top, middle, end] = chain.joints(skeleton, pose);
    let fold = Quat::from_axis_angle(top.rotation * chain.hinge, added_bend);
    let swing = arc(middle.position - top.position + fold * (end.position - middle.position), direction);
    set_model_rotation(skeleton, pose, chain.upper, swing * top.rotation);
    set_model_rotation(skeleton, pose, chain.lower, swing * fold * middle.rotation);
    set_model_rotation(skeleton, pose, chain.end, end.rotation);
}
