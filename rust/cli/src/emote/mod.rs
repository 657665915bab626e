//! `understudy emote`: from frames of a block figure to an Emotecraft emote, and the checks on the way.

mod arguments;
mod synth;
mod web;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use understudy_emote::{FinishOptions, Finished, Fit, Output, Reuse, Review, emote_from_clip};
use understudy_figure::{RgbaImage, Skin};
use understudy_formats::Format;

use self::arguments::{Finishing, Frames, Measuring, Picturing};
use crate::overwrite::Force;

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
        /// Also write the skin, as footage shows it
        #[arg(long, value_name = "SKIN.png")]
        save_skin: Option<PathBuf>,
    },
    /// Lists the channels that differ most from their mirror image
    Symmetry(Measuring),
    /// Puts a tick's frames beside our render
    Compare(Picturing),
    /// Draws a tick's outlines and ours on one another
    Overlay(Picturing),
    /// Tiles a capture's frames
    Sheet {
        #[command(flatten)]
        frames: Frames,
        #[arg(long, short, default_value = "sheet.png")]
        out: PathBuf,
        #[command(flatten)]
        force: Force,
    },
    /// Records a three.js page as a capture. Capture only what you have the right to use
    Capture(web::Arguments),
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
    Synth(synth::Arguments),
}

pub(crate) fn run(command: &Command) -> Result<()> {
    match command {
        Command::Measure(measuring) => {
            measuring.fit(Reuse::Never, FinishOptions::default()).and_then(|fit| check(&fit))
        }
        Command::Fit { measuring, finishing, save_skin } => {
            let fit = measuring.fit(Reuse::AnyTicksUnlessAsked, finishing.options())?;
            write_emote(&fit.finished, &fit.skin, &finishing.force.on(fit.output(finishing.out.clone())))?;
            if let Some(path) = save_skin {
                write_picture(fit.skin.image(), "skin", finishing.force.on(fit.output(path.clone())))?;
            }
            check(&fit)
        }
        Command::Symmetry(measuring) => {
            let finished = measuring.fit(Reuse::AnyTicksUnlessAsked, FinishOptions::default())?.finished;
            if finished.lopsided().is_empty() {
                println!("No channel differs from its mirror image by more than 1° or 0.1 px.");
            }
            finished.lopsided().iter().take(10).for_each(|channel| println!("{channel}"));
            Ok(())
        }
        Command::Compare(picturing) => draw_tick(picturing, "compare", |review, tick| review.compare_all(tick)),
        Command::Overlay(picturing) => draw_tick(picturing, "overlay", |review, tick| review.overlay_all(tick)),
        Command::Sheet { frames, out, force } => {
            let capture = frames.open()?;
            write_picture(&capture.sheet()?, "sheet", force.on(capture.output(out.clone())))
        }
        Command::Capture(arguments) => web::run(arguments),
        Command::Convert { clip, take, finishing } => {
            let finished = convert(clip, take.as_deref(), &finishing.options());
            let finished = finished.with_context(|| clip.display().to_string())?;
            write_emote(&finished, &Skin::builtin(), &finishing.force.on(Output::made_from(clip, &finishing.out)))
        }
        Command::Synth(arguments) => synth::run(arguments),
    }
}

/// What was written stays, to be looked at.
fn check(fit: &Fit) -> Result<()> {
    let capture = fit.capture.folder().display();
    ensure!(
        fit.measurement.warning().is_none(),
        "{capture}: the fit is bad. See where with `understudy emote overlay`"
    );
    Ok(())
}

fn convert(clip: &Path, wanted: Option<&str>, options: &FinishOptions) -> Result<Finished> {
    let (_, performer) = understudy_formats::SourceReader::default().read(clip)?;
    performer.warnings().iter().for_each(|warning| eprintln!("warning: {}: {warning}", clip.display()));
    let stem = Format::of_content(clip).map(|(_, stem)| stem).unwrap_or_default();
    let takes = performer.named_takes(&stem, "");
    ensure!(!takes.is_empty(), understudy_motion::Error::NoMotion);
    let found = takes.iter().find(|it| wanted.is_none_or(|wanted| it.take.name == wanted || it.name == wanted));
    let found = found.with_context(|| {
        format!("it has no such take. Choose one of {:?}", takes.iter().map(|it| &it.name).collect::<Vec<_>>())
    })?;
    Ok(emote_from_clip(&found.performer.rig, found.take, &found.name, options)?)
}

fn write_emote(finished: &Finished, skin: &Skin, output: &Output) -> Result<()> {
    finished.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    finished.write_to(output)?;
    finished.write_icon(output, skin).inspect(|warning| eprintln!("warning: {warning}"));
    println!("Wrote {}, with {:.0}% of its channel-ticks keyed", output.path.display(), 100.0 * finished.keyed_share());
    Ok(())
}

fn draw_tick(
    picturing: &Picturing,
    command: &str,
    draw: impl Fn(&Review, usize) -> Result<RgbaImage, understudy_emote::Error>,
) -> Result<()> {
    let fit = picturing.measuring.fit(Reuse::AnyTicksUnlessAsked, FinishOptions::default())?;
    let worst = fit.measurement.ticks.iter().max_by(|one, other| one.residual.total_cmp(&other.residual));
    let tick = picturing.tick.or(worst.map(|worst| worst.tick)).unwrap_or(0);
    let out = picturing.out.clone().unwrap_or_else(|| format!("{command}.png").into());
    println!("Tick {tick}");
    write_picture(&draw(&fit.review(), tick)?, command, picturing.force.on(fit.output(out)))
}

fn write_picture(picture: &RgbaImage, command: &str, output: Output) -> Result<()> {
    let output = Output { source: format!("{command} of {}", output.source), ..output };
    let is_png = output.path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
    ensure!(is_png, "{}: give --out a name that ends in .png", output.path.display());
    output.write_png(picture)?;
    println!("Wrote {}", output.path.display());
    Ok(())
}
