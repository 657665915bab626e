//! The `AnimationLibrary` that a motion file becomes.

use godot::classes::{AnimationLibrary, Skeleton3D};
use godot::prelude::*;
use understudy_motion::{LoopMode, Options, Retargeted};

use super::{animation, character};
use understudy_catalog::Character;

/// The name that a sidecar gives for `RetargetImporter`.
pub(crate) const IMPORTER: &str = "understudy.retarget";

const META: &str = "understudy";
const VERSION: i32 = 1;

/// What one of our libraries says of how it was made.
pub(crate) struct Provenance {
    pub character: Option<Character>,
    /// Whether the user chose the loop mode, which the catalog then leaves alone.
    pub is_loop_mode_chosen: bool,
}

pub(crate) fn build(clips: &[Retargeted], character: &Character, options: &Options) -> Gd<AnimationLibrary> {
    let mut library = AnimationLibrary::new_gd();
    // The engine would draw ids at random, and the same input would not give the same bytes.
    library.set_scene_unique_id("Library");
    for (index, retargeted) in clips.iter().enumerate() {
        let mut animation = animation::from_retargeted(retargeted, character);
        animation.set_scene_unique_id(&format!("Animation_{index}"));
        library.add_animation(&retargeted.clip.name, &animation);
    }
    let provenance = vdict! {
        "version" => VERSION,
        "skeleton" => &character::to_dictionary(character),
        "loop_mode_chosen" => options.loop_mode != LoopMode::Auto,
        "root_motion" => options.root_motion.name(),
    };
    library.set_meta(META, &provenance.to_variant());
    library
}

/// None for a library that is not ours.
pub(crate) fn provenance(library: &Gd<AnimationLibrary>) -> Option<Provenance> {
    let stored: VarDictionary = library.has_meta(META).then(|| library.get_meta(META))?.try_to().ok()?;
    Some(Provenance {
        character: stored.get("skeleton")?.try_to().ok().as_ref().and_then(character::from_dictionary),
        is_loop_mode_chosen: stored.get("loop_mode_chosen")?.booleanize(),
    })
}

/// Whether a scene's skeleton came from `understudy retarget`, which marks the first bone.
pub(crate) fn is_pack_skeleton(skeleton: &Gd<Skeleton3D>) -> bool {
    let extras = (skeleton.get_bone_count() > 0 && skeleton.has_bone_meta(0, "extras"))
        .then(|| skeleton.get_bone_meta(0, "extras"));
    extras.and_then(|extras| extras.try_to::<VarDictionary>().ok()).is_some_and(|extras| extras.contains_key(META))
}
