use std::rc::Rc;

use godot::classes::{EditorImportPlugin, IEditorImportPlugin};
use godot::global::Error;
use godot::prelude::*;
use understudy_formats::Format;

use super::dock_options::{self, BUILT_IN_FBX_READER, DockOption, FBX_READER};
use super::session::ImportSession;
use crate::editor::file_kinds;
use crate::engine::library;

/// Imports a motion file as an [AnimationLibrary] for your character.
///
/// Files that are dropped into a clip folder get this importer by themselves. For others, choose Understudy Clips in
/// the Import dock. The properties below are that dock's options. These project settings apply:
///
/// `understudy/clips/target_rig`: any scene with a [Skeleton3D]. If it is empty, clips are for the built-in mannequin.
///
/// `understudy/clips/target_bone_map`: a [BoneMap] for that rig, if any of its roles are found wrongly.
///
/// `understudy/clips/folders`: the clip folders, searched with their subfolders.
///
/// `understudy/clips/root_motion`: `in_place`, `root_bone` or `keep`, for files that do not choose for themselves.
///
/// `understudy/clips/packs`: names for packs that lie outside the clip folders. See [ClipCatalog].
///
/// `understudy/dances/folder`: where a [DanceLibrary] looks for dances, unless it is given another folder.
#[derive(GodotClass)]
#[class(base = EditorImportPlugin, tool, init)]
pub(crate) struct RetargetImporter {
    base: Base<EditorImportPlugin>,
    // None in the instance that the editor makes to list the options for its help.
    session: Option<Rc<ImportSession>>,
}

impl RetargetImporter {
    pub(in crate::editor) fn create(session: Rc<ImportSession>) -> Gd<Self> {
        Gd::from_init_fn(|base| Self { base, session: Some(session) })
    }
}

#[godot_api]
impl IEditorImportPlugin for RetargetImporter {
    fn get_importer_name(&self) -> GString {
        library::IMPORTER.into()
    }

    fn get_visible_name(&self) -> GString {
        "Understudy Clips".into()
    }

    fn get_recognized_extensions(&self) -> PackedStringArray {
        file_kinds::motion_endings().map(GString::from).collect()
    }

    fn get_save_extension(&self) -> GString {
        "res".into()
    }

    fn get_resource_type(&self) -> GString {
        "AnimationLibrary".into()
    }

    /// Below the scene importer's, or every FBX in the project would be ours.
    fn get_priority(&self) -> f32 {
        0.5
    }

    /// After scenes, of which the rig is one.
    fn get_import_order(&self) -> i32 {
        200
    }

    fn get_preset_count(&self) -> i32 {
        0
    }

    fn get_preset_name(&self, _preset: i32) -> GString {
        GString::new()
    }

    fn get_import_options(&self, path: GString, _preset: i32) -> Array<AnyDictionary> {
        let is_fbx = file_kinds::motion_format(&path.to_string()) == Some(Format::Fbx);
        let reader = is_fbx.then(|| vdict! { "name" => FBX_READER, "default_value" => BUILT_IN_FBX_READER });
        let options = dock_options::all();
        options.iter().map(DockOption::to_dictionary).chain(reader).map(VarDictionary::upcast_any_dictionary).collect()
    }

    fn get_option_visibility(&self, _path: GString, name: StringName, _options: VarDictionary) -> bool {
        name != FBX_READER
    }

    /// The rig is a scene, which is only safe to read on the main thread. The batch has threads of its own.
    fn can_import_threaded(&self) -> bool {
        false
    }

    fn import(
        &mut self,
        source: GString,
        save_path: GString,
        options: VarDictionary,
        _: Array<GString>,
        _: Array<GString>,
    ) -> Error {
        let Some(session) = self.session.clone() else { return Error::ERR_UNCONFIGURED };
        // Importing the rig calls back into this object, which this guard allows.
        let this = self.base_mut();
        let import_part = |part: &str| _ = this.clone().append_import_external_resource(part);
        let has_clips = session.import(&source.to_string(), &options, &format!("{save_path}.res"), &import_part);
        if has_clips { Error::OK } else { Error::ERR_INVALID_DATA }
    }
}
