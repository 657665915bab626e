//! Clips by name, for games.

mod build;
mod index;
pub(crate) mod mixer;
mod names;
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

#[cfg(feature = "editor")]
pub(crate) use index::{for_export as exported_index, path as index_path};

/// Changes whenever the editor has seen the project's files change.
pub(crate) fn generation() -> u64 {
    GENERATION.load(std::sync::atomic::Ordering::Relaxed)
}

/// Brings the index up to date with the project's packs. `imported_clips` tells what our importer made of a file.
#[cfg(feature = "editor")]
pub(crate) fn files_changed(imported_clips: impl Fn(&str) -> Option<Vec<String>>) {
    GENERATION.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    let packs = packs::Packs::discover(packs::Places::new(&Default::default(), &Default::default()));
    for file in packs.iter().flat_map(|(_, pack)| &pack.files).filter(|file| !file.entry.is_complete()) {
        match imported_clips(&file.path).filter(|_| file.entry.is_imported) {
            Some(clips) => file.entry.learn(&file.path, index::Contents { clips, is_ours: true }),
            None => file.entry.contents(&file.path),
        };
    }
    index::save();
}
