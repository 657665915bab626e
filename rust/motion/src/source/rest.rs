//! Finding the pose in which a source's character stands at ease, of the several that a file may hold.

use std::fmt;
use std::sync::Arc;

use glam::Vec3;

use super::contents::Source;
use super::postures::{is_t_pose, is_upright_rest, stands_at_ease};
use super::reference::Reference;
use super::{floor, infer, space, takes};
use crate::{Error, Humanoid, Repair, Rig, Side, Transform};

/// Where a source's rest pose came from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RestOrigin {
    BindPose,
    NodeDefaults,
    Take(String),
    /// Motion capture often opens with a T-pose.
    FirstFrame,
    /// Another file, of this name.
    Reference(String),
    /// Worked out from how the joints move.
    Inferred,
}

impl fmt::Display for RestOrigin {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::BindPose => write!(out, "the skin's bind pose"),
            Self::NodeDefaults => write!(out, "the nodes' default transforms"),
            Self::Take(name) => write!(out, "the take \"{name}\""),
            Self::FirstFrame => write!(out, "the T-pose in the first frame"),
            Self::Reference(name) => write!(out, "the file \"{name}\""),
            Self::Inferred => write!(out, "the motion"),
        }
    }
}

pub(super) fn choose(
    source: &Source,
    humanoid: &Humanoid,
    reference: Option<&Reference>,
    neighbours: impl FnOnce() -> Vec<Arc<Reference>>,
    repairs: &mut Vec<Repair>,
) -> Result<(Rig, RestOrigin), Error> {
    let skeleton = &source.skeleton;
    let rig_in = |pose: &[Transform]| Rig::with_roles(skeleton.resting_in(pose)?, humanoid.clone());
    let mut settled = |rig: Rig, stand: fn(Rig, &Source) -> floor::Stood| {
        let (rig, repair) = stand(space::mend(rig, source, repairs)?, source)?;
        repairs.extend(repair);
        Ok::<_, Error>(rig)
    };
    if let Some(reference) = reference {
        let rig = rig_in(&reference.pose_for(source, humanoid)?)?;
        return Ok((rig, RestOrigin::Reference(reference.name.clone())));
    }

    let bound = source.bind_pose.iter().map(|pose| (pose.clone(), RestOrigin::BindPose));
    let posed = source.takes.iter().filter(|take| takes::is_named_as_rest(&take.name));
    let posed = posed.map(|take| (take.pose(skeleton, 0.0), RestOrigin::Take(take.name.clone())));
    let mut doubtful = None;
    for (pose, origin) in bound.chain([(skeleton.rest_pose(), RestOrigin::NodeDefaults)]).chain(posed) {
        let Some(rig) = rig_in(&pose).ok().filter(stands_at_ease) else { continue };
        if matches!(origin, RestOrigin::Take(_)) && !is_upright_rest(&rig) {
            continue;
        }
        if origin != RestOrigin::NodeDefaults || is_plainly_a_rest(&rig) {
            return Ok((settled(rig, floor::mend)?, origin));
        }
        doubtful = Some(rig);
    }

    let Some(take) = source.takes.iter().find(|take| takes::may_move(take)) else {
        let (pose, origin) = match &source.bind_pose {
            Some(pose) if doubtful.is_none() => (pose.clone(), RestOrigin::BindPose),
            _ => (skeleton.rest_pose(), RestOrigin::NodeDefaults),
        };
        return Ok((rig_in(&pose)?, origin));
    };
    let opening = rig_in(&take.pose(skeleton, 0.0));
    if let Some(rig) = opening.as_ref().ok().filter(|rig| stands_at_ease(rig) && is_t_pose(rig, &rig.rest_model)) {
        return Ok((settled(rig.clone(), floor::stand_on)?, RestOrigin::FirstFrame));
    }
    for neighbour in neighbours() {
        let rig = neighbour.pose_for(source, humanoid).and_then(|pose| rig_in(&pose));
        if let Some(rig) = rig.ok().filter(stands_at_ease) {
            return Ok((rig, RestOrigin::Reference(neighbour.name.clone())));
        }
    }
    if let Some(rig) = doubtful.filter(|rig| splay(rig) < MOST_SPLAY) {
        return Ok((settled(rig, floor::mend)?, RestOrigin::NodeDefaults));
    }
    let inferred = rig_in(&infer::rest_pose(&opening?, &source.takes)?)?;
    Ok((settled(inferred, floor::stand_on)?, RestOrigin::Inferred))
}

/// Degrees from the vertical at which resting legs still have their feet flat. CMU's skeleton has 20, and has not.
const MOST_SPLAY: f32 = 15.0;
/// Degrees. With the arms further down than this, a pose may as well be a frame of an idle.
const MOST_DROOP: f32 = 70.0;

fn splay(rig: &Rig) -> f32 {
    let leg = rig.leg(Side::Left);
    rig.rest_offset(leg.upper, leg.end).angle_between(Vec3::NEG_Y).to_degrees()
}

fn is_plainly_a_rest(rig: &Rig) -> bool {
    splay(rig) < MOST_SPLAY && rig.arm_droop() < MOST_DROOP
}
