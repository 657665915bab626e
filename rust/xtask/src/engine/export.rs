//! A project as its players get it.

use std::env::consts::OS;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use serde_json::json;

use super::project::{GAME_RUNNER, POISON_FREED_MEMORY};
use super::{Log, Project};
use crate::{paths, provision};

/// A release export whose main scene runs test suites.
///
/// Release builds skip most of GDScript's runtime checks, so run a suite in the project too.
pub struct Game<'project> {
    project: &'project mut Project,
    executable: PathBuf,
}

impl Project {
    /// Exports for this machine with the release template.
    pub fn export(&mut self) -> Result<Game<'_>> {
        self.export_without(&[])
    }

    /// `excluded` are patterns, as in the export dialog's filter.
    pub fn export_without(&mut self, excluded: &[&str]) -> Result<Game<'_>> {
        self.export_with(r#"export_filter="all_resources""#, excluded)
    }

    /// `selection` is the lines of a preset that choose its resources, from `export_filter` on.
    pub fn export_with(&mut self, selection: &str, excluded: &[&str]) -> Result<Game<'_>> {
        let (platform, output, executable) = match OS {
            "windows" => ("Windows Desktop", "game.exe", "game.exe"),
            "macos" => ("macOS", "game.app", "game.app/Contents/MacOS/Test"),
            _ => ("Linux", "game", "game"),
        };
        // Release templates take no scene or script on the command line.
        self.set_setting("application/run/main_scene", GAME_RUNNER)?;
        if OS == "macos" {
            self.set_setting("rendering/textures/vram_compression/import_etc2_astc", true)?;
        }
        self.write("export_presets.cfg", preset(platform, selection, &excluded.join(", "))?)?;

        let folder = self.scratch.path().join("export");
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        self.run(self.headless()?.args(["--export-release", "Test"]).arg(folder.join(output)))?;
        Ok(Game { project: self, executable: folder.join(executable) })
    }
}

impl Game<'_> {
    /// As [`Project::tolerate_error`].
    pub fn tolerate_error(&mut self, text: &str) -> &mut Self {
        self.project.tolerate_error(text);
        self
    }

    /// Where the exported files are.
    pub fn folder(&self) -> PathBuf {
        self.project.scratch.path().join("export")
    }

    /// Runs a suite inside the game, headless.
    pub fn run_tests(&mut self, suite: &str) -> Result<Log> {
        let mut game = Command::new(&self.executable);
        game.current_dir(self.folder()).envs(POISON_FREED_MEMORY).args(["--headless", "--verbose"]);
        self.project.run_suite(&mut game, suite)
    }
}

fn preset(platform: &str, selection: &str, excluded: &str) -> Result<String> {
    let template = json!(provision::release_template()?);
    let architecture = if OS == "macos" { "universal" } else { paths::godot_arch() };
    Ok(format!(
        r#"[preset.0]
name="Test"
platform="{platform}"
runnable=true
include_filter=""
{selection}
exclude_filter="tests/editor/*, tests/harness/editor_runner.gd, {excluded}"

[preset.0.options]
custom_template/release={template}
binary_format/architecture="{architecture}"
application/bundle_identifier="org.example.test"
application/modify_resources=false
"#
    ))
}
