use godot::classes::{EditorExportPlugin, FileAccess, IEditorExportPlugin};
use godot::prelude::*;
use understudy_formats::Format;

use crate::catalog;

/// Ships the clip index and the emotes with an exported game.
#[derive(GodotClass)]
#[class(base = EditorExportPlugin, tool, init, internal)]
pub(super) struct UnderstudyExport {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for UnderstudyExport {
    fn get_name(&self) -> GString {
        "Understudy".into()
    }

    fn export_begin(&mut self, _features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        // An export from the command line starts before we have had a frame in which to do this.
        super::import::catch_up();
        self.base_mut().add_file(
            &catalog::editor::index_path(),
            &catalog::editor::exported_index(|_| true).into(),
            false,
        );
    }

    /// An imported file's source is not exported, and a `BlockFigure` reads an emote's.
    fn export_file(&mut self, path: GString, _type: GString, _features: PackedStringArray) {
        if Format::of(path.to_string().as_ref()).is_some_and(|(format, _)| format == Format::Emote) {
            self.base_mut().add_file(&path, &FileAccess::get_file_as_bytes(&path), false);
        }
    }

    // Godot only calls the rest for a plugin that asks to customise, but the binding requires them.

    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}
