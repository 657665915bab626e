//! Reading and writing the pose of a `Skeleton3D` that is a humanoid.

use std::sync::Arc;

use glam::Affine3A;
use godot::classes::{Engine, Skeleton3D};
use godot::prelude::*;
use understudy_catalog::Target;
use understudy_motion::pose::LocalPose;
use understudy_motion::{Rig, Transform};

use super::{Link, affine_from_engine, quat_from_engine, quat_to_engine, vector_from_engine, vector_to_engine};
use crate::problem::Problem;

/// Its poses are of the [connected](Rig::connected) rig, and its lists are by bone of the real one.
#[derive(Clone)]
pub(crate) struct Puppet {
    pub skeleton: Link<Skeleton3D>,
    pub target: Arc<Target>,
    /// None for a bone that only we have added.
    indices: Vec<Option<i32>>,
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
        Ok(Self { skeleton: Link::to(Some(skeleton)), indices: indices.collect(), model_to_skeleton, target })
    }

    pub(crate) fn rig(&self) -> &Rig {
        self.target.rig().expect("a puppet is made only for a humanoid")
    }

    pub(crate) fn index(&self, bone: usize) -> Option<i32> {
        self.indices[bone]
    }

    /// As it is drawn.
    pub(crate) fn model_to_world(&self, skeleton: &mut Gd<Skeleton3D>) -> Affine3A {
        let is_between_ticks =
            skeleton.is_physics_interpolated_and_enabled() && !Engine::singleton().is_in_physics_frame();
        let place = if is_between_ticks {
            skeleton.get_global_transform_interpolated()
        } else {
            skeleton.get_global_transform()
        };
        affine_from_engine(place) * self.model_to_skeleton
    }

    /// Other `bones` are at rest.
    pub(crate) fn read(&self, skeleton: &Gd<Skeleton3D>, bones: &[usize]) -> LocalPose {
        let mut native = self.rig().skeleton().rest_pose();
        for (bone, index) in bones.iter().filter_map(|&bone| Some((bone, self.indices[bone]?))) {
            native[bone].translation = vector_from_engine(skeleton.get_bone_pose_position(index));
            native[bone].rotation = quat_from_engine(skeleton.get_bone_pose_rotation(index));
        }
        let mut pose = self.rig().to_rigid(&native);
        self.rig().to_connected(&mut pose);
        pose
    }

    /// Moves those `bones` by `share` of the way to the `pose`.
    pub(crate) fn write(&self, skeleton: &mut Gd<Skeleton3D>, mut pose: LocalPose, bones: &[usize], share: f32) {
        self.rig().to_real(&mut pose);
        for (bone, index) in bones.iter().filter_map(|&bone| Some((bone, self.indices[bone]?))) {
            let Transform { mut translation, mut rotation, .. } = self.rig().to_native(bone, pose[bone]);
            if share < 1.0 {
                translation = vector_from_engine(skeleton.get_bone_pose_position(index)).lerp(translation, share);
                rotation = quat_from_engine(skeleton.get_bone_pose_rotation(index)).slerp(rotation, share);
            }
            if translation.is_finite() && rotation.is_finite() {
                skeleton.set_bone_pose_position(index, vector_to_engine(translation));
                skeleton.set_bone_pose_rotation(index, quat_to_engine(rotation));
            }
        }
    }
}
