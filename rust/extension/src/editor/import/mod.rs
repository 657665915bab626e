//! Importing motion files with no click.
//!
//! An importer's priority cannot depend on a file's folder, so ours is low, and [`claim`] takes a file by writing its
//! sidecar. Nor can an importer declare what it depends on, so [`ledger`] remembers, and stale files are imported
//! again. [`batch`] works ahead on all cores while the editor imports one file at a time.

mod batch;
mod claim;
mod draft;
mod events;
mod importer;
mod job;
mod ledger;
mod needs;
mod recipe;
mod save;
mod sidecar;
pub(super) mod target;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(super) use events::Event;
use godot::classes::EditorInterface;
use godot::prelude::*;
pub(super) use importer::RetargetImporter;
pub(super) use job::Job;
pub(super) use ledger::failures;
pub(super) use save::save_clips;

use crate::engine::files;
use crate::settings;

/// Batches under way. Importing the rig for a clip starts one inside another.
static DEPTH: AtomicUsize = AtomicUsize::new(0);
static HAS_SCANNED: AtomicBool = AtomicBool::new(false);
static IS_CHECK_DUE: AtomicBool = AtomicBool::new(false);
/// Files that stay scenes, which the first batch need not read and explain again.
static LEFT_AT_OPENING: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Never hold one of these across a call that may import.
fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn files_in_clip_folders() -> Vec<String> {
    settings::folders()
        .iter()
        .flat_map(|folder| files::list(folder))
        .filter(|path| job::format_of(path).is_some())
        .collect()
}

/// Runs before the first scan. A file claimed now takes our place in the queue, which is after the rig's.
pub(super) fn editor_opened() {
    draft::discard_abandoned();
    for path in files::list("res://").iter().filter(|path| job::format_of(path).is_some()) {
        sidecar::recover(path);
        ledger::adopt(path);
    }
    let mut paths = files_in_clip_folders();
    // Whether these fit the rig can only be told after the scan, which resolves ids.
    paths.retain(|path| !claim::is_gltf(path));
    *lock(&LEFT_AT_OPENING) = claim::claim_new(&paths);
}

pub(super) fn editor_closing() {
    HAS_SCANNED.store(false, Relaxed);
    batch::finish();
}

pub(super) fn scan_ended() {
    HAS_SCANNED.store(true, Relaxed);
}

pub(super) fn batch_starting(mut paths: Vec<String>) {
    if DEPTH.fetch_add(1, Relaxed) > 0 {
        return;
    }
    ledger::forget_fingerprints();
    let left = std::mem::take(&mut *lock(&LEFT_AT_OPENING));
    paths.retain(|path| job::format_of(path).is_some() && !left.contains(path));
    claim::claim_new(&paths);
    paths.retain(|path| sidecar::back_up(path));
    batch::expect(paths);
}

pub(super) fn batch_ended() {
    if DEPTH.fetch_update(Relaxed, Relaxed, |depth| depth.checked_sub(1)) == Ok(1) {
        batch::finish();
    }
}

/// The import options of a file; None if it is not ours.
pub(super) fn options_of(path: &str) -> Option<VarDictionary> {
    files::sidecar(path).filter(sidecar::is_ours).map(|sidecar| sidecar::options(&sidecar))
}

/// The file is imported again soon after.
pub(super) fn set_option(path: &str, name: &str, value: &Variant) {
    sidecar::set_option(path, name, value);
    ledger::mark_stale(path);
    catch_up_soon();
}

/// For when files or settings have changed.
pub(super) fn catch_up_soon() {
    IS_CHECK_DUE.store(true, Relaxed);
}

pub(super) fn catch_up_if_due() {
    if IS_CHECK_DUE.load(Relaxed) && is_settled() && !is_showing_progress() {
        IS_CHECK_DUE.store(false, Relaxed);
        catch_up();
    }
}

/// Whether the editor has seen every file, and is importing none.
pub(super) fn is_settled() -> bool {
    // A scan counts as over when its thread ends, but the file system goes on processing until it acts on the result.
    let files = EditorInterface::singleton().get_resource_filesystem();
    let is_scanning = files.is_none_or(|files| files.is_scanning() || files.is_processing());
    HAS_SCANNED.load(Relaxed) && DEPTH.load(Relaxed) == 0 && !is_scanning
}

/// The editor's progress dialog runs frames of its own, some before a batch is announced. None of them may import.
fn is_showing_progress() -> bool {
    let root = EditorInterface::singleton().get_base_control().and_then(|base| base.get_window());
    let dialogs = root.map(|root| root.find_children_ex("*").type_("ProgressDialog").owned(false).done());
    dialogs.unwrap_or_default().iter_shared().any(|dialog| dialog.get("visible").booleanize())
}

/// Imports what is stale, and tells the catalogs.
pub(super) fn catch_up() {
    let Some(mut file_system) = EditorInterface::singleton().get_resource_filesystem() else { return };
    let released = claim::release_rig();
    let mut stale = ledger::stale(&files_in_clip_folders());
    stale.extend(released);
    stale.retain(|path| {
        let (folder, name) = files::split(path);
        file_system.get_filesystem_path(folder).is_some_and(|folder| folder.find_file_index(name) >= 0)
    });
    if !stale.is_empty() {
        file_system.reimport_files(&stale.iter().map(GString::from).collect());
    }
    crate::catalog::editor::files_changed(&ledger::imports());
}
