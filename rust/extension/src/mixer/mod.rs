//! Giving clips to an `AnimationPlayer` or an `AnimationTree`, safely, while it plays.

mod edit;
pub(crate) mod library;
pub(crate) mod nodes;
pub(crate) mod playback;
#[cfg(feature = "editor")]
mod save_guard;
pub(crate) mod tree;

pub(crate) use edit::{Mixers, NewClip};
