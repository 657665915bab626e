//! The libraries that we add to a mixer. Any other may be an imported resource, and is never changed.

use std::collections::BTreeMap;

use godot::classes::{AnimationLibrary, AnimationMixer, IAnimationLibrary};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use super::nodes;

/// Release 0.1 marked its libraries with this metadata, and could leave them in a saved scene.
const SAVED_BY_MISTAKE: &str = "_understudy";

/// Holds the clips that a [ClipCatalog] has given to a player. It is of no use to a game's own code.
///
/// Its clips are never saved: a scene that is packed while the game runs has an empty one in its place.
#[derive(GodotClass)]
#[class(base = AnimationLibrary, tool, init)]
pub(crate) struct ClipLibrary {
    /// None for one that was loaded with a scene.
    pub pack: Option<String>,
    /// By the clip's name in the library.
    pub entries: BTreeMap<String, Entry>,
}

/// Whether a clip is made to loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Looping {
    AsImported,
    /// Unless the user chose its mode at import.
    ByDefault,
    Always,
    Never,
}

/// Why a clip is on a mixer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    /// The reference by which it can be looked up again. A dance's move has none.
    pub request: Option<(String, Looping)>,
    /// Releasing any of these takes it away.
    pub packs: Vec<String>,
    /// Whether it only waits for a fade to end, to be taken away.
    pub is_released: bool,
}

impl Entry {
    /// For a clip that is only a name in the editor's menus.
    pub(crate) const BLANK: Self = Self { request: None, packs: Vec::new(), is_released: false };

    pub(crate) fn is_blank(&self) -> bool {
        self.packs.is_empty()
    }
}

#[godot_api]
impl IAnimationLibrary for ClipLibrary {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "_data" {
            property.usage = PropertyUsageFlags::NONE;
        }
    }
}

impl ClipLibrary {
    pub(super) fn for_pack(pack: &str) -> Gd<Self> {
        Gd::from_object(Self { pack: Some(pack.into()), entries: BTreeMap::new() })
    }

    pub(super) fn copy_of(library: &Gd<Self>) -> Gd<Self> {
        let mut copy =
            Gd::from_object(Self { pack: library.bind().pack.clone(), entries: library.bind().entries.clone() });
        for name in library.get_animation_list().iter_shared() {
            if let Some(animation) = library.get_animation(&name) {
                copy.add_animation(&name, &animation);
            }
        }
        copy
    }
}

/// Whether it is a library of ours that came with a saved scene, and so has no clips or stale ones.
pub(crate) fn is_leftover(library: &Gd<AnimationLibrary>) -> bool {
    library
        .clone()
        .try_cast::<ClipLibrary>()
        .map_or(library.has_meta(SAVED_BY_MISTAKE), |ours| ours.bind().pack.is_none())
}

/// Our libraries on a mixer, with their names.
pub(crate) fn ours(mixer: &Gd<AnimationMixer>) -> Vec<(StringName, Gd<ClipLibrary>)> {
    nodes::libraries(mixer).into_iter().filter_map(|(name, library)| Some((name, library.try_cast().ok()?))).collect()
}

pub(crate) fn of_pack(mixer: &Gd<AnimationMixer>, pack: &str) -> Option<(StringName, Gd<ClipLibrary>)> {
    ours(mixer).into_iter().find(|(_, library)| library.bind().pack.as_deref() == Some(pack))
}

/// For a name by which the mixer plays a clip. None if we did not give it that clip.
pub(crate) fn entry(mixer: &Gd<AnimationMixer>, name: &str) -> Option<Entry> {
    let (library, clip) = name.split_once('/').filter(|(library, _)| mixer.has_animation_library(*library))?;
    let library = mixer.get_animation_library(library)?.try_cast::<ClipLibrary>().ok()?;
    library.bind().entries.get(clip).cloned()
}

/// The engine refuses some marks in the name of a clip or a library.
pub(crate) fn legal(name: &str) -> String {
    name.replace(['/', ':', ',', '['], "_")
}
