//! What can go wrong in the Clips dock.

use std::sync::Arc;

use godot::obj::EngineEnum;

use crate::editor::import::TargetError;
use crate::problem::Problem;

/// Each message gives the cause and the remedy, for the status line.
#[derive(Debug, thiserror::Error)]
pub(super) enum DockError {
    #[error("{0} cannot be made. Check the project's permissions")]
    Folder(String),
    #[error("project.godot cannot be saved ({}). Check its permissions", .0.as_str())]
    Settings(godot::global::Error),
    #[error(transparent)]
    Target(#[from] Arc<TargetError>),
    #[error("{0} cannot be shown. Check that it opens as a scene")]
    Preview(String),
    #[error("The event has no name. Type one")]
    UnnamedEvent,
    #[error("The arguments {0} cannot be read. Put texts in quotes, and commas between")]
    Arguments(String),
    #[error("{0} exists, and is not a pack that Understudy wrote. Choose another name")]
    NotOurPack(String),
    #[error("The pack has no clips. Choose another")]
    EmptyPack,
    #[error("{path} cannot be written: {cause}")]
    Write { path: String, cause: std::io::Error },
    #[error(transparent)]
    Catalog(#[from] Problem),
    #[error(transparent)]
    Motion(#[from] understudy_motion::Error),
    #[error(transparent)]
    Format(#[from] understudy_formats::Error),
    #[error(transparent)]
    Emote(#[from] understudy_emote::Error),
}
