//! What the editor is busy with, and which files it has seen.

use godot::classes::EditorInterface;
use godot::prelude::*;

pub(super) fn is_scanning() -> bool {
    // A scan counts as over when its thread ends, but the file system goes on processing until it acts on the result.
    let file_system = EditorInterface::singleton().get_resource_filesystem();
    file_system.is_none_or(|it| it.is_scanning() || it.is_processing())
}

/// The progress dialog runs frames of its own, some before a batch is announced. No import may start in those.
pub(super) fn is_showing_progress() -> bool {
    let root = EditorInterface::singleton().get_base_control().and_then(|base| base.get_window());
    let dialogs = root.map(|root| root.find_children_ex("*").type_("ProgressDialog").owned(false).done());
    dialogs.unwrap_or_default().iter_shared().any(|dialog| dialog.get("visible").booleanize())
}

/// Leaves out files that no scan has found yet. The next one imports those.
pub(super) fn reimport(paths: &[String]) {
    let Some(mut file_system) = EditorInterface::singleton().get_resource_filesystem() else { return };
    let is_known = |path: &GString| {
        let folder = file_system.get_filesystem_path(&path.get_base_dir());
        folder.is_some_and(|folder| folder.find_file_index(&path.get_file()) >= 0)
    };
    let known: PackedStringArray = paths.iter().map(GString::from).filter(is_known).collect();
    if !known.is_empty() {
        file_system.reimport_files(&known);
    }
}
