//! The `.import` file beside a motion file.
//!
//! An editor that runs without the add-on hands our files to the scene importer, and rewrites their sidecars. Of the
//! old contents it keeps `generator_parameters`, so that is where a backup of the user's options goes.

use std::path::PathBuf;

use godot::classes::{ConfigFile, ProjectSettings};
use godot::global::Error;
use godot::prelude::*;

use super::dock_options::{self, BUILT_IN_FBX_READER, FBX_READER};
use crate::engine::library::IMPORTER;
use crate::engine::{files, report_error};

const BACKUP: &str = "generator_parameters";
/// Our entry in the backup.
const OWNER: &str = "understudy";
/// Raise it when an option changes its meaning. An earlier release then leaves the sidecar alone.
const VERSION: i64 = 1;

/// Why a sidecar of ours cannot be used. Each message gives the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("it has a merge conflict at line {line}. Resolve that")]
    Conflict { line: usize },
    #[error("it cannot be parsed. Look for a missing quote, bracket, comma or = in the last edit")]
    Syntax,
    #[error("its importer is \"{0}\". Make that \"{IMPORTER}\"")]
    Importer(String),
    #[error("\"{0}\" is not an option of this release of Understudy. Correct it, remove it, or update the add-on")]
    UnknownOption(String),
    #[error("its option {0} is not under [params]. Move it there")]
    MisplacedOption(String),
    #[error("it is from a newer release of Understudy, in format {0}, and this one reads {VERSION}. Update the add-on")]
    Newer(i64),
}

pub(super) struct Sidecar {
    /// Of the motion file.
    path: String,
    config: Gd<ConfigFile>,
}

pub(super) fn file_of(path: &str) -> PathBuf {
    files::on_disk(path).with_added_extension("import")
}

/// The import options of a file; None if it is not ours, or its sidecar has a fault.
pub(in crate::editor) fn options_of(path: &str) -> Option<VarDictionary> {
    Sidecar::read(path).ok()?.filter(Sidecar::is_ours).map(|sidecar| sidecar.options())
}

/// Gives a file that has no sidecar to our importer, with the project's defaults for it.
pub(super) fn claim(path: &str) {
    let defaults = ProjectSettings::singleton().get_setting(&format!("importer_defaults/{IMPORTER}"));
    Sidecar { path: path.into(), config: ConfigFile::new_gd() }.make_ours(&defaults.try_to().unwrap_or_default());
}

/// Godot does not escape the quotes of a file's name in the path of its result, and then cannot load that.
pub(super) fn escape_quotes_in_result_path(path: &str) {
    let Ok(text) = std::fs::read_to_string(file_of(path)) else { return };
    let written = text.lines().find_map(|line| line.strip_prefix("path=\"")?.strip_suffix('"'));
    if let Some(written) = written.filter(|written| !written.contains("\\\"") && text.contains(IMPORTER)) {
        write(path, &text.replacen(written, &written.replace('"', "\\\""), 1));
    }
}

impl Sidecar {
    /// None if the file has none. Faults in another importer's sidecar are left to Godot.
    pub(super) fn read(path: &str) -> Result<Option<Self>, Fault> {
        let Ok(bytes) = std::fs::read(file_of(path)) else { return Ok(None) };
        let text = String::from_utf8_lossy(&bytes);
        let mentions_us = text.contains(&format!("\"{OWNER}"));
        match parse(&text).map(|config| Self { path: path.into(), config }) {
            Ok(sidecar) if mentions_us => sidecar.check().map(|()| Some(sidecar)),
            Err(fault) if mentions_us => Err(fault),
            others => Ok(others.ok()),
        }
    }

    /// Finds what parses, but would be lost or misread.
    fn check(&self) -> Result<(), Fault> {
        let version = self.backup().and_then(|backup| backup.get("version")?.try_to_relaxed().ok());
        if let Some(version) = version.filter(|&version| version > VERSION) {
            return Err(Fault::Newer(version));
        }
        if !self.is_ours() {
            let importer = self.importer();
            let is_mistyped = importer.is_empty() || importer.starts_with(OWNER);
            return if is_mistyped { Err(Fault::Importer(importer)) } else { Ok(()) };
        }
        let names: Vec<_> = dock_options::all().into_iter().map(|option| option.name).collect();
        // A file that was switched by hand still has the scene importer's options. A line without = joins the next key.
        let is_scene_option =
            |key: &str| key == "_subresources" || key.contains('/') && !names.iter().any(|name| key.starts_with(name));
        for section in self.config.get_sections().as_slice() {
            for key in self.config.get_section_keys(section).as_slice().iter().map(GString::to_string) {
                match (*section == "params", names.contains(&key.as_str())) {
                    (true, false) if !is_scene_option(&key) => return Err(Fault::UnknownOption(key)),
                    (false, true) => return Err(Fault::MisplacedOption(key)),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn importer(&self) -> String {
        files::remap(&self.config, "importer")
    }

    pub(super) fn is_ours(&self) -> bool {
        self.importer() == IMPORTER
    }

    fn options(&self) -> VarDictionary {
        let mut options = VarDictionary::new();
        if self.config.has_section("params") {
            for name in self.config.get_section_keys("params").as_slice() {
                options.set(name, &self.config.get_value("params", name));
            }
        }
        options
    }

    /// Changes one option, and leaves all else as it is.
    pub(super) fn set_option(&mut self, name: &str, value: &Variant) {
        self.config.set_value("params", name, value);
        self.save();
    }

    /// Call it before each import. If the file is no longer ours, the user chose so, and the backup goes.
    pub(super) fn update_backup(&mut self) {
        let wanted = self.is_ours().then(|| backup_of(&self.options()));
        if self.backup() != wanted {
            self.set_backup(wanted);
            self.save();
        }
    }

    /// Refuses if the user has set options, which would be lost. Tells whether the file changed hands.
    pub(super) fn give_to_scene_importer(&mut self) -> bool {
        let is_untouched = self.is_ours() && dock_options::changed(&self.options()).is_empty();
        if is_untouched {
            self.config.set_value("remap", "importer", &"scene".to_variant());
            self.config.set_value("remap", "type", &"PackedScene".to_variant());
            self.set_backup(None);
            self.set_option(FBX_READER, &BUILT_IN_FBX_READER.to_variant());
        }
        is_untouched
    }

    /// Restores the backup of a file that was imported as a scene while the add-on was missing. Tells whether it was.
    pub(super) fn take_back_from_scene_importer(&mut self) -> bool {
        // A sidecar that was switched by hand has none of the scene importer's options yet.
        let was_imported = self.importer() == "scene" && self.config.has_section_key("params", "nodes/root_type");
        let options = self.backup().filter(|_| was_imported).and_then(|backup| backup.get("options")?.try_to().ok());
        options.inspect(|options| self.make_ours(options)).is_some()
    }

    /// Replaces everything but the file's id.
    fn make_ours(&mut self, options: &VarDictionary) {
        let id = files::remap(&self.config, "uid");
        self.config.clear();
        self.config.set_value("remap", "importer", &IMPORTER.to_variant());
        self.config.set_value("remap", "type", &"AnimationLibrary".to_variant());
        if !id.is_empty() {
            self.config.set_value("remap", "uid", &id.to_variant());
        }
        self.set_backup(Some(backup_of(options)));
        for (name, value) in dock_options::changed(options).iter_shared() {
            self.config.set_value("params", &name.stringify(), &value);
        }
        self.save();
    }

    fn backup(&self) -> Option<VarDictionary> {
        let all = self.config.has_section_key("remap", BACKUP).then(|| self.config.get_value("remap", BACKUP))?;
        all.try_to::<VarDictionary>().ok()?.get(OWNER)?.try_to().ok()
    }

    fn set_backup(&mut self, backup: Option<VarDictionary>) {
        let value = backup.map_or_else(Variant::nil, |backup| vdict! { OWNER => &backup }.to_variant());
        self.config.set_value("remap", BACKUP, &value);
    }

    fn save(&self) {
        write(&self.path, &self.config.encode_to_text().to_string());
    }
}

fn write(path: &str, text: &str) {
    if let Err(error) = understudy_files::write_whole(&file_of(path), text.as_bytes()) {
        report_error(path, format_args!("its .import file cannot be written: {error}. Check the folder's permissions"));
    }
}

fn backup_of(options: &VarDictionary) -> VarDictionary {
    vdict! { "options" => &dock_options::changed(options), "version" => VERSION }
}

fn parse(text: &str) -> Result<Gd<ConfigFile>, Fault> {
    if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>")) {
        return Err(Fault::Conflict { line: index + 1 });
    }
    // The engine takes a file that ends in the middle of a value for a whole one, so see whether it gets past the end.
    let mut config = ConfigFile::new_gd();
    if config.parse(&format!("{text}\n[end]\nreached=true\n")) != Error::OK || !config.has_section("end") {
        return Err(Fault::Syntax);
    }
    config.erase_section("end");
    Ok(config)
}
