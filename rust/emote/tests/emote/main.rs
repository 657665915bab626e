mod captures;
mod finishing;
mod fitting;
mod footage;
mod humanoid;
mod score;

use std::path::{Path, PathBuf};

use understudy_emote::{Capture, MeasureOptions, Measurement, Output, SynthOptions, measure, read_emote, synth};
use understudy_figure::{Emote, Skin};

fn fixture_path(name: &str) -> PathBuf {
    understudy_fixtures::repository_root().join(format!("fixtures/emotes/{name}.emote.json"))
}

fn fixture(name: &str) -> Emote {
    read_emote(&fixture_path(name)).unwrap()
}

/// A small capture of `emote`, in a folder called `capture` below `parent`.
fn capture_of(emote: &Emote, parent: &Path, seed: u64) -> Capture {
    let mut options = SynthOptions::default();
    (options.size, options.seed) = (160, seed);
    synth(emote, &Skin::builtin(), &Output::new(parent.join("capture")), &options, &|_| true).unwrap()
}

fn measured(capture: &Capture) -> Measurement {
    measure(capture, Some(&capture.skin().unwrap()), &MeasureOptions::default(), &|_| true).unwrap()
}
