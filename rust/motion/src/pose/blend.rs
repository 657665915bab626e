//! Mixing one pose into another.

use super::buffers::LocalPose;
use crate::{Interpolate, Transform};

/// For each part of a bone's transform, how far it goes towards the other pose: from 0, not at all, to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BlendWeights {
    pub translation: f32,
    pub rotation: f32,
    pub scale: f32,
}

impl BlendWeights {
    pub fn uniform(weight: f32) -> Self {
        Self { translation: weight, rotation: weight, scale: weight }
    }
}

/// Moves the listed bones of `pose` towards `other`. A bone that either pose lacks is passed over.
pub fn blend(
    pose: &mut LocalPose<Transform>,
    other: &LocalPose<Transform>,
    bones: impl IntoIterator<Item = (usize, BlendWeights)>,
) {
    for (bone, weights) in bones {
        let Some((own, other)) = pose.get_mut(bone).zip(other.get(bone)) else { continue };
        mix(&mut own.translation, other.translation, weights.translation);
        mix(&mut own.rotation, other.rotation, weights.rotation);
        mix(&mut own.scale, other.scale, weights.scale);
    }
}

/// Exact at both ends and between equals, so that what is constant stays so.
fn mix<T: Interpolate + PartialEq>(value: &mut T, other: T, weight: f32) {
    if weight >= 1.0 {
        *value = other;
    } else if weight > 0.0 && *value != other {
        *value = value.interpolate(other, weight);
    }
}
