//! Why a video gives no landmarks.

use std::path::PathBuf;

use crate::MODELS_VARIABLE;

/// Each message gives the cause and the remedy; callers add the video's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Ffmpeg(#[from] understudy_ffmpeg::Error),
    #[error("it lasts more than {0} minutes, which is the limit. Cut it into shorter videos")]
    TooLong(u32),
    #[error("nobody was found in it. Film one person, whole, in good light")]
    Nobody,
    #[error("finding a person needs MediaPipe's models. Download them, or name their folder in {MODELS_VARIABLE}")]
    NoModels,
    #[error("{MODELS_VARIABLE} names {}, which has no {name} from MediaPipe 0.10.21. Unzip that wheel there", folder.display())]
    ModelMissing { folder: PathBuf, name: &'static str },
    #[error("the models could not be downloaded: {0}. Try again, or name their folder in {MODELS_VARIABLE}")]
    Download(String),
    #[error("a model could not be run: {0}. Please report this")]
    Network(String),
    #[error("it was cancelled")]
    Cancelled,
    #[error("{0}")]
    Io(#[from] std::io::Error),
}

impl Error {
    /// Whether it is this machine that lacks something, and not the video.
    pub fn is_of_set_up(&self) -> bool {
        matches!(self, Self::Ffmpeg(understudy_ffmpeg::Error::NoFfmpeg(_)) | Self::NoModels)
    }
}
