//! Letting an `AnimationTree` be built by mouse from a catalog's clips.

use godot::classes::{AnimationTree, EditorInterface, EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use crate::catalog::editor::{fill_menus, generation, supply};
use crate::engine::Link;
use crate::mixer::tree::leaves;

/// Seconds between looks at the tree. It has no signal for a change deep inside it.
const INTERVAL: f64 = 0.2;

/// While a tree is selected, its menus list every clip, and a clip loads as soon as a node names it.
#[derive(GodotClass)]
#[class(base = EditorPlugin, tool, init, internal)]
struct UnderstudyTreeMenus {
    base: Base<EditorPlugin>,
    tree: Link<AnimationTree>,
    /// What was last acted on: the tree with its player and the project's files, and the clips that it names.
    filled_for: Option<(InstanceId, NodePath, u64)>,
    named: Vec<(String, bool)>,
    waited: f64,
}

#[godot_api]
impl IEditorPlugin for UnderstudyTreeMenus {
    fn process(&mut self, delta: f64) {
        self.waited += delta;
        if self.waited < INTERVAL {
            return;
        }
        self.waited = 0.0;
        // The tree's panel stays open while one of its own nodes is in the inspector, and nothing is selected.
        let selected = EditorInterface::singleton().get_selection().and_then(|it| it.get_selected_nodes().front());
        if let Some(selected) = selected {
            self.tree = Link::to(selected.try_cast().ok().as_ref());
        }
        let tree = self.tree.get().filter(|tree| tree.is_inside_tree());
        let now = tree.as_ref().map(|tree| (tree.instance_id(), tree.get_animation_player(), generation()));
        if std::mem::replace(&mut self.filled_for, now) != self.filled_for {
            fill_menus(tree.as_ref());
            self.named.clear();
        }
        let Some(tree) = tree else { return };
        let named = leaves(&tree).into_iter().map(|leaf| (leaf.clip, leaf.must_end)).collect();
        if std::mem::replace(&mut self.named, named) != self.named {
            supply(&tree);
        }
    }
}
