//! Key reduction keeps to its bound.

use glam::Vec3;
use understudy_fixtures::{Motion, Rig as Actor};
use understudy_motion::RootMotion;

use crate::stage::*;

/// Just under 3 cm from the joint, each way.
fn skin() -> impl Iterator<Item = Vec3> {
    Vec3::AXES.into_iter().flat_map(|axis| [axis * 0.029, axis * -0.029])
}

#[test]
fn no_point_of_the_skin_strays_past_the_bound() {
    for motion in [Motion::CurvedWalk, Motion::Wave, Motion::Jump] {
        let performer = performer(&Actor::cc().clip(motion, 60));
        let reduced =
            |bound| try_play(&performer, "Clip", &options(RootMotion::RootBone, |set| set.max_error = bound)).unwrap();
        let exact = reduced(0.0);
        let mut keys = exact.0.clip.key_count();
        for bound in [0.001, 0.01] {
            let played = reduced(bound);
            let on_and_between_frames = (0..=(motion.duration() * 120.0) as u32).map(|half| half as f32 / 120.0);
            let bones =
                on_and_between_frames.flat_map(|time| played.matrices(time).into_iter().zip(exact.matrices(time)));
            let errors = bones.map(|(got, wanted)| most(skin().map(|at| ((got - wanted) * at.extend(1.0)).length())));
            assert_in!(most(errors), 0.2 * bound..1.01 * bound, "{motion:?}");
            assert_in!(played.0.clip.key_count(), ..keys, "keys of {motion:?} at {bound}");
            keys = played.0.clip.key_count();
        }
    }
}

#[test]
fn no_bone_is_left_to_keep_the_pose_of_the_clip_before() {
    let clip = play(&Actor::mixamo().without_fingers(), Motion::Pose, &keep()).0.clip;
    let turned = clip.tracks.iter().filter(|track| !track.rotation.is_empty()).map(|track| track.bone);
    assert!(turned.eq(0..MANNEQUIN.skeleton().bones().len()));
    for placed in ["root", "pelvis"] {
        assert_eq!(clip.tracks[bone(placed)].translation.times(), [0.0], "{placed}");
    }
}
