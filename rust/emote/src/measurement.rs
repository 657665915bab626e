//! What measuring a capture gives.

use glam::Mat4;
use understudy_figure::{Channel, Part, Pose, Skin};

use crate::{Camera, Cycle, FileProblem, Warning};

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
    /// None for a one-shot. Of a loop, the `ticks` are its lead-in and one period.
    pub cycle: Option<Cycle>,
    pub ticks: Vec<MeasuredTick>,
    /// None if the cameras were known.
    pub filmed: Option<Filmed>,
}

/// What was found out about footage.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Filmed {
    /// At the first measured tick.
    pub camera: Camera,
    /// Radians a tick by which it goes round Y.
    pub orbit: f32,
    /// As the frames show it, if none was given.
    pub skin: Option<Skin>,
    /// The channels that move along the line of sight, or are hidden, for much of the time.
    pub guessed: Vec<(Part, Channel)>,
}

impl Filmed {
    /// So many ticks after the first that was measured.
    pub fn camera_at(&self, ticks: f32) -> Camera {
        Camera {
            world_to_camera: self.camera.world_to_camera * Mat4::from_rotation_y(-self.orbit * ticks),
            ..self.camera
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeasuredTick {
    /// In the capture.
    pub tick: usize,
    /// The ticks by which its frame is later, in footage of another frame rate.
    pub delay: f32,
    /// Only portable channels are off their rest. Angles are not unwrapped, and the body's position is where the
    /// viewer had it, whatever the height of its floor.
    pub pose: Pose,
    /// The share of the figure's pixels that the pose does not explain, from 0 to about 1.
    pub residual: f32,
    /// The boxes that may be a model pixel off or more, although that share is small.
    pub doubted: Vec<Part>,
}

impl MeasuredTick {
    pub fn is_poor(&self) -> bool {
        self.residual > Measurement::POOR || !self.doubted.is_empty()
    }
}

impl std::fmt::Display for Measurement {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.cycle {
            Some(cycle @ Cycle { lead_in: 0, .. }) => write!(out, "a loop of {} ticks", cycle.period()),
            Some(cycle) => write!(out, "a loop of {} ticks after a lead-in of {}", cycle.period(), cycle.lead_in),
            None => write!(out, "a one-shot of {} ticks", self.ticks.len()),
        }?;
        let worst = self.ticks.iter().map(|tick| tick.residual).fold(0.0, f32::max);
        write!(out, ", with a residual of {:.1}% at worst", 100.0 * worst)
    }
}

impl Measurement {
    /// A tick whose residual is above this is a poor fit.
    pub const POOR: f32 = 0.08;

    /// The ticks in a loop; None for a one-shot.
    pub fn period(&self) -> Option<usize> {
        self.cycle.map(Cycle::period)
    }

    /// Says that the fit is bad, if it is.
    pub fn warning(&self) -> Option<Warning> {
        let doubted = |part: &Part| self.ticks.iter().any(|tick| tick.doubted.contains(part));
        let ticks = Some(self.poor_ticks()).filter(|ticks| !ticks.is_empty())?;
        Some(match self.ticks.iter().any(|tick| tick.residual > Self::POOR) {
            true => Warning::PoorTicks(ticks),
            false => Warning::InDoubt { ticks, parts: Part::BOXES.into_iter().filter(doubted).collect() },
        })
    }

    pub(crate) fn not_measured(&self, tick: usize) -> FileProblem {
        let first = self.ticks.first().map_or(0, |first| first.tick);
        FileProblem::NotMeasured { tick, measured: first..first.saturating_add(self.ticks.len()) }
    }

    /// The capture's ticks that were fitted poorly.
    pub fn poor_ticks(&self) -> Vec<usize> {
        self.ticks.iter().filter(|tick| tick.is_poor()).map(|tick| tick.tick).collect()
    }
}
