//! The parts of clips that play from leaving the ground until the character has recovered.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use understudy_motion::Rig;
use understudy_motion::pose::Rigid;

use super::reel::Reel;
use super::sorting::Candidate;

/// A whole jump's fall is held this long before its landing, with the legs reaching down.
const REACHING: f32 = 0.08;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stage {
    Jump,
    Fall,
    Land,
}

/// By stage.
pub(crate) struct Air([Option<Part>; 3]);

pub(crate) struct Part {
    pub reel: Arc<Reel>,
    seconds: Range<f32>,
    is_loop: bool,
}

impl Air {
    pub(super) fn new([jump, fall, land]: [Option<&Candidate>; 3], rig: &Rig) -> Self {
        let part = |reel: &Arc<Reel>, seconds| Part { reel: reel.clone(), seconds, is_loop: false };
        let flight = |it: &Candidate| it.flight.clone().unwrap_or(0.0..it.reel.duration);
        let mut parts = [None, None, None];
        if let Some(jump) = jump {
            let (reel, Range { start, end }) = (without_rise(&jump.reel, rig), flight(jump));
            let top = if end < reel.duration { start.midpoint(end) } else { end };
            let rest = [top..(end - REACHING).max(top), end..reel.duration].map(|seconds| part(&reel, seconds));
            let [falling, landing] = rest;
            parts = [Some(part(&reel, start..top)), Some(falling), Some(landing).filter(|_| end < reel.duration)];
        }
        if let Some(fall) = fall {
            parts[1] =
                Some(Part { reel: without_rise(&fall.reel, rig), seconds: 0.0..fall.reel.duration, is_loop: true });
        }
        if let Some(land) = land {
            let touchdown = Some(flight(land).end).filter(|&end| end < land.reel.duration).unwrap_or(0.0);
            parts[2] = Some(part(&land.reel, touchdown..land.reel.duration));
        }
        Self(parts)
    }

    pub(crate) fn part(&self, stage: Stage) -> Option<&Part> {
        self.0[stage as usize].as_ref()
    }
}

impl Part {
    pub(crate) fn duration(&self) -> f32 {
        self.seconds.end - self.seconds.start
    }

    /// In its reel, that long after it began.
    pub(crate) fn time(&self, elapsed: f32) -> f32 {
        self.seconds.start + if self.is_loop { elapsed % self.duration() } else { elapsed.min(self.duration()) }
    }
}

/// The game lifts the body, so the clip must not.
fn without_rise(reel: &Reel, rig: &Rig) -> Arc<Reel> {
    let mut reel = reel.clone();
    for pose in &mut reel.poses {
        let rise = rig.model_of(pose, rig.hips()).position.y - rig.rest_model()[rig.hips()].position.y;
        rig.displace(pose, rig.hips(), Rigid { position: Vec3::NEG_Y * rise.max(0.0), ..Rigid::IDENTITY });
    }
    Arc::new(reel)
}
