//! Why a file cannot be read.

use understudy_motion::{LANDMARK_COUNT, limits};

use crate::Format;

/// Each message gives the cause and the remedy; callers add the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Unreadable(#[from] understudy_files::ReadError),
    #[error("it is not a kind of motion file that Understudy reads. Use one of: {}", endings())]
    UnknownFormat,
    #[error(transparent)]
    Emote(#[from] understudy_figure::EmoteError),
    #[error("it is truncated. Download, copy or export it again")]
    Truncated,
    #[error("it is not valid {format}: {defect}. Export it again")]
    Invalid { format: &'static str, defect: Defect },
    #[error("it needs the file \"{0}\", which is missing. Copy that file beside it")]
    MissingBuffer(String),
    #[error("it is at version {found}, and this release reads version {known}. Update Understudy")]
    OtherVersion { found: f64, known: u32 },
    #[error("it has no skeleton. Choose a skinned character")]
    NoSkeleton,
    #[error(
        "its bone \"{bone}\" has no keys, and follows the constraint \"{constraint}\", which only the tool that made \
         it can play. Bake the motion onto the skeleton, and export it again (Maya, 3ds Max and Blender: Bake \
         Animation; MotionBuilder: Plot)"
    )]
    UnbakedConstraint { bone: String, constraint: String },
    #[error(
        "its points have no depth, as in [x, y, visibility]. Write MediaPipe's world landmarks, as \
         [x, y, z, visibility]"
    )]
    FlatLandmarks,
    #[error("the reference file {} cannot be used: {cause}", file.display())]
    Reference { file: std::path::PathBuf, cause: Box<Self> },
    #[error(transparent)]
    Motion(#[from] understudy_motion::Error),
}

/// How a file breaks the rules of its format.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Defect {
    /// What the library that parses the format says.
    #[error("{0}")]
    Syntax(Box<dyn std::error::Error + Send + Sync>),
    #[error("line {line}: {defect}")]
    OnLine { line: usize, defect: Box<Self> },

    // BVH.
    #[error("\"{0}\" was expected")]
    Expected(&'static str),
    #[error("\"{0:.40}\" does not belong here")]
    Unexpected(String),
    #[error("\"{0:.40}\" is not a number")]
    NotANumber(String),
    #[error("\"{0:.40}\" is not a number (use a decimal point, and spaces between numbers)")]
    DecimalComma(String),
    #[error("the joint \"{0}\" has no closing brace")]
    UnclosedJoint(String),
    #[error("an OFFSET has three numbers")]
    OffsetLength,
    #[error("\"{0:.40}\" is not a channel")]
    NotAChannel(String),
    #[error("it promises {promised} channels, and names {named}")]
    ChannelCount { promised: f32, named: usize },
    #[error("a frame time of {0} s is outside 0.001 to 1")]
    FrameTime(f32),
    #[error("it has {numbers} numbers, and the joints have {channels} channels")]
    FrameWidth { numbers: usize, channels: usize },

    // FBX.
    #[error("it needs more than {} GB of memory", limit >> 30)]
    TooMuchMemory { limit: usize },
    #[error("its nodes are nested more than {} deep", limits::DEPTH)]
    TooDeep,

    // glTF.
    #[error("{kind} {index} does not exist")]
    NoSuch { kind: &'static str, index: usize },
    #[error("accessor {0} has the wrong type")]
    AccessorType(usize),
    #[error("sparse accessor {0} replaces an element that it does not have")]
    SparseIndex(usize),
    #[error("buffer view {view} cannot be decompressed: {cause}")]
    Meshopt { view: usize, cause: meshoptimizer_rs::Error },
    #[error("accessor {0} is past the limit on keys")]
    TooManyKeys(usize),
    #[error("its buffer \"{0}\" is not given by a relative path")]
    AbsoluteBuffer(String),

    // Landmarks.
    #[error("\"fps\" is {0}, outside 1 to {limit}", limit = limits::FRAME_RATE)]
    FrameRate(f32),
    #[error("frame {frame} has {points} points, and not {LANDMARK_COUNT}")]
    PointCount { frame: usize, points: usize },
}

fn endings() -> String {
    Format::ENDINGS.iter().map(|(ending, _)| format!(".{ending}")).collect::<Vec<_>>().join(", ")
}
