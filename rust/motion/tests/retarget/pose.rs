//! Every family gives the same body language, whatever its names, axes and rest pose.

use glam::{Quat, Vec3};
use understudy_fixtures::{Motion, Rig as Actor, UpAxis};
use understudy_motion::{Clip, Curve, Rig, RootMotion, Skeleton, Track, retarget};

use crate::stage::*;

const LIMBS: [[&str; 2]; 4] = [["shoulder", "elbow"], ["elbow", "wrist"], ["hip", "knee"], ["knee", "ankle"]];
const PALM: [[&str; 2]; 2] = [["wrist", "middle"], ["pinky", "index"]];

/// The most degrees by which any of `spans` points another way than the actor's.
fn worst_angle(actor: &Actor, motion: Motion, spans: &[[&str; 2]]) -> f32 {
    let rotations_only = options(RootMotion::Keep, |set| {
        (set.foot_contacts, set.hand_contacts, set.body_contacts) = (false, false, false)
    });
    let played = play(actor, motion, &rotations_only);
    let spans = spans.iter().flat_map(|span| ["l", "r"].map(|side| span.map(|joint| format!("{joint}_{side}"))));
    let angle = |[from, to]: &[String; 2], time: f32| {
        let known = actor.position(to, motion, time.into()) - actor.position(from, motion, time.into());
        known.angle_between(played.at(to, time) - played.at(from, time)).to_degrees()
    };
    most(spans.map(|span| most(played.times().into_iter().step_by(6).map(|time| angle(&span, time)))))
}

#[test]
fn every_family_and_spelling_is_recognised_and_points_its_limbs_right() {
    let mixamo = ["mixamorig:", "mixamorig7:", "mixamorig_", "Hero", ""].map(|it| Actor::mixamo().with_prefix(it));
    let kevin = [Actor::kevin(), Actor::kevin_dotted(), Actor::kevin_human()];
    let cc = [Actor::cc(), Actor::cc().skinned()];
    for (family, actors) in [("Mixamo", &mixamo[..]), ("Kevin Iglesias", &kevin), ("Reallusion", &cc)] {
        for actor in actors {
            let name = actor.bone_name("shoulder_l");
            assert_eq!(performer(&actor.clip(Motion::Pose, 30)).rig.humanoid().family(), family, "{name}");
            for motion in [Motion::WalkOnRoot, Motion::Wave, Motion::PalmsOnFloor] {
                assert_in!(worst_angle(actor, motion, &LIMBS), ..0.5, "limbs of {name} in {motion:?}");
                assert_in!(worst_angle(actor, motion, &PALM), ..1.0, "palms of {name} in {motion:?}");
            }
        }
    }
}

#[test]
fn the_rest_pose_and_the_up_axis_make_no_difference() {
    let from_t_pose = play(&Actor::cc().with_arm_droop(0.0), Motion::Wave, &keep());
    for (droop, up) in [(20.0, UpAxis::Y), (45.0, UpAxis::Z), (70.0, UpAxis::Y)] {
        let played = play(&Actor::cc().with_arm_droop(droop).with_up_axis(up), Motion::Wave, &keep());
        for joint in ["elbow_r", "thumb_04_leaf_r", "pinky_04_leaf_l", "head", "ball_l"] {
            let apart = played.path(joint).into_iter().zip(from_t_pose.path(joint)).map(|(a, b)| a.distance(b));
            assert_in!(most(apart), ..0.003, "{joint} from {droop}°");
        }
    }
}

#[test]
fn hands_with_fewer_fingers_still_point_and_face_the_right_way() {
    for (name, actor) in actors() {
        let whole = play(&actor, Motion::Wave, &keep());
        for joints in [0, 1] {
            let played = play(&actor.clone().with_finger_joints(joints), Motion::Wave, &keep());
            for knuckle in ["index_r", "pinky_r"] {
                let apart = played.at(knuckle, 1.5).distance(whole.at(knuckle, 1.5));
                assert_in!(apart, ..0.01, "{knuckle} of {name} with {joints} joints");
            }
        }
    }
}

#[test]
fn a_fist_closes() {
    let length = |at: &dyn Fn(&str) -> Vec3| at("middle_04_leaf_r").distance(at("wrist_r"));
    for (name, actor) in actors() {
        let played = play(&actor, Motion::Pose, &keep());
        assert_in!(length(&|joint| played.at(joint, 0.0)) / length(&rest), ..0.65, "{name}");
    }
}

#[test]
fn the_trunk_bends_as_far_on_a_spine_of_any_length() {
    for (name, actor) in actors() {
        let played = play(&actor, Motion::Sit, &keep());
        let trunk = |at: &dyn Fn(&str) -> Vec3| at("neck") - at("hip_l").midpoint(at("hip_r"));
        let known = trunk(&|joint| actor.position(joint, Motion::Sit, 1.0));
        assert_in!(known.angle_between(trunk(&|joint| played.at(joint, 1.0))).to_degrees(), ..2.0, "{name}");
    }
}

#[test]
fn an_a_pose_that_lowers_the_collarbones_does_not_make_the_target_shrug() {
    let skeleton = MANNEQUIN.skeleton();
    let world = skeleton.world_matrices(&skeleton.rest_pose());
    let (mut bones, mut tracks) = (skeleton.bones().to_vec(), Vec::new());
    for (name, degrees) in [("clavicle_l", -20.0), ("upperarm_l", -25.0), ("clavicle_r", 20.0), ("upperarm_r", 25.0)] {
        let (bone, rest) = (bone(name), &mut bones[bone(name)].rest);
        tracks.push(Track { bone, rotation: Curve::constant(rest.rotation), ..Track::default() });
        let forwards = world[bone].inverse().transform_vector3(Vec3::Z).normalize();
        rest.rotation *= Quat::from_axis_angle(forwards, f32::to_radians(degrees));
    }
    let source = Rig::new(Skeleton::new(bones, skeleton.placement()).unwrap()).unwrap();
    let t_pose = Clip::new("T", 1.0, 30.0, tracks);
    let played = Played(retarget(&source, &t_pose, &MANNEQUIN, "T", &keep()).unwrap());
    for joint in ["shoulder_l", "shoulder_r", "wrist_l"] {
        assert_in!(played.at(joint, 0.0).distance(rest(joint)), ..0.003, "{joint}");
    }
}
