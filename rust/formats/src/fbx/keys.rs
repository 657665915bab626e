//! Which nodes a take moves, and by which curves.

use std::collections::{BTreeMap, BTreeSet};

/// How a node moves in a take.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Movement {
    /// The take gives it a transform, and holds that.
    None,
    Turns,
    Any,
}

#[derive(Clone, Copy)]
pub(super) struct NodeKeys {
    pub movement: Movement,
    /// On its longest curve. A channel may have a value and no curve.
    pub most_keys: usize,
}

pub(super) struct Keys<'a> {
    /// By the node's place in the scene's list.
    pub nodes: BTreeMap<u32, NodeKeys>,
    /// Those that it keys above zero, by their places in the scene's list.
    pub blend_channels: BTreeSet<u32>,
    pub moving_curves: Vec<&'a ufbx::AnimCurve>,
    /// Those of the moving curves that are angles, in degrees.
    pub angle_curves: Vec<&'a ufbx::AnimCurve>,
}

impl<'a> Keys<'a> {
    pub(super) fn of(stack: &'a ufbx::AnimStack) -> Self {
        let properties = || stack.layers.iter().flat_map(|layer| layer.anim_props.iter());
        let shows = |curve: &ufbx::Ref<ufbx::AnimCurve>| curve.keyframes.iter().any(|key| key.value != 0.0);
        let shapes = properties().filter(|it| it.element.type_ == ufbx::ElementType::BlendChannel);
        let shown = shapes.filter(|it| it.anim_value.curves.iter().flatten().any(shows));
        let blend_channels = shown.map(|it| it.element.typed_id).collect();
        let mut keys =
            Self { nodes: BTreeMap::new(), blend_channels, moving_curves: Vec::new(), angle_curves: Vec::new() };
        // A layer that fades in moves its nodes, even if it holds one pose.
        let is_fading = stack.layers.iter().any(|layer| layer.weight_is_animated);
        for property in properties().filter(|property| property.element.type_ == ufbx::ElementType::Node) {
            let curves = || property.anim_value.curves.iter().flatten().map(|curve| &**curve);
            let moving: Vec<_> = curves().filter(|curve| moves(curve)).collect();
            let is_angle = &*property.prop_name == "Lcl Rotation";
            let movement = match () {
                () if is_fading || property.prop_name.ends_with("Pivot") => Movement::Any,
                () if moving.is_empty() => Movement::None,
                () if is_angle => Movement::Turns,
                () => Movement::Any,
            };
            let most_keys = curves().map(|curve| curve.keyframes.len()).max().unwrap_or(0);
            let node = keys.nodes.entry(property.element.typed_id).or_insert(NodeKeys { movement, most_keys });
            *node = NodeKeys { movement: movement.max(node.movement), most_keys: most_keys.max(node.most_keys) };
            keys.angle_curves.extend(moving.iter().filter(|_| is_angle));
            keys.moving_curves.extend(moving);
        }
        keys
    }

    pub(super) fn moves(&self, node: &ufbx::Node) -> bool {
        self.nodes.get(&node.element.typed_id).is_some_and(|keys| keys.movement != Movement::None)
    }

    /// The times of the first and the last key of the moving curves.
    pub(super) fn span(&self) -> Option<(f64, f64)> {
        let spans = self.moving_curves.iter().map(|curve| (curve.min_time, curve.max_time));
        spans.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)))
    }
}

fn moves(curve: &ufbx::AnimCurve) -> bool {
    curve.keyframes.windows(2).any(changes)
}

/// Between two keys. Equal ones still swing if their tangents slope.
pub(super) fn changes(pair: &[ufbx::Keyframe]) -> bool {
    let is_sloped = pair[0].right.dy != 0.0 || pair[1].left.dy != 0.0;
    pair[0].value != pair[1].value || (pair[0].interpolation == ufbx::Interpolation::Cubic && is_sloped)
}
