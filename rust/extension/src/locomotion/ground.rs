//! Asking the physics for the ground.

use glam::{Affine3A, Vec3};
use godot::classes::{CollisionObject3D, Engine, PhysicsRayQueryParameters3D, ProjectSettings, Skeleton3D};
use godot::prelude::*;
use understudy_locomotion::Hit;

use super::body;
use crate::engine::character::descendants;
use crate::engine::{vector_from_engine, vector_to_engine};

pub(super) struct Ground {
    query: Gd<PhysicsRayQueryParameters3D>,
    /// Of a ray's result.
    keys: [Variant; 2],
    is_on_thread: bool,
}

impl Ground {
    /// The character's own body, and its hit boxes, are no ground.
    pub(super) fn new(skeleton: &Gd<Skeleton3D>) -> Self {
        // A character that is parented to a deck stands on it.
        let is_own = |body: &Gd<CollisionObject3D>| !body.is_class("StaticBody3D");
        let body = body::above::<CollisionObject3D>(skeleton).filter(is_own);
        let own = descendants::<CollisionObject3D>(&skeleton.clone().upcast()).into_iter().chain(body);
        let mut query = PhysicsRayQueryParameters3D::new_gd();
        query.set_exclude(&own.map(|own| own.get_rid()).collect::<Array<Rid>>());
        Self { query, keys: ["position", "normal"].map(|key| key.to_variant()), is_on_thread: physics_is_on_thread() }
    }

    /// Casts rays in the model's space. With `layers` 0, they hit nothing.
    pub(super) fn rays(
        &mut self,
        skeleton: &Gd<Skeleton3D>,
        model_to_world: Affine3A,
        layers: u32,
    ) -> impl FnMut(Vec3, Vec3) -> Option<Hit> + use<'_> {
        let may_ask = layers != 0 && (!self.is_on_thread || Engine::singleton().is_in_physics_frame());
        let (skeleton, mut space, world_to_model) = (skeleton.clone(), None, model_to_world.inverse());
        move |from, to| {
            let [from, to] = [from, to].map(|point| model_to_world.transform_point3(point));
            if !may_ask || !from.is_finite() || !to.is_finite() || from == to {
                return None;
            }
            // Most frames cast none.
            let space = space.get_or_insert_with(|| {
                self.query.set_collision_mask(layers);
                skeleton.get_world_3d()?.get_direct_space_state()
            });
            self.query.set_from(vector_to_engine(from));
            self.query.set_to(vector_to_engine(to));
            let hit = space.as_mut()?.intersect_ray(&self.query);
            let [position, normal] =
                self.keys.each_ref().map(|key| hit.get_or_nil(key).try_to().ok().map(vector_from_engine));
            Some(Hit {
                position: world_to_model.transform_point3(position?),
                normal: world_to_model.transform_vector3(normal?).try_normalize()?,
            })
        }
    }
}

pub(super) fn physics_is_on_thread() -> bool {
    ProjectSettings::singleton().get_setting("physics/3d/run_on_separate_thread").booleanize()
}
