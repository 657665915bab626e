//! Why a fit or a recording gave nothing.

use understudy_emote::limits::MEASURED_TICKS;

use crate::editor::background::Panicked;
use crate::editor::options::OptionError;

/// Each message gives the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
    #[error(transparent)]
    Emote(#[from] understudy_emote::Error),
    #[error(transparent)]
    Option(#[from] OptionError),
    #[error(transparent)]
    Bug(#[from] Panicked),
    #[error("recording needs a window. Add the recorder to the tree, and run without --headless")]
    NoWindow,
    #[error("there is no scene to record")]
    NoScene,
    #[error("the scene cannot be instantiated. Open it, and mend its errors")]
    BrokenScene,
    #[error("the scene has no animation. Give it an AnimationPlayer, or a BlockFigure with an emote")]
    NoAnimation,
    #[error("the scene has no animation \"{0}\". Choose one that it has")]
    NoSuchAnimation(String),
    #[error("the animation needs {0} ticks, and the limit is {MEASURED_TICKS}. Shorten it")]
    TooLong(usize),
    #[error("the scene shows nothing. Give it a visible mesh")]
    NothingVisible,
    #[error("the engine gave no picture")]
    NoPicture,
}
