//! `sweep FOLDER`: renders each emote there with other skins, scales and cameras, fits it, and scores the result.
//! `cargo xtask bench emote-sweep` runs it.

#[path = "../tests/emote/score.rs"]
mod score;

use std::path::{Path, PathBuf};

use understudy_emote::{
    FinishOptions, MeasureOptions, Output, SynthOptions, finish, measure, read_emote, read_skin, synth,
};
use understudy_figure::{Emote, Skin};

use self::score::{Score, landmarks};

const ROUNDS: usize = 4;
/// Of each emote, from a place that the seed chooses.
const TICKS: usize = 12;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let Some(folder) = std::env::args_os().nth(1).filter(|argument| argument != "--bench") else { return Ok(()) };
    let mut skins = vec![Skin::builtin()];
    for path in files(&Path::new(&folder).join("skins"), "png") {
        skins.push(read_skin(&path)?);
    }
    let emotes = files(folder.as_ref(), "json");
    let mut means = Vec::new();
    for (seed, path) in (1..).zip(emotes.iter().cycle().take(ROUNDS * emotes.len())) {
        let (score, is_called_poor) = fit(&read_emote(path)?, &skins[seed % skins.len()], seed)?;
        if score.is_recovered() {
            means.push(score.mean);
        } else {
            let name = path.file_stem().unwrap_or_default().display();
            println!("Missed {name} with seed {seed}: {score:.2?}, reported as poor: {is_called_poor}");
        }
    }
    means.sort_by(f32::total_cmp);
    let median = means.get(means.len() / 2).unwrap_or(&f32::NAN);
    println!("Recovered {} of {}, with a median error of {median:.2} px", means.len(), ROUNDS * emotes.len());
    Ok(())
}

fn fit(emote: &Emote, skin: &Skin, seed: usize) -> Result<(Score, bool)> {
    let main = emote.main_ticks();
    let first = main.start + seed * 7919 % (main.len().saturating_sub(TICKS) + 1);
    let mut options = SynthOptions::default();
    options.ticks = Some(first..main.end.min(first + TICKS));
    (options.size, options.seed) = ([256, 224, 320][seed % 3], seed as u64);
    let folder = tempfile::tempdir()?;
    let capture = synth(emote, skin, &Output::new(folder.path().join("capture")), &options, &|_| true)?;
    let measurement = measure(&capture, skin, &MeasureOptions::default(), &|_| true)?;
    let truth = landmarks(emote, options.ticks_of(emote), skin.is_slim());
    let score = Score::of(finish(&measurement, &FinishOptions::default()).emote(), &truth, skin.is_slim());
    Ok((score, measurement.warning().is_some()))
}

fn files(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> =
        entries.filter(|path| path.extension().is_some_and(|found| found == ending)).collect();
    files.sort();
    files
}
