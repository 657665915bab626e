//! The .NET Godot that `tools/godot-dotnet` builds.

use std::env;
use std::process::Command;

use anyhow::{Context, Result};

use super::project::{GAME_RUNNER, POISON_FREED_MEMORY};
use super::{Log, Project};
use crate::{paths, process};

pub fn build() -> Result<()> {
    process::run(tool()?.arg("build"))
}

/// If it is not, reports the calling test as skipped.
pub fn is_built() -> bool {
    let is_built = cfg!(target_os = "linux") && tool().and_then(|mut tool| process::read(tool.arg("is-built"))).is_ok();
    if !is_built {
        let test = std::thread::current();
        let test = test.name().unwrap_or("a test");
        process::announce(&format!("skipped {test}: there is no .NET Godot. `cargo xtask godot-dotnet` builds one"));
    }
    is_built
}

fn tool() -> Result<Command> {
    // Named outright, since each project has a cache folder of its own.
    let home = env::var_os("GODOT_DOTNET_HOME").map(Into::into).or(dirs::cache_dir().map(|it| it.join("godot-dotnet")));
    let mut tool = Command::new(paths::repo().join("tools/godot-dotnet"));
    tool.env("GODOT_DOTNET_HOME", home.context("this user has no cache folder")?);
    Ok(tool)
}

impl Project {
    /// Compiles the project's C#, with warnings as errors, and runs a suite as a headless game. It imports nothing.
    pub fn run_csharp_tests(&mut self, suite: &str) -> Result<Log> {
        self.set_setting("dotnet/project/assembly_name", "Game")?;
        self.run_in_dotnet("run", suite)
    }

    /// As [`Self::run_tests`], in the .NET engine, with no C# compiled.
    pub fn run_tests_in_dotnet(&mut self, suite: &str) -> Result<Log> {
        self.run_in_dotnet("play", suite)
    }

    fn run_in_dotnet(&mut self, verb: &str, suite: &str) -> Result<Log> {
        self.run_suite(tool()?.arg(verb).arg(self.path("")).envs(POISON_FREED_MEMORY).arg(GAME_RUNNER), suite)
    }
}
