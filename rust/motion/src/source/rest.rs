//! Finding the pose in which a source's character stands at ease, of the several that a file may hold.

use std::fmt;

use glam::Vec3;

use super::{Source, takes};
use crate::{Error, Humanoid, Rig, Role, Side};

/// Where a source's rest pose came from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RestOrigin {
    BindPose,
    NodeDefaults,
    Take(String),
}

impl fmt::Display for RestOrigin {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::BindPose => write!(out, "the skin's bind pose"),
            Self::NodeDefaults => write!(out, "the nodes' default transforms"),
            Self::Take(name) => write!(out, "the take \"{name}\""),
        }
    }
}

pub(super) fn choose(source: &Source, humanoid: &Humanoid) -> Result<(Rig, RestOrigin), Error> {
    let skeleton = &source.skeleton;
    let bound = source.bind_pose.iter().map(|pose| (pose.clone(), RestOrigin::BindPose));
    let posed = source.takes.iter().filter(|take| takes::is_named_as_rest(&take.name));
    let posed = posed.map(|take| (take.pose(skeleton, 0.0), RestOrigin::Take(take.name.clone())));
    for (pose, origin) in bound.chain([(skeleton.rest_pose(), RestOrigin::NodeDefaults)]).chain(posed) {
        let rig = skeleton.resting_in(&pose).and_then(|skeleton| Rig::with_roles(skeleton, humanoid.clone()));
        if let Some(rig) = rig.ok().filter(stands_at_ease) {
            return Ok((rig, origin));
        }
    }
    Ok((Rig::with_roles(skeleton.clone(), humanoid.clone())?, RestOrigin::NodeDefaults))
}

/// Upright and the same on both sides, with straightish limbs: a T-pose or an A-pose, and not a frame of motion.
fn stands_at_ease(rig: &Rig) -> bool {
    let at = |role: Role| rig.rest_model[rig.humanoid().bone(role)].position - rig.hip_centre(&rig.rest_model);
    let joints = [Role::LowerArm, Role::Hand, Role::LowerLeg, Role::Foot];
    let lopsided =
        |role: &fn(Side) -> Role| at(role(Side::Left)).distance(at(role(Side::Right)) * Vec3::new(-1.0, 1.0, 1.0));
    let bend = |limb: crate::rig::Limb| {
        rig.rest_offset(limb.upper, limb.lower).angle_between(rig.rest_offset(limb.lower, limb.end)).to_degrees()
    };
    joints.iter().all(|role| lopsided(role) < 0.08 * rig.leg_length)
        && bend(rig.leg(Side::Left)) < 30.0
        && bend(rig.arm(Side::Left)) < 55.0
        && at(Role::Head).angle_between(Vec3::Y).to_degrees() < 25.0
}
