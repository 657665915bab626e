//! The catalog, composites and dances: in a project, in the editor and in an exported game.

mod locomotion;

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;
use xtask::{Log, Project, paths};

const SUITES: [&str; 12] = [
    "catalog",
    "fitting",
    "body",
    "ready_made",
    "playing",
    "tree",
    "root_motion",
    "composite",
    "dance",
    "dancing",
    "mods",
    "misuse",
];
const INDEX: &str = ".godot/understudy/index.json";
const WALK: &str = "fixtures/clips/mixamo/Walk.fbx";
const CLAP: &str = "fixtures/clips/mixamo/Clap.fbx";
const STOMP: &str = "fixtures/clips/cc/Stomp.fbx";

const DANCE: &str = r#"{"name": "Clap stomp", "bpm": 110, "moves": [
  {"clip": "UAL1/Dance_Loop", "loops": 2},
  {"layers": [{"mask": "upper", "clip": "a/Clap"}, {"mask": "lower", "clip": "b/Stomp"}], "duration": 4.0}]}"#;

const EDITED_SCENE: &str = r#"[gd_scene format=3]
[ext_resource type="PackedScene" path="res://addons/understudy/mannequin.glb" id="1"]
[node name="Hero" type="Node3D"]
[node name="Body" parent="." instance=ExtResource("1")]
[node name="Player" type="AnimationPlayer" parent="."]
[node name="Catalog" type="ClipCatalog" parent="."]
[node name="Dancer" type="DancePlayer" parent="."]
[node name="Empty" type="Node" parent="."]
[node name="Player" type="AnimationPlayer" parent="Empty"]
"#;

const SCENE_WITH_A_LIBRARY: &str = r#"[gd_scene format=3]
[ext_resource type="AnimationLibrary" path="res://inner.tres" id="1"]
[node name="Player" type="AnimationPlayer"]
libraries/ = ExtResource("1")
"#;

fn suite(name: &str) -> String {
    format!("tests/runtime/{name}_test.gd")
}

/// Goes on after a failure, and reports them all.
fn run_each<'a>(names: impl IntoIterator<Item = &'a &'a str>, mut run: impl FnMut(&str) -> Result<Log>) -> Result<()> {
    let failures: Vec<String> =
        names.into_iter().filter_map(|name| Some(run(&suite(name)).err()?.to_string())).collect();
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

fn copy_with_option(project: &Project, from: &str, to: &str, option: &str) -> Result<()> {
    project.copy(from, to)?;
    project.write(format!("{to}.import"), format!("[remap]\nimporter=\"understudy.retarget\"\n[params]\n{option}\n"))
}

/// An imported project with a pack of every kind.
fn stocked_project() -> Result<Project> {
    let mut project = Project::new()?;
    project.copy("fixtures/clips", "animations")?;
    project.copy(CLAP, "animations/Loose.fbx")?;
    project.copy("fixtures/odd/Character.fbx", "elsewhere/Character.fbx")?;
    copy_with_option(&project, CLAP, "animations/deep/once/Jump.fbx", "loop_mode=\"none\"")?;
    copy_with_option(&project, WALK, "elsewhere/Travel.fbx", "root_motion=\"root_bone\"")?;
    copy_with_option(&project, CLAP, "elsewhere/Marked.fbx", r#"events=[{"time": 0.4, "marker": "hit"}]"#)?;
    copy_with_option(&project, WALK, "elsewhere/odd/RESET.fbx", "")?;
    project.write("elsewhere/Stout.glb", understudy_fixtures::stout_mannequin_glb())?;
    let for_stout = "target_rig=\"res://elsewhere/Stout.glb\"";
    copy_with_option(&project, WALK, "elsewhere/ForStout.fbx", for_stout)?;
    copy_with_option(&project, WALK, "elsewhere/ForStoutJoints.fbx", &format!("{for_stout}\nbody_contacts=false"))?;
    // Windows has no such names.
    let quoted = if cfg!(windows) { "say hi" } else { "say \"hi\"" };
    copy_with_option(&project, CLAP, &format!("elsewhere/odd/{quoted}.fbx"), "")?;
    fs::create_dir_all(project.path("elsewhere/clash"))?;
    project.run_script("tests/runtime/make_packs.gd", &[])?;
    project.set_setting("understudy/clips/packs", json!({ "Named": "res://elsewhere/bows.res" }))?;

    let kevin = ("fixtures/clips/kevin", "elsewhere/Kevin.glb");
    for (source, pack) in [(STOMP, "animations/Made.glb"), (WALK, "elsewhere/Packed.glb"), kevin] {
        let mut command = Command::new(paths::cli());
        let output =
            command.arg("retarget").arg(paths::repo().join(source)).arg("--out").arg(project.path(pack)).output()?;
        assert!(output.status.success(), "{output:?}");
    }

    let dance = DANCE.replace("UAL1/Dance", "Made/Stomp").replace("a/", "mixamo/").replace("b/", "cc/");
    project.write("dances/clap_stomp.json", &dance)?;
    project.write("dances/more/b.json", format!("\u{feff}// Mine\r\n{}", dance.replace("Clap stomp", "Commented")))?;
    project.write("clips.gd", "extends ClipCatalog\n")?;
    project.set_setting("autoload/Clips", "*res://clips.gd")?;
    project.import()?;
    Ok(project)
}

#[test]
fn in_a_project() -> Result<()> {
    let mut project = stocked_project()?;
    run_each(SUITES.iter().chain(&["leak"]), |suite| project.run_tests(suite))
}

#[test]
fn in_an_exported_game() -> Result<()> {
    let mut project = stocked_project()?;
    fs::remove_file(project.path(INDEX))?;
    let mut game = project.export()?;
    run_each(&SUITES, |suite| game.run_tests(suite))
}

#[test]
fn random_calls_play_what_a_plain_model_says() -> Result<()> {
    xtask::tasks::monkey(0..3)
}

#[test]
fn quitting_in_the_middle_of_a_preload_leaks_nothing() -> Result<()> {
    let mut project = Project::new()?;
    project.copy("fixtures/clips", "animations")?;
    project.import()?;
    // So that a leak is named, and the engine's own can be told from ours.
    project.set_setting("debug/settings/stdout/verbose_stdout", true)?;
    let start = "extends SceneTree\nfunc _initialize():\n\tvar catalog = ClipCatalog.new()\n\troot.add_child(catalog)";
    for then in ["pass", "catalog.release_pack('kevin')"] {
        project.write("quit.gd", format!("{start}\n\tprint(catalog.preload_pack('kevin'))\n\t{then}\n\tquit()\n"))?;
        assert!(project.run_script("quit.gd", &[])?.lines().any(|line| line == "true"));
    }
    Ok(())
}

#[test]
fn in_the_editor() -> Result<()> {
    let mut project = Project::new()?;
    project.copy("fixtures/clips/mixamo", "animations/mixamo")?;
    project.copy("fixtures/clips/mixamo", ".incoming")?;
    project.write("edited.tscn", EDITED_SCENE)?;
    project.run_editor_tests("tests/editor/catalog_test.gd").map(drop)
}

#[test]
fn a_missing_broken_or_stale_index_is_made_again() -> Result<()> {
    let library = |clip: &str| {
        let head = "[gd_resource type=\"AnimationLibrary\" format=3]\n[sub_resource type=\"Animation\" id=\"1\"]";
        format!("{head}\n[resource]\n_data = {{&\"{clip}\": SubResource(\"1\")}}\n")
    };
    let mut project = Project::new()?;
    project.copy(WALK, "animations/mixamo/Walk.fbx")?;
    project.write("animations/Own.tres", library("Old"))?;
    project.write("list.gd", "extends SceneTree\nfunc _init():\n\tvar catalog = ClipCatalog.new()\n\tprint(catalog.list_clips())\n\tcatalog.free()\n\tquit()\n")?;
    project.import()?;
    assert!(project.read(INDEX)?.contains("\"Walk\""), "the import makes it");

    project.write("animations/Own.tres", library("Newer"))?;
    let damages: [fn(&Project) -> Result<()>; 3] =
        [|_| Ok(()), |project| Ok(fs::remove_file(project.path(INDEX))?), |project| project.write(INDEX, "{\"vers")];
    project.write("animations/Scene.tscn", SCENE_WITH_A_LIBRARY)?;
    project.write("inner.tres", library("Old"))?;
    assert!(project.run_script("list.gd", &[])?.contains("Scene/Old"));
    project.write("inner.tres", library("Inner"))?;
    for damage in damages {
        damage(&project)?;
        let log = project.run_script("list.gd", &[])?;
        assert!(log.contains(r#"["Own/Newer", "Scene/Inner", "mixamo/Walk"]"#), "{log}");
        assert!(project.read(INDEX)?.contains("\"Newer\""));
    }
    Ok(())
}

#[test]
fn a_real_pack_on_a_real_character() -> Result<()> {
    let Some(shared) = xtask::shared() else { return Ok(()) };
    let mut project = Project::new()?;
    for file in ["Superhero_Male_FullBody.gltf", "Superhero_Male_FullBody.bin", "UAL1_Standard.glb"] {
        project.copy(shared.join("corpus/target").join(file), format!("target/{file}"))?;
    }
    project.set_setting("understudy/clips/target_rig", "res://target/Superhero_Male_FullBody.gltf")?;
    project.set_setting("understudy/clips/packs", json!({ "UAL1": "res://target/UAL1_Standard.glb" }))?;
    project.copy(CLAP, "animations/a/Clap.fbx")?;
    project.copy(STOMP, "animations/b/Stomp.fbx")?;
    project.write("dances/clap_stomp.json", DANCE)?;
    // The model's textures did not come with it.
    project.tolerate_error(".png").import()?;
    project.run_tests(&suite("real_packs"))?;
    project.export()?.run_tests(&suite("real_packs")).map(drop)
}
