//! The pose layer's jobs, and the checker of invariants.

use glam::{Quat, Vec3};
use understudy_fixtures::{Motion, Rig as Actor};
use understudy_motion::invariants::{Violation, check_on_rig};
use understudy_motion::pose::{self, BlendWeights, LocalPose, ModelPose};
use understudy_motion::{Curve, Options, Side, Track};

use crate::stage::*;

#[test]
fn sampling_and_local_to_model_agree_with_matrices() {
    let (skeleton, played) = (MANNEQUIN.skeleton(), play(&Actor::cc(), Motion::Jump, &keep()));
    let (mut local, mut model) = (LocalPose::at_rest(skeleton), ModelPose::default());
    for time in [0.4, 1.01] {
        pose::sample(&played.0.clip, time, &mut local);
        pose::local_to_model(skeleton, &local, &mut model);
        assert_eq!(model.len(), skeleton.bones().len());
        for (bone, matrix) in played.matrices(time).into_iter().enumerate() {
            assert!((skeleton.placement() * model[bone]).to_matrix().abs_diff_eq(matrix, 1e-5), "{bone}");
            assert_in!(
                pose::model_transform(skeleton, &local, bone).translation.distance(model[bone].translation),
                ..1e-5,
                "{bone}"
            );
        }
    }
}

#[test]
fn a_blend_moves_only_what_it_is_given() {
    let rest = LocalPose::at_rest(MANNEQUIN.skeleton());
    let (mut blended, mut other) = (rest.clone(), rest.clone());
    for bone in other.iter_mut() {
        bone.rotation *= Quat::from_rotation_x(1.0);
        bone.translation += Vec3::X;
    }
    let turn_only = BlendWeights { rotation: 0.25, ..BlendWeights::default() };
    pose::blend(&mut blended, &other, [(1, turn_only), (2, BlendWeights::uniform(1.0)), (9999, turn_only)]);
    assert_in!(blended[1].rotation.angle_between(rest[1].rotation), 0.249..0.251, "radians");
    assert_eq!((blended[1].translation, blended[2], &blended[3..]), (rest[1].translation, other[2], &rest[3..]));
}

#[test]
fn two_bone_ik_reaches_what_it_can_and_points_at_the_rest() {
    let (skeleton, leg) = (MANNEQUIN.skeleton(), MANNEQUIN.leg_chain(Side::Left));
    let rest = MANNEQUIN.to_rigid(&skeleton.rest_pose());
    let joints =
        |local: &LocalPose| [leg.upper, leg.lower, leg.end].map(|it| pose::model_transform(skeleton, local, it));
    let reaching = |target: Vec3| {
        let mut local = rest.clone();
        pose::two_bone_ik(skeleton, &leg, target, &mut local);
        joints(&local)
    };
    let [hip, _, ankle] = joints(&rest);

    let near = ankle.position + Vec3::new(0.1, 0.3, 0.0);
    let [_, knee, foot] = reaching(near);
    assert_in!(foot.position.distance(near), ..1e-4, "metres missed");
    assert!(foot.rotation.abs_diff_eq(ankle.rotation, 1e-5) && knee.position.z > hip.position.z + 0.2);

    let [_, _, foot] = reaching(hip.position + Vec3::Z * 5.0);
    assert_in!(foot.position.distance(hip.position + Vec3::Z * hip.position.distance(ankle.position)), ..0.01, "far");
    assert_in!(reaching(Vec3::NAN)[2].position.distance(ankle.position), ..1e-5, "no target");
}

#[test]
fn the_checker_finds_each_kind_of_fault() {
    let walk = play(&Actor::cc(), Motion::Walk, &Options::default()).0.clip;
    let with_knee = |damage: fn(&mut Track)| {
        let mut clip = walk.clone();
        damage(&mut clip.tracks[bone("knee_l")]);
        check_on_rig(&clip, &MANNEQUIN, 0.001)
    };
    let knee = || "calf_l".to_owned();
    assert_eq!(with_knee(|_| {}), Ok(()));
    assert_eq!(with_knee(|it| it.bone = 9999), Err(Violation::NoSuchBone(9999)));
    assert_eq!(with_knee(|it| it.scale = Curve::constant(Vec3::NAN)), Err(Violation::NotFinite(knee())));
    assert_eq!(with_knee(|it| it.rotation = Curve::constant(Quat::IDENTITY * 1.1)), Err(Violation::NotUnit(knee())));
    assert_eq!(with_knee(|it| it.rotation.push(1.0, Quat::from_rotation_y(1.0))), Err(Violation::OpenLoop(knee())));
    let stretched = with_knee(|it| it.translation = Curve::constant(Vec3::Y));
    assert!(matches!(stretched, Err(Violation::Stretched { bone, .. }) if bone == knee()));
}
