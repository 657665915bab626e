//! Clips by name, for games.

mod answers;
mod build;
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

#[cfg(feature = "editor")]
pub(crate) use index::{for_export as exported_index, path as index_path};

/// Changes whenever the editor has seen the project's files change.
pub(crate) fn generation() -> u64 {
    GENERATION.load(std::sync::atomic::Ordering::Relaxed)
}

/// Brings the index up to date with the project's packs, and with the clips that our importer made of each file,
/// wherever that is: a node may name other places.
#[cfg(feature = "editor")]
pub(crate) fn files_changed(imports: &std::collections::BTreeMap<String, Vec<String>>) {
    GENERATION.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    for (path, clips) in imports {
        let entry = index::entry(path, false);
        if entry.is_imported && !entry.is_complete() {
            entry.learn(path, index::Contents { clips: clips.clone(), is_ours: true });
        }
    }
    let packs = packs::Packs::discover(packs::Places::new(&Default::default(), &Default::default()));
    packs.iter().flat_map(|(_, pack)| &pack.files).for_each(|file| _ = file.entry.contents(&file.path));
    index::save();
}
