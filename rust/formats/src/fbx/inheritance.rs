//! FBX's three ways of inheriting scale, as the one way that a skeleton has.
//!
//! A node may ignore its parent's scale, or take it axis by axis, and an uneven scale shears what hangs from it. Such
//! nodes get an even scale and a new local transform, which leave every joint where the file puts it.

use glam::{Mat4, Vec3};
use understudy_motion::Transform;

use super::bone_index;

/// The share by which scales may differ through an exporter's rounding.
const ROUNDING: f32 = 1e-4;

struct Link {
    parent: Option<usize>,
    mode: ufbx::InheritMode,
    /// The bone whose scale is taken axis by axis.
    scale_giver: Option<usize>,
}

/// By bone.
pub(super) struct Inheritance(Vec<Link>);

/// A node in the skeleton's space, as FBX evaluates it.
#[derive(Clone, Copy)]
struct Placed {
    whole: Mat4,
    without_own_scale: Mat4,
    scale: Vec3,
}

impl Inheritance {
    pub(super) fn of(scene: &ufbx::Scene) -> Self {
        let link = |node: &ufbx::Node| Link {
            parent: node.parent.as_deref().and_then(bone_index),
            mode: node.inherit_mode,
            scale_giver: node.inherit_scale_node.as_deref().and_then(bone_index),
        };
        Self(scene.nodes.into_iter().skip(1).map(link).collect())
    }

    /// By bone, whether it needs converting. `scales` gives every scale that a bone takes on.
    pub(super) fn affected<Scales: Iterator<Item = Vec3>>(&self, scales: impl Fn(usize) -> Scales) -> Vec<bool> {
        let is_even = |scale: Vec3| scale.abs_diff_eq(Vec3::splat(scale.x), ROUNDING * scale.x.abs());
        let mut affected = vec![false; self.0.len()];
        for link in &self.0 {
            let is_plain = |scale: Vec3| match link.mode {
                ufbx::InheritMode::Normal => is_even(scale.abs()),
                ufbx::InheritMode::ComponentwiseScale => is_even(scale),
                ufbx::InheritMode::IgnoreParentScale => scale.abs_diff_eq(Vec3::ONE, ROUNDING),
            };
            if let Some(parent) = link.parent {
                affected[parent] = affected[parent] || !scales(parent).all(is_plain);
            }
        }
        for (bone, link) in self.0.iter().enumerate() {
            affected[bone] |= link.parent.is_some_and(|parent| affected[parent]);
        }
        affected
    }

    /// Rewrites the `affected` bones of a pose of the file's own local transforms.
    pub(super) fn convert(&self, pose: &mut [Transform], affected: &[bool]) {
        let mut placed: Vec<Placed> = Vec::with_capacity(pose.len());
        let mut converted: Vec<Mat4> = Vec::with_capacity(pose.len());
        for ((link, local), &is_affected) in self.0.iter().zip(pose).zip(affected) {
            placed.push(link.place(*local, &placed));
            let parent = link.parent.map_or(Mat4::IDENTITY, |parent| converted[parent]);
            if is_affected {
                let wanted = Transform::from_matrix(parent.inverse() * evened(placed[converted.len()].whole));
                *local = if wanted.to_matrix().is_finite() { wanted } else { *local };
            }
            converted.push(parent * local.to_matrix());
        }
    }
}

impl Link {
    fn place(&self, mut local: Transform, placed: &[Placed]) -> Placed {
        let above = match self.parent.map(|parent| placed[parent]) {
            None => Mat4::IDENTITY,
            Some(parent) if self.mode == ufbx::InheritMode::Normal => parent.whole,
            Some(parent) => {
                local.translation *= parent.scale;
                local.scale *= self.scale_giver.map_or(Vec3::ONE, |giver| placed[giver].scale);
                parent.without_own_scale
            }
        };
        let without_own_scale = above * Transform { scale: Vec3::ONE, ..local }.to_matrix();
        Placed { whole: above * local.to_matrix(), without_own_scale, scale: local.scale }
    }
}

/// The same place and turn, with one scale on all axes. A node that is scaled to nothing gets a scale of 1.
pub(super) fn evened(matrix: Mat4) -> Mat4 {
    let scale = Some(matrix.determinant().cbrt()).filter(|scale| scale.is_normal()).unwrap_or(1.0);
    let rotation = Transform::from_matrix(matrix * Mat4::from_scale(Vec3::splat(scale.signum()))).rotation;
    Mat4::from_scale_rotation_translation(Vec3::splat(scale), rotation, matrix.w_axis.truncate())
}
