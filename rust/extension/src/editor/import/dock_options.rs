//! The options that the Import dock shows and a sidecar stores: the solver's, and those that only a project has.

use godot::prelude::*;
use godot::register::info::PropertyHint;
use understudy_motion::{ClipOption, OptionField, Options};

use crate::editor::file_kinds::{RESOURCES, SCENES};
use crate::settings;

/// The solver's option that has a project setting too, and the choice that follows that setting.
pub(super) const ROOT_MOTION: &str = "root_motion";
pub(in crate::editor) const FOLLOW_PROJECT: &str = "project";

/// The scene importer's choice of FBX reader. It takes a sidecar without one for an old project's and calls FBX2glTF,
/// which few have installed. Ours carry it unseen, so that a file can go back to being a scene.
pub(super) const FBX_READER: &str = "fbx/importer";
pub(super) const BUILT_IN_FBX_READER: i32 = 0;

pub(super) struct DockOption {
    pub name: &'static str,
    pub default: Variant,
    /// Sentences, without the last full stop. Code is in backticks.
    pub help: String,
    hint: PropertyHint,
    hint_text: String,
}

/// In the dock's order.
pub(super) fn all() -> Vec<DockOption> {
    let clip_name = DockOption::new(
        "clip_name",
        "",
        "The clip's name; empty for the file's. In a file with several takes, it goes before the name of each",
    );
    let rig_and_events = [
        DockOption::file(
            "bone_map",
            RESOURCES,
            "A [BoneMap] for this file's rig. Roles that it leaves empty are found as usual",
        ),
        DockOption::new(
            "roles",
            VarDictionary::new(),
            "Corrections to single roles, such as `{\"LeftHand\": \"wrist.L\"}`. An empty name leaves a role without a \
             bone. The Clips dock edits these",
        ),
        DockOption::file(
            "reference_file",
            "*.fbx,*.glb,*.gltf,*.vrm,*.bvh",
            "A file of the same rig, from which to take the rest pose",
        ),
        DockOption::file(
            "target_rig",
            SCENES,
            "The character that these clips are for, in place of `understudy/clips/target_rig`",
        ),
        DockOption::file(
            "target_bone_map",
            RESOURCES,
            "A [BoneMap] for the character, in place of `understudy/clips/target_bone_map`",
        ),
    ];
    let events = DockOption::new(
        "events",
        VarArray::new(),
        "Markers and method calls to add. Each is a dictionary with a `time`, and either a `marker` or a `method` with \
         optional `args` and `node`. With `clip`, it is for that clip alone. The Clips dock edits these",
    );
    // Godot writes a sidecar in this order, so another would change every sidecar in a user's repository.
    let (of_bones, of_motion): (Vec<_>, Vec<_>) =
        ClipOption::ALL.iter().partition(|option| matches!(option.field, OptionField::BonePairs(_)));
    let from_solver = |options: Vec<&ClipOption>| options.into_iter().map(DockOption::of_solver).collect();
    [vec![clip_name], from_solver(of_motion), rig_and_events.into(), from_solver(of_bones), vec![events]]
        .into_iter()
        .flatten()
        .collect()
}

/// Those of `given` that differ from their defaults.
pub(super) fn changed(given: &VarDictionary) -> VarDictionary {
    let mut changed = VarDictionary::new();
    for DockOption { name, default, .. } in all() {
        given.get(name).filter(|value| *value != default).inspect(|value| changed.set(name, value));
    }
    changed
}

impl DockOption {
    fn new(name: &'static str, default: impl ToGodot, help: &str) -> Self {
        Self {
            name,
            default: default.to_variant(),
            help: help.into(),
            hint: PropertyHint::NONE,
            hint_text: String::new(),
        }
    }

    fn file(name: &'static str, filter: &str, help: &str) -> Self {
        Self::new(name, "", help).hinted(PropertyHint::FILE, filter.into())
    }

    fn hinted(self, hint: PropertyHint, hint_text: String) -> Self {
        Self { hint, hint_text, ..self }
    }

    fn of_solver(&ClipOption { name, help, ref field, .. }: &ClipOption) -> Self {
        let mut defaults = Options::default();
        match field {
            OptionField::Switch(field) => Self::new(name, *field(&mut defaults), help),
            OptionField::Number(number) => {
                let beyond = if number.allowed.end() > &number.slider_end { ",or_greater" } else { "" };
                let slider = format!("0,{},{}{beyond},suffix:{}", number.slider_end, number.step, number.unit.symbol());
                // By way of text, so that 0.05 is not stored as 0.05000000074505806.
                let default: f64 = (number.get)(&defaults).unwrap_or(0.0).to_string().parse().unwrap_or_default();
                Self::new(name, default, help).hinted(PropertyHint::RANGE, slider)
            }
            OptionField::Choice { names, .. } if name == ROOT_MOTION => {
                let help = format!("{help}. `{FOLLOW_PROJECT}` follows `{}`", settings::ROOT_MOTION);
                let choices = format!("{FOLLOW_PROJECT},{}", names.join(","));
                Self::new(name, FOLLOW_PROJECT, &help).hinted(PropertyHint::ENUM, choices)
            }
            OptionField::Choice { names, get, .. } => {
                Self::new(name, get(&defaults), help).hinted(PropertyHint::ENUM, names.join(","))
            }
            OptionField::Segments(_) => {
                let keys = "a `name`, a `start` and an `end`, and any of `loop_mode`, `root_motion` and `mirror`";
                Self::new(
                    name,
                    VarArray::new(),
                    &format!("{help}. It is a dictionary with {keys}. The Clips dock edits these"),
                )
            }
            OptionField::BonePairs(_) => {
                Self::new(name, VarDictionary::new(), &format!("{help}, as in `{{\"Sword\": \"weapon_r\"}}`"))
            }
        }
    }

    /// As `EditorImportPlugin` describes an option.
    pub(super) fn to_dictionary(&self) -> VarDictionary {
        vdict! {
            "name" => self.name,
            "default_value" => &self.default,
            "property_hint" => self.hint.ord(),
            "hint_string" => self.hint_text.as_str(),
        }
    }
}
