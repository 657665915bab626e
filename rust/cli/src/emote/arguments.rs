//! The flags that the `emote` commands share.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result};
use understudy_emote::{Capture, FinishOptions, Fit, FitRequest, Reuse, SkinChoice};

use crate::overwrite::Force;
use crate::progress;

#[derive(clap::Args)]
pub(crate) struct Frames {
    /// A GIF, a video, a folder of numbered pictures, or a capture's folder
    capture: PathBuf,
    /// Of a folder of numbered pictures
    #[arg(long, default_value_t = 20.0, value_parser = parse_frame_rate)]
    fps: f32,
}

#[derive(clap::Args)]
pub(crate) struct Measuring {
    #[command(flatten)]
    frames: Frames,
    /// From the first tick up to, but not including, the second [default: all]
    #[arg(long, value_parser = parse_ticks, value_name = "FROM:TO")]
    ticks: Option<Range<usize>>,
    /// A PNG, builtin, or a Minecraft username [default: the capture's skin.png, or what footage shows]
    #[arg(long)]
    skin: Option<String>,
    /// Where the measurement is kept [default: rig.json in the folder, or NAME.rig.json beside the file]
    #[arg(long, value_name = "FILE")]
    rig: Option<PathBuf>,
    /// Of the search
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

#[derive(clap::Args)]
pub(crate) struct Finishing {
    /// The emote to write. A name that ends in .animation.json gets Bedrock's format, for Blockbench
    #[arg(long, short, value_name = "EMOTE.json")]
    pub out: PathBuf,
    /// [default: the name of the file]
    #[arg(long)]
    title: Option<String>,
    #[arg(long, default_value = "")]
    author: String,
    /// Average the motion with its mirror image
    #[arg(long)]
    symmetric: bool,
    /// Whether it loops [default: as found]
    #[arg(long = "loop", value_name = "BOOL")]
    is_loop: Option<bool>,
    /// Multiplies the degree and the tenth of a pixel by which keys may miss
    #[arg(long, default_value_t = 1.0, value_parser = parse_tolerance)]
    tolerance: f32,
    #[command(flatten)]
    pub force: Force,
}

#[derive(clap::Args)]
pub(crate) struct Picturing {
    #[command(flatten)]
    pub measuring: Measuring,
    /// [default: the one that fits worst]
    #[arg(long)]
    pub tick: Option<usize>,
    /// [default: the command's name, as a PNG]
    #[arg(long, short)]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub force: Force,
}

pub(super) fn parse_ticks(text: &str) -> Result<Range<usize>> {
    let range = text.split_once(':').and_then(|(from, to)| Some(from.trim().parse().ok()?..to.trim().parse().ok()?));
    range.filter(|range: &Range<usize>| !range.is_empty()).context("give two ticks, the lower first, such as 0:13")
}

fn parse_frame_rate(text: &str) -> Result<f32> {
    text.parse().ok().filter(|rate| (1.0..=1000.0).contains(rate)).context("give a number from 1 to 1000")
}

fn parse_tolerance(text: &str) -> Result<f32> {
    text.parse().ok().filter(|tolerance| (0.0..=100.0).contains(tolerance)).context("give a number from 0 to 100")
}

/// Says so if loading the skin will send a name to Mojang.
pub(super) fn choose_skin(text: &str) -> SkinChoice {
    let choice = SkinChoice::parse(text, |name| name.into());
    if let Some(name) = choice.player_to_fetch() {
        eprintln!("No file is called {name}, so that player's skin is being fetched from Mojang.");
    }
    choice
}

impl Frames {
    pub(super) fn open(&self) -> Result<Capture> {
        Ok(Capture::open_any(&self.capture, self.fps, &|| true)?)
    }
}

impl Measuring {
    pub(super) fn fit(&self, reuse: Reuse, finishing: FinishOptions) -> Result<Fit> {
        let mut request = FitRequest::new(self.frames.capture.clone());
        request.frame_rate = self.frames.fps;
        request.skin = self.skin.as_deref().map(choose_skin);
        request.rig_file = self.rig.clone().unwrap_or(request.rig_file);
        (request.measuring.ticks, request.measuring.seed) = (self.ticks.clone(), self.seed);
        (request.reuse, request.finishing) = (reuse, finishing);

        let fit = progress::with_bar("Measuring", |report| {
            request.run(&|done| {
                report(done);
                true
            })
        })?;
        if fit.was_reused {
            eprintln!("Using {}: {}", request.rig_file.display(), fit.measurement);
        } else {
            eprintln!("Measured {}, for {}", fit.measurement, request.rig_file.display());
        }
        fit.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        Ok(fit)
    }
}

impl Finishing {
    pub(super) fn options(&self) -> FinishOptions {
        let name = self.out.file_stem().unwrap_or_default().to_string_lossy();
        let mut options = FinishOptions::default();
        options.title =
            self.title.clone().unwrap_or_else(|| name.trim_end_matches(".emote").trim_end_matches(".animation").into());
        options.tolerance = self.tolerance;
        (options.author, options.symmetric, options.is_loop) = (self.author.clone(), self.symmetric, self.is_loop);
        options
    }
}
