//! Landmarks from a video.
//!
//! [`Frames`] come from the user's `ffmpeg`. [`track`] finds a person in them with MediaPipe's [`Models`], and
//! [`Kept`] says where the result is kept. The landmarks file that it makes is then read like any motion file.

mod crop;
mod detector;
mod error;
mod hands;
mod kept;
mod models;
mod network;
mod pose;
mod shots;
mod tracker;

pub use error::Error;
pub use kept::{Kept, is_video, videos_in};
pub use models::{DOWNLOAD_NOTICE, MODELS_VARIABLE, Models};
pub use tracker::track;
pub use understudy_ffmpeg::{Frames, Picture};
