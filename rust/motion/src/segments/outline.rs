//! A take as the paths of a few joints, which is all that finding pauses and cycles needs. Lengths are in leg lengths.

use std::ops::Range;

use glam::Vec3;

use crate::pose::ModelPose;
use crate::{Clip, Error, Rig, Role, Side};

const JOINTS: usize = 10;
/// Frames a second.
const FINEST: f32 = 60.0;
/// Frames that are posed at once. All of a long take's would take much memory.
const BATCH: usize = 512;

/// The hips come first.
pub(super) type Joints = [Vec3; JOINTS];

pub(super) struct Outline {
    /// By frame, in model space.
    pub joints: Vec<Joints>,
    /// Radians to the left of +Z.
    pub facing: Vec<f32>,
    start: f32,
    pub rate: f32,
}

impl Outline {
    pub(super) fn new(rig: &Rig, take: &Clip, seconds: Range<f32>) -> Result<Self, Error> {
        let rate = take.frame_rate / (take.frame_rate / FINEST).ceil().max(1.0);
        let last = (((seconds.end - seconds.start) * rate + 0.01) as usize).max(1);
        let mut outline = Self { joints: Vec::new(), facing: Vec::new(), start: seconds.start, rate };
        let limbs = [Role::Hand, Role::LowerArm, Role::Foot, Role::LowerLeg].map(|role| Side::BOTH.map(role));
        let bones: Vec<usize> =
            [[Role::Hips, Role::Head]].iter().chain(&limbs).flatten().map(|&it| rig.humanoid().bone(it)).collect();
        let mut model = rig.rest_model.clone();
        for first in (0..last).step_by(BATCH) {
            let frames =
                rig.sample_local_poses(take, outline.time(first)..outline.time(last.min(first + BATCH)), rate)?;
            for pose in frames.poses().skip(usize::from(first > 0)) {
                rig.pose_body(pose, &mut model);
                outline.joints.push(std::array::from_fn(|joint| model[bones[joint]].position / rig.leg_length));
                outline.facing.push(facing(rig, &model));
            }
        }
        Ok(outline)
    }

    pub(super) fn time(&self, frame: usize) -> f32 {
        self.start + frame as f32 / self.rate
    }

    pub(super) fn frames_in(&self, seconds: f32) -> usize {
        (seconds * self.rate).round() as usize
    }

    /// The joints as they are wherever the body stands, and whichever way it faces.
    pub(super) fn shape(&self, frame: usize) -> Joints {
        let below_hips = self.joints[frame][0].with_y(0.0);
        self.joints[frame].map(|joint| (joint - below_hips).rotate_y(-self.facing[frame]))
    }
}

/// The root of the mean square, so that one hand that moves counts for much.
pub(super) fn distance(one: &Joints, other: &Joints) -> f32 {
    (one.iter().zip(other).map(|(one, other)| one.distance_squared(*other)).sum::<f32>() / JOINTS as f32).sqrt()
}

/// By the hips, the chest and, since a fighter turns those away, most of all the head.
fn facing(rig: &Rig, model: &ModelPose) -> f32 {
    let left = |role: Role| {
        let bone = rig.humanoid().nearest(role);
        model[bone].rotation * rig.rest_model[bone].rotation.conjugate() * Vec3::X
    };
    let left = left(Role::Hips) + left(Role::UpperChest) + 2.0 * left(Role::Head);
    (-left.z).atan2(left.x)
}
