//! Between local and model space. Bones are the skeleton's, and a pose has a transform for each.

use std::ops::Mul;

use glam::Quat;

use super::buffers::{LocalPose, ModelPose};
use crate::Skeleton;

/// Fills `model`, which takes the skeleton's size.
pub fn local_to_model<T: Copy + Mul<Output = T>>(skeleton: &Skeleton, local: &LocalPose<T>, model: &mut ModelPose<T>) {
    model.0.clear();
    model.0.reserve(local.len());
    for (bone, &local) in skeleton.bones().iter().zip(local.iter()) {
        model.0.push(bone.parent.map_or(local, |parent| model[parent] * local));
    }
}

/// Updates only `bones`, which list parents first. The rest of `model` stays as it is.
pub fn local_to_model_for<T: Copy + Mul<Output = T>>(
    skeleton: &Skeleton,
    bones: &[usize],
    local: &LocalPose<T>,
    model: &mut ModelPose<T>,
) {
    for &bone in bones {
        model[bone] = skeleton.bones()[bone].parent.map_or(local[bone], |parent| model[parent] * local[bone]);
    }
}

/// One bone in model space. It walks up the hierarchy, so for many bones [`local_to_model`] is quicker.
pub fn model_transform<T: Copy + Mul<Output = T>>(skeleton: &Skeleton, local: &LocalPose<T>, bone: usize) -> T {
    skeleton.lineage(bone).skip(1).fold(local[bone], |below, above| local[above] * below)
}

/// As [`model_transform`], for a third of the work.
pub fn model_rotation(skeleton: &Skeleton, local: &LocalPose, bone: usize) -> Quat {
    skeleton.lineage(bone).skip(1).fold(local[bone].rotation, |below, above| local[above].rotation * below)
}

/// Turns `bone` about its own joint until it has `rotation` in model space.
pub fn set_model_rotation(skeleton: &Skeleton, local: &mut LocalPose, bone: usize, rotation: Quat) {
    let parent = skeleton.bones()[bone].parent.map_or(Quat::IDENTITY, |it| model_rotation(skeleton, local, it));
    local[bone].rotation = (parent.conjugate() * rotation).normalize();
}
