//! The body's shape and its contacts, drawn over the preview.

use godot::classes::base_material_3d::{Flags, ShadingMode, Transparency};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, MeshInstance3D, Skeleton3D, StandardMaterial3D};
use godot::obj::EngineEnum;
use godot::prelude::*;
use understudy_motion::{Bone, Rig, Transform};

use crate::engine::{transform_from_engine, vector_to_engine};

const SHAPE: Color = Color::from_rgba(0.3, 0.7, 1.0, 0.45);
const TOUCH: Color = Color::from_rgb(0.2, 1.0, 0.3);
const OVERLAP: Color = Color::from_rgb(1.0, 0.15, 0.1);
/// Shares of the character's height: the reach of a contact's mark, and the depth from which it is an overlap.
const MARK: f32 = 0.015;
const DEEP: f32 = 0.006;

pub(super) struct BodyOverlay {
    pub root: Gd<MeshInstance3D>,
    lines: Gd<ArrayMesh>,
}

impl BodyOverlay {
    pub(super) fn new() -> Self {
        let (mut root, lines, mut material) =
            (MeshInstance3D::new_alloc(), ArrayMesh::new_gd(), StandardMaterial3D::new_gd());
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_transparency(Transparency::ALPHA);
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        // Half of the shape, and every overlap, is under the skin.
        material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
        root.set_name("BodyOverlay");
        root.set_mesh(&lines);
        root.set_material_override(&material);
        Self { root, lines }
    }

    pub(super) fn clear(&mut self) {
        self.lines.clear_surfaces();
    }

    /// For `rig` as the engine has posed its `skeleton`. `clearance` is the clip's option, and `height` the character's.
    pub(super) fn draw(&mut self, rig: &Rig, skeleton: &Gd<Skeleton3D>, clearance: f32, height: f32) {
        let posed = |bone: &Bone| match skeleton.find_bone(&bone.name) {
            ..0 => bone.rest,
            found => transform_from_engine(skeleton.get_bone_pose(found)),
        };
        let pose: Vec<Transform> = rig.skeleton().bones().iter().map(posed).collect();
        let wires = rig.body_wires(&pose, clearance).into_iter().map(|ends| (ends, SHAPE));
        let marks = rig.skin_contacts(&pose).into_iter().flat_map(|contact| {
            let colour = if contact.depth > DEEP * height { OVERLAP } else { TOUCH };
            glam::Vec3::AXES.map(|axis| ([-MARK, MARK].map(|end| contact.place + axis * end * height), colour))
        });
        let ends = wires.chain(marks).flat_map(|(ends, colour)| ends.map(|end| (vector_to_engine(end), colour)));
        let (points, colours): (Vec<Vector3>, Vec<Color>) = ends.unzip();
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
        arrays.set(ArrayType::VERTEX.ord() as usize, &PackedVector3Array::from(points).to_variant());
        arrays.set(ArrayType::COLOR.ord() as usize, &PackedColorArray::from(colours).to_variant());
        self.clear();
        self.lines.add_surface_from_arrays(PrimitiveType::LINES, &arrays);
    }
}
