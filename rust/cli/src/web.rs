//! `understudy emote capture`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use understudy_emote::{Skin, limits};
use understudy_webcapture::{Options, capture};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    url: String,
    /// A new or empty folder
    folder: PathBuf,
    /// A PNG, a Minecraft username, or builtin, for the setup script to put on [default: keep what the page shows]
    #[arg(long)]
    skin: Option<String>,
    /// Runs once the page has loaded. It may `await`, and sees `skin`, a data URL, and `slim`
    #[arg(long, value_name = "SCRIPT.js")]
    setup: Option<PathBuf>,
    /// [default: $CHROME, or Chromium or Chrome on the PATH]
    #[arg(long, value_name = "PROGRAM")]
    browser: Option<PathBuf>,
    /// For the page to show its scene
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..))]
    time_limit: u16,
    /// Where to stop if no loop is found
    #[arg(long, default_value_t = 400, value_parser = clap::value_parser!(u32).range(1..=limits::MEASURED_TICKS as i64))]
    max_ticks: u32,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let mut options = Options::default();
    options.skin = arguments.skin.as_deref().map(Skin::choose).transpose()?;
    options.setup = arguments.setup.as_deref().map(read_script).transpose()?;
    options.browser = arguments.browser.clone();
    options.time_limit = Duration::from_secs(arguments.time_limit.into());
    options.max_ticks = arguments.max_ticks as usize;

    let bar = crate::progress_bar(options.max_ticks).with_message("ticks at most, until the loop is found");
    let captured = capture(&arguments.url, &arguments.folder, &options, &|ticks| bar.set_position(ticks as u64));
    bar.finish_and_clear();
    let ticks = captured.with_context(|| arguments.url.clone())?.tick_count();
    println!("Wrote {ticks} ticks to {}", arguments.folder.display());
    Ok(())
}

fn read_script(path: &Path) -> Result<String> {
    let bytes = understudy_files::read_limited(path, limits::FILE_SIZE).with_context(|| path.display().to_string())?;
    Ok(understudy_files::decode(&bytes).into())
}
