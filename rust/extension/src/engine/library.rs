//! The `AnimationLibrary` that a motion file becomes.

use std::collections::BTreeMap;

use godot::classes::{AnimationLibrary, Json, Skeleton3D};
use godot::prelude::*;
use understudy_motion::{ClipInfo, LoopMode, Options, Retargeted};

use super::{animation, character};
use crate::problem::Problem;
use understudy_catalog::Character;

/// The name that a sidecar gives for `RetargetImporter`.
pub(crate) const IMPORTER: &str = "understudy.retarget";

const META: &str = "understudy";
const VERSION: u32 = 1;

/// What one of our libraries says of how it was made.
pub(crate) struct Provenance {
    pub character: Option<Character>,
    /// Whether the user chose the loop mode, which the catalog then leaves alone.
    pub is_loop_mode_chosen: bool,
    /// The clips for which they chose it one by one.
    pub own_loop_modes: Vec<String>,
}

pub(crate) fn build(clips: &[Retargeted], character: &Character, options: &Options) -> Gd<AnimationLibrary> {
    let mut library = AnimationLibrary::new_gd();
    // The engine would draw ids at random, and the same input would not give the same bytes.
    library.set_scene_unique_id("Library");
    for (index, retargeted) in clips.iter().enumerate() {
        let mut animation = animation::from_clip(&retargeted.clip, character);
        animation.set_scene_unique_id(&format!("Animation_{index}"));
        library.add_animation(&retargeted.clip.name, &animation);
    }
    let own_loop_modes: PackedStringArray =
        clips.iter().filter(|it| it.has_own_loop_mode).map(|it| GString::from(&it.clip.name)).collect();
    let provenance = vdict! {
        "version" => VERSION,
        "skeleton" => &character::to_dictionary(character),
        "loop_mode_chosen" => options.loop_mode != LoopMode::Auto,
        "own_loop_modes" => &own_loop_modes,
        "root_motion" => options.root_motion.name(),
    };
    library.set_meta(META, &provenance.to_variant());
    library
}

/// None for a library that is not ours.
pub(crate) fn provenance(library: &Gd<AnimationLibrary>) -> Result<Option<Provenance>, Problem> {
    let stored = library.has_meta(META).then(|| library.get_meta(META).try_to::<VarDictionary>().ok()).flatten();
    let Some(stored) = stored else { return Ok(None) };
    check_version(&stored, VERSION)?;
    let own_loop_modes = stored.get_or_nil("own_loop_modes").try_to::<PackedStringArray>().unwrap_or_default();
    Ok(Some(Provenance {
        own_loop_modes: own_loop_modes.as_slice().iter().map(GString::to_string).collect(),
        character: stored.get_or_nil("skeleton").try_to().ok().as_ref().and_then(character::from_dictionary),
        is_loop_mode_chosen: stored.get_or_nil("loop_mode_chosen").booleanize(),
    }))
}

/// What a pack from `understudy retarget` says on its first joint.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub(crate) struct PackExtras {
    pub clips: BTreeMap<String, ClipInfo>,
    pub girths: Vec<f32>,
}

/// Empty for any other skeleton.
pub(crate) fn extras_of_pack(skeleton: &Gd<Skeleton3D>) -> Result<PackExtras, Problem> {
    let ours = |bone| {
        let extras = skeleton.has_bone_meta(bone, "extras").then(|| skeleton.get_bone_meta(bone, "extras"))?;
        extras.try_to::<VarDictionary>().ok()?.get(META)?.try_to::<VarDictionary>().ok()
    };
    let Some(stored) = (0..skeleton.get_bone_count()).find_map(ours) else { return Ok(PackExtras::default()) };
    check_version(&stored, understudy_formats::PACK_VERSION)?;
    Ok(serde_json::from_str(&Json::stringify(&stored.to_variant()).to_string()).unwrap_or_default())
}

fn check_version(stored: &VarDictionary, known: u32) -> Result<(), Problem> {
    let version = stored.get_or_nil("version").try_to_relaxed::<f64>().map_or(known, |version| version as u32);
    if version > known { Err(Problem::NewerFormat { version, known }) } else { Ok(()) }
}
