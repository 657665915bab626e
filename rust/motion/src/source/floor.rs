//! Standing a rest pose on the floor that the takes walk on. A BVH file, for one, rests with its hips at the origin.

use glam::Vec3;

use super::{Source, takes};
use crate::transform::Rigid;
use crate::{Error, Rig, Role, Side};

/// Leaves alone a rest pose that is on a floor, or that is roughly where the takes are.
pub(super) fn mend(rig: Rig, source: &Source) -> Result<Rig, Error> {
    let is_astray = !rig.rests_on_the_floor() && rise(&rig, source).abs() > 0.3 * rig.leg_length;
    if is_astray { stand_on(&rig, source) } else { Ok(rig) }
}

pub(super) fn stand_on(rig: &Rig, source: &Source) -> Result<Rig, Error> {
    let lift = Rigid { position: Vec3::Y * rise(rig, source), ..Rigid::IDENTITY };
    let mut local = rig.rest_local.clone();
    rig.displace(&mut local, rig.hips(), lift);
    Rig::with_roles(rig.skeleton().resting_in(&rig.to_native_pose(&local))?, rig.humanoid().clone())
}

/// How far the floor of the takes is above that of the rest pose. Even in a run, a foot is down a fifth of the time.
fn rise(rig: &Rig, source: &Source) -> f32 {
    let soles = Side::BOTH.into_iter().flat_map(|side| [Role::Foot(side), Role::Toes(side)]);
    let soles: Vec<usize> = soles.filter_map(|role| rig.humanoid().get(role)).collect();
    let lift = |model: &[Rigid]| {
        soles.iter().map(|&bone| model[bone].position.y - rig.rest_model[bone].position.y).fold(f32::MAX, f32::min)
    };
    let poses = takes::survey(&source.takes, &source.skeleton);
    let mut lifts: Vec<f32> = poses.map(|pose| lift(&rig.model_pose(&rig.to_rigid(&pose)))).collect();
    lifts.sort_by(f32::total_cmp);
    lifts.get(lifts.len() / 5).copied().filter(|lift| lift.is_finite()).unwrap_or(0.0)
}
