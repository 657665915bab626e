//! What measuring a capture gives.

use understudy_figure::Pose;

use crate::{FileProblem, Warning};

/// The figure's pose in each tick of a capture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measurement {
    /// Of the capture and the skin that were measured.
    pub fingerprint: String,
    /// The ticks that were asked for, if not all.
    pub asked_ticks: Option<std::ops::Range<usize>>,
    pub seed: u64,
    pub is_slim: bool,
    /// The viewer's scale: world units in a model pixel.
    pub units_per_px: f32,
    /// The loop's length in ticks; None for a one-shot. A loop has exactly that many `ticks`.
    pub period: Option<usize>,
    pub ticks: Vec<MeasuredTick>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeasuredTick {
    /// In the capture.
    pub tick: usize,
    /// Only portable channels are off their rest. Angles are not unwrapped, and the body's position is where the
    /// viewer had it, whatever the height of its floor.
    pub pose: Pose,
    /// The share of the figure's pixels that the pose does not explain, from 0 to about 1.
    pub residual: f32,
}

impl std::fmt::Display for Measurement {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let kind = if self.period.is_some() { "loop" } else { "one-shot" };
        let worst = self.ticks.iter().map(|tick| tick.residual).fold(0.0, f32::max);
        write!(out, "a {kind} of {} ticks, with a residual of {:.1}% at worst", self.ticks.len(), 100.0 * worst)
    }
}

impl Measurement {
    /// A tick whose residual is above this is a poor fit.
    pub const POOR: f32 = 0.08;

    pub fn warning(&self) -> Option<Warning> {
        Some(self.poor_ticks()).filter(|ticks| !ticks.is_empty()).map(Warning::PoorTicks)
    }

    pub(crate) fn not_measured(&self, tick: usize) -> FileProblem {
        let first = self.ticks.first().map_or(0, |first| first.tick);
        FileProblem::NotMeasured { tick, measured: first..first.saturating_add(self.ticks.len()) }
    }

    /// The capture's ticks that were fitted poorly.
    pub fn poor_ticks(&self) -> Vec<usize> {
        self.ticks.iter().filter(|tick| tick.residual > Self::POOR).map(|tick| tick.tick).collect()
    }
}
