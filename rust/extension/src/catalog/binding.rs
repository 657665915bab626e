//! The skeleton that a catalog's player drives.

use std::rc::Rc;
use std::sync::Arc;

use godot::classes::{AnimationMixer, Skeleton3D};
use godot::prelude::*;
use understudy_catalog::{Character, ClipStore, Target};
use understudy_motion::BoneMap;

use super::state::Settings;
use crate::engine::skin::Outfit;
use crate::engine::{Link, bone_map, character};
use crate::mixer::nodes;
use crate::settings;

#[derive(Clone)]
pub(super) struct Binding {
    pub target: Arc<Target>,
    pub skeleton: Link<Skeleton3D>,
    bone_count: i32,
    /// The one that the target stands for. Others share the target, so it must not be shown a later one.
    outfit: Rc<Outfit>,
}

impl Binding {
    pub(super) fn find(holder: &Gd<AnimationMixer>, settings: &Settings, store: &ClipStore) -> Option<Self> {
        let (root, skeleton) = nodes::driven_skeleton(holder)?;
        let character = character::of_node(&root, &skeleton).ok()?;
        let roles = if settings.roles.is_empty() { projects_roles(&character) } else { settings.roles.clone() };
        let (body_contacts, outfit) = if settings.body_contacts { (true, character.outfit) } else { (false, 0) };
        let target = store.target(Character { roles, outfit, body_contacts, ..character });
        let outfit = Rc::new(Outfit::of(&skeleton));
        Some(Self { outfit, target, skeleton: Link::to(Some(&skeleton)), bone_count: skeleton.get_bone_count() })
    }

    /// Reads the meshes, once for all characters that share them, if `target` is this one's and is fitted to them.
    pub(super) fn show_skin_to(&self, target: &Arc<Target>) {
        let is_wanted = Arc::ptr_eq(target, &self.target) && target.character.body_contacts;
        if let Some(node) = self.skeleton.get().filter(|_| is_wanted) {
            target.wear(|| self.outfit.read(&node, &target.character.skeleton));
        }
    }

    /// Far quicker than finding it again.
    pub(super) fn still_holds(&self, holder: &Gd<AnimationMixer>) -> bool {
        let (Some(root), Some(skeleton)) = (holder.get_node_or_null(&holder.get_root_node()), self.skeleton.get())
        else {
            return false;
        };
        let character = &self.target.character;
        root.get_node_or_null(&character.path).is_some_and(|found| found.instance_id() == skeleton.instance_id())
            && skeleton.get_motion_scale() == character.motion_scale
            && skeleton.get_bone_count() == self.bone_count
    }
}

/// The target's bone map, if the character has all its bones.
fn projects_roles(character: &Character) -> BoneMap {
    let suits = |roles: &BoneMap| roles.values().all(|bone| character.skeleton.find_loosely(bone).is_some());
    bone_map::load(&settings::target_bone_map()).ok().filter(suits).unwrap_or_default()
}
