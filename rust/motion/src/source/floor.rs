//! Standing a rest pose on the floor that the takes walk on. A BVH file, for one, rests with its hips at the origin.

use glam::Vec3;

use super::contents::Source;
use super::takes;
use crate::pose::ModelPose;
use crate::statistics::quantile;
use crate::transform::Rigid;
use crate::{Error, Repair, Rig, Role, Side};

/// Leg lengths between the rest pose's floor and the takes', beyond which the gap is no jump or crouch.
const ASTRAY: f32 = 0.3;
/// The share of the time for which a foot is down, even in a run.
const LEAST_TIME_DOWN: f32 = 0.2;

pub(super) type Stood = Result<(Rig, Option<Repair>), Error>;

/// Leaves alone a rest pose that is on a floor, or that is roughly where the takes are.
pub(super) fn mend(rig: Rig, source: &Source) -> Stood {
    let is_astray = !rig.rests_on_the_floor() && rise(&rig, source).abs() > ASTRAY * rig.leg_length;
    if is_astray { stand_on(rig, source) } else { Ok((rig, None)) }
}

pub(super) fn stand_on(rig: Rig, source: &Source) -> Stood {
    let metres = rise(&rig, source);
    let mut local = rig.rest_local.clone();
    rig.displace(&mut local, rig.hips(), Rigid { position: Vec3::Y * metres, ..Rigid::IDENTITY });
    let stood = Rig::with_roles(rig.skeleton().resting_in(&rig.to_native_pose(&local))?, rig.humanoid().clone())?;
    Ok((stood, (metres != 0.0).then_some(Repair::RestMovedToFloor { metres })))
}

/// How far the floor of the takes is above that of the rest pose.
fn rise(rig: &Rig, source: &Source) -> f32 {
    let soles = Side::BOTH.into_iter().flat_map(|side| [Role::Foot(side), Role::Toes(side)]);
    let soles: Vec<usize> = soles.filter_map(|role| rig.humanoid().get(role)).collect();
    let lift = |model: &ModelPose| {
        soles.iter().map(|&bone| model[bone].position.y - rig.rest_model[bone].position.y).fold(f32::MAX, f32::min)
    };
    let poses = takes::survey(&source.takes, &source.skeleton);
    let rise = quantile(poses.map(|pose| lift(&rig.model_pose(&rig.to_rigid(&pose)))), LEAST_TIME_DOWN);
    if rise.is_finite() { rise } else { 0.0 }
}
