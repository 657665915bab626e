//! The clips that an `AnimationTree` names, and the way to each.

use godot::classes::animation_node_one_shot::OneShotRequest;
use godot::classes::animation_node_state_machine::StateMachineType;
use godot::classes::animation_node_state_machine_transition::{AdvanceMode, SwitchMode};
use godot::classes::{
    AnimationNode, AnimationNodeAnimation, AnimationNodeBlendTree, AnimationNodeStateMachine,
    AnimationNodeStateMachinePlayback, AnimationTree,
};
use godot::prelude::*;
use understudy_catalog::names::ONCE;

/// Nodes within nodes. It ends the walk through a tree that holds itself.
const MAX_DEPTH: usize = 16;
/// The input of an `AnimationNodeOneShot` that it plays when it is fired.
const SHOT: i64 = 1;

/// A node that plays a clip.
pub(crate) struct Leaf {
    pub node: Gd<AnimationNodeAnimation>,
    pub clip: String,
    /// Whether the tree waits for the clip to end, as a one-shot does.
    pub must_end: bool,
    route: Vec<Turn>,
}

/// A request to one of the nodes above a leaf, by the path of that node's parameters.
#[derive(Clone)]
enum Turn {
    Travel { machine: String, state: String },
    Fire { one_shot: String },
}

/// Where the walk through a tree has got to.
#[derive(Clone)]
struct Place {
    parameters: String,
    must_end: bool,
    route: Vec<Turn>,
    depth: usize,
}

impl Place {
    fn inside(&self, child: impl std::fmt::Display) -> Self {
        Self { parameters: format!("{}{child}/", self.parameters), depth: self.depth + 1, ..self.clone() }
    }
}

/// However deeply they are nested.
pub(crate) fn leaves(tree: &Gd<AnimationTree>) -> Vec<Leaf> {
    let top = Place { parameters: "parameters/".into(), must_end: false, route: Vec::new(), depth: 0 };
    let mut pending: Vec<(Gd<AnimationNode>, Place)> =
        Vec::from_iter(tree.get_tree_root().map(|root| (root.upcast(), top)));
    let mut leaves = Vec::new();
    while let Some((node, place)) = pending.pop() {
        if let Ok(node) = node.clone().try_cast::<AnimationNodeAnimation>() {
            leaves.push(Leaf { clip: node.get_animation().into(), node, must_end: place.must_end, route: place.route });
        } else if place.depth < MAX_DEPTH {
            pending.extend(children(node, &place).into_iter().rev());
        }
    }
    leaves
}

fn children(mut node: Gd<AnimationNode>, place: &Place) -> Vec<(Gd<AnimationNode>, Place)> {
    if let Ok(machine) = node.clone().try_cast() {
        states(&machine, place)
    } else if let Ok(graph) = node.clone().try_cast() {
        blend_nodes(&graph, place)
    } else if node.has_method("get_blend_point_count") {
        let points = 0..node.call("get_blend_point_count", &[]).try_to().unwrap_or(0);
        let point = |index: i32| {
            node.call("get_blend_point_node", &[index.to_variant()]).try_to().ok().map(|it| (it, place.inside(index)))
        };
        points.filter_map(point).collect()
    } else {
        Vec::new()
    }
}

fn states(machine: &Gd<AnimationNodeStateMachine>, place: &Place) -> Vec<(Gd<AnimationNode>, Place)> {
    let transitions = (0..machine.get_transition_count())
        .filter_map(|index| Some((machine.get_transition_from(index), machine.get_transition(index)?)));
    let transitions: Vec<_> = transitions.filter(|(_, way)| way.get_advance_mode() != AdvanceMode::DISABLED).collect();
    let state = |name: StringName| {
        let ways_out = || transitions.iter().filter(|(from, _)| *from == name).map(|(_, way)| way);
        let waiting =
            || ways_out().filter(|way| way.get_switch_mode() == SwitchMode::AT_END && !way.is_loop_broken_at_end());
        let mut inside = place.inside(&name);
        inside.must_end = waiting().any(|way| way.get_advance_mode() == AdvanceMode::AUTO)
            || (waiting().count() > 0 && waiting().count() == ways_out().count());
        match inside.route.last_mut() {
            // A group has no playback of its own.
            Some(Turn::Travel { state, .. }) if machine.get_state_machine_type() == StateMachineType::GROUPED => {
                *state = format!("{state}/{name}");
            }
            _ => inside.route.push(Turn::Travel { machine: place.parameters.clone(), state: name.to_string() }),
        }
        Some((machine.get_node(&name)?, inside))
    };
    machine.get_node_list().iter_shared().filter_map(state).collect()
}

fn blend_nodes(graph: &Gd<AnimationNodeBlendTree>, place: &Place) -> Vec<(Gd<AnimationNode>, Place)> {
    // For each wire: the node that it leads into, that node's input, and the node that it comes from.
    let wires: Vec<Variant> =
        graph.get("node_connections").try_to::<VarArray>().unwrap_or_default().iter_shared().collect();
    let onward = |from: &StringName| {
        let wire = wires.chunks_exact(3).find(|wire| wire[2].stringify() == GString::from(from))?;
        Some((StringName::from(&wire[0].stringify()), wire[1].try_to::<i64>().ok()?))
    };
    let child = |name: StringName| {
        let mut inside = place.inside(&name);
        for (next, input) in std::iter::successors(onward(&name), |(next, _)| onward(next)).take(wires.len()) {
            if input == SHOT && graph.get_node(&next).is_some_and(|next| next.is_class("AnimationNodeOneShot")) {
                inside.must_end = true;
                inside.route.push(Turn::Fire { one_shot: place.inside(&next).parameters });
            }
        }
        Some((graph.get_node(&name)?, inside))
    };
    graph.get_node_list().iter_shared().filter_map(child).collect()
}

/// Travels to the state that has the clip, or fires the one-shot. A tree of one node gets another. Tells whether it could.
pub(crate) fn play(tree: &mut Gd<AnimationTree>, clip: &StringName) -> bool {
    if tree.get_tree_root().is_none_or(|root| root.is_class("AnimationNodeAnimation")) {
        play_alone(tree, clip);
        return true;
    }
    let clip = clip.to_string();
    let is_alike = |leaf: &Leaf| leaf.clip.trim_end_matches(ONCE) == clip.trim_end_matches(ONCE);
    let reachable = leaves(tree).into_iter().filter(|leaf| is_alike(leaf) && !leaf.route.is_empty());
    let Some(leaf) = reachable.min_by_key(|leaf| leaf.clip != clip) else { return false };
    for turn in leaf.route {
        match turn {
            Turn::Fire { one_shot } => tree.set(&format!("{one_shot}request"), &OneShotRequest::FIRE.to_variant()),
            Turn::Travel { machine, state } => {
                let playback =
                    tree.get(&format!("{machine}playback")).try_to::<Gd<AnimationNodeStateMachinePlayback>>();
                playback.into_iter().for_each(|mut playback| playback.travel(&state));
            }
        }
    }
    true
}

fn play_alone(tree: &mut Gd<AnimationTree>, clip: &StringName) {
    let [position, length] =
        ["position", "length"].map(|name| tree.get(&format!("parameters/current_{name}")).try_to::<f64>().ok());
    if leaves(tree).first().is_some_and(|leaf| leaf.node.get_animation() == *clip) && position < length {
        return;
    }
    // The node that it has may be a resource that other characters share.
    let mut node = AnimationNodeAnimation::new_gd();
    node.set_animation(clip);
    tree.set_tree_root(&node);
    // The time belongs to the tree and cannot be set, but starts from 0 when the tree becomes active.
    if tree.is_active() {
        let was_blocked = tree.is_blocking_signals();
        tree.set_block_signals(true);
        tree.set_active(false);
        tree.set_active(true);
        tree.set_block_signals(was_blocked);
    }
}
