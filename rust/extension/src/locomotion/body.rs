//! The node that a game moves.

use glam::{Affine3A, Vec3};
use godot::classes::CharacterBody3D;
use godot::prelude::*;
use understudy_locomotion::Whereabouts;

use crate::engine::vector_from_engine;

/// The nearest node of that class above `node`.
pub(super) fn above<T: Inherits<Node>>(node: &Node) -> Option<Gd<T>> {
    std::iter::successors(node.get_parent(), |node| node.get_parent()).find_map(|node| node.try_cast().ok())
}

pub(super) fn whereabouts(model_to_world: Affine3A, body: Option<&Gd<CharacterBody3D>>) -> Whereabouts {
    let floor_velocity = body.map_or(Vec3::ZERO, |body| vector_from_engine(body.get_platform_velocity()));
    Whereabouts { model_to_world, floor_velocity }
}

/// A body that has never called `move_and_slide()` is on no floor, but is not falling either.
pub(super) fn is_on_floor(body: &Gd<CharacterBody3D>) -> bool {
    body.is_on_floor() || body.get_velocity().dot(body.get_up_direction()) == 0.0
}

/// Multiplies the `character`'s transform by `step`. A body slides along what is in its way.
pub(super) fn take_step(character: &mut Gd<Node3D>, step: Transform3D) {
    let (before, body) = (character.get_global_transform(), character.clone().try_cast::<CharacterBody3D>());
    let after = before * step;
    let Ok(mut body) = body else { return character.set_global_transform(after) };
    body.set_global_basis(after.basis);
    if let Some(collision) = body.move_and_collide(after.origin - before.origin) {
        body.move_and_collide(collision.get_remainder().slide(collision.get_normal()));
    }
}
