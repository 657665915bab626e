//! The time and memory that a command takes.

use std::borrow::Borrow;
use std::ffi::{OsStr, OsString};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

use super::timings::Timings;
use crate::process;

pub(super) struct Cost {
    pub time: Timings,
    /// Resident bytes, in the run that had most.
    pub peak_memory: u64,
}

impl Cost {
    pub(super) fn of(command: &Command, runs: usize) -> Result<Self> {
        Self::of_each(std::iter::repeat_n(command, runs))
    }

    /// On Linux a child's peak memory starts from its parent's, so a fresh copy of this program is the parent.
    pub(super) fn of_each(runs: impl Iterator<Item = impl Borrow<Command>>) -> Result<Self> {
        let samples = runs.map(|command| {
            let (command, mut parent) = (command.borrow(), Command::new(std::env::current_exe()?));
            parent.args(["measure", "--"]).arg(command.get_program()).args(command.get_args());
            Ok(serde_json::from_str(&process::read(&mut parent)?)?)
        });
        let samples: Vec<(f64, u64)> = samples.collect::<Result<_>>()?;
        Ok(Self {
            time: samples.iter().map(|&(seconds, _)| seconds).collect(),
            peak_memory: samples.iter().map(|&(_, bytes)| bytes).max().unwrap_or_default(),
        })
    }
}

/// Runs a command, and prints its seconds and its peak of resident bytes as a JSON array.
pub fn print_cost(program: &OsStr, arguments: &[OsString]) -> Result<()> {
    let start = Instant::now();
    let usage = Command::new(program).args(arguments).stdout(Stdio::null()).spawn()?.wait4()?;
    ensure!(usage.status.success(), "{} failed ({})", program.display(), usage.status);
    println!("[{}, {}]", start.elapsed().as_secs_f64(), usage.rusage.maxrss);
    Ok(())
}
