//! Clips by name, for games.

mod answers;
mod build;
#[cfg(feature = "editor")]
pub(crate) mod editor;
mod index;
pub(crate) mod mixer;
pub(crate) mod names;
mod node;
mod pack_file;
mod packs;
mod retarget;
mod shelf;
mod source_file;

use std::sync::atomic::AtomicU64;

pub(crate) use build::Fitted;
pub(crate) use node::ClipCatalog;
pub(crate) use shelf::Looping;

/// Counts the editor's changes to the project's files. A catalog that is behind refreshes itself.
static GENERATION: AtomicU64 = AtomicU64::new(0);

/// Changes whenever the editor has seen the project's files change.
pub(crate) fn generation() -> u64 {
    GENERATION.load(std::sync::atomic::Ordering::Relaxed)
}
