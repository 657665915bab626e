use std::collections::BTreeSet;
use std::rc::Rc;

use godot::classes::{
    ConfigFile, DirAccess, EditorExportPlugin, EditorInterface, FileAccess, GDExtensionManager, IEditorExportPlugin,
};
use godot::prelude::*;
use understudy_formats::Format;

use super::selection::Selection;
use crate::editor::addon::{LICENCES, MANIFEST};
use crate::editor::file_kinds::motion_format;
use crate::editor::import::{self, ImportSession};
use crate::engine::parts::parts;
use crate::engine::{files, report_warning};
use crate::{catalog, csharp, settings};

/// Adds what a game needs but no scene refers to: clips, dances, the clip index, the library and its licences.
#[derive(GodotClass)]
#[class(base = EditorExportPlugin, tool, no_init, internal)]
pub(in crate::editor) struct UnderstudyExport {
    base: Base<EditorExportPlugin>,
    session: Rc<ImportSession>,
}

impl UnderstudyExport {
    pub fn create(session: Rc<ImportSession>) -> Gd<Self> {
        Gd::from_init_fn(|base| Self { base, session })
    }

    fn add_as_it_is(&mut self, path: &str) {
        self.base_mut().add_file(path, &FileAccess::get_file_as_bytes(path), false);
    }

    /// Adds a file as Godot would, but for the backup of its options, which may name files that do not ship.
    fn add_resource(&mut self, path: &str, features: &PackedStringArray) {
        let sidecar = files::sidecar(path).filter(|sidecar| files::remap(sidecar, "importer") != "keep");
        let Some(sidecar) = sidecar else { return self.add_as_it_is(path) };
        let mut stub = ConfigFile::new_gd();
        for key in sidecar.get_section_keys("remap").as_slice().iter().map(GString::to_string) {
            // A texture has a result for each kind of compression, as in `path.etc2`.
            let is_result = key == "path" || key.strip_prefix("path.").is_some_and(|tag| features.contains(tag));
            if is_result {
                self.add_as_it_is(&files::remap(&sidecar, &key));
            }
            if is_result || ["importer", "type", "uid", "valid"].contains(&key.as_str()) {
                stub.set_value("remap", &key, &sidecar.get_value("remap", &key));
            }
        }
        self.base_mut().add_file(&format!("{path}.import"), &stub.encode_to_text().to_utf8_buffer(), false);
        // A `BlockFigure` reads an emote's source.
        if motion_format(path) == Some(Format::Emote) {
            self.add_as_it_is(path);
        }
    }

    /// Godot leaves out an extension whose manifest is not selected, whatever classes the scenes use.
    fn add_extension(&mut self, selection: &Selection, features: &PackedStringArray) {
        let mut manifest = ConfigFile::new_gd();
        manifest.load(MANIFEST);
        for key in manifest.get_section_keys("libraries").as_slice() {
            let tags = key.split(".");
            if tags.as_slice().iter().all(|tag| features.contains(tag)) {
                let library = manifest.get_value("libraries", key).stringify();
                self.base_mut().add_shared_object(
                    &GString::from(MANIFEST).get_base_dir().path_join(&library),
                    &tags,
                    "",
                );
            }
        }
        self.add_as_it_is(MANIFEST);

        // Godot writes the list of extensions itself as soon as it ships one, and a pack has room for one such list.
        let loaded = GDExtensionManager::singleton().get_loaded_extensions();
        if loaded.as_slice().iter().any(|other| selection.ships(&other.to_string())) {
            report_warning(
                MANIFEST,
                "the game will not load it. Add it to the preset's filters to export, like the others",
            );
        } else {
            let list = files::normalize(&files::cache_path("../extension_list.cfg"));
            self.base_mut().add_file(&list, &format!("{MANIFEST}\n").as_bytes().into(), false);
        }
    }
}

/// The clips and dances that a game finds by name.
fn found_by_name() -> BTreeSet<String> {
    let Some(file_system) = EditorInterface::singleton().get_resource_filesystem() else { return BTreeSet::new() };
    let named_packs = settings::packs().iter_shared().map(|(_, place)| files::normalize(&place.to_string())).collect();
    let files_at =
        |place: String| if DirAccess::dir_exists_absolute(&place) { files::list(&place) } else { vec![place] };
    let is_of = |kinds: &[&str], path: &String| kinds.contains(&file_system.get_file_type(path).to_string().as_str());

    let packs = [settings::folders(), named_packs].into_iter().flatten().flat_map(files_at);
    let packs = packs.filter(|path| is_of(&["AnimationLibrary", "Animation", "PackedScene"], path));
    let dances = files::list(&settings::dance_folder()).into_iter().filter(|path| is_of(&["JSON"], path));
    packs.chain(dances).collect()
}

#[godot_api]
impl IEditorExportPlugin for UnderstudyExport {
    fn get_name(&self) -> GString {
        "Understudy".into()
    }

    fn export_begin(&mut self, features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        // An export from the command line starts before we have had a frame in which to do this.
        self.session.catch_up();
        let Some(selection) = self.base().get_export_preset().map(Selection::of) else { return };

        let mut added = BTreeSet::new();
        if selection.is_opt_in() {
            added.extend(found_by_name().iter().filter(|path| !selection.excludes(path)).flat_map(|path| parts(path)));
            added.retain(|path| !selection.excludes(path) && !selection.ships(path));
            added.iter().for_each(|path| self.add_resource(path, &features));
        }
        if selection.excludes(MANIFEST) {
            return;
        }
        if !selection.ships(MANIFEST) {
            self.add_extension(&selection, &features);
        }
        LICENCES.into_iter().filter(|&path| FileAccess::file_exists(path)).for_each(|path| self.add_as_it_is(path));
        if features.contains("dotnet") {
            // As for Godot's own, the class is in the assembly, and an empty file would log an error.
            csharp::scripts().iter().for_each(|path| self.base_mut().add_file(path, &b"\n".as_slice().into(), false));
        }
        let index = catalog::editor::exported_index(|path| added.contains(path) || selection.ships(path));
        self.base_mut().add_file(&catalog::editor::index_path(), &index.into(), false);
    }

    fn export_file(&mut self, path: GString, _type: GString, features: PackedStringArray) {
        let path = path.to_string();
        if motion_format(&path).is_some() && import::options_of(&path).is_some() {
            self.add_resource(&path, &features);
            self.base_mut().skip();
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
