//! `sweep FOLDER`: renders each emote there with other skins, scales and cameras, fits it, and scores the result.
//! `cargo xtask bench emote-sweep` runs it.

#[path = "../tests/emote/score.rs"]
mod score;

use std::path::Path;

use understudy_emote::{
    Capture, FinishOptions, MeasureOptions, Output, SynthOptions, finish, measure, read_emote, read_skin, synth,
};
use understudy_figure::{Emote, Skin};

use self::score::{Score, files, landmarks};

/// For each round, the cameras of the ring that are kept.
const ROUNDS: [&[usize]; 3] = [&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9], &[0, 3, 6], &[0, 2]];
/// The search and its doubts were tuned on lower ones.
const FIRST_SEED: usize = 5000;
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
    println!(
        "| Views | Recovered | Median error | Misses over 1 px | Of those, called bad | Others called bad |\n|---|---|---|---|---|---|"
    );
    for (round, views) in ROUNDS.into_iter().enumerate() {
        let seeded = (FIRST_SEED + round * emotes.len()..).zip(&emotes);
        let fits = seeded.map(|(seed, path)| fit(&read_emote(path)?, &skins[seed % skins.len()], views, seed));
        let mut fits: Vec<(Score, bool)> = fits.collect::<Result<_>>()?;
        fits.sort_by(|one, other| one.0.mean.total_cmp(&other.0.mean));
        let recovered = fits.iter().filter(|(score, _)| score.is_recovered()).count();
        let (misses, others): (Vec<_>, Vec<_>) = fits.iter().partition(|(score, _)| score.worst_part > 1.0);
        let [caught, alarms] = [&misses, &others].map(|fits| fits.iter().filter(|(_, is_bad)| *is_bad).count());
        let (views, count, median) = (views.len(), fits.len(), fits.get(fits.len() / 2).map_or(0.0, |it| it.0.mean));
        println!("| {views} | {recovered} of {count} | {median:.2} px | {} | {caught} | {alarms} |", misses.len());
    }
    Ok(())
}

/// Also gives whether the fit is called bad.
fn fit(emote: &Emote, skin: &Skin, views: &[usize], seed: usize) -> Result<(Score, bool)> {
    let main = emote.main_ticks();
    let first = main.start + seed * 7919 % (main.len().saturating_sub(TICKS) + 1);
    let mut options = SynthOptions::default();
    options.ticks = Some(first..main.end.min(first + TICKS));
    (options.size, options.seed) = ([256, 224, 320][seed % 3], seed as u64);
    let folder = tempfile::tempdir()?;
    let capture = synth(emote, skin, &Output::new(folder.path().join("capture")), &options, &|_| true)?;
    let path = capture.folder().join("views.json");
    let mut described: serde_json::Value = serde_json::from_slice(&std::fs::read(&path)?)?;
    described["views"] = views.iter().map(|&view| described["views"][view].clone()).collect();
    std::fs::write(path, described.to_string())?;
    let capture = Capture::open(capture.folder())?;
    let measurement = measure(&capture, Some(skin), &MeasureOptions::default(), &|_| true)?;
    let truth = landmarks(emote, options.ticks_of(emote), skin.is_slim());
    let score = Score::of(finish(&measurement, &FinishOptions::default()).emote(), &truth, skin.is_slim());
    if score.worst_part > 1.0 && measurement.warning().is_none() {
        eprintln!("Seed {seed} is called good: {score:.2?}");
    }
    Ok((score, measurement.warning().is_some()))
}
