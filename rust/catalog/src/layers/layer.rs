//! What a composite is made of.

use understudy_motion::{Clip, limits};

use super::error::{Error, MOST_SPEED};
use super::mask::Mask;

/// One clip's part in a composite.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layer<'a> {
    pub clip: &'a Clip,
    pub mask: Mask,
    /// From 0 to 1. What it leaves goes to later layers, and then to the clip that has the legs.
    pub weight: f32,
    /// Negative plays backwards.
    pub speed: f32,
    /// Seconds into the clip at which it starts.
    pub offset: f32,
    /// Whether its weight grows up the spine, to be whole at the chest.
    pub is_graded: bool,
    /// Whether it faces as in its own clip, however the hips under it swing.
    pub is_in_model_space: bool,
}

impl<'a> Layer<'a> {
    pub fn new(clip: &'a Clip, mask: Mask) -> Self {
        Self { clip, mask, weight: 1.0, speed: 1.0, offset: 0.0, is_graded: false, is_in_model_space: false }
    }

    /// Seconds that one lap takes at its speed; 0 for a held pose.
    pub(super) fn length(&self) -> f32 {
        if self.speed == 0.0 { 0.0 } else { self.clip.duration / self.speed.abs() }
    }

    /// Whether its numbers are in range.
    pub fn check(&self) -> Result<(), Error> {
        if !(0.0..=1.0).contains(&self.weight) {
            Err(Error::Weight(self.weight))
        } else if !(-MOST_SPEED..=MOST_SPEED).contains(&self.speed) {
            Err(Error::Speed(self.speed))
        } else if !(-limits::DURATION..=limits::DURATION).contains(&self.offset) {
            Err(Error::Offset(self.offset))
        } else {
            Ok(())
        }
    }
}
