//! Which files an export preset ships.
//!
//! Godot names them to a plugin one by one, and after the last nothing more can be added. The clip index needs the
//! whole answer, so this works it out as `EditorExportPlatform::export_project_files` does.

use std::collections::BTreeSet;

use godot::classes::editor_export_preset::{ExportFilter, FileExportMode};
use godot::classes::{EditorExportPreset, ProjectSettings};
use godot::prelude::*;

use crate::engine::files;
use crate::engine::parts::parts;

pub(super) struct Selection {
    preset: Gd<EditorExportPreset>,
    /// The selected files and the autoloads, with all that they need. None if the preset starts from every resource.
    selected: Option<BTreeSet<String>>,
}

impl Selection {
    pub(super) fn of(preset: Gd<EditorExportPreset>) -> Self {
        let is_opt_in = [ExportFilter::EXPORT_SELECTED_SCENES, ExportFilter::EXPORT_SELECTED_RESOURCES]
            .contains(&preset.get_export_filter());
        let selected = is_opt_in.then(|| {
            let chosen = preset.get_files_to_export();
            let roots = chosen.as_slice().iter().map(GString::to_string).chain(autoloads());
            roots.flat_map(|root| parts(&root)).collect()
        });
        Self { preset, selected }
    }

    /// Whether the preset ships only what is selected.
    pub(super) fn is_opt_in(&self) -> bool {
        self.selected.is_some()
    }

    /// Whether the user has asked for the file to be left out. Not selecting it is not that.
    pub(super) fn excludes(&self, path: &str) -> bool {
        let is_removed = match self.preset.get_export_filter() {
            ExportFilter::EXCLUDE_SELECTED_RESOURCES => self.preset.has_export_file(path),
            ExportFilter::EXPORT_CUSTOMIZED => self.mode_of(path) == FileExportMode::REMOVE,
            _ => false,
        };
        is_removed && !matches(&self.preset.get_include_filter(), path)
            || matches(&self.preset.get_exclude_filter(), path)
            || files::sidecar(path).is_some_and(|sidecar| files::remap(&sidecar, "importer") == "skip")
    }

    /// Whether Godot exports this resource by itself.
    pub(super) fn ships(&self, path: &str) -> bool {
        let is_selected = self.selected.as_ref().is_none_or(|selected| selected.contains(path));
        (is_selected || matches(&self.preset.get_include_filter(), path)) && !self.excludes(path)
    }

    /// A file has the mode of the nearest folder that has one, unless it has its own.
    fn mode_of(&self, path: &str) -> FileExportMode {
        let folders = path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]);
        let mut modes = std::iter::once(path).chain(folders).map(|path| self.preset.get_file_export_mode(path));
        modes.find(|&mode| mode != FileExportMode::NOT_CUSTOMIZED).unwrap_or(FileExportMode::KEEP)
    }
}

/// `filter` is patterns with commas between them.
fn matches(filter: &GString, path: &str) -> bool {
    let spellings = [path, path.trim_start_matches("res://")].map(GString::from);
    let patterns = filter.to_string();
    patterns.split(',').any(|pattern| spellings.iter().any(|path| path.matchn_glob(pattern.trim())))
}

fn autoloads() -> Vec<String> {
    let settings = ProjectSettings::singleton();
    let properties = settings.get_property_list();
    let names = properties.iter_shared().map(|property| property.at("name").to_string());
    let values = names.filter(|name| name.starts_with("autoload/")).map(|name| settings.get_setting(&name).to_string());
    values.map(|value| files::normalize(value.trim_start_matches('*'))).collect()
}
