//! A clip that is unlike its source's own joints is refused, with the cause.

use glam::{Mat4, Quat, Vec3};
use understudy_fixtures::{Motion, Rig as Actor, Take};
use understudy_motion::pose::Frames;
use understudy_motion::{
    Error, Flaw, Options, Performer, Retargeted, Rig, Warning, analyse, compress, retarget, solve,
};

use crate::stage::*;
use crate::workshop::Armature;

/// The wave, with its solved frames changed.
fn spoilt(spoil: impl FnOnce(&mut Frames)) -> Result<Retargeted, Flaw> {
    let wave = performer(&Actor::mixamo().clip(Motion::Wave, 30));
    let options = options(understudy_motion::RootMotion::Keep, |set| set.smoothing = 0.05);
    let analysis = analyse(&wave.rig, &wave.takes[0], "Wave_Start", &options).unwrap();
    let mut solution = solve(&analysis, &MANNEQUIN, &options).unwrap();
    spoil(&mut solution.motion);
    compress(&solution, &options).map_err(|error| match error {
        Error::Flawed { flaw, .. } => flaw,
        other => panic!("{other}"),
    })
}

fn turned(joint: &str, turn: Quat) -> Result<Retargeted, Flaw> {
    spoilt(|motion| motion.poses_mut().for_each(|pose| pose[bone(joint)].rotation *= turn))
}

#[test]
fn each_kind_of_flaw_is_found() {
    assert!(spoilt(|_| {}).is_ok());
    assert!(matches!(turned("pelvis", Quat::from_rotation_x(1.5)), Err(Flaw::Leaning { degrees: 70.0..100.0 })));
    assert!(matches!(turned("knee_l", Quat::from_rotation_x(1.26)), Err(Flaw::Limb { degrees: 60.0..80.0, .. })));
    assert!(matches!(turned("spine_01", Quat::from_rotation_y(1.3)), Err(Flaw::Spine { .. })));

    let raised = spoilt(|motion| motion.poses_mut().for_each(|pose| pose[bone("pelvis")].position *= 4.0));
    assert!(matches!(raised, Err(Flaw::HipHeight { .. })), "{raised:?}");
    let popped = spoilt(|motion| motion.pose_mut(20)[bone("knee_r")].rotation *= Quat::from_rotation_x(1.2));
    assert_eq!(popped.err(), Some(Flaw::Jump { frame: 20 }));
}

#[test]
fn the_figures_are_those_of_the_final_keys() {
    let bent = turned("knee_l", Quat::from_rotation_x(0.7)).unwrap().accuracy;
    assert_in!(bent.limb_error, 4.5..7.0, "a shin that is 40° off, of eight bones");

    let rough = options(understudy_motion::RootMotion::InPlace, |set| set.max_error = 0.3);
    let [fine, rough] = [Options::default(), rough].map(|it| play(&Actor::mixamo(), Motion::Walk, &it).0.accuracy);
    assert!(fine.foot_slide < 0.003 && rough.foot_slide > 0.01 && rough.limb_error > fine.limb_error, "{rough:?}");
}

#[test]
fn a_rig_that_lies_while_its_take_stands_is_refused() {
    let mut walk = Armature::of(&source(&Actor::mixamo().clip(Motion::Walk, 30)));
    walk.frames[0].iter_mut().for_each(|bone| *bone = Mat4::from_rotation_x(-1.57) * *bone);
    let source = walk.source();
    let error =
        retarget(&Rig::new(source.skeleton).unwrap(), &source.takes[0], &MANNEQUIN, "Walk", &keep()).unwrap_err();
    assert!(error.to_string().starts_with("its clip \"Walk\" would be wrong: the trunk is"), "{error}");
}

#[test]
fn one_flawed_take_of_several_is_left_out_with_its_cause() {
    let mut both = performer(&Actor::mixamo().clip(Motion::Wave, 30));
    // The solver turns bones, and cannot follow shoulders that are carried round the chest.
    let mut odd = both.takes[0].clone();
    for (name, way) in [("Left", 1.0), ("Right", -1.0)] {
        let bone = both.rig.skeleton().find(&format!("mixamorig:{name}Shoulder")).unwrap();
        let rest = both.rig.skeleton().bones()[bone].rest.translation;
        let track = odd.tracks.iter_mut().find(|track| track.bone == bone).unwrap();
        track.translation = understudy_motion::Curve::constant(rest + Vec3::Z * way * 3.0 * rest.length());
    }
    odd.name = "Odd".into();
    both.takes.push(odd);
    let clips = both.clips(&MANNEQUIN, "File", "", &keep()).unwrap();
    let [Warning::TakeRefused { cause, .. }] = &clips[0].warnings[..] else { panic!("{:?}", clips[0].warnings) };
    assert!(clips.len() == 1 && cause.to_string().contains("\"Odd\""), "{cause}");
}

#[test]
fn a_take_that_is_too_short_to_trim_does_not_cost_the_others() {
    let takes = [Take::Motion("Walk", Motion::Walk), Take::Motion("Idle", Motion::Idle)];
    let trimmed = options(understudy_motion::RootMotion::Keep, |set| set.trim_start = 1.1);
    let clips = performer(&Actor::kevin().fbx(&takes, 30)).clips(&MANNEQUIN, "File", "", &trimmed).unwrap();
    assert_eq!((clips.len(), clips[0].clip.name.as_str()), (1, "Idle"));
    assert!(clips[0].warnings[0].to_string().starts_with("\"Walk\" is left out, because trimming"));
}

#[test]
fn a_take_that_never_comes_near_the_floor_has_a_warning() {
    let mut walk = Armature::of(&source(&Actor::mixamo().clip(Motion::Walk, 30)));
    walk.frames[1..].iter_mut().flatten().for_each(|bone| bone.w_axis.y += 5.0);
    let played = try_play(&Performer::new(walk.source()).unwrap(), "Walk", &keep()).unwrap();
    assert!(matches!(played.0.warnings[..], [Warning::OffTheFloor { metres: 5.0..7.0 }]), "{:?}", played.0.warnings);
}
