use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use godot::classes::notify::Node3DNotification;
use godot::classes::skeleton_3d::ModifierCallbackModeProcess;
use godot::classes::{BoneMap, CharacterBody3D, Engine, ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use understudy_catalog::Character;
use understudy_locomotion::{Placement, Plans};
use understudy_motion::{Role, Side};

use super::body;
use super::ground::{Ground, physics_is_on_thread};
use crate::catalog::registry;
use crate::csharp;
use crate::engine::puppet::Puppet;
use crate::engine::{Link, bone_map, character, describe, report_warning};
use crate::problem::Problem;

/// Puts a humanoid's feet on slopes and stairs, lowers its hips to let them reach, and holds a planted foot still.
///
/// Add it to the [Skeleton3D]. It finds the legs itself, and works under a [Locomotion], an [AnimationPlayer] or an
/// [AnimationTree]. It lets go while the [CharacterBody3D] above it is in the air, and where it finds no ground.
#[derive(GodotClass)]
#[class(base = SkeletonModifier3D, tool, init)]
pub(super) struct FootPlacement {
    base: Base<SkeletonModifier3D>,
    /// The physics layers of the ground. The character's own body never counts.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: u32,
    /// Keeps a foot where it came down, and takes a step when the body turns or drifts away. A [Locomotion] always does.
    #[export]
    #[init(val = true)]
    lock_feet: bool,
    /// Roles for the skeleton, if its legs are found wrongly. Under a [Locomotion], the catalog's count.
    #[export]
    #[var(set = set_bone_map)]
    bone_map: Option<Gd<BoneMap>>,
    /// None until the skeleton has been looked at, and then None inside if it has no legs.
    legs: Option<Option<Legs>>,
    guidance: Option<Guidance>,
}

struct Legs {
    puppet: Puppet,
    /// Those that it reads and writes.
    bones: Vec<usize>,
    placement: Placement,
    /// As of its last update.
    model_to_world: Affine3A,
    ground: Ground,
    body: Link<CharacterBody3D>,
}

/// What a `Locomotion` has said of the pose that it made.
struct Guidance {
    plans: Plans,
    on_floor: bool,
    /// Once the left thigh is otherwise, something else has posed the legs.
    thigh: Option<Quaternion>,
}

#[godot_api]
impl FootPlacement {
    #[func]
    fn set_bone_map(&mut self, map: Option<Gd<BoneMap>>) {
        (self.bone_map, self.legs) = (map, None);
        self.base_mut().update_configuration_warnings();
    }

    /// The C# class calls it too.
    #[func]
    fn _place_feet(&mut self, delta: f64) {
        let known = self.legs.iter().flatten().find_map(|legs| legs.puppet.skeleton.get());
        let Some(mut skeleton) = known.or_else(|| self.skeleton().filter(|_| !Engine::singleton().is_editor_hint()))
        else {
            return;
        };
        if self.legs.is_none() {
            let puppet =
                self.find_puppet().inspect_err(|problem| report_warning(&describe(&self.to_gd().upcast()), problem));
            self.legs = Some(puppet.ok().map(|puppet| Legs::new(puppet, &skeleton)));
        }
        let Some(Some(Legs { puppet, bones, placement, model_to_world, ground, body })) = &mut self.legs else {
            return;
        };
        let (body, guidance) = (body.get(), self.guidance.as_ref().filter(|it| it.thigh == thigh(puppet, &skeleton)));
        let on_floor = guidance.map_or_else(|| body.as_ref().is_none_or(body::is_on_floor), |it| it.on_floor);

        *model_to_world = puppet.model_to_world(&mut skeleton);
        let whereabouts = body::whereabouts(*model_to_world, body.as_ref());
        // Going down stairs, a body is off the floor for a moment at each, and the feet must not let go.
        let is_grounded = on_floor || guidance.is_some_and(|it| !it.plans.are_free());
        let rays =
            ground.rays(&skeleton, whereabouts.model_to_world, if is_grounded { self.collision_mask } else { 0 });
        let (rig, now) = (puppet.rig().connected(), (&whereabouts, delta as f32));
        let Some(guidance) = guidance else {
            let locks = self.lock_feet && on_floor;
            return puppet.edit(&mut skeleton, bones, |pose| placement.place(rig, now, locks, rays, pose));
        };
        if placement.follow(now, guidance.plans, rays) {
            puppet.edit(&mut skeleton, bones, |pose| placement.reach(rig, pose));
        }
    }
}

impl FootPlacement {
    /// The plans are in the model space of that `puppet`.
    pub(super) fn follow(&mut self, puppet: &Puppet, skeleton: &Gd<Skeleton3D>, plans: Plans, on_floor: bool) {
        if !self.legs.iter().flatten().any(|legs| Arc::ptr_eq(&legs.puppet.target, &puppet.target)) {
            self.legs = Some(Some(Legs::new(puppet.clone(), skeleton)));
        }
        self.guidance = Some(Guidance { plans, on_floor, thigh: thigh(puppet, skeleton) });
    }

    /// Where a foot comes down that the flat floor has at `point`. Both are in the world.
    pub(super) fn on_ground(&self, side: Side, point: Vec3) -> Vec3 {
        let Some(Some(legs)) = self.legs.as_ref().filter(|_| self.base().is_active()) else { return point };
        let on_floor = legs.model_to_world.inverse().transform_point3(point).with_y(0.0);
        legs.model_to_world.transform_point3(on_floor + legs.placement.shift(side))
    }

    /// One that C# has made is the child of another modifier.
    fn skeleton(&self) -> Option<Gd<Skeleton3D>> {
        self.base()
            .get_skeleton()
            .or_else(|| self.base().get_parent()?.try_cast::<SkeletonModifier3D>().ok()?.get_skeleton())
    }

    fn find_puppet(&self) -> Result<Puppet, Problem> {
        let skeleton = self.skeleton().ok_or(Problem::NoParentSkeleton)?;
        let roles = self.bone_map.as_ref().map(bone_map::from_resource).unwrap_or_default();
        let character = Character { roles, outfit: 0, ..character::of_node(&skeleton.clone().upcast(), &skeleton)? };
        Puppet::new(&skeleton, registry::project()?.store.target(character))
    }
}

fn thigh(puppet: &Puppet, skeleton: &Gd<Skeleton3D>) -> Option<Quaternion> {
    puppet
        .index(puppet.rig().humanoid().bone(Role::UpperLeg(Side::Left)))
        .map(|bone| skeleton.get_bone_pose_rotation(bone))
}

impl Legs {
    fn new(puppet: Puppet, skeleton: &Gd<Skeleton3D>) -> Self {
        let rig = puppet.rig();
        let ends = Side::BOTH.map(|side| rig.humanoid().nearest(Role::Toes(side)));
        // Where the limbs do not hang together, lowering the hips moves bones all over the skeleton.
        let bones: BTreeSet<usize> = match std::ptr::eq(rig, rig.connected()) {
            true => ends.into_iter().flat_map(|end| rig.skeleton().lineage(end)).collect(),
            false => (0..rig.skeleton().bones().len()).collect(),
        };
        let (placement, body) = (Placement::new(rig.connected()), Link::to(body::above(skeleton).as_ref()));
        let model_to_world = puppet.model_to_world(&mut skeleton.clone());
        Self {
            bones: bones.into_iter().collect(),
            placement,
            model_to_world,
            ground: Ground::new(skeleton),
            body,
            puppet,
        }
    }
}

#[godot_api]
impl ISkeletonModifier3D for FootPlacement {
    fn process_modification_with_delta(&mut self, delta: f64) {
        self._place_feet(delta);
    }

    fn skeleton_changed(&mut self, _old: Option<Gd<Skeleton3D>>, _new: Option<Gd<Skeleton3D>>) {
        (self.legs, self.guidance) = (None, None);
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        if csharp::is_time_to_attach(i32::from(what).into()) {
            csharp::attach_script(self.base_mut());
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_in_ticks =
            |it: Gd<Skeleton3D>| it.get_modifier_callback_mode_process() != ModifierCallbackModeProcess::IDLE;
        let is_blind = physics_is_on_thread() && !self.base().get_skeleton().is_some_and(is_in_ticks);
        let problems = self.find_puppet().err().into_iter().chain(is_blind.then_some(Problem::PhysicsOnThread));
        problems.map(|problem| GString::from(&problem.as_sentence())).collect()
    }
}
