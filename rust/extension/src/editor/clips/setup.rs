//! What a new project lacks, with buttons that mend it.

use godot::classes::{Button, DirAccess, HBoxContainer, ProjectSettings, VBoxContainer};
use godot::global::Error;
use godot::prelude::*;

use super::error::DockError;
use crate::editor::ui::{self, button, column, label, nodes, row};
use crate::settings;

pub(super) struct Setup {
    pub root: Gd<VBoxContainer>,
    pub choose_rig: Gd<Button>,
    pub create_folder: Gd<Button>,
    pub choose_folder: Gd<Button>,
    /// The offers of a rig and of a folder.
    rows: [Gd<HBoxContainer>; 2],
}

impl Setup {
    pub(super) fn new() -> Self {
        let choose_rig = button("Choose Character…", "Sets the project's target rig");
        let create_folder = button("Create Folder", &format!("Creates {}", settings::DEFAULT_FOLDER));
        let choose_folder = button("Choose Folder…", "Makes a folder that you have a clip folder");
        let rows = [
            row(nodes![label("No character is set, so clips are for the built-in mannequin."), choose_rig]),
            row(nodes![label("There is no clip folder to drop motion files into."), create_folder, choose_folder]),
        ];
        Self { root: column(nodes![rows[0], rows[1]]), choose_rig, create_folder, choose_folder, rows }
    }

    pub(super) fn refresh(&mut self) {
        let has_folder = settings::folders().iter().any(DirAccess::dir_exists_absolute);
        self.rows[0].set_visible(settings::target_rig().is_empty());
        self.rows[1].set_visible(!has_folder);
        self.root.set_visible(self.rows.iter().any(|row| row.is_visible()));
    }
}

pub(super) fn set_rig(path: &str) -> Result<(), DockError> {
    store(settings::TARGET_RIG, &path.to_variant())
}

/// Makes the folder if need be.
pub(super) fn add_folder(path: &str) -> Result<(), DockError> {
    if DirAccess::make_dir_recursive_absolute(path) != Error::OK {
        return Err(DockError::Folder(path.into()));
    }
    ui::rescan();
    let mut folders = settings::folders();
    folders.retain(|folder| folder != path);
    let folders: PackedStringArray = folders.iter().map(GString::from).chain([path.into()]).collect();
    store(settings::FOLDERS, &folders.to_variant())
}

fn store(name: &str, value: &Variant) -> Result<(), DockError> {
    ProjectSettings::singleton().set_setting(name, value);
    match ProjectSettings::singleton().save() {
        Error::OK => Ok(()),
        error => Err(DockError::Settings(error)),
    }
}
