//! `understudy retarget` and `understudy inspect`, run as a user runs them.

use std::fs;
use std::process::Command;

use glam::Vec3;
use serde_json::Value;
use tempfile::TempDir;
use understudy_fixtures::committed_files;
use understudy_motion::Source;

const WALK: &str = "fixtures/clips/mixamo/Walk.fbx";
const WAVE: &str = "fixtures/clips/cc/Wave.fbx";
const HERO: &str = "addons/understudy/mannequin.glb";

/// A scratch folder with the fixtures in it.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        committed_files().into_iter().for_each(|(name, bytes)| folder.write(name, &bytes));
        folder
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        understudy_formats::write_whole(&self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.0.path().join(name)).ok()
    }

    /// Asserts the exit code, and gives the standard output and error.
    fn run(&self, line: &str, code: i32) -> (String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_understudy"));
        let output = command.args(line.split(' ')).current_dir(self.0.path()).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "{line}\n{out}{err}");
        (out, err)
    }

    fn pack(&self) -> Source {
        understudy_formats::read(&self.0.path().join("pack.glb")).unwrap().source
    }

    fn clip_names(&self) -> Vec<String> {
        self.pack().takes.into_iter().map(|take| take.name).collect()
    }
}

fn assert_says(text: &str, parts: &[&str]) {
    assert!(text.lines().any(|line| parts.iter().all(|part| line.contains(part))), "no {parts:?} in:\n{text}");
}

#[test]
fn a_folder_becomes_one_pack_and_the_same_one_each_time() {
    let folder = Folder::new();
    let (out, err) = folder.run("retarget fixtures/clips --out pack.glb", 0);
    let kevin = ["Basic_Walk01_Forwards", "Basic_Walk01_Forwards_RM", "Basic_Idle01", "Human_Jump01"];
    assert_eq!(folder.clip_names(), [&["Stomp", "Wave"], &kevin[..], &["Clap", "Walk"]].concat());
    assert_says(&err, &["built-in mannequin"]);
    assert_says(&out, &["60 fps"]);
    let first = folder.read("pack.glb");
    folder.run("retarget fixtures/clips --out pack.glb", 0);
    assert!(first == folder.read("pack.glb"));
}

#[test]
fn flags_reach_the_clip() {
    let folder = Folder::new();
    let run = |file: &str, flags: &str| {
        folder.run(format!("retarget {file} --target {HERO} --out pack.glb --force {flags}").trim(), 0);
        folder.pack()
    };
    let at_end = |pack: &Source, bone: &str| -> Vec3 {
        let pose = pack.takes[0].pose(&pack.skeleton, pack.takes[0].duration);
        pack.skeleton.world_matrices(&pose)[pack.skeleton.find(bone).unwrap()].w_axis.truncate()
    };
    for (flags, moved) in
        [("", [false; 2]), ("--root-motion keep", [false, true]), ("--root-motion root_bone", [true; 2])]
    {
        let pack = run(WALK, flags);
        assert_eq!(["root", "pelvis"].map(|bone| at_end(&pack, bone).z > 1.0), moved, "{flags}");
    }
    let pack = run(WAVE, "--name Hi/There --trim-start 0.5 --trim-end 1.5 --mirror --fps 24");
    let take = &pack.takes[0];
    assert_eq!((take.name.as_str(), take.duration, take.frame_rate), ("Hi_There", 1.0, 24.0));
    assert!(at_end(&pack, "hand_l").y > at_end(&pack, "hand_r").y + 0.5);

    let clap = "fixtures/clips/mixamo/Clap.fbx";
    let plain = run(clap, "").takes;
    for flags in ["--no-foot-contacts", "--no-hand-contacts", "--smoothing 0.1", "--max-error 10"] {
        assert!(run(clap, flags).takes != plain, "{flags} changed nothing");
    }
    assert!(run(WAVE, "--trim-end 1.5 --loop linear").takes != run(WAVE, "--trim-end 1.5 --loop none").takes);
}

#[test]
fn bad_files_are_reported_and_do_not_stop_the_others() {
    let folder = Folder::new();
    folder.write("fixtures/odd/Cut.FBX", &folder.read(WALK).unwrap()[..5000]);
    folder.write("fixtures/odd/Pointer.fbx", b"version https://git-lfs.github.com/spec/v1\n");
    let (_, err) = folder.run("retarget fixtures/odd Gone.fbx --out pack.glb", 1);
    assert_eq!(folder.clip_names(), ["Pose", "SkinnedWalk"]);
    assert_says(&err, &["error", "Cut.FBX", "truncated", "again"]);
    assert_says(&err, &["error", "Pointer.fbx", "git lfs pull"]);
    assert_says(&err, &["error", "NoMotion.fbx", "exported without motion"]);
    assert_says(&err, &["error", "Gone.fbx", "Check the path"]);
    for passed_over in ["Character.fbx", "Crate.fbx", "Dog.fbx"] {
        assert_says(&err, &["skipped", passed_over]);
    }
}

#[test]
fn nothing_is_written_without_a_clip_or_a_target() {
    let folder = Folder::new();
    folder.write("box.gltf", br#"{"asset": {"version": "2.0"}, "nodes": [{"name": "Box"}]}"#);
    let cases = [
        ("fixtures/odd/Dog.fbx".to_owned(), ["Dog.fbx", "not a humanoid"]),
        (format!("{WALK} --target box.gltf"), ["box.gltf", "no skeleton"]),
        (format!("{WALK} --trim-start 2"), ["Walk.fbx", "leaves nothing"]),
        (format!("{WALK} {WAVE} --name Both"), ["--name", "single file"]),
    ];
    for (arguments, parts) in cases {
        assert_says(&folder.run(&format!("retarget {arguments} --out pack.glb"), 1).1, &parts);
        assert!(folder.read("pack.glb").is_none());
    }
}

#[test]
fn inputs_and_other_peoples_files_are_never_overwritten() {
    let folder = Folder::new();
    folder.run(&format!("retarget {WALK} --out pack.glb"), 0);
    let cases = [
        (WALK.to_owned(), WALK),
        (WALK.to_owned(), HERO),
        (format!("{WAVE} --target pack.glb"), "fixtures/../pack.glb"),
        (format!("{WAVE} pack.glb"), "./pack.glb"),
    ];
    for (arguments, out) in cases {
        let before = folder.read(out);
        assert_says(&folder.run(&format!("retarget {arguments} --out {out}"), 1).1, &[out, "--out"]);
        assert!(before == folder.read(out), "{out} changed");
    }
}

#[test]
fn a_pack_keeps_its_other_clips_unless_forced() {
    let folder = Folder::new();
    folder.run(&format!("retarget {WALK} {WAVE} --out pack.glb"), 0);
    let before = folder.read("pack.glb");
    assert_says(&folder.run(&format!("retarget {WAVE} --out pack.glb"), 1).1, &["would lose Walk", "--force"]);
    assert_says(
        &folder.run(&format!("retarget {WALK} {WAVE} Gone.fbx --mirror -o pack.glb"), 1).1,
        &["left as it was"],
    );
    assert!(before == folder.read("pack.glb"));
    folder.run(&format!("retarget {WAVE} --out pack.glb --force"), 0);
    assert_eq!(folder.clip_names(), ["Wave"]);
    assert_says(&folder.run("retarget pack.glb --out pack.glb --force", 1).1, &["one of the inputs"]);
}

#[test]
fn a_command_runs_again_after_its_options_or_its_folder_changed() {
    let folder = Folder::new();
    for name in ["First", "Second"] {
        folder.run(&format!("retarget {WALK} --name {name} --out pack.glb"), 0);
        assert_eq!(folder.clip_names(), [name]);
    }
    folder.run("retarget fixtures/clips/mixamo --out pack.glb --force", 0);
    fs::remove_file(folder.0.path().join("fixtures/clips/mixamo/Clap.fbx")).unwrap();
    assert_says(&folder.run("retarget fixtures/clips/mixamo --out pack.glb", 0).1, &["Clap", "leaves the pack"]);
    assert_eq!(folder.clip_names(), ["Walk"]);

    folder.write("other/mixamo/Wave.fbx", &folder.read(WAVE).unwrap());
    assert_says(&folder.run("retarget other/mixamo --out pack.glb", 1).1, &["would lose Walk"]);
}

#[test]
fn a_partial_pack_is_updated_while_no_clip_is_lost() {
    let folder = Folder::new();
    let line = "retarget fixtures/clips/mixamo Gone.fbx --out pack.glb";
    folder.run(line, 1);
    folder.write("fixtures/clips/mixamo/Wave.fbx", &folder.read(WAVE).unwrap());
    folder.run(line, 1);
    assert_eq!(folder.clip_names(), ["Clap", "Walk", "Wave"]);
    folder.write(WALK, b"cut");
    assert_says(&folder.run(line, 1).1, &["left as it was"]);
    assert_eq!(folder.clip_names(), ["Clap", "Walk", "Wave"]);
}

#[test]
fn a_file_that_is_given_twice_gives_one_clip_and_namesakes_are_numbered() {
    let folder = Folder::new();
    folder.write("other/Walk.fbx", &folder.read(WAVE).unwrap());
    let (_, err) = folder.run(&format!("retarget fixtures/clips/mixamo ./{WALK} other --out pack.glb"), 0);
    assert_eq!(folder.clip_names(), ["Clap", "Walk", "Walk_2"]);
    assert_says(&err, &["warning", "other", "Walk_2"]);
}

#[test]
fn inspect_describes_a_file_in_words_and_in_json() {
    let folder = Folder::new();
    let (text, _) = folder.run(&format!("inspect {WAVE}"), 0);
    for parts in [["Family", "Reallusion"], ["0.01 m", "+Z up"], ["Rest pose", "A-pose"], ["0_T-Pose", "dropped"]] {
        assert_says(&text, &parts);
    }
    assert_says(&text, &["UpperChest", "CC_Base_Spine02"]);

    let report: Value = serde_json::from_str(&folder.run(&format!("inspect {WAVE} --json"), 0).0).unwrap();
    assert_eq!((&report["version"], &report["rest_pose"]["arm_droop_degrees"]), (&1.into(), &45.0.into()));
    assert_eq!(report["takes"], serde_json::json!([{"name": "TempMotion", "seconds": 3.0, "frame_rate": 60.0}]));
    let bones: Vec<_> = report["bone_map"].as_array().unwrap().iter().map(|it| it["bone"].as_str().unwrap()).collect();
    assert_eq!(
        bones[..6],
        ["Hip", "Waist", "Spine01", "Spine02", "NeckTwist01", "Head"].map(|it| format!("CC_Base_{it}"))
    );
    assert!(!bones[6..].iter().any(|bone| bone.contains("Twist") || bone.contains("Share")));

    let (out, err) = folder.run("inspect fixtures/odd/Dog.fbx --json", 1);
    assert_eq!(out, "");
    assert_says(&err, &["Dog.fbx", "not a humanoid", "animal"]);
}

#[test]
fn a_missing_file_is_reported_once() {
    let (_, errors) = Folder::new().run("inspect Wlak.fbx", 1);
    assert_says(&errors, &["Wlak.fbx", "Check the path"]);
    assert_eq!(errors.matches("os error").count(), 1, "{errors}");
}
