use godot::classes::base_material_3d::Flags;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{CylinderMesh, MultiMesh, MultiMeshInstance3D, StandardMaterial3D};
use godot::prelude::*;
use understudy_motion::{Role, Side};

use crate::engine::vector_to_engine;

/// A source's skeleton. Its left is green and its right is red, so that a swap shows.
pub(super) struct StickFigure {
    pub root: Gd<MultiMeshInstance3D>,
    sticks: Gd<MultiMesh>,
}

impl StickFigure {
    pub(super) fn new() -> Self {
        let (mut stick, mut material) = (CylinderMesh::new_gd(), StandardMaterial3D::new_gd());
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        stick.set_material(&material);
        stick.set_height(1.0);
        stick.set_top_radius(0.2);
        stick.set_radial_segments(8);
        let (mut root, mut sticks) = (MultiMeshInstance3D::new_alloc(), MultiMesh::new_gd());
        sticks.set_transform_format(TransformFormat::TRANSFORM_3D);
        sticks.set_use_colors(true);
        sticks.set_mesh(&stick);
        root.set_multimesh(&sticks);
        Self { root, sticks }
    }

    /// `height` is the figure's, and sets how thick the sticks are.
    pub(super) fn draw(&mut self, lines: &[(Role, [glam::Vec3; 2])], height: f32) {
        if self.sticks.get_instance_count() != lines.len() as i32 {
            self.sticks.set_instance_count(lines.len() as i32);
        }
        for (index, &(role, [from, to])) in (0..).zip(lines) {
            let width = (0.03 * height).min(0.3 * from.distance(to));
            let (z, x) = (to - from).normalize_or(glam::Vec3::Y).any_orthonormal_pair();
            let [x, y, z, middle] = [x * width, to - from, z * width, from.midpoint(to)].map(vector_to_engine);
            self.sticks.set_instance_transform(index, Transform3D::from_cols(x, y, z, middle));
            let colour = match role.side() {
                Some(Side::Left) => Color::from_rgb(0.3, 0.8, 0.4),
                Some(Side::Right) => Color::from_rgb(0.9, 0.35, 0.3),
                None => Color::from_rgb(0.7, 0.7, 0.75),
            };
            self.sticks.set_instance_color(index, colour);
        }
    }
}
