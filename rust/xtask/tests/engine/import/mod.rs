//! The importer, in the real editor.

mod claiming;
mod clips;
mod corpus;
mod daily_life;
mod export;
mod faces;
mod reimport;
mod rigs;
mod sidecars;
mod videos;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use xtask::Project;

const TARGET_RIG: &str = "understudy/clips/target_rig";
const MANNEQUIN: &str = "addons/understudy/mannequin.glb";
const CHARACTER: &str = "fixtures/odd/Character.fbx";
const WALK: &str = "fixtures/clips/mixamo/Walk.fbx";
const CLAP: &str = "fixtures/clips/mixamo/Clap.fbx";

/// A scene that instances `res://rig.glb` as its child `Body`.
const HERO: &str = r#"[gd_scene format=3]
[ext_resource type="PackedScene" path="res://rig.glb" id="1"]
[node name="Hero" type="Node3D"]
[node name="Body" parent="." instance=ExtResource("1")]
"#;

/// What a game gets from each motion file: "scene", "failed", or the names of its clips and the node that they move.
fn outcomes(project: &mut Project) -> Result<BTreeMap<String, String>> {
    let log = project.run_script("tests/runtime/list_imports.gd", &[])?;
    let listed = log.lines().filter_map(|line| line.strip_prefix("res://")?.split_once(" gives "));
    Ok(listed.map(|(path, outcome)| (path.to_owned(), outcome.to_owned())).collect())
}

#[track_caller]
fn assert_outcomes(project: &mut Project, expected: &[(&str, &str)]) -> Result<()> {
    let expected = expected.iter().map(|&(path, outcome)| (path.to_owned(), outcome.to_owned())).collect();
    assert_eq!(outcomes(project)?, expected);
    Ok(())
}

/// Chooses our importer for a file, as the Import dock would. `options` are lines such as `mirror=true`.
fn choose_importer(project: &Project, path: &str, options: &str) -> Result<()> {
    project.write(format!("{path}.import"), format!("[remap]\nimporter=\"understudy.retarget\"\n[params]\n{options}\n"))
}

/// Edits the sidecar of `path`, as a hand or a merge would.
fn edit_sidecar(project: &Project, path: &str, old: &str, new: &str) -> Result<()> {
    let sidecar = project.read(format!("{path}.import"))?;
    ensure!(sidecar.contains(old), "{old} is not in:\n{sidecar}");
    project.write(format!("{path}.import"), sidecar.replacen(old, new, 1))?;
    // Godot tells an edit by the time of the file, in whole seconds.
    let file = File::options().append(true).open(project.path(format!("{path}.import")))?;
    Ok(file.set_modified(SystemTime::now() + Duration::from_secs(2))?)
}

/// The file in which Godot keeps what was made of `path`.
fn result_of(project: &Project, path: &str) -> Result<PathBuf> {
    let sidecar = project.read(format!("{path}.import"))?;
    let result = sidecar.lines().find_map(|line| line.strip_prefix("path=\"res://")?.strip_suffix('"'));
    Ok(project.path(result.context("the import failed")?))
}

fn imported_at(project: &Project, path: &str) -> Result<SystemTime> {
    Ok(result_of(project, path)?.metadata()?.modified()?)
}
