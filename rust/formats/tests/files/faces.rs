//! Blend shapes, from a source to a pack.

use std::path::Path;

use serde_json::json;
use understudy_fixtures::{Motion, mannequin_glb_in_motion, with_face};
use understudy_formats::{Armature, Format, write_pack};
use understudy_motion::{Clip, Options, Performer, Rig, Source};

use crate::document::Glb;

fn source(glb: &[u8]) -> Source {
    Format::Gltf.parse(glb, Path::new("")).unwrap().source
}

fn weights_at(clip: &Clip, time: f32) -> Vec<(&str, i32)> {
    clip.expressions.iter().map(|it| (&*it.name, (100.0 * it.weights.sample(time).unwrap()).round() as i32)).collect()
}

pub(crate) fn pack_with_a_face(options: &Options) -> (Vec<u8>, Vec<String>) {
    let wave = mannequin_glb_in_motion(Motion::Wave, 30);
    let given = with_face(&wave, &[("Eye_Blink_L", 1.0), ("Jaw_Open", 0.6), ("Tongue_Out", 0.5), ("Ears", 0.0)]);
    let file = tempfile::Builder::new().suffix(".glb").tempfile().unwrap();
    std::fs::write(&file, with_face(&wave, &["eyeBlinkLeft", "eyeBlinkRight", "jawOpen"].map(|it| (it, 0.0)))).unwrap();
    let armature = Armature::read(file.path()).unwrap();
    let target = Rig::new(armature.skeleton.clone()).unwrap().with_blend_shapes(armature.blend_shape_names());
    let made = Performer::new(source(&given)).unwrap().clips(&target, "Wave", "", options).unwrap().remove(0);
    (write_pack(&armature, &[&made.clip]).unwrap(), made.warnings.iter().map(ToString::to_string).collect())
}

#[test]
fn shapes_go_to_their_like_and_the_others_are_named() {
    let mut options = Options::default();
    options.loop_mode = understudy_motion::LoopMode::None;
    let (pack, warnings) = pack_with_a_face(&options);
    assert_eq!(weights_at(&source(&pack).takes[0], 0.25), [("eyeBlinkLeft", 50), ("jawOpen", 30)]);
    assert!(matches!(&warnings[..], [only] if only.contains("Tongue_Out") && !only.contains("Ears")), "{warnings:?}");

    (options.mirror, options.trim_start) = (true, 0.1);
    let take = source(&pack_with_a_face(&options).0).takes.remove(0);
    assert_eq!(weights_at(&take, 0.15), [("eyeBlinkRight", 50), ("jawOpen", 30)]);
}

#[test]
fn a_loops_face_ends_as_it_begins() {
    let mut options = Options::default();
    options.loop_mode = understudy_motion::LoopMode::Linear;
    let take = source(&pack_with_a_face(&options).0).takes.remove(0);
    assert_eq!(weights_at(&take, take.duration), weights_at(&take, 0.0));
    assert_eq!(weights_at(&take, 0.5)[0], ("eyeBlinkLeft", 100));
}

#[test]
fn a_vrm_animation_keys_expressions_on_nodes() {
    let mut glb = Glb::new(&mannequin_glb_in_motion(Motion::Wave, 30));
    let mut floats = |numbers: &[f32], shape: &str| {
        let view = glb.add_view(&numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>());
        glb.push("/accessors", json!({"bufferView": view, "componentType": 5126, "count": 2, "type": shape}))
    };
    let sampler = json!({"input": floats(&[0.0, 1.0], "SCALAR"), "output": floats(&[0., 0., 0., 0.8, 0., 0.], "VEC3")});
    let (sampler, node) = (glb.push("/animations/0/samplers", sampler), glb.push("/nodes", json!({"name": "A"})));
    glb.push("/animations/0/channels", json!({"sampler": sampler, "target": {"node": node, "path": "translation"}}));
    glb.json["extensions"] = json!({"VRMC_vrm_animation": {"expressions": {"preset": {"happy": {"node": node}}}}});
    assert_eq!(weights_at(&source(&glb.to_bytes()).takes[0], 0.5), [("happy", 40)]);
}

#[test]
fn a_real_fbx_gives_its_shapes() {
    let Some(shared) = xtask::shared() else { return };
    let file = shared.join("corpus/wild/unitychan/unitychan_DAMAGED00.fbx");
    let takes = understudy_formats::read(&file).unwrap().source.takes;
    let mut shapes = takes.iter().flat_map(|take| &take.expressions);
    assert!(shapes.any(|shape| shape.name.contains("MTH_")), "{:?}", takes[0].expressions);
}
