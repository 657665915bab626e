//! Between the engine's types and ours.

pub(crate) mod animation;
pub(crate) mod bone_map;
pub(crate) mod character;
pub(crate) mod files;
pub(crate) mod library;
mod link;
pub(crate) mod parts;
pub(crate) mod pictures;

use glam::{Mat4, Vec3};
use godot::prelude::*;
pub(crate) use link::Link;
use understudy_motion::Transform;

pub(crate) fn vector_to_engine(vector: Vec3) -> Vector3 {
    Vector3::from_array(vector.to_array())
}

pub(crate) fn transform_from_engine(transform: Transform3D) -> Transform {
    let Transform3D { basis, origin } = transform;
    let column = |vector: Vector3, w: f32| Vec3::from(vector.to_array()).extend(w);
    let [x, y, z] = basis.to_cols().map(|axis| column(axis, 0.0));
    Transform::from_matrix(Mat4::from_cols(x, y, z, column(origin, 1.0)))
}

/// Logs a problem with a user's file. `cause` says what is wrong and what to do.
pub(crate) fn report_error(file: &str, cause: impl std::fmt::Display) {
    godot_error!("Understudy: {file}: {cause}.");
}

pub(crate) fn report_warning(file: &str, cause: impl std::fmt::Display) {
    godot_warn!("Understudy: {file}: {cause}.");
}

pub(crate) fn basis_to_engine(transform: Transform) -> Basis {
    let matrix = transform.to_matrix();
    let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| vector_to_engine(axis.truncate()));
    Basis::from_cols(x, y, z)
}

/// How a message names a node.
pub(crate) fn describe(node: &Gd<Node>) -> String {
    if node.is_inside_tree() {
        format!("{} at {}", node.get_class(), node.get_path())
    } else {
        node.get_class().to_string()
    }
}
