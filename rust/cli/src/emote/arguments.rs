//! The flags that the `emote` commands share.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result};
use understudy_emote::{FinishOptions, Fit, FitRequest, Reuse, SkinChoice};

use crate::overwrite::Force;
use crate::progress;

#[derive(clap::Args)]
pub(crate) struct Measuring {
    /// The capture's folder
    capture: PathBuf,
    /// From the first tick up to, but not including, the second [default: all]
    #[arg(long, value_parser = parse_ticks, value_name = "FROM:TO")]
    ticks: Option<Range<usize>>,
    /// A PNG, builtin, or a Minecraft username [default: the capture's skin.png]
    #[arg(long)]
    skin: Option<String>,
    /// Where the measurement is kept [default: rig.json in the capture]
    #[arg(long, value_name = "FILE")]
    rig: Option<PathBuf>,
    /// Of the search
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

#[derive(clap::Args)]
pub(crate) struct Finishing {
    /// The emote to write
    #[arg(long, short, value_name = "EMOTE.json")]
    pub out: PathBuf,
    /// [default: the name of the file]
    #[arg(long)]
    title: Option<String>,
    #[arg(long, default_value = "")]
    author: String,
    /// Average each tick with the mirror of the pose half a loop on
    #[arg(long)]
    symmetric: bool,
    /// Whether it loops [default: as found]
    #[arg(long = "loop", value_name = "BOOL")]
    is_loop: Option<bool>,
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

/// Says so if loading the skin will send a name to Mojang.
pub(super) fn choose_skin(text: &str) -> SkinChoice {
    let choice = SkinChoice::parse(text, |name| name.into());
    if let Some(name) = choice.player_to_fetch() {
        eprintln!("No file is called {name}, so that player's skin is being fetched from Mojang.");
    }
    choice
}

impl Measuring {
    pub(super) fn fit(&self, reuse: Reuse, finishing: FinishOptions) -> Result<Fit> {
        let mut request = FitRequest::new(self.capture.clone());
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
        options.title = self.title.clone().unwrap_or_else(|| name.trim_end_matches(".emote").into());
        (options.author, options.symmetric, options.is_loop) = (self.author.clone(), self.symmetric, self.is_loop);
        options
    }
}
