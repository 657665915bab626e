//! Which takes give clips, and what is said of a file that gives none.

use glam::Vec3;
use understudy_fixtures::{Motion, Rig as Actor, Take, repository_root};
use understudy_motion::{Bone, Curve, Error, Performer, Rig, Skeleton};

use crate::stage::*;

fn clip_names(actor: &Actor, takes: &[Take]) -> Result<Vec<String>, Error> {
    let clips = performer(&actor.fbx(takes, 30)).clips(&MANNEQUIN, "My File", "", &keep())?;
    Ok(clips.into_iter().map(|result| result.clip.name).collect())
}

#[test]
fn placeholders_are_dropped_and_the_one_real_take_is_named_after_the_file() {
    let placeholders = [Take::TPose { seconds: 3.0 }, Take::Empty("Take 001"), Take::Rest("TempMotion", 3)];
    for real in [Take::Motion("TempMotion", Motion::Wave), Take::Motion("mixamo.com", Motion::Pose)] {
        for (name, actor) in actors() {
            assert_eq!(clip_names(&actor, &[&placeholders[..], &[real]].concat()).unwrap(), ["My_File"], "{name}");
        }
    }
}

#[test]
fn a_take_that_is_called_a_rest_pose_is_dropped_only_if_it_is_one() {
    let takes = [
        Take::Motion("Death_A_Pose", Motion::Pose),
        Take::Motion("Strike_A_Pose", Motion::Wave),
        Take::Rest("A_Pose", 3),
    ];
    for (name, actor) in actors() {
        assert_eq!(clip_names(&actor, &takes).unwrap(), ["Death_A_Pose", "Strike_A_Pose"], "{name}");
    }
}

#[test]
fn several_takes_are_named_after_themselves() {
    let takes = [Take::Motion("Basic@Walk01 - Forwards [RM]", Motion::Walk), Take::Motion("Idle", Motion::Idle)];
    assert_eq!(clip_names(&Actor::kevin(), &takes).unwrap(), ["Basic_Walk01_Forwards_RM", "Idle"]);
}

#[test]
fn a_file_without_motion_is_an_error_and_with_a_skin_a_model() {
    let takes = [Take::TPose { seconds: 1.0 }, Take::Rest("TempMotion", 3)];
    let error = clip_names(&Actor::cc(), &takes).unwrap_err();
    assert!(error.to_string().contains("exported without motion. Export it again"), "{error}");
    assert!(!performer(&Actor::cc().fbx(&takes, 60)).is_only_a_model());
    assert!(performer(&Actor::cc().skinned().fbx(&takes, 60)).is_only_a_model());
    assert!(!performer(&Actor::cc().skinned().clip(Motion::Walk, 60)).is_only_a_model());
}

#[test]
fn a_skeleton_on_its_own_is_a_model_too() {
    assert!(performer(&Actor::mixamo().fbx(&[], 30)).is_only_a_model());
}

#[test]
fn a_held_pose_that_the_nodes_share_is_a_clip() {
    let mut held = crate::workshop::Armature::of(&source(&Actor::mixamo().clip(Motion::Sit, 30)));
    let bind_pose = held.source().skeleton.rest_pose();
    held.frames = vec![held.frames[50].clone(); 32];
    let mut source = held.source();
    source.bind_pose = Some(bind_pose);
    assert_eq!(Performer::new(source).unwrap().takes.len(), 1);
}

#[test]
fn props_and_animals_are_no_humanoids() {
    for file in ["Crate.fbx", "Dog.fbx"] {
        let bytes = std::fs::read(repository_root().join("fixtures/odd").join(file)).unwrap();
        let error = Performer::new(source(&bytes)).unwrap_err();
        assert!(error.is_no_humanoid() && error.to_string().contains("not a humanoid"), "{file}: {error}");
    }
}

#[test]
fn only_the_missing_role_is_named() {
    let mut bones: Vec<Bone> = MANNEQUIN.skeleton().bones().to_vec();
    bones[bone("knee_r")].name = "peg".into();
    bones[bone("knee_r")].rest.translation *= 0.1;
    let error = Rig::new(Skeleton::new(bones, MANNEQUIN.skeleton().placement()).unwrap()).unwrap_err();
    assert!(error.to_string().contains("no bone was found for RightLowerLeg. "), "{error}");
}

#[test]
fn a_key_that_is_no_number_names_its_bone() {
    let mut performer = performer(&Actor::mixamo().clip(Motion::Walk, 30));
    let hips = performer.rig.skeleton().find("mixamorig:Hips").unwrap();
    let track = performer.takes[0].tracks.iter_mut().find(|track| track.bone == hips).unwrap();
    track.translation = Curve::constant(Vec3::NAN);
    assert_eq!(try_play(&performer, "Walk", &keep()).err(), Some(Error::NotFinite("mixamorig:Hips".into())));
}
