//! What holds for every clip that Understudy makes. Retargeting and composing assert it in debug builds, so it is
//! checked on each clip of each test, in whichever crate.

use glam::Vec3;

use crate::pose::{self, LocalPose, ModelPose};
use crate::{Clip, Curve, Interpolate, Rig, RootMotion, Skeleton};

/// Radians, or a share of a bone's length: what rounding may leave between values that are meant to be equal.
const ROUNDING: f32 = 2e-3;
/// Bones' lengths are measured in about this many frames, which keeps the check cheap beside the solve.
const MEASURED_FRAMES: usize = 8;

/// The first thing found wrong with a clip, and the bone at fault.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    #[error("bone {0} has a track, and is not in the skeleton")]
    NoSuchBone(usize),
    #[error("bone \"{0}\" has a key that is not a finite number")]
    NotFinite(String),
    #[error("bone \"{0}\" has a rotation that is not of unit length")]
    NotUnit(String),
    #[error("bone \"{0}\" ends the loop otherwise than it begins")]
    OpenLoop(String),
    #[error("bone \"{bone}\" is {metres} m off its length at {seconds} s")]
    Stretched { bone: String, seconds: f32, metres: f32 },
}

/// Keys are finite, rotations are of unit length, and a loop ends as it begins but for the bones that `carry_travel`.
pub fn check(clip: &Clip, skeleton: &Skeleton, carry_travel: impl Fn(usize) -> bool) -> Result<(), Violation> {
    for track in &clip.tracks {
        let name = skeleton.bones().get(track.bone).ok_or(Violation::NoSuchBone(track.bone))?.name.clone();
        if !track.is_finite() {
            return Err(Violation::NotFinite(name));
        }
        if !track.rotation.values().iter().all(|key| key.is_normalized()) {
            return Err(Violation::NotUnit(name));
        }
        let is_near = |first: Vec3, last: Vec3| first.distance(last) <= ROUNDING * first.length().max(1.0);
        let closes = ends_meet(&track.translation, is_near)
            && ends_meet(&track.scale, is_near)
            && ends_meet(&track.rotation, |first, last| (last * first.conjugate()).xyz().length() <= ROUNDING);
        if clip.info.is_loop && !closes && !carry_travel(track.bone) {
            return Err(Violation::OpenLoop(name));
        }
    }
    Ok(())
}

fn ends_meet<T: Interpolate>(curve: &Curve<T>, is_near: impl Fn(T, T) -> bool) -> bool {
    curve.values().first().zip(curve.values().last()).is_none_or(|(&first, &last)| is_near(first, last))
}

/// As [`check`], and the body's bones keep their lengths, to within the `max_error` in metres that keys were allowed.
pub fn check_on_rig(clip: &Clip, rig: &Rig, max_error: f32) -> Result<(), Violation> {
    let skeleton = rig.skeleton();
    // A limb that does not hang from the hips has to be carried along by its own keys.
    let carries_travel = |bone: usize| match clip.info.root_motion {
        RootMotion::InPlace => false,
        RootMotion::RootBone => rig.root().is_some_and(|root| !skeleton.is_below(bone, root)),
        RootMotion::Keep => !skeleton.is_below(bone, rig.hips()),
    };
    check(clip, skeleton, carries_travel)?;

    let last = ((clip.duration * clip.frame_rate).round() as usize).max(1);
    let (mut native, mut model) = (LocalPose::at_rest(skeleton), ModelPose::default());
    for frame in (0..=last).step_by(last.div_ceil(MEASURED_FRAMES)) {
        let seconds = clip.duration * frame as f32 / last as f32;
        pose::sample(clip, seconds, &mut native);
        pose::local_to_model(skeleton, &rig.to_rigid(&native), &mut model);
        for (bone, parent) in rig.body_segments() {
            let rest = rig.rest_offset(parent, bone).length();
            let metres = (model[bone].position.distance(model[parent].position) - rest).abs();
            if metres > 2.0 * max_error + ROUNDING * rest.max(rig.leg_length) {
                return Err(Violation::Stretched { bone: skeleton.bones()[bone].name.clone(), seconds, metres });
            }
        }
    }
    Ok(())
}
