use godot::classes::{GltfState, IGltfDocumentExtension};
use godot::global::Error;
use godot::prelude::*;

/// The scene importer's default.
const DEFAULT_RATE: f64 = 30.0;

/// Keeps the frame rate of a pack from `understudy retarget`, which Godot would resample to 30 fps.
#[derive(GodotClass)]
#[class(base = GltfDocumentExtension, tool, init, internal)]
pub(super) struct UnderstudyPackFrameRate;

#[godot_api]
impl IGltfDocumentExtension for UnderstudyPackFrameRate {
    fn import_preflight(&mut self, state: Option<Gd<GltfState>>, _extensions: PackedStringArray) -> Error {
        let Some(mut state) = state else { return Error::ERR_SKIP };
        let lookup = |found: Variant, key: &str| found.try_to::<VarDictionary>().ok()?.get(key);
        let rate =
            ["asset", "extras", "understudy", "frame_rate"].into_iter().try_fold(state.get_json().to_variant(), lookup);
        // Any other rate in the Import dock is the user's own choice.
        if let Some(rate) = rate.and_then(|rate| rate.try_to::<f64>().ok()).filter(|rate| (1.0..=1000.0).contains(rate))
            && state.get_bake_fps() == DEFAULT_RATE
        {
            state.set_bake_fps(rate);
        }
        Error::ERR_SKIP
    }
}
