//! Small files that ask for far too much. Each is refused by a process that the system caps.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use understudy_fixtures::{Motion, Rig};

/// A gigabyte of address space, and twenty seconds of processor time.
const CAPPED: &str = "ulimit -v 1000000 && ulimit -t 20 && exec \"$@\"";

#[track_caller]
fn assert_refused(folder: &Path, arguments: &str, cause: &str) {
    let mut command = Command::new("sh");
    command.args(["-c", CAPPED, "sh", env!("CARGO_BIN_EXE_understudy")]).args(arguments.split(' '));
    let output = command.current_dir(folder).env("RAYON_NUM_THREADS", "2").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && said.contains(cause), "{arguments}: {}: {said}", output.status);
}

/// A glTF of the mannequin with `count` animations, which all share two keys that are an hour apart.
fn endless_gltf(count: usize) -> String {
    let glb = understudy_fixtures::mannequin_glb();
    let mannequin: Value = serde_json::Deserializer::from_slice(&glb[20..]).into_iter().next().unwrap().unwrap();
    let accessor = |shape, offset| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 2, "type": shape});
    let channel = json!({"sampler": 0, "target": {"node": 5, "path": "translation"}});
    let nodes = mannequin["nodes"].as_array().unwrap().iter().cloned().map(|mut node| {
        node.as_object_mut().unwrap().retain(|key, _| key != "skin" && key != "mesh");
        node
    });
    json!({
        "asset": {"version": "2.0"},
        "nodes": nodes.collect::<Vec<_>>(),
        "buffers": [{"byteLength": 32, "uri": "keys.bin"}],
        "bufferViews": [{"buffer": 0, "byteLength": 32}],
        "accessors": [accessor("SCALAR", 0), accessor("VEC3", 8)],
        "animations": vec![json!({"channels": [channel], "samplers": [{"input": 0, "output": 1}]}); count],
    })
    .to_string()
}

#[test]
fn motion_past_a_limit() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &[u8]| fs::write(folder.path().join(name), text).unwrap();
    let joints = |count: usize, closing: &str| {
        format!("HIERARCHY\nROOT a\n{{\n{}", format!("JOINT b\n{{\n{closing}").repeat(count))
    };
    let walk = Rig::mixamo().bvh(Motion::Walk, 30);
    File::create(folder.path().join("large.fbx")).unwrap().set_len(2 << 30).unwrap();
    write("wide.bvh", joints(100_000, "}\n").as_bytes());
    write("deep.bvh", (joints(1000, "") + &"}\n".repeat(1001) + "MOTION\n").as_bytes());
    write("long.bvh", walk.replace("Frames: ", "Frames: 999999").as_bytes());
    write("many.gltf", endless_gltf(5000).as_bytes());
    write("keys.bin", [0.0f32, 3600.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0].map(f32::to_le_bytes).as_flattened());
    write("long.emote.json", br#"{"emote": {"endTick": 999999, "moves": []}}"#);
    write("nested.emote.json", "[".repeat(1_000_000).as_bytes());
    for (file, cause) in [
        ("large.fbx", "the limit is 1073741824"),
        ("wide.bvh", "the limit is 4096"),
        ("deep.bvh", "more than 256 deep"),
        ("long.bvh", "past the limit"),
        ("many.gltf", "past the limit"),
        ("long.emote.json", "the limit is 72000"),
        ("nested.emote.json", "more than 128 deep"),
    ] {
        assert_refused(folder.path(), &format!("retarget {file} --out pack.glb"), cause);
    }
}

#[test]
fn a_capture_past_a_limit() {
    let folder = tempfile::tempdir().unwrap();
    let view = json!({"name": "v", "world_to_camera": [], "projection": []});
    for (side, views, cause) in [(100_000, 2, "within 16 to 4096"), (256, 65, "Use 2 to 64")] {
        let file = json!({"version": 1, "tick_ms": 50, "width": side, "height": side, "views": vec![&view; views]});
        fs::write(folder.path().join("views.json"), file.to_string()).unwrap();
        assert_refused(folder.path(), "emote measure .", cause);
    }
    let march = understudy_fixtures::repository_root().join("fixtures/emotes/march.emote.json");
    fs::copy(march, folder.path().join("march.json")).unwrap();
    understudy_emote::save_png(&understudy_figure::RgbaImage::new(8192, 1), &folder.path().join("skin.png")).unwrap();
    assert_refused(folder.path(), "emote synth march.json out --skin skin.png", "4096");
}
