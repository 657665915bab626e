//! Roles from names, from shape and from the user.

use glam::{Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use understudy_fixtures::{JOINTS, Motion, Rig as Actor};
use understudy_motion::{BoneMap, Error, Evidence, Hints, Performer, Rig, Role, Side};

use crate::stage::*;
use crate::workshop::{Armature, apart, unreal_five};

fn rig(armature: &Armature) -> Result<Rig, Error> {
    Rig::new(armature.source().skeleton)
}

fn roles(rig: &Rig) -> Vec<(Role, usize)> {
    rig.humanoid().roles().collect()
}

fn rotation() -> impl Strategy<Value = Quat> {
    proptest::array::uniform3(-3.0f32..3.0).prop_map(|axis| Quat::from_scaled_axis(axis.into()))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_rig_with_other_names_axes_and_size_gives_the_same_motion(
        actor in 0..4usize,
        motion in proptest::sample::select(&[Motion::Walk, Motion::Wave, Motion::Clap, Motion::Jump][..]),
        names in proptest::collection::vec("[A-Z][0-9]{2}", 128),
        axes in proptest::collection::vec(rotation(), 128),
        magnitude in -2.0f32..2.0,
        quarter_turns in 0..4u8,
    ) {
        let source = source(&actors()[actor].1.clip(motion, 30));
        let mut changed = Armature::of(&source);
        changed.bones.iter_mut().zip(names).for_each(|(bone, name)| bone.name = format!("Bone{name}x").to_lowercase());
        changed.turn_axes(axes.iter().copied());
        changed.transform(10f32.powf(magnitude), Quat::from_rotation_y(f32::from(quarter_turns) * std::f32::consts::FRAC_PI_2));
        let [original, changed] = [source, changed.source()].map(|source| Performer::new(source).unwrap());
        prop_assert_eq!(changed.rig.humanoid().family(), "none");
        let body = |rig: &Rig| roles(rig).into_iter().filter(|found| !matches!(found.0, Role::Finger(..))).collect::<Vec<_>>();
        prop_assert_eq!(body(&changed.rig), body(&original.rig));
        let [original, changed] = [original, changed].map(|it| try_play(&it, "Take", &keep()).unwrap());
        let tips = ["thumb_04_leaf_l", "index_04_leaf_r", "pinky_04_leaf_r"];
        assert_in!(apart(&original, &changed, &[&JOINTS[..], &tips].concat()), ..0.003, "metres apart");
    }
}

#[test]
fn twist_bones_and_palm_bones_do_not_mislead_the_shape() {
    let mut in_chain = Armature::mannequin();
    for joint in ["lowerarm", "hand", "calf", "foot"] {
        ["l", "r"]
            .iter()
            .for_each(|side| in_chain.split(&format!("{joint}.001{side}"), &format!("{joint}_{side}"), 0.5));
    }
    for mut armature in [Armature::mannequin(), unreal_five(), in_chain] {
        let named = rig(&armature).unwrap();
        armature.anonymise();
        let unnamed = rig(&armature).unwrap();
        assert_eq!(roles(&unnamed), roles(&named));
        assert_eq!(named.humanoid().evidence(Role::Hand(Side::Left)), Some(Evidence::Family));
        assert!(unnamed.humanoid().evidence(Role::Hand(Side::Left)) <= Some(Evidence::Shape));
        assert!(named.humanoid().warning().is_none() && unnamed.humanoid().warning().is_some());
    }
}

#[test]
fn each_family_is_known_by_its_names() {
    #[rustfmt::skip]
    let families = [
        ("Godot, Unity or VRM humanoid", ["Left", "Right"], "Hips Head *UpperArm *LowerArm *Hand *UpperLeg *LowerLeg *Foot"),
        ("VRoid", ["J_Bip_L_", "J_Bip_R_"], "J_Bip_C_Hips J_Bip_C_Head *UpperArm *LowerArm *Hand *UpperLeg *LowerLeg *Foot"),
        ("3ds Max Biped", ["Bip01_L_", "Bip01_R_"], "Bip01_Pelvis Bip01_Head *UpperArm *Forearm *Hand *Thigh *Calf *Foot"),
        ("Synty", ["_L", "_R"], "Hips Head Shoulder* Elbow* Hand* UpperLeg* LowerLeg* Ankle*"),
        ("KayKit", [".l", ".r"], "hips head upperarm* lowerarm* wrist* upperleg* lowerleg* foot*"),
        ("Rigify", [".L", ".R"], "DEF-spine DEF-spine.006 DEF-upper_arm* DEF-forearm* DEF-hand* DEF-thigh* DEF-shin* DEF-foot*"),
        ("Daz or Poser", ["l", "r"], "hip head *ShldrBend *ForearmBend *Hand *ThighBend *Shin *Foot"),
    ];
    let required = |rig: &Rig| roles(rig).into_iter().filter(|found| found.0.is_required()).collect::<Vec<_>>();
    for (family, sides, names) in families {
        let mut armature = Armature::mannequin();
        armature.anonymise();
        let names: Vec<&str> = names.split(' ').collect();
        let spelt = names.iter().flat_map(|name| sides.map(|side| name.replace('*', side)));
        let mut spelt: Vec<String> = spelt.collect();
        spelt.dedup();
        required(&MANNEQUIN).into_iter().zip(spelt).for_each(|((_, bone), name)| armature.bones[bone].name = name);
        let rig = rig(&armature).unwrap();
        assert_eq!((rig.humanoid().family(), required(&rig)), (family, required(&MANNEQUIN)));
    }
}

#[test]
fn the_user_has_the_last_word_on_a_role() {
    let with = |pairs: &[(&str, &str)]| {
        let roles: BoneMap = pairs.iter().map(|(role, bone)| (role.parse().unwrap(), (*bone).to_owned())).collect();
        let hints = Hints { roles: Some(&roles), ..Hints::default() };
        Performer::with_hints(source(&Actor::mixamo().clip(Motion::Walk, 30)), hints).map(|performer| performer.rig)
    };
    let rig = with(&[("head", "mixamorig_Neck"), ("left_toes", "")]).unwrap();
    let humanoid = rig.humanoid();
    assert_eq!(humanoid.get(Role::Head), rig.skeleton().find("mixamorig:Neck"));
    assert_eq!(humanoid.evidence(Role::Head), Some(Evidence::Chosen));
    assert_eq!((humanoid.get(Role::Neck), humanoid.get(Role::Toes(Side::Left))), (None, None));
    for (pairs, message) in [
        (&[("Head", "Skull")][..], "gives Head to \"Skull\", and no bone has that name"),
        (&[("Neck", "Head"), ("Head", "Head")], "gives both Neck and Head"),
        (&[("LeftHand", "RightHand"), ("RightHand", "LeftHand")], "does not hang from"),
        (&[("LeftFoot", "")], "no bone was found for LeftFoot"),
    ] {
        let error = with(pairs).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_body_on_all_fours_is_refused_whatever_its_names() {
    let mut animal = Armature::mannequin();
    for (joint, axis) in [("upperarm_l", -Vec3::Y), ("upperarm_r", Vec3::Y), ("spine_01", Vec3::X)] {
        animal.turn_at_rest(joint, Quat::from_axis_angle(axis, 1.55));
    }
    assert!(rig(&animal).unwrap_err().to_string().contains("on all fours"));
    animal.anonymise();
    assert!(rig(&animal).unwrap_err().to_string().contains("as an animal's does"));
}
