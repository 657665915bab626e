//! Recognising T-poses and A-poses.

use glam::Vec3;

use crate::pose::ModelPose;
use crate::{Rig, Role, Side};

/// Degrees by which a limb of a T-pose may be off its axis: a performer's arms sag.
const T_POSE_SLACK: f32 = 12.0;
/// Leg lengths by which a resting joint may miss the mirror image of its twin.
const MOST_LOPSIDED: f32 = 0.08;
/// Degrees of bend at rest. Riggers bend both a little to show the hinge, and some A-poses bend the elbows a lot.
const MOST_KNEE_BEND: f32 = 30.0;
const MOST_ELBOW_BEND: f32 = 55.0;
/// Degrees from the vertical, beyond which a body is no longer standing.
const MOST_LEG_SLANT: f32 = 45.0;
const MOST_TRUNK_LEAN: f32 = 25.0;

/// Whether no humanoid bone differs by more than `tolerance`, in radians or leg lengths.
pub(super) fn alike(rig: &Rig, one: &ModelPose, other: &ModelPose, tolerance: f32) -> bool {
    rig.humanoid().roles().all(|(_, bone)| {
        let turn = (one[bone].rotation * other[bone].rotation.conjugate()).xyz().length() * 2.0;
        turn < tolerance && one[bone].position.distance(other[bone].position) < tolerance * rig.leg_length
    })
}

/// The mean distance between the main joints of two poses, in leg lengths.
pub(super) fn difference(rig: &Rig, one: &ModelPose, other: &ModelPose) -> f32 {
    let joints = rig.humanoid().roles().filter(|(role, _)| role.is_required());
    let distances: Vec<f32> = joints.map(|(_, bone)| one[bone].position.distance(other[bone].position)).collect();
    distances.iter().sum::<f32>() / distances.len() as f32 / rig.leg_length
}

pub(super) fn is_t_pose(rig: &Rig, model: &ModelPose) -> bool {
    let points = |from: Role, to: Role, way: Vec3| {
        let [from, to] = [from, to].map(|role| model[rig.humanoid().bone(role)].position);
        (to - from).angle_between(way).to_degrees() < T_POSE_SLACK
    };
    Side::BOTH.into_iter().all(|side| {
        points(Role::UpperArm(side), Role::Hand(side), Vec3::X * side.sign())
            && points(Role::UpperLeg(side), Role::Foot(side), Vec3::NEG_Y)
    })
}

/// Upright and the same on both sides, with straightish limbs: a T-pose or an A-pose, and not a frame of motion.
pub(super) fn is_at_ease(rig: &Rig, model: &ModelPose) -> bool {
    let at = |role: Role| model[rig.humanoid().bone(role)].position - rig.hip_centre(model);
    let span = |from: usize, to: usize| model[to].position - model[from].position;
    let joints = [Role::LowerArm, Role::Hand, Role::LowerLeg, Role::Foot];
    let lopsided =
        |role: &fn(Side) -> Role| at(role(Side::Left)).distance(at(role(Side::Right)) * Vec3::new(-1.0, 1.0, 1.0));
    let (arm, leg) = (rig.arm(Side::Left), rig.leg(Side::Left));
    let [elbow, knee] =
        [arm, leg].map(|limb| span(limb.upper, limb.lower).angle_between(span(limb.lower, limb.end)).to_degrees());
    (is_t_pose(rig, model) || joints.iter().all(|role| lopsided(role) < MOST_LOPSIDED * rig.leg_length))
        && knee < MOST_KNEE_BEND
        && elbow < MOST_ELBOW_BEND
        && span(leg.upper, leg.end).angle_between(Vec3::NEG_Y).to_degrees() < MOST_LEG_SLANT
        && at(Role::Head).angle_between(Vec3::Y).to_degrees() < MOST_TRUNK_LEAN
}

pub(super) fn stands_at_ease(rig: &Rig) -> bool {
    is_at_ease(rig, &rig.rest_model)
}

/// A rig is stood up whichever way it lies. A take called "Death_A_Pose" must not pass for a rest that way.
pub(super) fn is_upright_rest(rig: &Rig) -> bool {
    stands_at_ease(rig) && (rig.model_to_world() * Vec3::Y).abs_diff_eq(Vec3::Y, 1e-3)
}
