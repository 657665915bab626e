//! Comparing a clip's ends, and closing a loop without a hitch. Distances are in leg lengths.

use glam::{Quat, Vec3};

use super::climb;
use super::options::RootMotion;
use crate::pose::{Frames, LocalPose};
use crate::transform::{Rigid, part_of, project_onto_floor, smoothstep, twist_about};
use crate::{Repair, Rig, Role};

/// Poses this close are the same, but for an exporter's rounding.
pub(super) const SAME: f32 = 0.004;
/// A gap up to this can be spread over a clip unseen.
pub(super) const SPREADABLE: f32 = 0.16;
/// A gap up to this turns no limb far.
const UNNOTICED: f32 = 0.02;
/// Seconds over which a larger gap is blended away.
const BLEND: f32 = 0.3;
/// Ends nearer than this along the floor have only drifted apart.
pub(super) const LEAST_TRAVEL: f32 = 0.05;
/// Degrees. Hips swing nearly this much in a stride, so a smaller turn is not meant.
const LEAST_TURN: f32 = 15.0;
/// What rounding leaves between the ends of a bone that goes nowhere: a distance, and radians.
const ROUNDED_POSITION: f32 = 1e-4;
const ROUNDED_ROTATION: f32 = 0.01;
/// A squared half-angle, in radians, that is only rounding. A bone with no larger gap keeps its keys to the bit.
const NO_TURN: f32 = 1e-12;

/// The mean distance between the main joints of two poses, in leg lengths, wherever each stands.
pub(super) fn distance(rig: &Rig, one: &LocalPose, other: &LocalPose) -> f32 {
    let rise = Vec3::Y * climb::rise(rig, one, other) / rig.leg_length;
    let [one, other] = [one, other].map(|pose| main_joints(rig, pose));
    one.iter().zip(&other).map(|(one, other)| one.distance(other - rise)).sum::<f32>() / one.len() as f32
}

/// In leg lengths, from the floor under the hips.
pub(super) fn main_joints(rig: &Rig, pose: &LocalPose) -> Vec<Vec3> {
    let model = rig.model_pose(pose);
    let centre = project_onto_floor(rig.hip_centre(&model));
    let joints = Role::all().filter(|role| role.is_required()).map(|role| model[rig.humanoid().bone(role)].position);
    joints.map(|joint| (joint - centre) / rig.leg_length).collect()
}

/// Radians by which the hips end turned from how they began; 0 if that is too little to be meant.
pub(super) fn turn(rig: &Rig, motion: &Frames) -> f32 {
    let [first, last] = [0, motion.last_frame()].map(|frame| rig.rotation_of(motion.pose(frame), rig.hips()));
    let angle = twist_about(Vec3::Y, last * first.conjugate());
    if angle.abs() > LEAST_TURN.to_radians() { angle } else { 0.0 }
}

/// The first pose, after the clip's travel and turning.
pub(super) fn closing_pose(rig: &Rig, motion: &Frames) -> LocalPose {
    let (last, hips) = (motion.last_frame(), rig.hips());
    let [from, to] = [0, last].map(|frame| rig.model_of(motion.pose(frame), hips).position);
    let travel = Some(project_onto_floor(to - from))
        .filter(|travel| travel.length() > LEAST_TRAVEL * rig.leg_length)
        .unwrap_or_default()
        .with_y(climb::rise(rig, motion.pose(0), motion.pose(last)));
    let rotation = Quat::from_rotation_y(turn(rig, motion));
    let mut closing = motion.pose(0).clone();
    rig.displace(&mut closing, hips, Rigid { rotation, position: from + travel - rotation * from });
    closing
}

/// Makes the last pose the first one again, apart from real travel and turning.
pub(super) fn close(rig: &Rig, motion: &mut Frames) -> Option<Repair> {
    let (last, closing) = (motion.last_frame(), closing_pose(rig, motion));
    let gap = distance(rig, &closing, motion.pose(last));
    let gaps: Vec<(Quat, Vec3)> = (closing.iter().zip(motion.pose(last).iter()))
        .map(|(wanted, got)| (wanted.rotation * got.rotation.conjugate(), wanted.position - got.position))
        .collect();
    for frame in 1..=last {
        let amount =
            if gap < SPREADABLE { frame as f32 / last as f32 } else { blend_share(motion, motion.time(frame)) };
        for (bone, &(turn, shift)) in motion.pose_mut(frame).iter_mut().zip(&gaps) {
            if turn.xyz().length_squared() > NO_TURN {
                bone.rotation = (part_of(turn, amount) * bone.rotation).normalize();
            }
            bone.position += shift * amount;
        }
    }
    (gap >= SAME).then_some(Repair::LoopClosed { metres: gap * rig.leg_length })
}

/// How much of a large gap between the ends has been closed at `time`.
pub(super) fn blend_share(motion: &Frames, time: f32) -> f32 {
    smoothstep((motion.duration() - BLEND).max(0.0), motion.duration(), time)
}

/// How many frames, from the first, stay near the source's after these `repairs` to the ends. It is at least one.
pub(super) fn unaltered_frames(rig: &Rig, motion: &Frames, repairs: &[Repair]) -> usize {
    let before_blend = (motion.duration() - BLEND).max(0.0) / motion.step();
    let kept = |repair: &Repair| match repair {
        Repair::FeetLifted { .. } => motion.last_frame() as f32,
        // The gap may all be in one limb, which then drifts from the source's all the way.
        Repair::LoopClosed { metres } if *metres > UNNOTICED * rig.leg_length => before_blend / 5.0,
        _ => before_blend,
    };
    1 + repairs.iter().map(kept).fold(motion.last_frame() as f32, f32::min) as usize
}

/// Removes what rounding left of the gap, on every bone but the one that carries the travel.
pub(super) fn repeat_first_frame(rig: &Rig, motion: &mut Frames, root_motion: RootMotion) {
    let carrier = match root_motion {
        RootMotion::InPlace => None,
        RootMotion::RootBone => rig.root(),
        RootMotion::Keep => Some(rig.hips()),
    };
    let (first, last) = (motion.pose(0).clone(), motion.last_frame());
    for (bone, (closing, first)) in motion.pose_mut(last).iter_mut().zip(first.iter()).enumerate() {
        if Some(bone) != carrier || closing.position.distance(first.position) < ROUNDED_POSITION * rig.leg_length {
            closing.position = first.position;
        }
        if Some(bone) != carrier || closing.rotation.angle_between(first.rotation) < ROUNDED_ROTATION {
            closing.rotation = first.rotation;
        }
    }
}
