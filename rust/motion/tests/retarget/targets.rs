//! Targets that are built otherwise than the mannequin.

use glam::{Mat4, Quat};
use understudy_fixtures::{Motion, Rig as Actor};
use understudy_motion::{LoopMode, Options, Performer, Retargeted, Rig, RootMotion, Warning, retarget};

use crate::stage::*;
use crate::workshop::{Armature, unreal_five};

struct Shown(Rig, Retargeted);

impl Shown {
    fn new(performer: &Performer, target: &Armature, options: &Options) -> Self {
        let target = Rig::new(target.source().skeleton).unwrap();
        let mut options = options.clone();
        options.loop_mode = LoopMode::None;
        let result = retarget(&performer.rig, &performer.takes[0], &target, "Take", &options).unwrap();
        Self(target, result)
    }

    fn matrix(&self, bone: &str, time: f32) -> Mat4 {
        let skeleton = self.0.skeleton();
        skeleton.world_matrices(&self.1.clip.pose(skeleton, time))[skeleton.find(bone).unwrap()]
    }

    /// Degrees between two bones that rest with the same axes.
    fn angle(&self, one: &str, other: &str, time: f32) -> f32 {
        let [one, other] = [one, other].map(|bone| self.matrix(bone, time).to_scale_rotation_translation().1);
        one.angle_between(other).to_degrees()
    }
}

/// The mannequin, with `bone` and all below it turning about that bone's own Y by 3° a frame.
fn rolling(bone_name: &str, mut armature: Armature) -> Armature {
    let (rest, top) = (armature.frames[0].clone(), armature.find(bone_name));
    let is_below =
        |bone| std::iter::successors(Some(bone), |&it: &usize| armature.bones[it].parent).any(|it| it == top);
    for frame in 0..=30u8 {
        let roll = rest[top] * Mat4::from_rotation_y(f32::from(frame * 3).to_radians()) * rest[top].inverse();
        let pose = (0..rest.len()).map(|bone| if is_below(bone) { roll * rest[bone] } else { rest[bone] }).collect();
        armature.frames.push(pose);
    }
    armature
}

fn performing(armature: &Armature) -> Performer {
    Performer::new(armature.source()).unwrap()
}

#[test]
fn twist_bones_take_their_share_of_a_roll() {
    for (rolled, segment, shares) in [("hand_l", "lowerarm", [30.0, 60.0]), ("upperarm_l", "upperarm", [60.0, 30.0])] {
        let shown = Shown::new(&performing(&rolling(rolled, Armature::mannequin())), &unreal_five(), &keep());
        for (number, share) in (1..).zip(shares) {
            let angle = shown.angle(&format!("{segment}_l"), &format!("{segment}_twist_0{number}_l"), 1.0);
            assert_in!(angle, share - 2.0..share + 2.0, "{segment} {number}");
        }
    }
}

#[test]
fn limbs_are_the_same_on_a_longer_spine_and_on_a_rig_in_pieces() {
    let mut in_pieces = Armature::mannequin();
    for bone in ["foot_l", "foot_r", "thigh_l", "clavicle_r", "upperarm_r", "index_01_l"] {
        in_pieces.hang(bone, "root");
    }
    for motion in [Motion::Walk, Motion::PalmsOnFloor] {
        let performer = performer(&Actor::cc().clip(motion, 30));
        for (target, tolerance) in [(&unreal_five(), 0.02), (&in_pieces, 0.003)] {
            let options = options(RootMotion::InPlace, |_| {});
            let [plain, other] = [&Armature::mannequin(), target].map(|it| Shown::new(&performer, it, &options));
            for bone in ["hand_r", "index_03_l", "calf_l", "ball_l", "ball_r", "Head"] {
                let apart = |time| plain.matrix(bone, time).w_axis.distance(other.matrix(bone, time).w_axis);
                assert_in!(most([0.2, 0.5, 0.9].map(apart)), ..tolerance, "{bone} in {motion:?}");
            }
        }
    }
}

#[test]
fn a_source_in_pieces_gives_the_same_motion() {
    let actor = Actor::mixamo().with_prefix("");
    let mut walk = Armature::of(&source(&actor.clip(Motion::Walk, 30)));
    let foot = walk.find("LeftFoot");
    walk.bones[foot].parent = None;
    let played = try_play(&performing(&walk), "Walk", &keep()).unwrap();
    let apart = crate::workshop::apart(&played, &play(&actor, Motion::Walk, &keep()), &["knee_l", "ball_l"]);
    assert_in!(apart, ..0.003, "metres apart");
}

#[test]
fn a_prop_bone_moves_in_the_hand_as_the_sources_does() {
    let [mut source, mut target] = [Armature::mannequin(), Armature::mannequin()];
    source.add("Sword", "hand_r", "middle_01_r", 0.8);
    source.transform(3.0, Quat::IDENTITY);
    target.add("Weapon", "hand_r", "middle_01_r", 0.8);
    let mut source = rolling("Sword", source);
    let (sword, head) = (source.find("Sword"), source.find("Head"));
    for (frame, pose) in (0u8..).zip(&mut source.frames[1..]) {
        pose[sword].w_axis.y += f32::from(frame) * 0.02;
        pose[head] *= Mat4::from_rotation_x(f32::from(frame) * 0.01);
    }
    let carrying = |from: &str| options(RootMotion::Keep, |set| set.props.extend([(from.into(), "Weapon".into())]));
    let shown = Shown::new(&performing(&source), &target, &carrying("Sword"));
    assert_in!(shown.angle("hand_r", "Weapon", 1.0), 88.0..92.0, "degrees turned");
    assert_in!((shown.matrix("Weapon", 1.0) - shown.matrix("Weapon", 0.0)).w_axis.y, 0.197..0.203, "metres tossed");

    let shown = Shown::new(&performing(&source), &target, &carrying("Axe"));
    assert_eq!(shown.1.warnings, [Warning::NoPropBone { source: "Axe".into(), target: "Weapon".into() }]);
    assert!(shown.angle("hand_r", "Weapon", 1.0) < 0.1);
}

#[test]
fn a_prop_stays_in_its_hand_when_the_motion_is_mirrored() {
    let mut source = Armature::mannequin();
    source.add("Sword", "hand_r", "middle_01_r", 0.8);
    let source = performing(&rolling("upperarm_r", source));
    // The hand that the target's bone rests in, what it hangs from, and the hand that must hold it.
    for (side, parent, holder) in [("r", "hand_r", "hand_r"), ("l", "hand_l", "hand_l"), ("r", "root", "hand_l")] {
        let mut target = Armature::mannequin();
        target.add("Weapon", &format!("hand_{side}"), &format!("middle_01_{side}"), 0.8);
        target.hang("Weapon", parent);
        let mirrored = options(RootMotion::Keep, |set| {
            set.mirror = true;
            set.props.insert("Sword".into(), "Weapon".into());
        });
        let shown = Shown::new(&source, &target, &mirrored);
        let apart = |time| shown.matrix("Weapon", time).w_axis.distance(shown.matrix(holder, time).w_axis);
        assert_in!(most([0.0, 0.5, 1.0].map(apart)), 0.03..0.12, "under {parent}");
    }
}

#[test]
fn the_measured_slide_and_limb_error_show_what_contacts_trade() {
    let [held, free] = [true, false].map(|hold| {
        let played = play(&Actor::kevin(), Motion::Walk, &options(RootMotion::Keep, |set| set.foot_contacts = hold));
        (played.0.accuracy, played.skate(&Actor::kevin(), Motion::Walk, glam::Vec3::ZERO))
    });
    assert!(held.0.foot_slide < 0.003 && free.0.foot_slide > free.1.max(0.005) - 0.002, "{held:?} {free:?}");
    assert!(free.0.limb_error < 0.05 && held.0.limb_error > 0.1, "{held:?} {free:?}");
}
