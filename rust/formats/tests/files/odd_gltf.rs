//! glTF files that say the same as a plain one in another way.

use std::f32::consts::FRAC_PI_2;
use std::path::Path;

use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};
use understudy_fixtures::{Motion, mannequin_glb_in_motion};
use understudy_formats::{Armature, Error, Format};
use understudy_motion::{Skeleton, Source, Transform};

use crate::document::{Glb, index};

fn plain() -> Glb {
    Glb::new(&mannequin_glb_in_motion(Motion::Walk, 30))
}

fn parse(glb: &Glb) -> Result<Source, Error> {
    Format::Gltf.parse(&glb.to_bytes(), Path::new("")).map(|document| document.source)
}

#[test]
fn what_we_do_not_read_cannot_refuse_a_file() {
    let mut glb = plain();
    glb.push("/scenes", json!({"name": "Empty"}));
    glb.json["textures"] = json!([{"extensions": {"EXT_texture_webp": {"source": 0}}}]);
    glb.push("/animations/0/channels", json!({"sampler": 0, "target": {"path": "rotation"}}));
    assert_eq!(parse(&glb).unwrap().takes, parse(&plain()).unwrap().takes);
}

#[test]
fn a_pointer_to_a_node_is_a_channel_and_any_other_is_passed_over() {
    let pointing =
        |pointer: String| json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
    let mut glb = plain();
    for channel in glb.json["animations"][0]["channels"].as_array_mut().unwrap() {
        let target = &mut channel["target"];
        *target = pointing(format!("/nodes/{}/{}", target["node"], target["path"].as_str().unwrap()));
    }
    for pointer in ["/materials/0/emissiveFactor", "/nodes/0/weights"] {
        glb.push("/animations/0/channels", json!({"sampler": 0, "target": pointing(pointer.into())}));
    }
    assert_eq!(parse(&glb).unwrap().takes, parse(&plain()).unwrap().takes);
}

#[test]
fn a_sparse_accessor_replaces_the_elements_that_it_names() {
    let sparse = |has_base: bool, place: u16| {
        let mut glb = plain();
        let places = glb.add_view(&[2, place].map(u16::to_le_bytes).concat());
        let values = glb.add_view(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(f32::to_le_bytes).concat());
        let hips = index(&glb.json["animations"][0]["samplers"][2]["output"]);
        let accessor = glb.json["accessors"][hips].as_object_mut().unwrap();
        let indices = json!({"bufferView": places, "componentType": 5123});
        accessor.insert("sparse".into(), json!({"count": 2, "indices": indices, "values": {"bufferView": values}}));
        accessor.retain(|key, _| has_base || key != "bufferView");
        parse(&glb).map(hips_positions)
    };
    for (has_base, mut known) in [(true, hips_positions(parse(&plain()).unwrap())), (false, vec![Vec3::ZERO; 31])] {
        (known[2], known[30]) = (Vec3::new(1.0, 2.0, 3.0), Vec3::new(4.0, 5.0, 6.0));
        assert_eq!(sparse(has_base, 30).unwrap(), known);
    }
    assert!(sparse(true, 31).unwrap_err().to_string().contains("an element that it does not have"));
}

fn hips_positions(source: Source) -> Vec<Vec3> {
    let hips = source.skeleton.find("pelvis").unwrap();
    source.takes[0].tracks.iter().find(|track| track.bone == hips).unwrap().translation.values().to_vec()
}

#[test]
fn a_compressed_view_that_is_damaged_is_named() {
    for (count, cause) in [(31_u64, "view"), (1 << 40, "limit")] {
        let mut glb = plain();
        let times = index(&glb.json["animations"][0]["samplers"][0]["input"]);
        let view = index(&glb.json["accessors"][times]["bufferView"]);
        let packed = json!({"buffer": 0, "byteLength": 64, "byteStride": 4, "count": count, "mode": "ATTRIBUTES"});
        glb.json["bufferViews"][view]["extensions"] = json!({"EXT_meshopt_compression": packed});
        let error = parse(&glb).unwrap_err().to_string();
        assert!(error.contains(&format!("view {view} cannot be decompressed")) && error.contains(cause), "{error}");
    }
}

/// Saves the nodes as they are partway through the take.
fn in_mid_stride(glb: &mut Glb) {
    let source = parse(glb).unwrap();
    for (bone, local) in source.skeleton.bones().iter().zip(source.takes[0].pose(&source.skeleton, 0.6)) {
        let node = glb.node(&bone.name);
        (node["translation"], node["rotation"]) = (json!(local.translation), json!(local.rotation));
    }
}

fn assert_as_the_mannequin_rests(skeleton: &Skeleton, pose: &[Transform], case: &str) {
    let (found, mannequin) = (skeleton.world_matrices(pose), Armature::mannequin().skeleton);
    for (bone, known) in mannequin.bones().iter().zip(mannequin.world_matrices(&mannequin.rest_pose())) {
        let found = found[skeleton.find(&bone.name).unwrap()];
        assert!(found.abs_diff_eq(known, 2e-3), "{case}: {} is at {found}, not {known}", bone.name);
    }
}

#[test]
fn inverse_binds_are_of_the_meshs_space_wherever_that_lay() {
    let z_up = Mat4::from_rotation_x(-FRAC_PI_2);
    let quantised = Mat4::from_translation(Vec3::new(-0.9, 0.0, -0.2)) * Mat4::from_scale(Vec3::splat(1e-4));
    // The space of the vertices, and the transform of the mesh's node.
    let cases = [
        ("plain", Mat4::IDENTITY, Mat4::IDENTITY),
        ("scaled", Mat4::from_scale(Vec3::splat(2.2)), Mat4::from_scale(Vec3::splat(2.2))),
        ("turned", Mat4::from_rotation_y(1.6), Mat4::from_rotation_y(1.6)),
        ("Z up in centimetres", z_up * Mat4::from_scale(Vec3::splat(0.01)), z_up * Mat4::from_scale(Vec3::splat(0.01))),
        ("Z up, and the node does not say", z_up, Mat4::IDENTITY),
        ("in the scene, whatever the node says", Mat4::IDENTITY, z_up * Mat4::from_scale(Vec3::splat(0.01))),
        ("quantised", quantised, Mat4::IDENTITY),
        ("quantised with Z up", quantised * z_up, Mat4::IDENTITY),
    ];
    let folder = tempfile::tempdir().unwrap();
    // Whether it is saved in mid-stride, and a joint that no vertex follows.
    let variants = [(false, "ball_leaf_l"), (true, "ball_leaf_l"), (true, "root")];
    for ((case, vertices, node), (is_posed, unweighted)) in
        cases.into_iter().flat_map(|case| variants.map(|it| (case, it)))
    {
        let mut glb = plain();
        if is_posed {
            in_mid_stride(&mut glb);
        }
        let unweighted = glb.node_index(unweighted);
        glb.change_inverse_binds(
            |joint, inverse| if joint == unweighted { Mat4::IDENTITY } else { inverse * vertices },
        );
        glb.node("Mannequin")["matrix"] = Value::from(node.to_cols_array().to_vec());
        let source = parse(&glb).unwrap();
        assert_as_the_mannequin_rests(&source.skeleton, &source.bind_pose.unwrap(), case);

        let file = folder.path().join("Hero.glb");
        std::fs::write(&file, glb.to_bytes()).unwrap();
        let target = Armature::read(&file).unwrap().skeleton;
        assert_as_the_mannequin_rests(&target, &target.rest_pose(), case);
    }
}

#[test]
fn joints_without_vertices_are_known_after_quantising_too() {
    let mut glb = plain();
    let unweighted = ["ball_leaf_l", "ball_leaf_r", "index_04_leaf_l"].map(|name| glb.node_index(name));
    let quantised = Mat4::from_scale(Vec3::splat(1e-4));
    glb.change_inverse_binds(
        |joint, inverse| if unweighted.contains(&joint) { quantised } else { inverse * quantised },
    );
    let source = parse(&glb).unwrap();
    assert_as_the_mannequin_rests(&source.skeleton, &source.bind_pose.unwrap(), "quantised");
}

#[test]
fn a_stance_that_turns_the_body_does_not_turn_its_bind_pose() {
    let mut glb = plain();
    in_mid_stride(&mut glb);
    glb.node("pelvis")["rotation"] = json!(Quat::from_rotation_y(1.2));
    glb.node("Mannequin")["rotation"] = json!(Quat::from_rotation_y(FRAC_PI_2));
    // The root's own matrix is the identity, which says nothing.
    glb.change_inverse_binds(|_, inverse| inverse * Mat4::from_translation(Vec3::Y * 1e-4));
    let source = parse(&glb).unwrap();
    assert_as_the_mannequin_rests(&source.skeleton, &source.bind_pose.unwrap(), "in a stance");
}

#[test]
fn a_joint_that_assimp_has_split_is_one_bone_again() {
    let mut glb = plain();
    let knee = glb.node_index("calf_l");
    let (name, children) = (glb.node("calf_l")["name"].clone(), glb.node("calf_l")["children"].clone());
    let joint = glb.push("/nodes", json!({"name": name, "children": children}));
    glb.json["nodes"][knee]["name"] = json!("calf_l_$AssimpFbx$_Rotation");
    glb.json["nodes"][knee]["children"] = json!([joint]);
    glb.json["skins"][0]["joints"][knee] = json!(joint);
    let [split, plain] = [glb, plain()].map(|glb| parse(&glb).unwrap());
    assert_eq!(split.skeleton.bones().len(), plain.skeleton.bones().len());
    let [split, plain] = [split, plain].map(|Source { skeleton, takes, .. }| {
        skeleton.world_matrices(&takes[0].pose(&skeleton, 0.7))[skeleton.find("foot_l").unwrap()]
    });
    assert!(split.abs_diff_eq(plain, 1e-5), "{split} {plain}");
}

#[test]
fn a_body_that_is_saved_lying_down_was_still_bound_upright() {
    let mut glb = plain();
    glb.node("pelvis")["rotation"] = json!(Quat::from_rotation_x(FRAC_PI_2));
    glb.node("pelvis")["translation"] = json!([0.0, 0.2, 0.0]);
    glb.node("Mannequin")["rotation"] = json!(Quat::from_rotation_x(FRAC_PI_2));
    let source = parse(&glb).unwrap();
    assert_as_the_mannequin_rests(&source.skeleton, &source.bind_pose.unwrap(), "lying");
}
