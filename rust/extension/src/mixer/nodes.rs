//! The nodes around a mixer.

use godot::classes::{AnimationLibrary, AnimationMixer, AnimationTree, Skeleton3D};
use godot::prelude::*;

use crate::engine::character::main_skeleton;

/// The node that the mixer's track paths start at, and the skeleton: the one that its own animations move, else the
/// largest below that node, else the one above it.
pub(crate) fn driven_skeleton(mixer: &Gd<AnimationMixer>) -> Option<(Gd<Node>, Gd<Skeleton3D>)> {
    let root = mixer.get_node_or_null(&mixer.get_root_node())?;
    let libraries = libraries(mixer).into_iter().filter(|(_, library)| !library.is_class("ClipLibrary"));
    let mut animations =
        libraries.filter_map(|(_, library)| library.get_animation(&library.get_animation_list().front()?));
    let moved = animations.find_map(|animation| {
        let mut paths = (0..animation.get_track_count()).map(|track| animation.track_get_path(track));
        paths.find_map(|path| root.get_node_or_null(&path)?.try_cast::<Skeleton3D>().ok())
    });
    let above =
        || std::iter::successors(root.get_parent(), |node| node.get_parent()).find_map(|node| node.try_cast().ok());
    let skeleton = moved.or_else(|| main_skeleton(&root)).or_else(above)?;
    Some((root, skeleton))
}

/// The mixer that holds the libraries. A tree that names a player only mirrors that player's.
pub(crate) fn holder(mixer: &Gd<AnimationMixer>) -> Gd<AnimationMixer> {
    let tree = mixer.clone().try_cast::<AnimationTree>().ok();
    let path = tree.map(|tree| tree.get_animation_player()).filter(|path| !path.is_empty());
    path.and_then(|path| mixer.get_node_or_null(&path)?.try_cast().ok()).unwrap_or_else(|| mixer.clone())
}

/// The mixer if it is a tree, or else the trees that mirror it, wherever they are.
pub(crate) fn trees(mixer: &Gd<AnimationMixer>) -> Vec<Gd<AnimationTree>> {
    if let Ok(tree) = mixer.clone().try_cast() {
        return vec![tree];
    }
    let mut trees = listeners::<AnimationTree>(mixer.upcast_ref(), "caches_cleared");
    trees.retain(|tree| holder(&tree.clone().upcast()) == *mixer);
    trees
}

/// The mixers that hold the library, and do not merely mirror it.
pub(super) fn holders_of(library: &Gd<AnimationLibrary>) -> Vec<Gd<AnimationMixer>> {
    let mut mixers = listeners::<AnimationMixer>(library.upcast_ref(), "animation_added");
    mixers.retain(|mixer| holder(mixer) == *mixer);
    mixers
}

/// The engine keeps no other list of who uses a library or a player.
fn listeners<T: Inherits<Object>>(object: &Object, signal: &str) -> Vec<Gd<T>> {
    let listener = |connection: VarDictionary| connection.at("callable").try_to::<Callable>().ok()?.object();
    object.get_signal_connection_list(signal).iter_shared().filter_map(|it| listener(it)?.try_cast().ok()).collect()
}

pub(crate) fn libraries(mixer: &Gd<AnimationMixer>) -> Vec<(StringName, Gd<AnimationLibrary>)> {
    let names = mixer.get_animation_library_list();
    names.iter_shared().filter_map(|name| Some((name.clone(), mixer.get_animation_library(&name)?))).collect()
}
