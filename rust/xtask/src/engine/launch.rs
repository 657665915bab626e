//! One run of the engine.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Result, ensure};
use wait_timeout::ChildExt;

use super::{Expectations, Log};
use crate::process::ScopedChild;
use crate::provision;

/// Long enough for a software-rendered editor on a busy two-core machine.
pub(crate) const TIME_LIMIT: Duration = Duration::from_secs(600);

pub(crate) fn godot_in(project: &Path) -> Result<Command> {
    let mut godot = Command::new(provision::godot()?);
    godot.arg("--path").arg(project);
    Ok(godot)
}

/// Runs the engine to its end. An error lists everything that went wrong, followed by the log.
pub(crate) fn run(engine: &mut Command, time_limit: Duration, expected: &Expectations) -> Result<Log> {
    // One file for both streams keeps their order, and cannot fill up as a pipe would.
    let output = tempfile::NamedTempFile::new()?;
    engine.stdin(Stdio::null()).stdout(output.as_file().try_clone()?).stderr(output.as_file().try_clone()?);
    let status = ScopedChild::spawn(engine)?.0.wait_timeout(time_limit)?;

    let log = Log::new(&fs::read(output.path())?);
    let mut problems = log.problems(expected);
    match status {
        None => problems.push(format!("killed at the time limit of {time_limit:?}")),
        Some(status) if !status.success() => problems.push(format!("ended with {status}")),
        Some(_) => {}
    }
    let arguments: Vec<_> = engine.get_args().collect();
    ensure!(problems.is_empty(), "Godot failed:\n- {}\n\nLog of {arguments:?}:\n{log}", problems.join("\n- "));
    Ok(log)
}
