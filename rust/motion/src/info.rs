//! What a clip means, beyond its keys.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{RootMotion, Side};

/// It is stored wherever its clip is. The default says nothing, as for a take that has just been read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ClipInfo {
    /// Whether the last pose leads into the first.
    pub is_loop: bool,
    /// Where the clip's travel is.
    pub root_motion: RootMotion,
    /// The mean velocity that was taken off the hips, in metres a second, in the skeleton's world.
    pub velocity: Vec3,
    /// The mean velocity at which the character must move for its feet to hold, also if the source was in place.
    pub stride_velocity: Vec3,
    pub stances: Vec<Stance>,
    /// In order of time.
    pub footfalls: Vec<Footfall>,
    pub markers: Vec<Marker>,
}

/// A moment that the user has named.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marker {
    pub name: String,
    /// Seconds from the clip's start.
    pub time: f32,
}

/// The moment at which a foot comes down.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Footfall {
    pub side: Side,
    pub time: f32,
}

/// A time for which a foot is planted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stance {
    pub side: Side,
    pub seconds: std::ops::Range<f32>,
}
