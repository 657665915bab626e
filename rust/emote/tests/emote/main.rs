mod captures;
mod files;
mod finishing;
mod fitting;
mod humanoid;
mod score;
mod skins;

use std::path::{Path, PathBuf};

use understudy_emote::{Capture, Emote, MeasureOptions, Measurement, Skin, SynthOptions, measure, synth};

fn fixture_path(name: &str) -> PathBuf {
    understudy_fixtures::repository_root().join(format!("fixtures/emotes/{name}.emote.json"))
}

fn fixture(name: &str) -> Emote {
    Emote::read(&fixture_path(name)).unwrap()
}

/// A small capture of `emote`, in a folder called `capture` below `parent`.
fn capture_of(emote: &Emote, parent: &Path, seed: u64) -> Capture {
    let mut options = SynthOptions::default();
    (options.size, options.seed) = (160, seed);
    synth(emote, &Skin::builtin(), &parent.join("capture"), &options, &|_| true).unwrap()
}

fn measured(capture: &Capture) -> Measurement {
    measure(capture, &capture.skin().unwrap(), &MeasureOptions::default(), &|_| true).unwrap()
}
