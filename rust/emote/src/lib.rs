//! The block figure, Emotecraft files, and fitting emotes to rendered frames.
//!
//! Lengths are in model pixels, of which the figure is 32 tall, and angles are in radians. The *world* is right-handed
//! with Y up, and the figure faces +Z. *Model space* is the game's: its origin is at the neck, +X is the figure's
//! left, +Y is down and -Z is forward.

mod builtin_skin;
mod camera;
mod capture;
mod emote;
mod error;
mod figure;
mod finish;
mod humanoid;
pub mod limits;
mod measure;
mod measurement;
#[cfg(feature = "mojang")]
mod mojang;
mod pictures;
mod pose;
mod render;
mod rig_file;
mod skin;
mod synth;

pub use camera::Camera;
pub use capture::{Capture, Recorder, View, encode_png, save_png};
pub use emote::Emote;
pub use error::Error;
pub use figure::{Figure, Model, Placement, Quad};
pub use finish::{FinishOptions, Finished, Lopsided, finish};
pub use humanoid::emote_from_clip;
pub use image::RgbaImage;
#[cfg(feature = "baseline")]
pub use measure::baseline::cma_es_alone;
pub use measure::{MeasureOptions, Thumbnail, find_period, measure, refit};
pub use measurement::{MeasuredTick, Measurement};
pub use pictures::Review;
pub use pose::{Channel, Part, Pose};
pub use render::{Lighting, render};
pub use skin::Skin;
pub use synth::{SynthOptions, synth};

/// Seconds in one tick of the game.
pub const TICK: f32 = 0.05;
