use std::rc::Rc;

use godot::classes::{EditorDock, EditorInterface, EditorPlugin, GltfDocument, IEditorPlugin, ProjectSettings};
use godot::prelude::*;

use super::clips::UnderstudyClipsDock;
use super::emotes::UnderstudyEmoteDock;
use super::export::UnderstudyExport;
use super::import::{ImportSession, RetargetImporter};
use super::pack_frame_rate::UnderstudyPackFrameRate;
use super::{addon, setting_hints};

/// Entries of the Tools menu. Godot ignores the scenes' folder, which keeps them out of a game's exports.
const STAGE_SCENES: [(&str, &str); 2] = [
    ("Understudy: Play Every Clip", "res://addons/understudy/stage/showcase.tscn"),
    ("Understudy: Test Dances", "res://addons/understudy/stage/dance_bed.tscn"),
];

/// Adds Understudy to the editor, and passes the editor's events on to the import session.
#[derive(GodotClass)]
#[class(base = EditorPlugin, tool, init, internal)]
struct UnderstudyPlugin {
    base: Base<EditorPlugin>,
    /// None outside the tree.
    parts: Option<Parts>,
}

struct Parts {
    session: Rc<ImportSession>,
    importer: Gd<RetargetImporter>,
    export: Gd<UnderstudyExport>,
    pack_frame_rate: Gd<UnderstudyPackFrameRate>,
    docks: Vec<Gd<EditorDock>>,
}

#[godot_api]
impl IEditorPlugin for UnderstudyPlugin {
    fn enter_tree(&mut self) {
        setting_hints::register();
        addon::enable_fallback_plugin();
        let session = Rc::new(ImportSession::new());
        let parts = Parts {
            importer: RetargetImporter::create(session.clone()),
            export: UnderstudyExport::create(session.clone()),
            pack_frame_rate: UnderstudyPackFrameRate::new_gd(),
            docks: vec![UnderstudyClipsDock::create(session.clone()).upcast(), UnderstudyEmoteDock::create().upcast()],
            session: session.clone(),
        };
        self.base_mut().add_import_plugin(&parts.importer);
        self.base_mut().add_export_plugin(&parts.export);
        GltfDocument::register_gltf_document_extension(&parts.pack_frame_rate);
        parts.docks.iter().for_each(|dock| self.base_mut().add_dock(dock));
        self.parts = Some(parts);
        session.editor_opened();

        let this = self.to_gd();
        for (title, scene) in STAGE_SCENES {
            let play = EditorInterface::singleton().callable("play_custom_scene").bind(vslice![scene]);
            self.base_mut().add_tool_menu_item(title, &play);
        }
        if let Some(mut file_system) = EditorInterface::singleton().get_resource_filesystem() {
            file_system.connect("resources_reimporting", &this.callable("on_reimporting"));
            file_system.connect("resources_reimported", &this.callable("on_reimported"));
            file_system.connect("sources_changed", &this.callable("on_scanned"));
            file_system.connect("filesystem_changed", &this.callable("on_project_changed"));
        }
        ProjectSettings::singleton().connect("settings_changed", &this.callable("on_project_changed"));
        self.base().get_tree().connect("process_frame", &this.callable("on_frame"));
    }

    fn exit_tree(&mut self) {
        if let Some(parts) = self.parts.take() {
            parts.session.editor_closing();
            STAGE_SCENES.iter().for_each(|(title, _)| self.base_mut().remove_tool_menu_item(*title));
            self.base_mut().remove_import_plugin(&parts.importer);
            self.base_mut().remove_export_plugin(&parts.export);
            GltfDocument::unregister_gltf_document_extension(&parts.pack_frame_rate);
            for dock in parts.docks {
                self.base_mut().remove_dock(&dock);
                dock.free();
            }
        }
    }
}

#[godot_api]
impl UnderstudyPlugin {
    #[func(gd_self)]
    fn on_reimporting(this: Gd<Self>, paths: PackedStringArray) {
        Self::tell(&this, |session| session.batch_starting(paths.as_slice().iter().map(GString::to_string).collect()));
    }

    #[func(gd_self)]
    fn on_reimported(this: Gd<Self>, paths: PackedStringArray) {
        let paths: Vec<String> = paths.as_slice().iter().map(GString::to_string).collect();
        Self::tell(&this, |session| session.batch_ended(&paths));
        Self::on_project_changed(this);
    }

    #[func(gd_self)]
    fn on_scanned(this: Gd<Self>, _exist: bool) {
        Self::tell(&this, ImportSession::scan_ended);
        Self::on_project_changed(this);
    }

    #[func(gd_self)]
    fn on_project_changed(mut this: Gd<Self>) {
        Self::tell(&this, ImportSession::catch_up_soon);
        // A headless import has no next frame, and an editor with a window cannot import in a deferred call.
        if super::is_headless() {
            this.call_deferred("on_frame", &[]);
        }
    }

    #[func(gd_self)]
    fn on_frame(this: Gd<Self>) {
        Self::tell(&this, ImportSession::catch_up_if_due);
    }

    /// Importing runs the handlers above again, so the plugin is not borrowed meanwhile.
    fn tell(this: &Gd<Self>, event: impl FnOnce(&ImportSession)) {
        let session = this.bind().parts.as_ref().map(|parts| parts.session.clone());
        if let Some(session) = session {
            event(&session);
        }
    }
}
