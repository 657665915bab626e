//! The `.import` file beside a motion file.
//!
//! An editor that runs without our library hands our files to the scene importer, and rewrites their sidecars. Of
//! the old contents it keeps `generator_parameters`, so a copy of the user's options is kept there.

use godot::classes::{ConfigFile, ProjectSettings};
use godot::prelude::*;

use super::importer::{BUILT_IN_READER, FBX_READER, RetargetImporter};
use crate::engine::library::IMPORTER;
use crate::engine::{files, report_error};

const BACKUP: &str = "generator_parameters";
const BACKUP_VERSION: i32 = 1;

pub(super) fn is_ours(sidecar: &Gd<ConfigFile>) -> bool {
    files::remap(sidecar, "importer") == IMPORTER
}

pub(super) fn options(sidecar: &Gd<ConfigFile>) -> VarDictionary {
    let mut options = VarDictionary::new();
    if sidecar.has_section("params") {
        for name in sidecar.get_section_keys("params").as_slice() {
            options.set(name, &sidecar.get_value("params", name));
        }
    }
    options
}

/// Gives a file to our importer, with the project's defaults for it.
pub(super) fn claim(path: &str) {
    let defaults = ProjectSettings::singleton().get_setting(&format!("importer_defaults/{IMPORTER}"));
    write(path, &defaults.try_to().unwrap_or_default());
}

/// Gives a file to our importer with `options`, under the id that it has.
pub(super) fn write(path: &str, options: &VarDictionary) {
    let mut sidecar = ConfigFile::new_gd();
    sidecar.set_value("remap", "importer", &IMPORTER.to_variant());
    sidecar.set_value("remap", "type", &"AnimationLibrary".to_variant());
    if let Some(id) = files::sidecar(path).map(|old| files::remap(&old, "uid")).filter(|id| !id.is_empty()) {
        sidecar.set_value("remap", "uid", &id.to_variant());
    }
    sidecar.set_value("remap", BACKUP, &backup_of(options));
    for (name, value) in options.iter_shared() {
        sidecar.set_value("params", &name.stringify(), &value);
    }
    save(path, &sidecar);
}

/// Hands a file of ours to the scene importer, unless the user has set options that would be lost. Tells whether it did.
pub(super) fn release(path: &str) -> bool {
    let is_untouched =
        |sidecar: &Gd<ConfigFile>| is_ours(sidecar) && RetargetImporter::changed(&options(sidecar)).is_empty();
    let Some(mut sidecar) = files::sidecar(path).filter(is_untouched) else { return false };
    sidecar.set_value("remap", "importer", &"scene".to_variant());
    sidecar.set_value("remap", "type", &"PackedScene".to_variant());
    sidecar.set_value("remap", BACKUP, &Variant::nil());
    sidecar.set_value("params", FBX_READER, &BUILT_IN_READER.to_variant());
    save(path, &sidecar);
    true
}

/// Changes one option, and leaves all else as it is.
pub(super) fn set_option(path: &str, name: &str, value: &Variant) {
    if let Some(mut sidecar) = files::sidecar(path).filter(is_ours) {
        sidecar.set_value("params", name, value);
        save(path, &sidecar);
    }
}

/// Brings the copy of the options up to date before an import, and tells whether the file is ours.
pub(super) fn back_up(path: &str) -> bool {
    let Some(mut sidecar) = files::sidecar(path) else { return false };
    let is_ours = is_ours(&sidecar);
    // If it is no longer ours, the user chose so while we were here to see it.
    let wanted = if is_ours { backup_of(&options(&sidecar)) } else { Variant::nil() };
    let stored = stored_backup(&sidecar).map_or_else(Variant::nil, |_| sidecar.get_value("remap", BACKUP));
    if stored != wanted {
        sidecar.set_value("remap", BACKUP, &wanted);
        save(path, &sidecar);
    }
    is_ours
}

/// Takes back a file that the scene importer was given while our library was missing.
pub(super) fn recover(path: &str) {
    let Some(sidecar) = files::sidecar(path) else { return };
    // A sidecar that was edited by hand has none of the scene importer's options yet.
    let was_imported_as_scene =
        files::remap(&sidecar, "importer") == "scene" && sidecar.has_section_key("params", "nodes/root_type");
    if let Some(options) = stored_backup(&sidecar).filter(|_| was_imported_as_scene) {
        godot_print!(
            "Understudy: {path} was imported as a scene while the add-on was missing. Its clips and options are back."
        );
        write(path, &options);
    }
}

fn backup_of(options: &VarDictionary) -> Variant {
    vdict! { "understudy" => &vdict! { "options" => &RetargetImporter::changed(options), "version" => BACKUP_VERSION } }
        .to_variant()
}

fn stored_backup(sidecar: &Gd<ConfigFile>) -> Option<VarDictionary> {
    let backup = sidecar.has_section_key("remap", BACKUP).then(|| sidecar.get_value("remap", BACKUP))?;
    let ours: VarDictionary = backup.try_to::<VarDictionary>().ok()?.get("understudy")?.try_to().ok()?;
    ours.get("options")?.try_to().ok()
}

fn save(path: &str, sidecar: &Gd<ConfigFile>) {
    let path = format!("{path}.import");
    if let Err(error) =
        understudy_formats::write_whole(&files::on_disk(&path), sidecar.encode_to_text().to_string().as_bytes())
    {
        report_error(&path, format!("it cannot be written: {error}. Check the folder's permissions"));
    }
}
