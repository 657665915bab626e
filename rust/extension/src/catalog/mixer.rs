//! Finding the skeleton that an `AnimationPlayer` or `AnimationTree` drives, and giving it clips.

use godot::classes::{
    Animation, AnimationLibrary, AnimationMixer, AnimationNode, AnimationNodeAnimation, AnimationNodeStateMachine,
    AnimationNodeStateMachinePlayback, AnimationPlayer, AnimationTree, Skeleton3D,
};
use godot::prelude::*;

use crate::engine::character::main_skeleton;

/// On the libraries that we add. Any other may be an imported resource, and is never changed.
const OURS: &str = "_understudy";

/// The node that the mixer's track paths start at, and the skeleton: the one that its own animations move, else the
/// largest below that node, else the one above it.
pub(super) fn driven_skeleton(mixer: &Gd<AnimationMixer>) -> Option<(Gd<Node>, Gd<Skeleton3D>)> {
    let root = mixer.get_node_or_null(&mixer.get_root_node())?;
    let libraries = libraries(mixer).into_iter().filter(|(_, library)| !library.has_meta(OURS));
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
pub(super) fn holder(mixer: &Gd<AnimationMixer>) -> Gd<AnimationMixer> {
    let path = mixer
        .clone()
        .try_cast::<AnimationTree>()
        .ok()
        .map(|tree| tree.get_animation_player())
        .filter(|path| !path.is_empty());
    path.and_then(|path| mixer.get_node_or_null(&path)?.try_cast().ok()).unwrap_or_else(|| mixer.clone())
}

fn libraries(mixer: &Gd<AnimationMixer>) -> Vec<(StringName, Gd<AnimationLibrary>)> {
    let names = mixer.get_animation_library_list();
    names.iter_shared().filter_map(|name| Some((name.clone(), mixer.get_animation_library(&name)?))).collect()
}

fn legal(name: &str) -> String {
    name.replace(['/', ':', ',', '['], "_")
}

/// Puts `animation` in our library for `pack`, and gives the name by which the mixer plays it.
pub(crate) fn install(mixer: &Gd<AnimationMixer>, pack: &str, clip: &str, animation: &Gd<Animation>) -> StringName {
    let (mut mixer, mut pack, clip) = (holder(mixer), legal(pack), legal(clip));
    let mut library = loop {
        match mixer.has_animation_library(&pack).then(|| mixer.get_animation_library(&pack)).flatten() {
            Some(library) if library.has_meta(OURS) => break library,
            Some(_) => pack.push('_'),
            None => {
                let mut library = AnimationLibrary::new_gd();
                library.set_meta(OURS, &true.to_variant());
                mixer.add_animation_library(&pack, &library);
                break library;
            }
        }
    };
    let name = StringName::from(&format!("{pack}/{clip}"));
    let installed = library.has_animation(&clip).then(|| library.get_animation(&clip)).flatten();
    if installed.as_ref() != Some(animation) {
        if installed.is_some() {
            let_go(&mixer, |playing| name == playing);
        }
        library.add_animation(&clip, animation);
    }
    name
}

/// A player must not be left pointing at an animation that is taken away.
fn let_go(mixer: &Gd<AnimationMixer>, is_going: impl Fn(&str) -> bool) {
    if let Ok(mut player) = mixer.clone().try_cast::<AnimationPlayer>()
        && is_going(&player.get_assigned_animation().to_string())
    {
        player.stop_ex().keep_state(true).done();
    }
}

/// Takes away our library for `pack`, or all of ours, and gives what was taken.
pub(crate) fn uninstall(mixer: &Gd<AnimationMixer>, pack: Option<&str>) -> Vec<(StringName, Gd<AnimationLibrary>)> {
    let mut mixer = holder(mixer);
    let mut ours = libraries(&mixer);
    let is_for =
        |name: &StringName, pack: &str| name.to_string().trim_end_matches('_') == legal(pack).trim_end_matches('_');
    ours.retain(|(name, library)| library.has_meta(OURS) && pack.is_none_or(|pack| is_for(name, pack)));
    for (name, _) in &ours {
        let_go(&mixer, |playing| playing.starts_with(&format!("{name}/")));
        mixer.remove_animation_library(name);
    }
    ours
}

/// The mixer if it is a tree, or else the trees beside it that mirror it.
pub(super) fn trees(mixer: &Gd<AnimationMixer>) -> Vec<Gd<AnimationTree>> {
    if let Ok(tree) = mixer.clone().try_cast() {
        return vec![tree];
    }
    let beside = mixer.get_parent().map(|parent| parent.get_children()).unwrap_or_default();
    let trees = beside.iter_shared().filter_map(|node| node.try_cast::<AnimationTree>().ok());
    trees.filter(|tree| holder(&tree.clone().upcast()) == *mixer).collect()
}

/// The animations that a tree's nodes name, however deeply they are nested.
pub(super) fn named_in_tree(tree: &Gd<AnimationTree>) -> Vec<StringName> {
    let mut nodes: Vec<Gd<AnimationNode>> = tree.get_tree_root().map(Gd::upcast).into_iter().collect();
    let mut next = 0;
    while let Some(node) = nodes.get(next).cloned() {
        let properties = node.get_property_list();
        let objects =
            properties.iter_shared().filter(|property| property.at("type") == VariantType::OBJECT.ord().to_variant());
        for child in objects.filter_map(|property| node.get(&property.at("name").to_string()).try_to().ok()) {
            if !nodes.contains(&child) {
                nodes.push(child);
            }
        }
        next += 1;
    }
    nodes.into_iter().filter_map(|node| Some(node.try_cast::<AnimationNodeAnimation>().ok()?.get_animation())).collect()
}

/// Whether the tree lacks the animation, or has it from us.
pub(super) fn is_ours_to_give(tree: &Gd<AnimationTree>, name: &StringName) -> bool {
    let is_in = |(pack, library): &(StringName, Gd<AnimationLibrary>)| {
        library.has_meta(OURS) && name.begins_with(&format!("{pack}/"))
    };
    !tree.has_animation(name) || libraries(&tree.clone().upcast()).iter().any(is_in)
}

/// A negative `blend` is the player's default. A state machine's transitions have their own.
pub(super) fn play(mixer: &Gd<AnimationMixer>, name: &StringName, blend: f64) -> Result<(), String> {
    let mut tree = match mixer.clone().try_cast::<AnimationPlayer>() {
        Ok(mut player) => {
            player.play_ex().name(name).custom_blend(blend).done();
            return Ok(());
        }
        Err(mixer) => {
            mixer.try_cast::<AnimationTree>().map_err(|_| "its player can play nothing. Use an AnimationPlayer")?
        }
    };
    let root = tree.get_tree_root();
    if root.as_ref().is_none_or(|root| root.is_class("AnimationNodeAnimation")) {
        let mut single = AnimationNodeAnimation::new_gd();
        single.set_animation(name);
        tree.set_tree_root(&single);
        return Ok(());
    }
    let machine = root.and_then(|root| root.try_cast::<AnimationNodeStateMachine>().ok());
    let state = machine.and_then(|machine| {
        let plays = |state: &StringName| {
            Some(machine.get_node(state)?.try_cast::<AnimationNodeAnimation>().ok()?.get_animation() == *name)
        };
        machine.get_node_list().iter_shared().find(|state| plays(state) == Some(true))
    });
    let playback = tree.get("parameters/playback").try_to::<Gd<AnimationNodeStateMachinePlayback>>().ok();
    let (state, mut playback) =
        state.zip(playback).ok_or_else(|| format!("its AnimationTree has no state that plays \"{name}\". Add one"))?;
    playback.travel(&state);
    Ok(())
}

/// The last step of root motion, in the space of the mixer's root node. None if the mixer names no bone for it.
///
/// The engine gives the turn in the root bone's own axes, which on a rig from Blender lie on their back.
pub(super) fn root_motion(
    mixer: &Gd<AnimationMixer>,
    skeleton: &Gd<Skeleton3D>,
    placement: Basis,
) -> Option<Transform3D> {
    let track = Some(mixer.get_root_motion_track()).filter(|track| !track.is_empty())?;
    let driven = mixer.get_node_or_null(&mixer.get_root_node())?.get_node_or_null(&track);
    driven.filter(|driven| driven.instance_id() == skeleton.instance_id())?;
    let bone = skeleton.find_bone(&track.get_concatenated_subnames().to_string());
    let rest = (bone >= 0).then(|| skeleton.get_bone_rest(bone).basis.orthonormalized())?;
    let parent = skeleton.get_bone_parent(bone);
    let bone_to_root = placement * if parent >= 0 { skeleton.get_bone_global_rest(parent).basis * rest } else { rest };
    let turn = Basis::from_quaternion(mixer.get_root_motion_rotation());
    let before = Basis::from_quaternion(mixer.get_root_motion_rotation_accumulator()) * turn.transposed();
    let step = mixer.get_root_motion_position();
    let step = if mixer.is_root_motion_local() { step } else { before.transposed() * step };
    Some(Transform3D::new((bone_to_root * turn * bone_to_root.inverse()).orthonormalized(), bone_to_root * step))
}
