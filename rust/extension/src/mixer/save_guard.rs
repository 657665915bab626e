//! Keeping our libraries out of the scenes that the editor saves.

use godot::classes::{AnimationLibrary, AnimationMixer, EditorInterface, EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use super::library::{self, ClipLibrary};
use super::nodes;
use super::playback::Playback;
use crate::engine::character::descendants;

/// It looks at every mixer, since the catalog that supplied one may be gone, or be the original's of a duplicate.
#[derive(GodotClass)]
#[class(base = EditorPlugin, tool, init, internal)]
struct UnderstudySaveGuard {
    base: Base<EditorPlugin>,
    set_aside: Vec<SetAside>,
}

struct SetAside {
    mixer: Gd<AnimationMixer>,
    libraries: Vec<(StringName, Gd<AnimationLibrary>)>,
    playback: Option<Playback>,
}

#[godot_api]
impl IEditorPlugin for UnderstudySaveGuard {
    /// The editor calls this before it packs a scene, and at some other times.
    fn apply_changes(&mut self) {
        let scenes = EditorInterface::singleton().get_open_scene_roots();
        let mixers = scenes.iter_shared().flat_map(|scene| descendants::<AnimationMixer>(&scene));
        self.set_aside.extend(mixers.filter(|mixer| nodes::holder(mixer) == *mixer).filter_map(SetAside::take));
        self.base_mut().call_deferred("put_back", &[]);
    }

    /// And this once the scene is saved.
    fn save_external_data(&mut self) {
        self.put_back();
    }
}

#[godot_api]
impl UnderstudySaveGuard {
    #[func]
    fn put_back(&mut self) {
        self.set_aside.drain(..).filter(|aside| aside.mixer.is_instance_valid()).for_each(SetAside::put_back);
    }
}

impl SetAside {
    fn take(mut mixer: Gd<AnimationMixer>) -> Option<Self> {
        let mut libraries = nodes::libraries(&mixer);
        libraries.retain(|(_, it)| it.clone().try_cast::<ClipLibrary>().is_ok() || library::is_leftover(it));
        libraries.first()?;
        mixer.set_block_signals(true);
        let playback = Playback::interrupt(&mixer);
        libraries.iter().for_each(|(name, _)| mixer.remove_animation_library(name));
        mixer.set_block_signals(false);
        Some(Self { mixer, libraries, playback })
    }

    fn put_back(Self { mut mixer, libraries, playback }: Self) {
        mixer.set_block_signals(true);
        let playback = Playback::interrupt(&mixer).or(playback);
        for (name, library) in libraries {
            if !mixer.has_animation_library(&name) {
                mixer.add_animation_library(&name, &library);
            }
        }
        if let Some(playback) = playback {
            playback.resume();
        }
        mixer.set_block_signals(false);
    }
}
