//! What a pack holds beyond plain glTF, under `extras.understudy`.

use std::collections::BTreeMap;

use gltf::json::Extras;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use understudy_motion::{Clip, ClipInfo, limits};

use super::root::{Animation, Root};
use crate::Error;

/// The version of a pack's extras. A new field needs no new version.
pub const PACK_VERSION: u32 = 1;
pub(super) const GENERATOR: &str = "Understudy";

/// What a pack was made from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PackOrigin {
    /// The clips that each file or folder gave, by its name alone. Packs are shipped, so they hold no paths.
    pub clips_by_source: BTreeMap<String, Vec<String>>,
    /// Whether some of its files could not be read.
    pub is_partial: bool,
}

pub(super) fn of_asset(clips: &[&Clip], origin: &PackOrigin) -> Value {
    let frame_rate = clips.iter().map(|clip| clip.frame_rate).fold(0.0, f32::max);
    json!({"understudy": {"version": PACK_VERSION, "frame_rate": frame_rate, "origin": origin}})
}

/// Of all extras Godot keeps only a joint's, as bone metadata. So what the catalog needs is repeated here.
pub(super) fn of_first_joint(clips: &[&Clip], girths: &[f32]) -> Value {
    let infos: Map<String, Value> = clips.iter().map(|clip| (clip.name.clone(), json!(clip.info))).collect();
    json!({"understudy": {"version": PACK_VERSION, "clips": infos, "girths": girths}})
}

pub(super) fn of_animation(clip: &Clip) -> Value {
    json!({"understudy": {"frame_rate": clip.frame_rate, "info": clip.info}})
}

pub(super) fn is_pack(root: &Root) -> bool {
    root.asset.generator.as_deref() == Some(GENERATOR)
}

pub(super) fn check_version(root: &Root) -> Result<(), Error> {
    match field(&root.asset.extras, "version") {
        Some(found) if found > f64::from(PACK_VERSION) => Err(Error::OtherVersion { found, known: PACK_VERSION }),
        _ => Ok(()),
    }
}

pub(super) fn origin(root: &Root) -> PackOrigin {
    field(&root.asset.extras, "origin").unwrap_or_default()
}

/// A pack's keys are too few to show their rate.
pub(super) fn frame_rate(animation: &Animation) -> Option<f32> {
    field(&animation.extras, "frame_rate").filter(|rate| (1.0..=limits::FRAME_RATE).contains(rate))
}

/// None if another tool has saved the file since: it may have kept the extras and changed the keys.
pub(super) fn clip_info(root: &Root, animation: &Animation) -> Option<ClipInfo> {
    field(&animation.extras, "info").filter(|_| is_pack(root))
}

fn field<T: DeserializeOwned>(extras: &Extras, name: &str) -> Option<T> {
    let extras: Value = serde_json::from_str(extras.as_ref()?.get()).ok()?;
    T::deserialize(&extras["understudy"][name]).ok()
}
