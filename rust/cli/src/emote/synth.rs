//! `understudy emote synth`.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use understudy_emote::{Output, SynthOptions, read_emote, synth};

use super::arguments::{choose_skin, parse_ticks};
use crate::overwrite::Force;
use crate::progress;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    emote: PathBuf,
    /// A new or empty folder, or one that this command filled before
    folder: PathBuf,
    /// A PNG, builtin, or a Minecraft username
    #[arg(long, default_value = "builtin")]
    skin: String,
    /// The emote's ticks [default: all, and half a period more of a loop]
    #[arg(long, value_parser = parse_ticks, value_name = "FROM:TO")]
    ticks: Option<Range<usize>>,
    /// Pixels along a side of a frame
    #[arg(long, default_value_t = 256)]
    size: u32,
    /// Any but 0 varies the cameras, the light, the scale and the floor
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    force: Force,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (emote, choice) = (read_emote(&arguments.emote)?, choose_skin(&arguments.skin));
    let mut output = arguments.force.on(Output::made_from(&arguments.emote, &arguments.folder));
    output.inputs.extend(choice.file());
    let mut options = SynthOptions::default();
    (options.ticks, options.size, options.seed) = (arguments.ticks.clone(), arguments.size, arguments.seed);

    let (skin, is_interrupted) = (choice.load()?, progress::catch_interrupts()?);
    let capture = progress::with_bar("Rendering", |report| {
        synth(&emote, &skin, &output, &options, &|done| {
            report(done);
            !is_interrupted.load(Relaxed)
        })
    })?;
    println!("Wrote {} ticks from {} views to {}", capture.tick_count(), capture.views().len(), output.path.display());
    Ok(())
}
