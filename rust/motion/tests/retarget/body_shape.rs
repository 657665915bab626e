//! What is measured from a skin, and what does not count as body.

use glam::{Quat, Vec3};
use understudy_fixtures::{Motion, Rig as Actor, mannequin_glb, stout_mannequin_glb};
use understudy_motion::{Bone, Rig, Skeleton, Skin, SkinVertex, Transform};

use crate::skin_probe::*;
use crate::stage::*;

/// The mannequin with a box more, between two corners in the model. It follows the last of the `new_bones`, which hang
/// in a row from `holder`, or else that.
fn with_box(holder: &str, new_bones: &[&str], low: Vec3, high: Vec3) -> Rig {
    let understudy_motion::Source { skeleton, mut skin, .. } = glb(&mannequin_glb());
    let (mut bone, mut bones) = (skeleton.find(holder).unwrap(), skeleton.bones().to_vec());
    let to_bone = skeleton.world_matrices(&skeleton.rest_pose())[bone].inverse();
    for &name in new_bones {
        bones.push(Bone { name: name.into(), parent: Some(bone), rest: Transform::IDENTITY });
        bone = bones.len() - 1;
    }
    let corner = |bits: usize| Vec3::select(glam::BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), high, low);
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let vertices = (0..8).map(|bits| Some(SkinVertex { bone, position: to_bone.transform_point3(corner(bits)) }));
    skin.add_mesh(vertices, faces.map(|[a, b, c, d]| [a, b, c, a, c, d]).as_flattened());
    Rig::new(Skeleton::new(bones, skeleton.placement()).unwrap()).unwrap().with_skin(&skin)
}

/// The furthest that the shape at rest has moved from the plain mannequin's.
fn change_of_shape(rig: &Rig) -> f32 {
    let [plain, other] = [&Character::slim().rig, rig].map(|rig| rig.body_wires(&rig.skeleton().rest_pose(), 1.0));
    assert_eq!(plain.len(), other.len());
    let solids = plain.iter().zip(&other).filter(|(wire, _)| wire[0].x.abs() < 0.3);
    let reach = |wires: &[[Vec3; 2]]| most(wires.iter().map(|wire| wire[0].with_y(0.0).length()));
    most(solids.map(|(plain, other)| plain[0].distance(other[0]))).max(reach(&other) - reach(&plain))
}

#[test]
fn capes_hair_and_weapons_are_no_body_and_a_coat_is() {
    let coat = [Vec3::new(-0.25, 0.9, -0.2), Vec3::new(0.25, 1.45, 0.2)];
    let loose: [(&str, &str, &[&str], [Vec3; 2]); 5] = [
        ("a cape on the spine", "spine_03", &[], [Vec3::new(-0.3, 0.4, -0.22), Vec3::new(0.3, 1.5, -0.2)]),
        ("a braid on the head", "Head", &[], [Vec3::new(-0.03, 1.2, -0.2), Vec3::new(0.03, 1.7, -0.09)]),
        ("a sword in the hand", "hand_l", &[], [Vec3::new(0.79, 1.39, -0.1), Vec3::new(0.82, 1.41, 0.9)]),
        ("a cloak on its own bone", "spine_03", &["Cloak_01"], coat),
        ("something on a chain of bones", "spine_03", &["a", "b", "c"], coat),
    ];
    for (name, holder, new_bones, [low, high]) in loose {
        assert_in!(change_of_shape(&with_box(holder, new_bones, low, high)), ..0.01, "{name}");
    }
    assert_in!(change_of_shape(&with_box("spine_02", &[], coat[0], coat[1])), 0.08.., "a coat");
}

fn half_width_at_the_hips(rig: &Rig) -> f32 {
    let wires = rig.body_wires(&rig.skeleton().rest_pose(), 1.0);
    most(wires.iter().map(|wire| wire[0]).filter(|at| (0.97..1.05).contains(&at.y)).map(|at| at.x))
}

#[test]
fn a_trunk_is_as_wide_as_its_skin() {
    for (character, half_width) in [(Character::slim(), 0.162), (Character::stout(), 0.162 * 1.7)] {
        assert_in!(half_width_at_the_hips(&character.rig) / half_width, 0.92..1.06, "at {half_width} m");
    }
}

#[test]
fn the_shape_is_the_same_whatever_way_the_rig_lies_and_in_any_unit() {
    let source = glb(&mannequin_glb());
    let placement = Transform {
        rotation: Quat::from_rotation_x(std::f32::consts::FRAC_PI_2),
        scale: Vec3::splat(100.0),
        ..Transform::IDENTITY
    };
    let rig =
        Rig::new(Skeleton::new(source.skeleton.bones().to_vec(), placement).unwrap()).unwrap().with_skin(&source.skin);
    for (girth, plain) in rig.shape().girths().into_iter().zip(Character::slim().rig.shape().girths()) {
        assert_in!(girth / plain, 98.0..102.0, "of {plain} m");
    }
}

#[test]
fn a_skin_is_read_from_fbx_and_a_rig_without_one_gets_an_average_body() {
    assert!(performer(&Actor::mixamo().skinned().clip(Motion::Walk, 30)).rig.shape().is_measured());
    assert!(!MANNEQUIN.shape().is_measured());
    let [average, measured] = [&MANNEQUIN, &Character::slim().rig].map(half_width_at_the_hips);
    assert_in!(average / measured, 0.85..1.15, "beside the mannequin's {measured} m");
}

fn with_triangles(change: impl Fn(&Skin, [u32; 3]) -> Vec<[u32; 3]>) -> Character {
    let (whole, mut skin) = (glb(&stout_mannequin_glb()).skin, Skin::default());
    let triangles: Vec<[u32; 3]> = whole.triangles().iter().flat_map(|&triangle| change(&whole, triangle)).collect();
    skin.add_mesh(whole.vertices().iter().copied(), triangles.as_flattened());
    Character::wearing(skin)
}

#[test]
fn a_mesh_with_faces_on_both_sides_has_the_same_body() {
    let double = with_triangles(|_, [a, b, c]| vec![[a, b, c], [c, b, a]]);
    assert_eq!(double.rig.shape().girths(), Character::stout().rig.shape().girths());
}

#[test]
fn a_skin_without_feet_leaves_the_floor_where_it_is() {
    let skeleton = glb(&mannequin_glb()).skeleton;
    let is_of_foot = |bone: usize| ["foot", "ball"].iter().any(|part| skeleton.bones()[bone].name.starts_with(part));
    let footless = with_triangles(|skin, it| {
        Vec::from_iter((!is_of_foot(skin.vertices()[it[0] as usize].unwrap().bone)).then_some(it))
    });
    assert_in!(footless.lowest(&footless.play(Motion::Lie, &keep()), 1.0, TRUNK), -0.008..0.015, "the back");
}

#[test]
fn a_broken_skin_still_gives_a_clip() {
    let whole = glb(&mannequin_glb()).skin;
    let damages: [fn(usize, SkinVertex) -> SkinVertex; 4] = [
        |_, vertex| SkinVertex { position: Vec3::ZERO, ..vertex },
        |at, vertex| SkinVertex { position: vertex.position * [1.0, 1e30, f32::NAN][at % 3], ..vertex },
        |at, vertex| SkinVertex { bone: at % 90, ..vertex },
        |_, vertex| SkinVertex { position: vertex.position * 20.0, ..vertex },
    ];
    for damage in damages {
        let mut skin = Skin::default();
        let vertices = whole.vertices().iter().enumerate().map(|(at, vertex)| vertex.map(|it| damage(at, it)));
        skin.add_mesh(vertices, &[whole.triangles().as_flattened(), &[0, 1, u32::MAX]].concat());
        let made = Character::wearing(skin).play(Motion::Clap, &keep());
        assert!(made.clip.tracks.iter().all(|track| track.is_finite()));
    }
}
