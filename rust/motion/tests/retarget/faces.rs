//! The eyes and the jaw.

use glam::{Mat4, Quat, Vec3};
use understudy_fixtures::{Motion, Rig as Actor};
use understudy_motion::{Performer, Rig, retarget};

use crate::stage::{keep, source};
use crate::workshop::Armature;

/// Two eyes and a jaw, the left eye first.
fn with_face(mut armature: Armature, head: &str, names: [&str; 3]) -> Armature {
    for (name, aside) in names.into_iter().zip([0.03, -0.03, 0.0]) {
        armature.add(name, head, head, 0.0);
        let (head, bone) = (armature.find(head), armature.find(name));
        let offset = armature.frames[0][head].inverse() * Mat4::from_translation(Vec3::new(aside, 0.05, 0.08));
        let offset = offset * armature.frames[0][head];
        armature.frames.iter_mut().for_each(|frame| frame[bone] = frame[head] * offset);
    }
    armature
}

#[test]
fn an_eye_turns_against_the_head_as_the_sources_does_whatever_its_axes() {
    let actor = Armature::of(&source(&Actor::mixamo().clip(Motion::Wave, 30)));
    let head = actor.bones.iter().find(|bone| bone.name.ends_with("Head")).unwrap().name.clone();
    let mut actor = with_face(actor, &head, ["CC_Base_L_Eye", "CC_Base_R_Eye", "CC_Base_JawRoot"]);
    let eye = actor.find("CC_Base_L_Eye");
    let up = actor.frames[0][eye].inverse().transform_vector3(Vec3::Y).normalize();
    for (frame, pose) in actor.frames.iter_mut().enumerate().skip(2) {
        pose[eye] *= Mat4::from_axis_angle(up, 0.01 * (frame - 2).min(30) as f32);
    }
    let actor = Performer::new(actor.source()).unwrap();
    let mut target = with_face(Armature::mannequin(), "Head", ["eye.L", "eye.R", "jaw"]);
    target.turn_axes([Quat::from_rotation_x(1.0), Quat::from_rotation_z(2.0)].into_iter());
    let target = Rig::new(target.source().skeleton).unwrap();

    let mut options = keep();
    options.loop_mode = understudy_motion::LoopMode::None;
    for (mirror, wanted) in [(false, [0.3, 0.0]), (true, [0.0, -0.3])] {
        options.mirror = mirror;
        let made = retarget(&actor.rig, &actor.takes[0], &target, "Wave", &options).unwrap();
        let skeleton = target.skeleton();
        let [rest, posed] =
            [skeleton.rest_pose(), made.clip.pose(skeleton, 1.2)].map(|it| skeleton.world_matrices(&it));
        let since_rest = |name| skeleton.find(name).map(|bone| posed[bone] * rest[bone].inverse()).unwrap();
        for (eye, wanted) in ["eye.L", "eye.R"].into_iter().zip(wanted) {
            let gaze = (since_rest("Head").inverse() * since_rest(eye)).transform_vector3(Vec3::Z);
            assert!(gaze.distance(Vec3::Z.rotate_y(wanted)) < 0.03, "{eye} looks along {gaze}");
        }
        assert_eq!(made.unplaced, [""; 0]);
    }
    let faceless = retarget(&actor.rig, &actor.takes[0], &crate::stage::MANNEQUIN, "Wave", &options).unwrap();
    assert_eq!((faceless.unplaced, faceless.warnings), (vec!["CC_Base_L_Eye".to_owned()], vec![]));
}
