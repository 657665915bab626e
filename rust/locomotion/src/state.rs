//! All that one character remembers from frame to frame.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::feet::{Holder, Strider};
use crate::inertia::Inertia;
use crate::playing::Playing;
use crate::travel::Odometer;

/// The first byte of a saved state.
const VERSION: u8 = 1;
/// Bytes. No state is near it.
const LARGEST: usize = 1 << 16;

/// The same state and the same inputs give the same poses.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    pub(crate) playing: Playing,
    pub(crate) inertia: Inertia,
    pub(crate) odometer: Odometer,
    /// None before the first frame.
    pub(crate) feet: Option<Footwork>,
    /// How long the character has been off the floor.
    pub(crate) air_time: f32,
    /// How far the hips have come down for the legs to reach.
    pub(crate) sunk: f32,
    /// By foot, whether it has been up since it last came down.
    pub(crate) was_lifted: [bool; 2],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Footwork {
    Striding(Strider),
    Holding(Holder),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StateError {
    #[error("the state is at version {0}, and this release reads up to {VERSION}. Update Understudy")]
    Newer(u8),
    #[error("that is no saved state, or only a part of one. Pass what save_state() gave")]
    Damaged,
}

impl State {
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_extend(self, vec![VERSION]).unwrap_or_default()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, StateError> {
        match bytes {
            [VERSION, rest @ ..] if rest.len() < LARGEST => postcard::from_bytes(rest).map_err(|_| StateError::Damaged),
            [version, ..] if *version > VERSION => Err(StateError::Newer(*version)),
            _ => Err(StateError::Damaged),
        }
    }

    /// The names of the actions that play or fade out, perhaps more than once.
    pub fn actions(&self) -> impl Iterator<Item = &Arc<str>> {
        self.inertia.ends().chain([&self.playing]).filter_map(|playing| Some(&playing.action.as_ref()?.0))
    }
}
