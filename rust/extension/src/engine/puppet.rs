//! Reading and writing the pose of a `Skeleton3D` that is a humanoid.
//!
//! It is passed without its `Gd`, which checks that it is alive each time that it is looked through.

use std::sync::Arc;

use glam::Affine3A;
use godot::classes::{Engine, Skeleton3D};
use godot::prelude::*;
use understudy_catalog::Target;
use understudy_motion::Rig;
use understudy_motion::pose::{LocalPose, Rigid};

use super::{Link, affine_from_engine, quat_from_engine, quat_to_engine, vector_from_engine, vector_to_engine};
use crate::problem::Problem;

/// Metres. Blending positions that are the same changes them by less.
const ROUNDING: f32 = 1e-6;

/// Its poses are of the [connected](Rig::connected) rig, and its lists are by bone of the real one.
#[derive(Clone)]
pub(crate) struct Puppet {
    pub skeleton: Link<Skeleton3D>,
    pub target: Arc<Target>,
    /// None for a bone that only we have added.
    indices: Vec<Option<i32>>,
    /// Whether its position was last written as it rests. Most never leave it, and a call into the engine is dear.
    is_seated: Vec<bool>,
    pub model_to_skeleton: Affine3A,
}

impl Puppet {
    pub(crate) fn new(skeleton: &Gd<Skeleton3D>, target: Arc<Target>) -> Result<Self, Problem> {
        let rig = target.rig().map_err(|cause| Problem::NoHumanoid(cause.clone()))?;
        let indices =
            rig.skeleton().bones().iter().map(|bone| Some(skeleton.find_bone(&bone.name)).filter(|&it| it >= 0));
        let (to_model, to_world) = (rig.world_to_model(), Affine3A::from_mat4(rig.skeleton().placement().to_matrix()));
        let model_to_skeleton =
            (Affine3A::from_rotation_translation(to_model.rotation, to_model.position) * to_world).inverse();
        let (indices, is_seated) = (indices.collect(), vec![false; rig.rest_local().len()]);
        Ok(Self { skeleton: Link::to(Some(skeleton)), indices, is_seated, model_to_skeleton, target })
    }

    pub(crate) fn rig(&self) -> &Rig {
        self.target.rig().expect("a puppet is made only for a humanoid")
    }

    pub(crate) fn index(&self, bone: usize) -> Option<i32> {
        self.indices[bone]
    }

    /// As it is drawn.
    pub(crate) fn model_to_world(&self, skeleton: &mut Skeleton3D) -> Affine3A {
        let is_between_ticks =
            skeleton.is_physics_interpolated_and_enabled() && !Engine::singleton().is_in_physics_frame();
        let place = if is_between_ticks {
            skeleton.get_global_transform_interpolated()
        } else {
            skeleton.get_global_transform()
        };
        affine_from_engine(place) * self.model_to_skeleton
    }

    /// Lets `change` work on the pose that those `bones` have, with the others at rest.
    pub(crate) fn edit(&self, skeleton: &mut Skeleton3D, bones: &[usize], change: impl FnOnce(&mut LocalPose)) {
        let mut native = self.rig().skeleton().rest_pose();
        for (bone, index) in bones.iter().filter_map(|&bone| Some((bone, self.indices[bone]?))) {
            native[bone].translation = vector_from_engine(skeleton.get_bone_pose_position(index));
            native[bone].rotation = quat_from_engine(skeleton.get_bone_pose_rotation(index));
        }
        let before = self.rig().to_rigid(&native);
        let mut pose = before.clone();
        self.rig().to_connected(&mut pose);
        change(&mut pose);
        self.rig().to_real(&mut pose);
        for &bone in bones.iter().filter(|&&bone| pose[bone] != before[bone]) {
            self.put(skeleton, bone, pose[bone], pose[bone].position != before[bone].position, 1.0);
        }
    }

    /// Moves those `bones` by `share` of the way to the `pose`.
    pub(crate) fn write(&mut self, skeleton: &mut Skeleton3D, mut pose: LocalPose, bones: &[usize], share: f32) {
        self.rig().to_real(&mut pose);
        for &bone in bones {
            // A mixer may have moved the hips, or what they hang from. Parents come first.
            let rests = bone > self.rig().hips()
                && share >= 1.0
                && pose[bone].position.abs_diff_eq(self.rig().rest_local()[bone].position, ROUNDING);
            let stays = std::mem::replace(&mut self.is_seated[bone], rests) && rests;
            self.put(skeleton, bone, pose[bone], !stays, share);
        }
    }

    fn put(&self, skeleton: &mut Skeleton3D, bone: usize, local: Rigid, with_position: bool, share: f32) {
        let Some(index) = self.indices[bone].filter(|_| local.is_finite()) else {
            return;
        };
        let (rig, is_partial) = (self.rig(), share < 1.0);
        let mut rotation = rig.native_rotation(bone, local.rotation);
        if is_partial {
            rotation = quat_from_engine(skeleton.get_bone_pose_rotation(index)).slerp(rotation, share);
        }
        skeleton.set_bone_pose_rotation(index, quat_to_engine(rotation));
        if with_position {
            let mut translation = rig.to_native(bone, local).translation;
            if is_partial {
                translation = vector_from_engine(skeleton.get_bone_pose_position(index)).lerp(translation, share);
            }
            skeleton.set_bone_pose_position(index, vector_to_engine(translation));
        }
    }
}
