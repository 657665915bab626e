//! Godot's own importer, exporter and player, without the add-on.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use glam::Vec3;
use serde::Deserialize;
use serde_json::json;
use understudy_formats::{companions, read};
use xtask::Project;

use crate::measure::Export;

/// Poses of a clip that are compared, as in `play_packs.gd`.
pub(crate) const SAMPLES: usize = 5;

#[derive(Deserialize)]
pub(crate) struct Played {
    pub missed_tracks: Vec<String>,
    /// By sample and by the bone's name. Empty if a track missed.
    pub poses: Vec<HashMap<String, Vec3>>,
}

/// Whether it has a skin, and Godot can import it. Godot reads no compressed or quantised meshes.
pub(crate) fn is_a_character(file: &Path) -> Result<bool> {
    let requires_extensions = String::from_utf8_lossy(&std::fs::read(file)?).contains("\"extensionsRequired\"");
    Ok(read(file)?.source.bind_pose.is_some() && !requires_extensions)
}

pub(crate) fn export(exports: &[Export]) -> Result<()> {
    let project = Project::without_addon()?;
    let mut arguments = Vec::new();
    for (number, export) in exports.iter().enumerate() {
        arguments.extend([add(&project, number, &export.original)?, export.file.display().to_string()]);
    }
    run(project, "export_gltf.gd", &arguments).map(drop)
}

/// Plays each pack on its character.
pub(crate) fn play(packs: &[(&Path, Vec<u8>)]) -> Result<Vec<Played>> {
    let project = Project::without_addon()?;
    let mut arguments = Vec::new();
    for (number, (character, pack)) in packs.iter().enumerate() {
        project.write(format!("{number}/pack.glb"), pack)?;
        arguments.extend([add(&project, number, character)?, format!("res://{number}/pack.glb")]);
    }
    Ok(serde_json::from_str(&run(project, "play_packs.gd", &arguments)?.read("played.json")?)?)
}

/// Copies a model into a folder of its own, and gives its path there.
fn add(project: &Project, number: usize, model: &Path) -> Result<String> {
    let path_of = |file: &Path| format!("{number}/{}", file.file_name().unwrap().display());
    for file in companions(model).into_iter().chain([model.into()]) {
        project.copy(&file, path_of(&file))?;
    }
    Ok(format!("res://{}", path_of(model)))
}

fn run(mut project: Project, script: &str, arguments: &[String]) -> Result<Project> {
    project.copy(Path::new("tests/exporters").join(script), script)?;
    // Unless it is told not to, the importer drops keys, which alone moves a joint of a walk by 19 mm.
    let nodes = json!({"PATH:AnimationPlayer": {"optimizer/enabled": false}});
    project.set_setting("importer_defaults/scene", json!({"_subresources": {"nodes": nodes}}))?;
    // Characters come without their textures.
    project.tolerate_error("").tolerate_warning("").import()?;
    project.run_script(script, &Vec::from_iter(arguments.iter().map(String::as_str)))?;
    Ok(project)
}
