//! Rigs as other tools leave them. Each must move the mannequin as the plain rig does.

use glam::{Mat4, Quat, Vec3};
use understudy_fixtures::{JOINTS, Motion, Rig as Actor};
use understudy_motion::{Finger, Performer, Repair, Rig, Role, Side, Warning, retarget};

use crate::stage::*;
use crate::workshop::{Armature, apart};

fn actor() -> Actor {
    Actor::mixamo().with_prefix("")
}

fn armature(motion: Motion) -> Armature {
    Armature::of(&source(&actor().clip(motion, 30)))
}

fn played(armature: &Armature) -> Played {
    try_play(&Performer::new(armature.source()).unwrap(), "Take", &keep()).unwrap()
}

#[test]
fn a_keyed_pelvis_under_the_hips_keeps_its_turn() {
    let plain = armature(Motion::Walk);
    let mut split = plain.clone();
    split.add("Pelvis", "Hips", "Hips", 0.0);
    ["LeftUpLeg", "RightUpLeg"].iter().for_each(|thigh| split.hang(thigh, "Pelvis"));
    let hips = split.find("Hips");
    for (frame, pose) in (0u8..).zip(&mut split.frames).skip(1) {
        pose[hips] *= Mat4::from_rotation_z(0.4 * (f32::from(frame) * std::f32::consts::TAU / 30.0).sin())
            * Mat4::from_rotation_x(0.3);
    }
    assert_in!(apart(&played(&plain), &played(&split), &["hip_l", "hip_r", "knee_l", "ball_r"]), ..0.003, "metres");
}

#[test]
fn a_limb_that_is_moved_by_its_joints_positions_points_at_them() {
    let mut wave = armature(Motion::Wave);
    let (plain, forearm) = (played(&wave), wave.find("RightForeArm"));
    let rest = wave.frames[0][forearm];
    wave.frames.iter_mut().for_each(|pose| pose[forearm] = Mat4 { w_axis: pose[forearm].w_axis, ..rest });
    assert_in!(apart(&plain, &played(&wave), &["wrist_r"]), ..0.003, "metres");
}

#[test]
fn a_flattened_hierarchy_keeps_its_spine() {
    let plain = armature(Motion::PalmsOnFloor);
    for top in [None, Some(plain.find("Hips"))] {
        let mut flat = plain.clone();
        let hips = flat.find("Hips");
        flat.bones.iter_mut().skip(hips + 1).for_each(|bone| bone.parent = top);
        assert_in!(apart(&played(&plain), &played(&flat), &JOINTS), ..0.005, "under {top:?}");
    }
}

#[test]
fn control_chains_beside_the_deforming_ones_are_passed_over() {
    let mut rig = armature(Motion::Walk);
    let plain = played(&rig);
    for side in ["Left", "Right"] {
        for (above, chain) in [("Spine2", ["Arm", "ForeArm", "Hand"]), ("Hips", ["UpLeg", "Leg", "Foot"])] {
            for kind in ["IK", "FK", "ctrl"] {
                let mut parent = above.to_owned();
                for part in chain {
                    let name = format!("{side}_{part}_{kind}");
                    rig.add(&name, &format!("{side}{part}"), &format!("{side}{part}"), 0.0);
                    rig.hang(&name, &parent);
                    // A chain that is switched off stays as it rests.
                    let (bone, rest) = (rig.find(&name), rig.frames[0].clone());
                    rig.frames.iter_mut().for_each(|pose| pose[bone] = rest[bone]);
                    parent = name;
                }
            }
        }
    }
    assert_in!(apart(&plain, &played(&rig), &JOINTS), ..0.003, "with a family's names");
    let own = rig.bones.iter_mut().enumerate().filter(|(_, bone)| !bone.name.contains("t_"));
    own.for_each(|(at, bone)| bone.name = format!("Bone{at}"));
    assert_in!(apart(&plain, &played(&rig), &JOINTS), ..0.003, "by shape");
}

#[test]
fn a_figure_without_hands_gives_and_takes_motion() {
    let whole = armature(Motion::Wave);
    let mut handless = whole.clone();
    handless.remove("RightHand");
    assert_in!(apart(&played(&whole), &played(&handless), &["elbow_r", "wrist_r"]), ..0.02, "with one hand");
    handless.remove("LeftHand");
    handless.add("Handle", "Hips", "Spine", 0.5);
    assert_in!(apart(&played(&whole), &played(&handless), &["elbow_r", "wrist_r", "wrist_l"]), ..0.02, "as a source");

    let (skeleton, source) = (handless.source().skeleton, Performer::new(whole.source()).unwrap());
    let target = Rig::new(skeleton.clone()).unwrap();
    let clip = retarget(&source.rig, &source.takes[0], &target, "Wave", &keep()).unwrap().clip;
    assert_eq!(clip.tracks.len(), skeleton.bones().len());
    let forearm = skeleton.world_matrices(&clip.pose(&skeleton, 1.5))[skeleton.find("RightForeArm").unwrap()];
    assert!(forearm.abs_diff_eq(whole.frames[46][whole.find("RightForeArm")], 0.02), "{forearm}");
}

#[test]
fn a_finger_or_toes_that_the_family_spells_otherwise_get_their_roles() {
    let mut rig = Armature::mannequin();
    rig.bones
        .iter_mut()
        .for_each(|bone| bone.name = bone.name.replace("pinky", "little").replace("ball_l", "FootThumb_l"));
    let rig = Rig::new(rig.source().skeleton).unwrap();
    assert_eq!(rig.humanoid().family(), "Unreal or Quaternius");
    for role in [Role::Toes(Side::Left), Role::Finger(Side::Right, Finger::Little, 2)] {
        assert_eq!(rig.humanoid().get(role), Some(MANNEQUIN.humanoid().bone(role)), "{role}");
    }
}

/// The second is `offset` from the first.
fn together(mut first: Armature, second: &Armature, offset: Vec3) -> Performer {
    let count = first.bones.len();
    first.bones.extend(second.bones.iter().cloned().map(|mut bone| {
        bone.parent = bone.parent.map(|parent| parent + count);
        bone
    }));
    for (pose, other) in first.frames.iter_mut().zip(&second.frames) {
        pose.extend(other.iter().map(|bone| Mat4::from_translation(offset) * *bone));
    }
    Performer::new(first.source()).unwrap()
}

#[test]
fn each_of_two_humanoids_gives_a_clip_and_a_copy_does_not() {
    let (clap, stomp) = (armature(Motion::Clap), armature(Motion::Stomp));
    let other_family = Armature::of(&source(&Actor::kevin().clip(Motion::Stomp, 30)));
    for second in [&stomp, &other_family] {
        let clips = together(clap.clone(), second, Vec3::X * 2.0).clips(&MANNEQUIN, "Duet", "", &keep()).unwrap();
        assert_eq!(clips.iter().map(|made| &made.clip.name).collect::<Vec<_>>(), ["Duet", "Duet_Actor2"]);
        let clips: Vec<Played> = clips.into_iter().map(Played).collect();
        for alone in [&clap, second] {
            assert!(clips.iter().any(|clip| apart(clip, &played(alone), &JOINTS) < 0.06));
        }
    }
    assert!(together(clap.clone(), &clap, Vec3::ZERO).others.is_empty());
}

#[test]
fn a_rest_that_lies_down_or_has_another_scale_is_brought_to_the_takes() {
    let plain = armature(Motion::Walk);
    let changes = [Mat4::from_rotation_x(-std::f32::consts::FRAC_PI_2), Mat4::from_scale(Vec3::splat(100.0))];
    for change in changes {
        let mut odd = plain.clone();
        odd.frames[0].iter_mut().for_each(|bone| *bone = change * *bone);
        let performer = Performer::new(odd.source()).unwrap();
        let repairs = &performer.repairs;
        assert!(matches!(repairs[..], [Repair::RestStoodUp | Repair::RestScaled { .. }]), "{repairs:?}");
        assert_in!(apart(&played(&plain), &played(&odd), &JOINTS), ..0.003, "{repairs:?}");
    }
}

#[test]
fn the_floor_of_a_body_that_lies_down_is_the_one_that_it_stays_out_of() {
    let on_its_back = Mat4::from_rotation_x(-std::f32::consts::FRAC_PI_2);
    let take = |start: f32, height: f32| {
        let mut take = Armature::mannequin();
        for frame in 0..=30u8 {
            let share = start.max(f32::from(frame) / 30.0);
            let lying = Mat4::from_translation(Vec3::Y * height * share) * Mat4::from_rotation_x(-1.57 * share);
            take.frames.push(take.frames[0].iter().map(|bone| lying * *bone).collect());
        }
        take
    };
    let (fall, on_a_bed) = (take(0.0, 0.12), take(1.0, 0.7));
    let mut rest_lies = fall.clone();
    rest_lies.frames[0].iter_mut().for_each(|bone| *bone = on_its_back * *bone);
    assert_in!(apart(&played(&fall), &played(&rest_lies), &JOINTS), ..0.003, "with a rest that lies");
    for plain in [fall, on_a_bed] {
        let mut z_up = plain.clone();
        z_up.transform(1.0, Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
        assert_in!(apart(&played(&plain), &played(&z_up), &JOINTS), ..0.003, "with Z up");
    }
}

#[test]
fn a_target_that_rests_in_a_fighters_stance_walks_straight_on_both_feet() {
    let mut fighter = Armature::mannequin();
    let turns = [
        ("pelvis", Quat::from_rotation_y(0.7)),
        ("spine_02", Quat::from_rotation_y(-0.3)),
        ("Head", Quat::from_rotation_y(-0.4)),
        ("thigh_l", Quat::from_rotation_x(0.3)),
        ("foot_l", Quat::from_rotation_x(0.2)),
        ("lowerarm_l", Quat::from_rotation_y(-1.5)),
    ];
    turns.into_iter().for_each(|(bone, turn)| fighter.turn_at_rest(bone, turn));
    let target = Rig::new(fighter.source().skeleton).unwrap();
    assert_eq!(target.warnings(), [Warning::StanceUndone]);

    let walk = performer(&actor().clip(Motion::Walk, 30));
    let on_fighter = Played(retarget(&walk.rig, &walk.takes[0], &target, "Walk", &keep()).unwrap());
    let joints = ["pelvis", "ankle_l", "ankle_r", "ball_l", "ball_r", "wrist_l", "wrist_r"];
    assert_in!(apart(&on_fighter, &try_play(&walk, "Walk", &keep()).unwrap(), &joints), ..0.05, "metres");
}
