//! A character's blend shapes, and the tracks that key them.

use std::collections::BTreeSet;

use godot::classes::animation::TrackType;
use godot::classes::{Animation, ArrayMesh, MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use understudy_catalog::{BlendShape, Character};
use understudy_motion::Expression;

use super::animation::{Reader, add_track};
use super::character::descendants;

/// Those of the meshes below or beside the skeleton. `root` is the node that track paths start at.
pub(super) fn of_node(root: &Gd<Node>, skeleton: &Gd<Skeleton3D>) -> Vec<BlendShape> {
    let is_its_own = |instance: &Gd<MeshInstance3D>| {
        let path = instance.get_skeleton_path();
        let is_bound = || instance.get_node_or_null(&path).is_some_and(|it| it.instance_id() == skeleton.instance_id());
        skeleton.is_ancestor_of(instance) || (!path.is_absolute() && !path.is_empty() && is_bound())
    };
    let top = skeleton.get_parent().unwrap_or_else(|| skeleton.clone().upcast());
    let mut shapes = Vec::new();
    for instance in descendants::<MeshInstance3D>(&top).into_iter().filter(is_its_own) {
        let Some(Ok(mesh)) = instance.get_mesh().map(Gd::try_cast::<ArrayMesh>) else { continue };
        shapes.extend((0..mesh.get_blend_shape_count()).map(|shape| BlendShape {
            mesh: root.get_path_to(&instance).to_string(),
            name: mesh.get_blend_shape_name(shape).to_string(),
        }));
    }
    shapes
}

/// A shape is keyed on every mesh that has it, so that teeth and brows go with the face.
pub(super) fn add_tracks(animation: &mut Gd<Animation>, expressions: &[Expression], character: &Character) {
    for Expression { name, weights } in expressions {
        for shape in character.blend_shapes.iter().filter(|shape| shape.name == *name) {
            let path = NodePath::from(&format!("{}:{name}", shape.mesh));
            add_track(animation, TrackType::BLEND_SHAPE, &path, weights, |weight| [weight]);
        }
    }
}

fn tracks(animation: &Gd<Animation>) -> impl Iterator<Item = i32> {
    let is_shape = |&index: &i32| animation.track_get_type(index) == TrackType::BLEND_SHAPE;
    (0..animation.get_track_count()).filter(is_shape).filter(|&index| animation.track_is_enabled(index))
}

pub(crate) fn keyed_by<'a>(animations: impl Iterator<Item = &'a Gd<Animation>>) -> Vec<BlendShape> {
    let paths = animations.flat_map(|animation| tracks(animation).map(|index| animation.track_get_path(index)));
    let paths: BTreeSet<(String, String)> =
        paths.map(|path| (path.get_concatenated_names().into(), path.get_concatenated_subnames().into())).collect();
    paths.into_iter().map(|(mesh, name)| BlendShape { mesh, name }).collect()
}

pub(crate) fn expressions_of(animation: &Gd<Animation>, frame_rate: f32) -> Vec<Expression> {
    Expression::those_seen(tracks(animation).map(|index| {
        let sample = |time| [animation.blend_shape_track_interpolate(index, time)];
        let weights = Reader { animation, index, frame_rate }.curve(sample, |[weight]| weight);
        (animation.track_get_path(index).get_concatenated_subnames().to_string(), weights)
    }))
}
