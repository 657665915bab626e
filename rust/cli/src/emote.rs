//! `understudy emote`: from frames of a block figure to an Emotecraft emote, and the checks on the way.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use understudy_emote::{
    Capture, Emote, FinishOptions, Finished, MeasureOptions, Measurement, Review, RgbaImage, Skin, SynthOptions,
    emote_from_clip, finish, measure, save_png, synth,
};
use understudy_motion::Performer;

/// Fits Emotecraft emotes to rendered frames
#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Finds the pose in each tick, and writes rig.json
    Measure(Measuring),
    /// Writes an emote, measuring first unless rig.json is current
    Fit {
        #[command(flatten)]
        measuring: Measuring,
        #[command(flatten)]
        finishing: Finishing,
    },
    /// Lists the channels that differ most from their mirror image
    Symmetry(Measuring),
    /// Puts a tick's frames beside our render
    Compare(Picturing),
    /// Draws a tick's outlines and ours on one another
    Overlay(Picturing),
    /// Tiles a capture's frames
    Sheet {
        capture: PathBuf,
        #[arg(long, short, default_value = "sheet.png")]
        out: PathBuf,
    },
    /// Records a three.js page as a capture. Capture only what you have the right to use
    Capture(crate::web::Arguments),
    /// Writes a humanoid clip as an emote
    Convert {
        /// A motion file
        clip: PathBuf,
        /// Which of the file's takes, by name [default: the first]
        #[arg(long)]
        take: Option<String>,
        #[command(flatten)]
        finishing: Finishing,
    },
    /// Renders a known emote as a capture
    Synth {
        emote: PathBuf,
        /// A new or empty folder
        folder: PathBuf,
        /// A PNG, a Minecraft username, or builtin [default: builtin]
        #[arg(long)]
        skin: Option<String>,
        /// The emote's ticks [default: all, and half a period more of a loop]
        #[arg(long, value_parser = parse_ticks, value_name = "FROM:TO")]
        ticks: Option<Range<usize>>,
        /// Pixels along a side of a frame
        #[arg(long, default_value_t = 256)]
        size: u32,
        /// Any but 0 varies the cameras, the light, the scale and the floor
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
}

#[derive(clap::Args)]
pub(crate) struct Measuring {
    /// The capture's folder
    capture: PathBuf,
    /// From the first tick up to, but not including, the second [default: all]
    #[arg(long, value_parser = parse_ticks, value_name = "FROM:TO")]
    ticks: Option<Range<usize>>,
    /// A PNG, a Minecraft username, or builtin [default: the capture's skin.png]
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
    out: PathBuf,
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
}

#[derive(clap::Args)]
pub(crate) struct Picturing {
    #[command(flatten)]
    measuring: Measuring,
    /// [default: the one that fits worst]
    #[arg(long)]
    tick: Option<usize>,
    /// [default: the command's name, as a PNG]
    #[arg(long, short)]
    out: Option<PathBuf>,
}

fn parse_ticks(text: &str) -> Result<Range<usize>, String> {
    let range = text.split_once(':').and_then(|(from, to)| Some(from.trim().parse().ok()?..to.trim().parse().ok()?));
    range
        .filter(|range: &Range<usize>| !range.is_empty())
        .ok_or_else(|| "give two ticks, the lower first, such as 0:13".into())
}

pub(crate) fn run(command: &Command) -> Result<()> {
    match command {
        Command::Measure(measuring) => measuring.run(Reuse::Never).map(drop),
        Command::Fit { measuring, finishing } => {
            finishing.write(&finish(&measuring.run(Reuse::IfCurrent)?.2, &finishing.options()))
        }
        Command::Symmetry(measuring) => {
            let finished = finish(&measuring.run(Reuse::IfCurrent)?.2, &FinishOptions::default());
            if finished.lopsided().is_empty() {
                println!("No channel differs from its mirror image by more than 1° or 0.1 px.");
            }
            finished.lopsided().iter().take(10).for_each(|channel| println!("{channel}"));
            Ok(())
        }
        Command::Compare(picturing) => picturing.run("compare.png", |review, tick| review.compare_all(tick)),
        Command::Overlay(picturing) => picturing.run("overlay.png", |review, tick| review.overlay_all(tick)),
        Command::Sheet { capture, out } => write_picture(&Capture::open(capture)?.sheet()?, out, capture),
        Command::Capture(arguments) => crate::web::run(arguments),
        Command::Convert { clip, take, finishing } => {
            let finished = convert(clip, take.as_deref(), &finishing.options());
            finishing.write(&finished.with_context(|| clip.display().to_string())?)
        }
        Command::Synth { emote, folder, skin, ticks, size, seed } => {
            let (emote, skin) = (Emote::read(emote)?, Skin::choose(skin.as_deref().unwrap_or("builtin"))?);
            let mut options = SynthOptions::default();
            (options.ticks, options.size, options.seed) = (ticks.clone(), *size, *seed);
            let capture = with_progress("Rendering", |progress| synth(&emote, &skin, folder, &options, progress))?;
            println!(
                "Wrote {} ticks from {} views to {}",
                capture.tick_count(),
                capture.views().len(),
                folder.display()
            );
            Ok(())
        }
    }
}

fn convert(clip: &Path, wanted: Option<&str>, options: &FinishOptions) -> Result<Finished> {
    let (_, performer) = understudy_formats::SourceReader::default().read(clip)?;
    performer.warnings().iter().for_each(|warning| eprintln!("warning: {}: {warning}", clip.display()));
    let Performer { rig, takes, .. } = performer;
    ensure!(!takes.is_empty(), understudy_motion::Error::NoMotion);
    let take = takes.iter().find(|take| wanted.is_none_or(|wanted| take.name == wanted)).with_context(|| {
        format!("it has no such take. Choose one of {:?}", takes.iter().map(|take| &take.name).collect::<Vec<_>>())
    })?;
    let name = if takes.len() > 1 {
        take.name.as_str().into()
    } else {
        clip.file_stem().unwrap_or_default().to_string_lossy()
    };
    Ok(emote_from_clip(&rig, take, &name, options)?)
}

fn with_progress<T>(what: &'static str, work: impl FnOnce(&(dyn Fn(f32) -> bool + Sync)) -> T) -> T {
    let bar = crate::progress_bar(100).with_message(what);
    let result = work(&|done| {
        bar.set_position((done * 100.0) as u64);
        true
    });
    bar.finish_and_clear();
    result
}

#[derive(PartialEq)]
enum Reuse {
    Never,
    IfCurrent,
}

impl Measuring {
    fn run(&self, reuse: Reuse) -> Result<(Capture, Skin, Measurement)> {
        let capture = Capture::open(&self.capture)?;
        let skin = self.skin.as_deref().map_or_else(|| capture.skin(), Skin::choose)?;
        let rig = self.rig.clone().unwrap_or_else(|| self.capture.join("rig.json"));
        let mut options = MeasureOptions::default();
        (options.ticks, options.seed) = (self.ticks.clone(), self.seed);

        let stored = Measurement::read_current(&rig, &capture, &skin, &options)?.filter(|_| reuse == Reuse::IfCurrent);
        let is_new = stored.is_none();
        let measurement = stored
            .map_or_else(|| with_progress("Measuring", |progress| measure(&capture, &skin, &options, progress)), Ok)?;
        match is_new.then(|| measurement.write(&rig)) {
            Some(Err(error)) if reuse == Reuse::IfCurrent => {
                eprintln!("warning: {error}. Use --rig to keep the measurement elsewhere")
            }
            Some(written) => written.map(|()| eprintln!("Measured {measurement}, into {}", rig.display()))?,
            None => eprintln!("Using {}: {measurement}", rig.display()),
        }
        measurement.complaint().inspect(|complaint| eprintln!("warning: {complaint}"));
        Ok((capture, skin, measurement))
    }
}

impl Finishing {
    fn options(&self) -> FinishOptions {
        let name = self.out.file_stem().unwrap_or_default().to_string_lossy();
        let mut options = FinishOptions::default();
        options.title = self.title.clone().unwrap_or_else(|| name.trim_end_matches(".emote").into());
        (options.author, options.symmetric, options.is_loop) = (self.author.clone(), self.symmetric, self.is_loop);
        options
    }

    fn write(&self, finished: &Finished) -> Result<()> {
        finished.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
        finished.write(&self.out)?;
        println!(
            "Wrote {}, with {:.0}% of its channel-ticks keyed",
            self.out.display(),
            100.0 * finished.keyed_share()
        );
        Ok(())
    }
}

impl Picturing {
    fn run(
        &self,
        default_name: &str,
        draw: impl Fn(&Review, usize) -> Result<RgbaImage, understudy_emote::Error>,
    ) -> Result<()> {
        let (capture, skin, measurement) = self.measuring.run(Reuse::IfCurrent)?;
        let worst = measurement.ticks.iter().max_by(|one, other| one.residual.total_cmp(&other.residual));
        let tick = self.tick.or(worst.map(|worst| worst.tick)).unwrap_or(0);
        let out = self.out.as_deref().unwrap_or(Path::new(default_name));
        let is_the_skin = self.measuring.skin.as_ref().is_some_and(|skin| crate::is_same_file(skin.as_ref(), out));
        ensure!(!is_the_skin, "{}: it is the skin. Give --out another name", out.display());
        println!("Tick {tick}");
        write_picture(&draw(&Review::new(&capture, &skin, &measurement), tick)?, out, capture.folder())
    }
}

fn write_picture(picture: &RgbaImage, out: &Path, capture: &Path) -> Result<()> {
    ensure!(
        out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")),
        "{}: give --out a name that ends in .png",
        out.display()
    );
    let in_capture = out
        .canonicalize()
        .ok()
        .zip(capture.canonicalize().ok())
        .and_then(|(out, capture)| Some(out.strip_prefix(capture).ok()?.to_owned()));
    let is_input = in_capture.is_some_and(|path| path == Path::new("skin.png") || path.components().count() > 1);
    ensure!(!is_input, "{}: it is part of the capture. Give --out another name", out.display());
    save_png(picture, out)?;
    println!("Wrote {}", out.display());
    Ok(())
}
