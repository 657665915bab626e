//! Between the engine's types and ours.

pub(crate) mod animation;
pub(crate) mod blend_shapes;
pub(crate) mod bone_map;
pub(crate) mod character;
pub(crate) mod files;
pub(crate) mod library;
mod link;
#[cfg_attr(target_family = "wasm", path = "no_loader_thread.rs")]
pub(crate) mod loader_thread;
pub(crate) mod parts;
pub(crate) mod pictures;
pub(crate) mod puppet;
pub(crate) mod skin;

use glam::{Affine3A, Quat, Vec3};
use godot::prelude::*;
pub(crate) use link::Link;
use understudy_motion::Transform;

pub(crate) fn vector_to_engine(vector: Vec3) -> Vector3 {
    Vector3::from_array(vector.to_array())
}

pub(crate) fn vector_from_engine(vector: Vector3) -> Vec3 {
    Vec3::from(vector.to_array())
}

pub(crate) fn quat_to_engine(rotation: Quat) -> Quaternion {
    Quaternion::new(rotation.x, rotation.y, rotation.z, rotation.w)
}

pub(crate) fn quat_from_engine(Quaternion { x, y, z, w }: Quaternion) -> Quat {
    Quat::from_xyzw(x, y, z, w)
}

pub(crate) fn affine_from_engine(Transform3D { basis, origin }: Transform3D) -> Affine3A {
    let [x, y, z] = basis.to_cols().map(|axis| vector_from_engine(axis).into());
    Affine3A::from_cols(x, y, z, vector_from_engine(origin).into())
}

pub(crate) fn affine_to_engine(affine: Affine3A) -> Transform3D {
    let [x, y, z, origin] = affine.to_cols_array_2d().map(Vector3::from_array);
    Transform3D::from_cols(x, y, z, origin)
}

pub(crate) fn transform_from_engine(transform: Transform3D) -> Transform {
    Transform::from_matrix(affine_from_engine(transform).into())
}

/// Logs a problem with a user's file. `cause` says what is wrong and what to do.
pub(crate) fn report_error(file: &str, cause: impl std::fmt::Display) {
    godot_error!("Understudy: {file}: {cause}.");
}

pub(crate) fn report_warning(file: &str, cause: impl std::fmt::Display) {
    godot_warn!("Understudy: {file}: {cause}.");
}

/// How a message names a node.
pub(crate) fn describe(node: &Gd<Node>) -> String {
    if !node.is_instance_valid() {
        "A freed node".into()
    } else if godot::init::is_main_thread() && node.is_inside_tree() {
        format!("{} at {}", node.get_class(), node.get_path())
    } else {
        node.get_class().to_string()
    }
}
