//! Why a file gives no clips.

use std::sync::Arc;

use godot::obj::EngineEnum;

use super::events::EventError;
use super::target::TargetError;
use crate::editor::options::OptionError;
use crate::problem::Problem;

/// Each message gives the cause and the remedy; callers add the file.
#[derive(Debug, thiserror::Error)]
pub(in crate::editor) enum ImportError {
    #[error(transparent)]
    Option(#[from] OptionError),
    #[error("the event {given} cannot be used: {cause}")]
    Event { given: String, cause: EventError },
    #[error("the segment {given} cannot be used: {cause}. Correct that option")]
    Segment { given: String, cause: serde_json::Error },
    #[error(transparent)]
    BoneMap(#[from] Problem),
    /// Shared by all the files that are for that rig.
    #[error(transparent)]
    Target(#[from] Arc<TargetError>),
    #[error(transparent)]
    Read(#[from] understudy_formats::Error),
    #[error(transparent)]
    Motion(#[from] understudy_motion::Error),
    #[error("its clips cannot be saved ({0}). Check the disk's space and permissions")]
    Disk(std::io::Error),
    #[error("its clips cannot be saved ({}). Choose a name that ends in .res or .tres", .0.as_str())]
    Resource(godot::global::Error),
    #[error("its import was cancelled")]
    Cancelled,
    #[error("it met a bug in Understudy. Please report it, with the file")]
    Panicked,
}
