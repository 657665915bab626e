//! `understudy inspect`: what Understudy sees in a file.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use understudy_formats::Report;
use understudy_motion::Performer;

/// Prints a motion file's family, bone map, rest pose, units and takes
#[derive(clap::Args)]
pub(crate) struct Arguments {
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let describe = || -> Result<Report> {
        let document = understudy_formats::read(&arguments.file)?;
        Ok(Report::new(&document.header, &Performer::new(document.source)?))
    };
    let report = describe().with_context(|| arguments.file.display().to_string())?;
    let text = if arguments.json { serde_json::to_string_pretty(&report)? + "\n" } else { report.to_string() };
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}
