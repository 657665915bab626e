//! `understudy inspect`: what Understudy sees in a file.

use std::path::PathBuf;

use anyhow::{Context, Result};
use understudy_formats::{Format, Report};
use understudy_motion::Options;

use crate::options::RigOptions;

/// Prints a motion file's family, bone map, rest pose, units and takes
#[derive(clap::Args)]
pub(crate) struct Arguments {
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also retarget onto this glTF, GLB or FBX character, and print the limb error, foot slide and depths
    #[arg(long, value_name = "RIG")]
    target: Option<PathBuf>,
    #[command(flatten)]
    rig: RigOptions,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let target = arguments.target.as_deref().map(|path| crate::target::read(Some(path), &[])).transpose()?;
    let describe = || -> Result<Report> {
        let (header, performer) = arguments.rig.to_reader().read(&arguments.file)?;
        let mut report = Report::new(&header, &performer);
        if let Some((_, target)) = &target {
            let stem = Format::of_content(&arguments.file).map(|(_, stem)| stem).unwrap_or_default();
            report.add_clips(&performer.clips(target, &stem, "", &Options::default())?, target);
        }
        Ok(report)
    };
    let report = describe().with_context(|| arguments.file.display().to_string())?;
    let text = if arguments.json { serde_json::to_string_pretty(&report)? + "\n" } else { report.to_string() };
    print!("{text}");
    Ok(())
}
