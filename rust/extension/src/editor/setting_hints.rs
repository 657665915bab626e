//! Shows our settings in the Project Settings dialog.

use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use understudy_motion::RootMotion;

use super::file_kinds::{RESOURCES, SCENES};
use crate::settings::{
    DANCE_FOLDER, DEFAULT_DANCE_FOLDER, DEFAULT_FOLDER, DEFAULT_ROOT_MOTION, FOLDERS, PACKS, ROOT_MOTION,
    TARGET_BONE_MAP, TARGET_RIG,
};

pub(super) fn register() {
    let text = VariantType::STRING.ord();
    let folders = PackedStringArray::from([GString::from(DEFAULT_FOLDER)]);
    add(TARGET_RIG, "".to_variant(), PropertyHint::FILE, SCENES);
    add(TARGET_BONE_MAP, "".to_variant(), PropertyHint::FILE, RESOURCES);
    add(FOLDERS, folders.to_variant(), PropertyHint::TYPE_STRING, &format!("{text}/{}:", PropertyHint::DIR.ord()));
    let name_to_file = format!("{text}:;{text}/{}:", PropertyHint::FILE.ord());
    add(PACKS, VarDictionary::new().to_variant(), PropertyHint::TYPE_STRING, &name_to_file);
    add(ROOT_MOTION, DEFAULT_ROOT_MOTION.to_variant(), PropertyHint::ENUM, &RootMotion::NAMES.join(","));
    add(DANCE_FOLDER, DEFAULT_DANCE_FOLDER.to_variant(), PropertyHint::DIR, "");
}

fn add(name: &str, default: Variant, hint: PropertyHint, hint_string: &str) {
    let mut settings = ProjectSettings::singleton();
    if !settings.has_setting(name) {
        settings.set_setting(name, &default);
    }
    settings.set_initial_value(name, &default);
    settings.set_as_basic(name, true);
    let kind = default.get_type().ord();
    let info = vdict! { "name" => name, "type" => kind, "hint" => hint.ord(), "hint_string" => hint_string };
    settings.add_property_info(&info);
}
