//! Running other programs.

use std::env;
use std::io::{self, Write};
use std::process::{Child, Command};

use anyhow::{Context, Result, ensure};

use crate::paths;

/// Runs a command on our own terminal, and fails if it does.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {}", command.get_program().display()))?;
    ensure!(status.success(), "{command:?} failed ({status})");
    Ok(())
}

/// Runs a command and returns what it printed.
pub(crate) fn read(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {}", command.get_program().display()))?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Cargo in the workspace, with arguments that hold no spaces.
pub(crate) fn cargo(arguments: &str) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    in_workspace(&mut cargo).args(arguments.split_whitespace());
    cargo
}

/// Makes any Cargo work on the workspace.
pub(crate) fn in_workspace(cargo: &mut Command) -> &mut Command {
    cargo.current_dir(paths::repo()).env("CARGO_TARGET_DIR", paths::target_dir());
    // These describe xtask. Build scripts watch them, and would run again after each plain `cargo` command.
    let is_ours = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_ours)) {
        cargo.env_remove(name);
    }
    cargo
}

/// Prints a line even from a passing test, where `eprintln!` would be captured.
pub(crate) fn announce(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// A child process that ends when it is dropped.
pub(crate) struct ScopedChild(pub(crate) Child);

impl ScopedChild {
    pub(crate) fn spawn(command: &mut Command) -> Result<Self> {
        command.spawn().map(Self).with_context(|| format!("cannot start {}", command.get_program().display()))
    }
}

impl Drop for ScopedChild {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
