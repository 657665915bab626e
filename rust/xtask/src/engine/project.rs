//! A throwaway Godot project.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, mem, thread};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::log::Severity;
use super::{Expectations, Log, TIME_LIMIT, godot_in, run};
use crate::paths::{self, ADDON};
use crate::process::ScopedChild;
use crate::provision::Display;
use crate::{files, process};

pub(super) const GAME_RUNNER: &str = "res://tests/harness/game_runner.tscn";
/// Has glibc overwrite memory as it is freed, so that a game which uses it afterwards crashes.
pub(super) const POISON_FREED_MEMORY: [(&str, &str); 1] = [("MALLOC_PERTURB_", "165")];

const INITIAL_SETTINGS: &str = r#"config_version=5

[application]
config/name="Test"
run/flush_stdout_on_print=true

[editor_plugins]
enabled=PackedStringArray("res://tests/harness/plugin.cfg")

[rendering]
renderer/rendering_method="gl_compatibility"
"#;

/// A Godot project in a temporary folder, with its own `user://` and editor settings.
///
/// Each run fails on a time limit, a non-zero exit, or an error, warning, panic or leak that was not expected.
/// Set `UNDERSTUDY_KEEP` to leave the folder behind for a look.
pub struct Project {
    pub(super) scratch: TempDir,
    next_run: Expectations,
    time_limit: Duration,
    /// The folder of the models for video. Without one, the engine is given none.
    pub models: Option<PathBuf>,
}

impl Project {
    /// A project with the built add-on, and the repository's `tests` folder as `res://tests`.
    pub fn new() -> Result<Self> {
        let project = Self::without_addon()?;
        project.install_addon()?;
        project.copy("tests", "tests")?;
        Ok(project)
    }

    /// A project with nothing but the harness.
    pub fn without_addon() -> Result<Self> {
        // Likely to share a file system with the libraries, which can then be linked instead of copied.
        Self::in_folder(&paths::target_dir().join("projects"))
    }

    /// As [`Self::without_addon`], where nothing of the repository can be found by accident.
    pub fn outside_the_checkout() -> Result<Self> {
        Self::in_folder(&env::temp_dir())
    }

    fn in_folder(parent: &Path) -> Result<Self> {
        fs::create_dir_all(parent)?;
        let keep = env::var_os("UNDERSTUDY_KEEP").is_some();
        let scratch = tempfile::Builder::new().prefix("test-").disable_cleanup(keep).tempdir_in(parent)?;

        let project = Self { scratch, next_run: Expectations::default(), time_limit: TIME_LIMIT, models: None };
        if keep {
            process::announce(&format!("keeping {}", project.path("").display()));
        }
        project.write("project.godot", INITIAL_SETTINGS)?;
        project.copy("tests/harness", "tests/harness")?;
        Ok(project)
    }

    pub fn install_addon(&self) -> Result<()> {
        ensure!(paths::repo().join(ADDON).join("bin").exists(), "the add-on is not built: run `cargo xtask build`");
        install_addon(&self.path(""))
    }

    /// Where a file of the project is on disk.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.scratch.path().join("project").join(path)
    }

    /// Copies a file or folder in. `from` is absolute or relative to the repository; `to` is the copy's full name.
    pub fn copy(&self, from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result<()> {
        files::copy(&paths::repo().join(from), &self.path(to))
    }

    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
        files::write(&self.path(path), contents)
    }

    pub fn read(&self, path: impl AsRef<Path>) -> Result<String> {
        let path = self.path(path);
        fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
    }

    /// Sets a project setting. A list of strings becomes a `PackedStringArray`.
    pub fn set_setting(&self, name: &str, value: impl Into<Value>) -> Result<()> {
        let (section, key) = name.split_once('/').with_context(|| format!("the setting {name} has no section"))?;
        // The last entry for a key wins, so appending works even after the editor has rewritten the file.
        let settings = self.read("project.godot")?;
        self.write("project.godot", format!("{settings}\n[{section}]\n{key}={}\n", godot_literal(&value.into())))
    }

    /// Forgets everything that Godot has imported, as a clone of the project would.
    pub fn fresh_clone(&self) -> Result<()> {
        let cache = self.path(".godot");
        if cache.exists() {
            fs::remove_dir_all(cache)?;
        }
        if self.path(ADDON).exists() { register_extension(&self.path("")) } else { Ok(()) }
    }

    /// The next run must log an error that contains `text`, and may do so any number of times.
    pub fn expect_error(&mut self, text: &str) -> &mut Self {
        self.next_run.messages.push((Severity::Error, text.to_owned()));
        self
    }

    /// The next run must log a warning that contains `text`, and may do so any number of times.
    pub fn expect_warning(&mut self, text: &str) -> &mut Self {
        self.next_run.messages.push((Severity::Warning, text.to_owned()));
        self
    }

    /// The next run may log errors that contain `text`. This is for Godot's complaints about other people's files.
    pub fn tolerate_error(&mut self, text: &str) -> &mut Self {
        self.next_run.tolerated.push((Severity::Error, text.to_owned()));
        self
    }

    /// As [`Self::tolerate_error`], for warnings.
    pub fn tolerate_warning(&mut self, text: &str) -> &mut Self {
        self.next_run.tolerated.push((Severity::Warning, text.to_owned()));
        self
    }

    /// Changes the time limit of every later run.
    pub fn time_limit(&mut self, limit: Duration) -> &mut Self {
        self.time_limit = limit;
        self
    }

    pub fn import(&mut self) -> Result<Log> {
        self.run(self.headless()?.arg("--import"))
    }

    /// Starts an import, and kills it as soon as `is_time` says so.
    pub fn kill_import_when(&self, is_time: impl Fn() -> bool) -> Result<()> {
        let mut import = self.headless()?;
        self.give_user_folders(import.arg("--import").stdout(Stdio::null()).stderr(Stdio::null()))?;
        let (mut import, start) = (ScopedChild::spawn(&mut import)?, Instant::now());
        while !is_time() {
            ensure!(import.0.try_wait()?.is_none() && start.elapsed() < self.time_limit, "the time to kill never came");
            thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }

    /// Godot's description of every class, the extension's included, as JSON.
    pub(crate) fn dump_api(&mut self) -> Result<String> {
        self.run(self.headless()?.arg("--dump-extension-api"))?;
        self.read("extension_api.json")
    }

    /// Runs a `SceneTree` script, which finds `arguments` in `OS.get_cmdline_user_args()`.
    pub fn run_script(&mut self, script: impl AsRef<Path>, arguments: &[&str]) -> Result<Log> {
        self.run(
            self.headless()?.envs(POISON_FREED_MEMORY).arg("--script").arg(script.as_ref()).arg("--").args(arguments),
        )
    }

    /// As [`Self::run_script`], without the poisoning of freed memory, which costs time, and without waits between frames.
    pub(crate) fn run_benchmark(&mut self, script: &str, arguments: &[&str]) -> Result<Log> {
        self.run(self.headless()?.args(["--fixed-fps", "60", "--script", script, "--"]).args(arguments))
    }

    /// Runs a suite as a headless game. It imports nothing.
    pub fn run_tests(&mut self, suite: &str) -> Result<Log> {
        self.run_game_tests(&[], suite)
    }

    /// As [`Self::run_tests`], with frames of one length however busy the machine is.
    pub fn run_steady_tests(&mut self, suite: &str) -> Result<Log> {
        self.run_game_tests(&["--fixed-fps", "60"], suite)
    }

    fn run_game_tests(&mut self, flags: &[&str], suite: &str) -> Result<Log> {
        self.run_suite(self.headless()?.envs(POISON_FREED_MEMORY).args(flags).args(["--verbose", GAME_RUNNER]), suite)
    }

    /// As [`Self::run_tests`], in a game that has a window.
    pub fn run_windowed_tests(&mut self, suite: &str) -> Result<Log> {
        self.run_suite_in_window(godot_in(&self.path(""))?.envs(POISON_FREED_MEMORY).arg(GAME_RUNNER), suite)
    }

    /// Runs a `@tool` suite in the headless editor, once that has scanned and imported the project.
    pub fn run_editor_tests(&mut self, suite: &str) -> Result<Log> {
        self.run_suite(self.headless()?.args(["--verbose", "--editor"]), suite)
    }

    /// As [`Self::run_editor_tests`], in an editor that has a window.
    pub fn run_windowed_editor_tests(&mut self, suite: &str) -> Result<Log> {
        // On opening, Godot 4.6 documents every script on a thread, and crashes if a scan overtakes that.
        self.write("tests/.gdignore", "")?;
        let log = self.run_suite_in_window(godot_in(&self.path(""))?.arg("--editor"), suite);
        fs::remove_file(self.path("tests/.gdignore"))?;
        log
    }

    /// Compiles scripts without running them. From here on, a declaration without a type is an error.
    pub fn check_types(&mut self, scripts: &[impl AsRef<Path>]) -> Result<()> {
        const AS_ERROR: u8 = 2;
        self.set_setting("debug/gdscript/warnings/untyped_declaration", AS_ERROR)?;
        // By default, add-ons are exempt.
        self.set_setting("debug/gdscript/warnings/directory_rules", json!({}))?;
        for script in scripts {
            self.run(self.headless()?.args(["--check-only", "--script"]).arg(script.as_ref()))?;
        }
        Ok(())
    }

    pub(super) fn headless(&self) -> Result<Command> {
        let mut godot = godot_in(&self.path(""))?;
        godot.arg("--headless");
        Ok(godot)
    }

    fn run_suite_in_window(&mut self, godot: &mut Command, suite: &str) -> Result<Log> {
        let display = Display::open()?;
        display.attach(godot);
        self.run_suite(godot.args(["--audio-driver", "Dummy"]), suite)
    }

    pub(super) fn run_suite(&mut self, engine: &mut Command, suite: &str) -> Result<Log> {
        self.next_run.runs_tests = true;
        let log = self.run(engine.args(["--", "--suite", &format!("res://{suite}")]))?;
        log.skips().for_each(|skip| process::announce(&format!("skipped {suite}: {skip}")));
        Ok(log)
    }

    pub(super) fn run(&mut self, engine: &mut Command) -> Result<Log> {
        self.give_user_folders(engine)?;
        engine.env("UNDERSTUDY_MODELS", self.models.clone().unwrap_or_default());
        run(engine, self.time_limit, &mem::take(&mut self.next_run))
    }

    fn give_user_folders(&self, engine: &mut Command) -> Result<()> {
        let user_folders: &[_] = match env::consts::OS {
            "windows" => &["APPDATA", "LOCALAPPDATA"],
            "macos" => &["HOME"],
            _ => &["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"],
        };
        for variable in user_folders {
            let folder = self.scratch.path().join(variable.to_lowercase());
            fs::create_dir_all(&folder)?;
            engine.env(variable, folder);
        }
        Ok(())
    }
}

/// Copies the built add-on into the Godot project at `project`.
pub(crate) fn install_addon(project: &Path) -> Result<()> {
    files::copy(&paths::repo().join(ADDON), &project.join(ADDON))?;
    register_extension(project)
}

/// Godot aborts at the end of a headless import in which it discovered an extension, so we tell it beforehand.
fn register_extension(project: &Path) -> Result<()> {
    files::write(&project.join(".godot/extension_list.cfg"), format!("res://{ADDON}/understudy.gdextension\n"))
}

/// Godot's text format reads JSON as it is.
fn godot_literal(value: &Value) -> String {
    match value {
        Value::Array(items) if items.iter().all(Value::is_string) => {
            format!("PackedStringArray({})", items.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}
