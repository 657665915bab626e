//! Fits Emotecraft emotes to rendered frames of a block figure. Units and spaces are those of [`understudy_figure`].
//!
//! A [`Capture`] is a folder of frames from known cameras, or footage from an unknown one. [`measure`] finds the pose in each tick, and [`finish`] turns the poses into
//! keys. A [`FitRequest`] is the whole job, as the command line and the editor run it.

mod camera;
mod capture;
mod convert;
mod cycle;
mod disk;
mod error;
mod finish;
mod footage;
pub mod limits;
mod measure;
mod measurement;
mod mojang;
mod output;
mod pictures;
mod render;
mod request;
mod rig_file;
mod skin_choice;
mod synth;
mod warning;

pub use camera::Camera;
pub use capture::{Capture, Recorder, View};
pub use convert::emote_from_clip;
pub use cycle::{Cycle, Thumbnail, find_cycle};
pub use disk::{encode_png, read_emote, read_skin, save_png};
pub use error::{Error, FileProblem, MojangProblem, ViewProblem};
pub use finish::{FinishOptions, Finished, Lopsided, finish};
#[cfg(feature = "baseline")]
pub use measure::baseline::cma_es_alone;
pub use measure::{MeasureOptions, measure, refit};
pub use measurement::{Filmed, MeasuredTick, Measurement};
pub use output::Output;
pub use pictures::Review;
pub use render::{Lighting, render};
pub use request::{Fit, FitRequest, Reuse};
pub use skin_choice::SkinChoice;
pub use synth::{SynthOptions, synth};
pub use warning::Warning;
