//! How far a fit is from the truth. The benchmarks use this too, each a part of it.
#![allow(dead_code)]

use std::path::{Path, PathBuf};

use glam::Vec3;
use understudy_figure::{Emote, Figure};

/// Distances between landmarks, in model pixels.
#[derive(Debug)]
pub(crate) struct Score {
    pub mean: f32,
    /// The mean over one part in one tick, at its worst.
    pub worst_part: f32,
}

impl Score {
    /// `truth` has the 44 landmarks of each tick. One shift of the whole motion is forgiven.
    pub(crate) fn of(fitted: &Emote, truth: &[Vec<Vec3>], is_slim: bool) -> Self {
        let miss = |(tick, wanted): (usize, &Vec<Vec3>)| {
            let found = Figure::new(&fitted.sample(1.0 + tick as f64)).landmarks(is_slim);
            found.into_iter().zip(wanted.clone()).map(|(found, wanted)| found - wanted)
        };
        let misses: Vec<Vec3> = truth.iter().enumerate().flat_map(miss).collect();
        let shift = misses.iter().sum::<Vec3>() / misses.len() as f32;
        let mean = |misses: &[Vec3]| misses.iter().map(|miss| miss.distance(shift)).sum::<f32>() / misses.len() as f32;
        let parts = misses.chunks(44).flat_map(|tick| tick[..16].chunks(8).chain(tick[16..].chunks(7)));
        Self { mean: mean(&misses), worst_part: parts.map(mean).fold(0.0, f32::max) }
    }

    /// As [`Self::of`], and one heading is forgiven too.
    pub(crate) fn facing_any_way(fitted: &Emote, truth: &[Vec<Vec3>], is_slim: bool) -> Self {
        let turned = |step: u16| {
            let turn = |points: &Vec<Vec3>| {
                points.iter().map(|it| it.rotate_y((f32::from(step) / 2.0).to_radians())).collect()
            };
            Self::of(fitted, &truth.iter().map(turn).collect::<Vec<_>>(), is_slim)
        };
        (0..720).map(turned).min_by(|one, other| one.mean.total_cmp(&other.mean)).unwrap()
    }

    pub(crate) fn is_recovered(&self) -> bool {
        self.mean <= 0.3 && self.worst_part <= 1.0
    }
}

pub(crate) fn files(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> =
        entries.filter(|path| path.extension().is_some_and(|found| found == ending)).collect();
    files.sort();
    files
}

pub(crate) fn landmarks(emote: &Emote, ticks: std::ops::Range<usize>, is_slim: bool) -> Vec<Vec<Vec3>> {
    ticks.map(|tick| Figure::new(&emote.sample(tick as f64)).landmarks(is_slim)).collect()
}
