//! Between a skeleton's own transforms, which may be scaled and mirrored, and the solver's rigid ones.

use glam::{Quat, Vec3};

use crate::pose::LocalPose;
use crate::transform::{Rigid, unit};
use crate::{Skeleton, Transform};

/// A scale this near to 1 is an exporter's rounding.
const ROUNDING: f32 = 1e-6;

/// What a bone's scale means for its children.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    /// A scale with mixed signs is a half turn and a scale with one sign. This is the half turn.
    flip: Quat,
    /// Metres in one unit of a child's translation.
    child_metres: Vec3,
    /// The uniform part, which is all that reaches further down.
    inherited: f32,
}

impl Stretch {
    fn new(above: f32, scale: Vec3) -> Self {
        if scale.abs_diff_eq(Vec3::ONE, ROUNDING) {
            return Self { flip: Quat::IDENTITY, child_metres: Vec3::splat(above), inherited: above };
        }
        let uniform = scale.element_product().cbrt();
        let signs = scale.signum() * scale.signum().element_product();
        let flip = if signs == Vec3::ONE { Quat::IDENTITY } else { Quat::from_vec4(signs.max(Vec3::ZERO).extend(0.0)) };
        Self { flip, child_metres: above * signs * scale, inherited: above * uniform }
    }

    fn of_placement(skeleton: &Skeleton, world_to_model: Rigid) -> (Rigid, Self) {
        let Transform { translation, rotation, scale } = skeleton.placement();
        let stretch = Self::new(1.0, scale);
        (world_to_model * Rigid { rotation: unit(rotation) * stretch.flip, position: translation }, stretch)
    }
}

/// Folds a pose's scales, which may be keyed, into its positions.
pub(super) struct ToRigid<'a> {
    skeleton: &'a Skeleton,
    skeleton_to_model: Rigid,
    top: Stretch,
    /// By bone. It is kept only to save allocating it for each pose.
    stretches: Vec<Stretch>,
}

impl<'a> ToRigid<'a> {
    pub(super) fn new(skeleton: &'a Skeleton, world_to_model: Rigid) -> Self {
        let (skeleton_to_model, top) = Stretch::of_placement(skeleton, world_to_model);
        Self { skeleton, skeleton_to_model, top, stretches: Vec::with_capacity(skeleton.bones().len()) }
    }

    pub(super) fn convert(&mut self, pose: &[Transform], local: &mut LocalPose) {
        self.stretches.clear();
        for ((bone, native), local) in self.skeleton.bones().iter().zip(pose).zip(local.iter_mut()) {
            let above = bone.parent.map_or(self.top, |parent| self.stretches[parent]);
            let own = Stretch::new(above.inherited, native.scale);
            let rigid =
                Rigid { rotation: unit(native.rotation) * own.flip, position: above.child_metres * native.translation };
            *local = if bone.parent.is_some() { rigid } else { self.skeleton_to_model * rigid };
            self.stretches.push(own);
        }
    }
}

/// The way back, for a skeleton whose scales stay as they rest.
#[derive(Clone, Debug)]
pub(crate) struct Units(Vec<BoneUnits>);

#[derive(Clone, Debug)]
struct BoneUnits {
    /// Identity, except on the top bones, whose parent is the model.
    model_to_skeleton: Rigid,
    metres: Vec3,
    own: Stretch,
}

impl Units {
    pub(super) fn new(skeleton: &Skeleton, world_to_model: Rigid) -> Self {
        let (skeleton_to_model, top) = Stretch::of_placement(skeleton, world_to_model);
        let mut units: Vec<BoneUnits> = Vec::new();
        for bone in skeleton.bones() {
            let (model_to_skeleton, above) = match bone.parent {
                Some(parent) => (Rigid::IDENTITY, units[parent].own),
                None => (skeleton_to_model.inverse(), top),
            };
            let own = Stretch::new(above.inherited, bone.rest.scale);
            units.push(BoneUnits { model_to_skeleton, metres: above.child_metres, own });
        }
        Self(units)
    }

    pub(crate) fn native_translation(&self, bone: usize, position: Vec3) -> Vec3 {
        let translation = self.0[bone].model_to_skeleton.apply(position) / self.0[bone].metres;
        if translation.is_finite() { translation } else { Vec3::ZERO }
    }

    pub(crate) fn native_rotation(&self, bone: usize, rotation: Quat) -> Quat {
        unit(self.0[bone].model_to_skeleton.rotation * rotation * self.0[bone].own.flip.conjugate())
    }
}
