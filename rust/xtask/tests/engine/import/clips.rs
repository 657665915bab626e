//! What imported clips do in a game.

use std::process::Command;

use anyhow::Result;
use serde_json::{Map, Value, json};
use understudy_fixtures::{Motion, Rig};
use xtask::{Project, paths};

use super::{CLAP, MANNEQUIN, TARGET_RIG, WALK, choose_importer};

/// The mannequin's bones at the ends of each limb segment, and the fixtures' names for those joints.
const SEGMENTS: [[(&str, &str); 2]; 4] = [
    [("upperarm", "shoulder"), ("lowerarm", "elbow")],
    [("lowerarm", "elbow"), ("hand", "wrist")],
    [("thigh", "hip"), ("calf", "knee")],
    [("calf", "knee"), ("foot", "ankle")],
];

const WITHOUT_CONTACTS: &str = "foot_contacts=false\nhand_contacts=false";

/// Each file's name, source and options.
const VARIANTS: [(&str, &str, &str); 12] = [
    ("Walk", WALK, ""),
    ("Keep", WALK, "root_motion=\"keep\""),
    ("Root", WALK, "root_motion=\"root_bone\""),
    ("Once", WALK, "loop_mode=\"none\""),
    ("Trimmed", WALK, "trim_start=0.2\ntrim_end=0.3\nloop_mode=\"linear\""),
    ("Slow", WALK, "frame_rate=10.0"),
    ("Mirrored", WALK, "mirror=true"),
    ("Smooth", WALK, "smoothing=0.3"),
    ("Coarse", WALK, "max_error_mm=20.0"),
    ("LooseFeet", WALK, "root_motion=\"keep\"\nfoot_contacts=false"),
    ("Clap", CLAP, ""),
    ("LooseHands", CLAP, "hand_contacts=false"),
];

#[test]
fn clips_pose_the_mannequin_as_their_sources_and_options_say() -> Result<()> {
    let mut project = Project::new()?;
    project.set_setting(TARGET_RIG, format!("res://{MANNEQUIN}"))?;
    for (name, source, options) in VARIANTS {
        project.copy(source, format!("animations/{name}.fbx"))?;
        choose_importer(&project, &format!("animations/{name}.fbx"), options)?;
    }
    let mut answers = Map::new();
    for (name, rig, motion) in [
        ("Mixamo", Rig::mixamo(), Motion::Walk),
        ("Reallusion", Rig::cc(), Motion::Wave),
        ("Kevin", Rig::kevin_human(), Motion::Jump),
    ] {
        project.write(format!("animations/{name}.fbx"), rig.clip(motion, 60))?;
        choose_importer(&project, &format!("animations/{name}.fbx"), WITHOUT_CONTACTS)?;
        answers.insert(name.into(), limb_directions(&rig, motion));
    }
    project.write("answers.json", Value::Object(answers).to_string())?;

    let mut pack = Command::new(paths::cli());
    pack.arg("retarget").arg(project.path("animations/Clap.fbx")).arg("--out").arg(project.path("pack.glb"));
    let output = pack.output()?;
    assert!(output.status.success(), "{output:?}");

    project.import()?;
    project.run_tests("tests/runtime/imported_clips_test.gd").map(drop)
}

/// Where each limb segment points, ten times a second.
fn limb_directions(rig: &Rig, motion: Motion) -> Value {
    let mut directions = Vec::new();
    for time in (0..(motion.duration() * 10.0) as u32).map(|tenth| f64::from(tenth) / 10.0) {
        for (segment, side) in SEGMENTS.iter().flat_map(|segment| [(segment, "l"), (segment, "r")]) {
            let [from, to] = segment.map(|(_, joint)| rig.position(&format!("{joint}_{side}"), motion, time));
            let bones = segment.map(|(bone, _)| format!("{bone}_{side}"));
            directions.push(json!({ "time": time, "bones": bones, "direction": (to - from).to_array() }));
        }
    }
    directions.into()
}
