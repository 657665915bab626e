//! What can go wrong. Each message gives the cause and the remedy.

use std::ops::Range;
use std::path::{Path, PathBuf};

use understudy_figure::{EmoteError, NotASkin};
use understudy_files::{ReadError, TextError};

use crate::limits::{FOOTAGE_SECONDS, IMAGE_SIDE, MEASURED_TICKS, TICKS, VIEWS};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{}: {problem}", path.display())]
    File { path: PathBuf, problem: FileProblem },
    #[error("{name}: {problem}")]
    Player { name: String, problem: MojangProblem },
    #[error("it was cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn file(path: &Path, problem: impl Into<FileProblem>) -> Self {
        Self::File { path: path.into(), problem: problem.into() }
    }

    pub(crate) fn unwritable(path: &Path, cause: impl Into<std::io::Error>) -> Self {
        Self::file(path, FileProblem::Unwritable(cause.into()))
    }

    /// Whether [`Output::force`](crate::Output::force) would get past it.
    pub fn needs_force(&self) -> bool {
        matches!(self, Self::File { problem: FileProblem::NotOurs | FileProblem::FolderInUse, .. })
    }
}

/// What is wrong with a file, or with a capture's folder.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileProblem {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error(transparent)]
    Syntax(#[from] TextError),
    #[error(transparent)]
    Emote(#[from] EmoteError),
    #[error("it is at version {found}, and this release reads version {known}. Update Understudy")]
    OtherVersion { found: u32, known: u32 },

    // Writing.
    #[error("it cannot be written: {0}. Check the folder and its permissions")]
    Unwritable(std::io::Error),
    #[error("it is one of the inputs. Choose another name")]
    IsAnInput,
    #[error("it exists, and was made from something else or edited since. Choose another name")]
    NotOurs,
    #[error("it exists, and is not an emote. Choose another name")]
    NotAnEmote,
    #[error("it is not an empty folder, nor an unedited capture of the same thing. Choose a new one")]
    FolderInUse,

    // Images.
    #[error("it is not a whole picture ({0}). Save it again")]
    NotAPicture(Box<image::ImageError>),
    #[error("it is more than {IMAGE_SIDE} pixels on a side. Make it smaller")]
    ImageTooLarge,
    #[error(transparent)]
    NotASkin(#[from] NotASkin),
    #[error("it is missing. Put the figure's skin there, or choose one")]
    NoSkin,

    // Frames.
    #[error("this frame is missing. Each view needs one for every tick, numbered from 0 without padding")]
    NoFrame,
    #[error("it is {}×{}, and views.json says {}×{}. Render it again at that size", found[0], found[1], wanted[0], wanted[1])]
    WrongFrameSize { found: [u32; 2], wanted: [u32; 2] },
    #[error("its background is opaque. Render it with a transparent one")]
    OpaqueFrame,
    #[error("it is empty. Aim the cameras so that they see the whole figure")]
    EmptyFrame,

    // Footage.
    #[error(transparent)]
    Video(understudy_ffmpeg::Error),
    #[error("it does not exist. Choose a GIF, a video, or a folder of frames")]
    NoCapture,
    #[error("it has no frames. A folder needs numbered PNG or JPEG files, or a views.json")]
    NoFrames,
    #[error("one of its frames is {}×{}, and the first is {}×{}. Keep only one animation there", found[0], found[1], wanted[0], wanted[1])]
    MixedFrameSizes { found: [u32; 2], wanted: [u32; 2] },
    #[error("it lasts more than {FOOTAGE_SECONDS} seconds, which is the limit. Cut it to a loop or two")]
    FootageTooLong,
    #[error("no figure stands out in it. Crop it to the figure, on a plain background of another colour")]
    NoFigure,
    #[error("the figure is not there at {seconds:.2} s. Cut it to the time in which that is seen")]
    FigureLost { seconds: f32 },
    #[error("it has one camera, so a tick cannot be found on its own. Fit it again with another seed")]
    NoRefit,

    // Ticks and views.
    #[error("it would have {0} ticks. Keep it within 1 to {TICKS}")]
    TickCount(usize),
    #[error("it has the ticks 0:{count}, and {}:{} were asked for. Choose a range within those", asked.start, asked.end)]
    NoSuchTicks { count: usize, asked: Range<usize> },
    #[error("it has {0} ticks to measure, and the limit is {MEASURED_TICKS}. Choose a range of them")]
    TooMuchToMeasure(usize),
    #[error("tick {tick} was not measured. Choose a tick in {}:{}", measured.start, measured.end)]
    NotMeasured { tick: usize, measured: Range<usize> },
    #[error("it has no view {view}. Choose one below {count}")]
    NoSuchView { view: usize, count: usize },

    // views.json.
    #[error("tick_ms is {0}, and an emote's tick is 50 ms. Capture 20 frames a second")]
    TickLength(f32),
    #[error("its frames are {width}×{height}. Keep each side within 16 to {IMAGE_SIDE}")]
    FrameSize { width: u32, height: u32 },
    #[error("it has {0} views. Use 2 to {VIEWS}; about ten is best. For one, fit that view's own folder")]
    ViewCount(usize),
    #[error("\"{0}\" cannot name a view. Give each the name of its own folder")]
    ViewName(String),
    #[error("in view \"{name}\", {problem}. A matrix is 16 numbers, column by column")]
    View { name: String, problem: ViewProblem },
    #[error(
        "its cameras' lines of sight do not meet in front of them. Check the matrices, and view the figure from all \
         sides"
    )]
    CamerasDiverge,

    // rig.json.
    #[error("it is not a rig file that Understudy wrote. Remove it, or choose another name")]
    NotARigFile,
    #[error("it is damaged ({0}). Remove it, and measure again")]
    DamagedRigFile(serde_json::Error),
    #[error("it has no ticks, too many, or a number out of range. Remove it, and measure again")]
    RigFileOutOfRange,
}

/// What is wrong with a camera's matrices.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ViewProblem {
    #[error("{matrix} has {count} numbers")]
    Length { matrix: &'static str, count: usize },
    #[error("{matrix} is not all finite numbers")]
    NotFinite { matrix: &'static str },
    #[error("world_to_camera is not a rotation and a translation")]
    NotRigid,
    #[error("projection is neither perspective nor orthographic")]
    NotAProjection,
}

/// Why a player's skin cannot be fetched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MojangProblem {
    #[error("there is no such file, and no such Minecraft player. Check the spelling")]
    NoSuchPlayer,
    #[error("this player wears one of the game's default skins. Choose a PNG, or builtin")]
    DefaultSkin,
    #[error("Mojang has had too many requests from here. Try again in {seconds} seconds")]
    TooManyRequests { seconds: u64 },
    #[error("Mojang answered with error {0}. Try again, or choose a PNG")]
    Status(u16),
    #[error("Mojang cannot be reached ({0}). Check the connection, or choose a PNG")]
    Unreachable(Box<ureq::Error>),
    #[error("Mojang's answer makes no sense. Try again later, or choose a PNG")]
    Garbled,
}
