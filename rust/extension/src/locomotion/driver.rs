//! An animator, wired to a skeleton.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use godot::classes::{CharacterBody3D, Skeleton3D};
use godot::prelude::*;
use understudy_catalog::layers::Mask;
use understudy_locomotion::{Animator, Event, Input, Kind, State};
use understudy_motion::Side;

use super::body;
use super::clips::{Learnt, Sorted};
use super::foot_placement::FootPlacement;
use crate::catalog::{Catalog, Playable};
use crate::engine::character::descendants;
use crate::engine::puppet::Puppet;
use crate::engine::{Link, affine_from_engine};
use crate::problem::Problem;

/// What the node says of one frame.
pub(super) struct Frame {
    pub seconds: f32,
    pub velocity: Vec3,
    pub on_floor: bool,
    pub blend_time: f32,
    pub influence: f32,
    pub body: Option<Gd<CharacterBody3D>>,
}

pub(super) struct Driver {
    pub animator: Animator,
    puppet: Puppet,
    actions: HashMap<Arc<str>, Learnt>,
    /// By bone, whether the node's mask has it.
    masked: Vec<bool>,
    /// Those of them that some clip keys. A face or a tail is left to other players.
    bones: Vec<usize>,
    placement: Link<FootPlacement>,
    /// The skeleton's, when it was last searched for one.
    child_count: i32,
    /// Since it was last taken, in the model's axes as they were then.
    root_motion: Affine3A,
}

impl Driver {
    pub(super) fn new(puppet: Puppet, sorted: &Sorted, mask: &Mask) -> Result<Self, Problem> {
        let rig = puppet.rig();
        let masked = mask.select(rig.skeleton(), Some(rig.humanoid()))?;
        let body: Vec<usize> = rig.humanoid().roles().flat_map(|(_, bone)| rig.skeleton().lineage(bone)).collect();
        let mut driver = Self {
            animator: Animator::new(sorted.moves.clone()),
            actions: HashMap::new(),
            bones: Vec::new(),
            placement: Link::default(),
            child_count: 0,
            root_motion: Affine3A::IDENTITY,
            masked,
            puppet,
        };
        let used = sorted.clips.iter().filter(|(_, kind, _)| *kind != Kind::Unused);
        driver.take_over(body.into_iter().chain(used.flat_map(|(_, _, playable)| keyed_bones(playable))));
        Ok(driver)
    }

    fn take_over(&mut self, bones: impl Iterator<Item = usize>) {
        self.bones.extend(bones.filter(|&bone| self.masked[bone]));
        self.bones.sort_unstable();
        self.bones.dedup();
    }

    pub(super) fn learn(&mut self, catalog: &Catalog, name: &Arc<str>) -> Result<(), Problem> {
        if !self.actions.contains_key(name) {
            let learnt = Learnt::new(catalog, &self.puppet, name)?;
            self.take_over(keyed_bones(&learnt.playable));
            self.animator.teach(name.clone(), learnt.action.clone());
            self.actions.insert(name.clone(), learnt);
        }
        Ok(())
    }

    pub(super) fn restore(&mut self, catalog: &Catalog, state: State) -> Result<(), Problem> {
        state.actions().try_for_each(|name| self.learn(catalog, name))?;
        self.animator.restore(state);
        self.root_motion = Affine3A::IDENTITY;
        Ok(())
    }

    pub(super) fn action(&self) -> Option<&str> {
        Some(&self.actions.get(&self.animator.action()?.0)?.reference)
    }

    /// Poses the skeleton. Footsteps are in the world.
    pub(super) fn advance(&mut self, catalog: &Catalog, frame: Frame) -> Vec<Event> {
        let Some(mut skeleton) = self.puppet.skeleton.get().filter(|it| it.is_inside_tree()) else { return Vec::new() };
        let Frame { seconds, velocity, on_floor, blend_time, influence, body } = frame;
        let whereabouts = body::whereabouts(self.puppet.model_to_world(&mut skeleton), body.as_ref());
        if let Some((learnt, time)) =
            self.animator.action().and_then(|(name, time)| Some((self.actions.get(&name)?, time)))
        {
            learnt.call_methods(|| catalog.root(), time..time + seconds);
        }
        let mut events = Vec::new();
        self.animator.update(&Input { seconds, whereabouts, velocity, on_floor, blend_time }, &mut events);
        let step = self.animator.root_step();
        self.root_motion *= Affine3A::from_rotation_translation(step.rotation, step.position);
        if influence > 0.0 {
            self.puppet.write(&mut skeleton, self.animator.pose().clone(), &self.bones, influence);
        }

        let mut placement = self.placement(&skeleton);
        let thigh = self.puppet.rig().leg_chain(Side::Left).upper;
        if let Some((placement, plans)) =
            placement.as_mut().zip(self.animator.plans().filter(|_| influence >= 1.0 && self.masked[thigh]))
        {
            placement.bind_mut().follow(&self.puppet, &skeleton, plans, on_floor);
        }
        for event in &mut events {
            if let Event::Footstep { side, position } = event {
                let point = whereabouts.model_to_world.transform_point3(*position);
                *position = placement.as_ref().map_or(point, |placement| placement.bind().on_ground(*side, point));
            }
        }
        events
    }

    fn placement(&mut self, skeleton: &Gd<Skeleton3D>) -> Option<Gd<FootPlacement>> {
        if std::mem::replace(&mut self.child_count, skeleton.get_child_count()) != self.child_count {
            self.placement = Link::to(descendants(&skeleton.clone().upcast()).first());
        }
        self.placement.get()
    }

    /// False once the skeleton is on its way out.
    pub(super) fn has_skeleton(&self) -> bool {
        self.puppet.skeleton.get().is_some_and(|it| it.is_inside_tree())
    }

    pub(super) fn has_root_motion(&self) -> bool {
        self.root_motion != Affine3A::IDENTITY
    }

    /// What to multiply the `character`'s transform by. None if there has been none since the last call.
    pub(super) fn take_root_motion(&mut self, character: &Gd<Node3D>) -> Option<Affine3A> {
        let step = Some(std::mem::take(&mut self.root_motion)).filter(|&step| step != Affine3A::IDENTITY)?;
        let skeleton = self.puppet.skeleton.get().filter(|it| it.is_inside_tree() && character.is_inside_tree())?;
        let [skeleton, character] =
            [skeleton.get_global_transform(), character.get_global_transform()].map(affine_from_engine);
        let model_to_character = character.inverse() * skeleton * self.puppet.model_to_skeleton;
        Some(model_to_character * step * model_to_character.inverse()).filter(Affine3A::is_finite)
    }
}

fn keyed_bones(playable: &Playable) -> impl Iterator<Item = usize> {
    playable.stored.clip.tracks.iter().map(|track| track.bone)
}
