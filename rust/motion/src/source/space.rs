//! A rest pose that was saved in another space than the takes: lying down, or at another scale.

use glam::{Mat4, Vec3};

use super::contents::Source;
use super::takes;
use crate::joints::{self, Joints};
use crate::statistics::median;
use crate::{Error, Repair, Rig, Transform};

/// Ratios of the takes' legs to the rest pose's that squashing and stretching explain.
const SAME_SIZE: std::ops::Range<f32> = 0.8..1.25;
/// Poses that are enough to tell.
const LOOKED_AT: usize = 24;

pub(super) fn mend(rig: Rig, source: &Source, repairs: &mut Vec<Repair>) -> Result<Rig, Error> {
    let poses = takes::survey_of(LOOKED_AT, &source.takes, &source.skeleton);
    let frames: Vec<Joints> = poses.map(|pose| Joints::in_pose(&rig, &pose)).collect();
    let mut change = Mat4::IDENTITY;
    if joints::stands_in_the_world(&frames, rig.model_to_world() * Vec3::Y) {
        let upright = rig.world_to_model();
        change = Mat4::from_rotation_translation(upright.rotation, upright.position);
        repairs.push(Repair::RestStoodUp);
    }
    let factor = median(frames.iter().map(Joints::leg_length)) / rig.leg_length;
    if factor.is_normal() && !SAME_SIZE.contains(&factor) {
        change = Mat4::from_scale(Vec3::splat(factor)) * change;
        repairs.push(Repair::RestScaled { factor });
    }
    if change == Mat4::IDENTITY {
        return Ok(rig);
    }
    let (skeleton, placement) = (rig.skeleton(), rig.skeleton().placement().to_matrix());
    let moved = |bone: &crate::Bone| match bone.parent {
        None => Transform::from_matrix(placement.inverse() * change * placement * bone.rest.to_matrix()),
        Some(_) => bone.rest,
    };
    let pose: Vec<Transform> = skeleton.bones().iter().map(moved).collect();
    Rig::with_roles(skeleton.resting_in(&pose)?, rig.humanoid().clone())
}
