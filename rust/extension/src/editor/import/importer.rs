use godot::classes::{ClassDb, EditorImportPlugin, IEditorImportPlugin};
use godot::global::Error;
use godot::prelude::*;
use understudy_formats::Format;

use super::job::{self, Job};
use super::needs::Needs;
use super::{batch, ledger};
use crate::engine::{library, report_error, report_warning};

/// The scene importer's choice of FBX reader. It takes a sidecar without one for an old project's and calls FBX2glTF,
/// which few have installed. Ours carry it unseen, so that a file can go back to being a scene.
pub(super) const FBX_READER: &str = "fbx/importer";
pub(super) const BUILT_IN_READER: i32 = 0;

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
#[derive(GodotClass)]
#[class(base = EditorImportPlugin, tool, init)]
pub(crate) struct RetargetImporter {
    base: Base<EditorImportPlugin>,
    /// The clip's name; empty for the file's. In a file with several takes, it goes before the name of each.
    #[export]
    clip_name: GString,
    /// What becomes of travel along the floor. `in_place` removes it, `root_bone` moves it and the turning to the
    /// root bone, and `keep` leaves it on the hips. `project` follows `understudy/clips/root_motion`.
    #[export]
    #[var(hint = ENUM, hint_string = "project,in_place,root_bone,keep")]
    #[init(val = "project".into())]
    root_motion: GString,
    /// `linear` closes the clip as a loop, and `none` leaves its ends alone. `auto` decides from the name and from
    /// how well the ends match. [ClipCatalog] keeps a mode that is not `auto`.
    #[export]
    #[var(hint = ENUM, hint_string = "auto,linear,none")]
    #[init(val = "auto".into())]
    loop_mode: GString,
    /// Seconds to cut from the start of each take.
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "s"))]
    trim_start: f64,
    /// Seconds to cut from the end of each take.
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "s"))]
    trim_end: f64,
    /// Frames a second at which the take is sampled; 0 keeps the source's.
    #[export(range = (0.0, 120.0, 1.0, or_greater, suffix = "fps"))]
    frame_rate: f64,
    /// Swaps left and right.
    #[export]
    mirror: bool,
    /// Seconds over which jitter is smoothed away; 0.05 suits most motion capture.
    #[export(range = (0.0, 1.0, 0.01, suffix = "s"))]
    smoothing: f64,
    /// Holds the feet wherever the source's are planted.
    #[export]
    #[init(val = true)]
    foot_contacts: bool,
    /// Brings the hands together, or to the floor, wherever the source's touch.
    #[export]
    #[init(val = true)]
    hand_contacts: bool,
    /// Millimetres by which dropping keys may move any point of the body.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "mm"))]
    #[init(val = 1.0)]
    max_error_mm: f64,
    /// A [BoneMap] for this file's rig. Roles that it leaves empty are found as usual.
    #[export(file = "*.tres,*.res")]
    bone_map: GString,
    /// Corrections to single roles, such as `{"LeftHand": "wrist.L"}`. An empty name leaves a role without a bone.
    /// The Clips dock edits these.
    #[export]
    roles: VarDictionary,
    /// A file of the same rig, from which to take the rest pose.
    #[export(file = "*.fbx,*.glb,*.gltf,*.vrm,*.bvh")]
    reference_file: GString,
    /// The character that these clips are for, in place of `understudy/clips/target_rig`.
    #[export(file = "*.tscn,*.scn,*.glb,*.gltf,*.fbx,*.blend,*.vrm")]
    target_rig: GString,
    /// A [BoneMap] for the character, in place of `understudy/clips/target_bone_map`.
    #[export(file = "*.tres,*.res")]
    target_bone_map: GString,
    /// Bones outside the body to carry over, from the source's to the character's, such as `{"Sword": "weapon_r"}`.
    #[export]
    props: VarDictionary,
    /// Markers and method calls to add. Each is a dictionary with a `time`, and either a `marker` or a `method` with
    /// optional `args` and `node`. With `clip`, it is for that clip alone. The Clips dock edits these.
    #[export]
    events: VarArray,
}

impl RetargetImporter {
    /// The options are this class's properties, since that is where the Import dock looks for their help.
    fn options() -> impl Iterator<Item = VarDictionary> {
        let (classes, class) = (ClassDb::singleton(), Self::class_id().to_string_name());
        let properties = classes.class_get_property_list_ex(&class).no_inheritance(true).done();
        properties.iter_shared().collect::<Vec<_>>().into_iter().map(move |property| {
            let name = property.at("name").stringify();
            vdict! {
                "name" => &name,
                "default_value" => &classes.class_get_property_default_value(&class, &StringName::from(&name)),
                "property_hint" => &property.at("hint"),
                "hint_string" => &property.at("hint_string"),
            }
        })
    }

    /// Those of `given` that differ from their defaults.
    pub(super) fn changed(given: &VarDictionary) -> VarDictionary {
        let mut changed = VarDictionary::new();
        for option in Self::options().take_while(|_| !given.is_empty()) {
            let (name, default) = (option.at("name"), option.at("default_value"));
            given.get(&name).filter(|value| *value != default).inspect(|value| changed.set(&name, value));
        }
        changed
    }

    /// Gives the clips' names, and adds to `needs` what only reading the file shows.
    fn convert(job: Job, path: &str, save_path: &str, needs: &mut Needs) -> Result<Vec<String>, String> {
        let task = batch::task(path, job);
        let draft = task.outcome().as_ref()?;
        draft.warnings.iter().for_each(|warning| report_warning(path, warning));
        draft.move_to(&format!("{save_path}.res"))?;
        if draft.looked_at_neighbours {
            needs.add_neighbours_of(path);
        }
        Ok(draft.clip_names.clone())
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
        let endings = Format::ENDINGS.iter().map(|&(ending, _)| ending);
        endings.filter(|ending| job::format_of(&format!("a.{ending}")).is_some()).map(GString::from).collect()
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
        let is_fbx = job::format_of(&path.to_string()) == Some(Format::Fbx);
        let reader = is_fbx.then(|| vdict! { "name" => FBX_READER, "default_value" => BUILT_IN_READER });
        Self::options().chain(reader).map(VarDictionary::upcast_any_dictionary).collect()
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
        // Importing the rig calls back into this object, which this guard allows.
        let this = self.base_mut();
        let path = source.to_string();
        let mut needs = Needs::of(&options);
        needs.add_buffers_of(&path);
        let job = Job::new(&path, &options, &|part| _ = this.clone().append_import_external_resource(part));
        match job.and_then(|job| Self::convert(job, &path, &save_path.to_string(), &mut needs)) {
            Ok(clips) => {
                ledger::note_import(&path, needs, clips);
                Error::OK
            }
            Err(cause) => {
                report_error(&path, cause);
                // Godot never retries a failed import by itself.
                needs.add_file(&path);
                ledger::note_import(&path, needs, Vec::new());
                Error::ERR_INVALID_DATA
            }
        }
    }
}
