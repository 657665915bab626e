//! `understudy emote capture`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use understudy_emote::{Output, SkinChoice, limits};
use understudy_webcapture::{Address, Error, Options, Sandbox, capture};

use super::arguments::choose_skin;
use crate::overwrite::Force;
use crate::progress;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    url: String,
    /// A new or empty folder, or one that this command filled before
    folder: PathBuf,
    /// A PNG, builtin, or a Minecraft username, to put on the figure [default: keep what the page shows]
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
    /// Where to give up if the figure neither loops nor stops
    #[arg(long, default_value_t = 400, value_parser = clap::value_parser!(u32).range(1..=limits::MEASURED_TICKS as i64))]
    max_ticks: u32,
    /// Turn the browser's sandbox off, as root must for a remote page. Only for a page that you trust
    #[arg(long)]
    no_sandbox: bool,
    /// Draw WebGL without a GPU, which weakens the browser's defences. Only for a page that you trust
    #[arg(long)]
    software_webgl: bool,
    #[command(flatten)]
    force: Force,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let address = Address::parse(&arguments.url).with_context(|| arguments.url.clone())?;
    let skin = arguments.skin.as_deref().map(choose_skin);
    let inputs = skin.iter().filter_map(SkinChoice::file).chain(arguments.setup.clone()).collect();
    let output = arguments.force.on(Output { source: address.to_string(), inputs, ..Output::new(&arguments.folder) });

    let mut options = Options::default();
    options.skin = skin.as_ref().map(SkinChoice::load).transpose()?;
    options.setup = arguments.setup.as_deref().map(read_script).transpose()?;
    options.browser = arguments.browser.clone();
    options.time_limit = Duration::from_secs(arguments.time_limit.into());
    options.max_ticks = arguments.max_ticks as usize;
    (options.no_sandbox, options.software_webgl) = (arguments.no_sandbox, arguments.software_webgl);
    options.is_cancelled = progress::catch_interrupts()?;
    if let Ok(Sandbox::OffAndOffline) = Sandbox::choose(&address, &options) {
        eprintln!(
            "warning: the browser has no sandbox under root, so the page may load only from this machine. \
             Add --no-sandbox to lift that"
        );
    }

    let captured = progress::with_bar("Capturing, until the loop is found", |report| {
        capture(&address, &output, &options, &|ticks| report(ticks as f32 / options.max_ticks as f32))
    });
    let ticks = match captured {
        // This one names its own file.
        Err(Error::Capture(error)) => return Err(error.into()),
        captured => captured.with_context(|| arguments.url.clone())?.tick_count(),
    };
    println!("Wrote {ticks} ticks to {}", arguments.folder.display());
    Ok(())
}

fn read_script(path: &Path) -> Result<String> {
    let bytes = understudy_files::read_limited(path, limits::FILE_SIZE).with_context(|| path.display().to_string())?;
    Ok(understudy_files::decode(&bytes).into())
}
