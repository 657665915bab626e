//! What can go wrong in a game.

/// Each message gives the cause and the remedy; callers add the file or the node.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Problem {
    #[error("{0}")]
    NoClip(String),
    #[error("{path} does not load as a BoneMap. Choose one that does")]
    NoBoneMap { path: String },
}
