//! A character's bones by role, so that a game's scripts need no rig's names.

use glam::Affine3A;
use godot::classes::{AnimationNode, BoneAttachment3D};
use godot::prelude::*;
use understudy_catalog::layers::Mask;
use understudy_motion::{Rig, Role};

use super::state::Catalog;
use crate::engine::affine_to_engine;
use crate::engine::puppet::Puppet;
use crate::problem::Problem;

/// The child of a role's `BoneAttachment3D` that is in its frame.
const GRIP: &str = "Grip";

impl Catalog {
    pub(crate) fn puppet(&self) -> Result<Puppet, Problem> {
        self.skeleton().and_then(|(skeleton, target)| Puppet::new(&skeleton, target))
    }

    pub(super) fn bone(&self, role: Role) -> Result<Option<i32>, Problem> {
        let puppet = self.puppet()?;
        Ok(puppet.rig().humanoid().get(role).and_then(|bone| puppet.index(bone)))
    }

    pub(super) fn attach(&self, mut node: Gd<Node3D>, role: Role) -> Result<(), Problem> {
        let (puppet, (mut skeleton, _)) = (self.puppet()?, self.skeleton()?);
        if node.instance_id() == skeleton.instance_id() || node.is_ancestor_of(&skeleton) {
            return Err(Problem::AttachedToItself);
        }
        let name = format!("{role}Attachment");
        let grip = match skeleton.get_node_or_null(&format!("{name}/{GRIP}")) {
            Some(grip) => grip,
            None => {
                let (bone, grip_to_bone) = grip_on_bone(&puppet, role).ok_or(Problem::RoleLacking(role))?;
                let (mut attachment, mut grip) = (BoneAttachment3D::new_alloc(), Node3D::new_alloc());
                attachment.set_name(&name);
                attachment.set_bone_name(&skeleton.get_bone_name(bone));
                grip.set_name(GRIP);
                grip.set_transform(affine_to_engine(grip_to_bone));
                attachment.add_child(&grip);
                skeleton.add_child(&attachment);
                grip.upcast()
            }
        };
        match node.get_parent() {
            Some(_) => node.reparent_ex(&grip).keep_global_transform(false).done(),
            None => grip.clone().add_child(&node),
        }
        Ok(())
    }

    pub(super) fn set_filter(&self, mut node: Gd<AnimationNode>, mask: &Mask) -> Result<(), Problem> {
        let (_, target) = self.skeleton()?;
        let character = &target.character;
        let selected = mask.select(&character.skeleton, target.rig().ok().map(Rig::humanoid))?;
        for (bone, is_selected) in character.skeleton.bones().iter().zip(selected) {
            node.set_filter_path(&format!("{}:{}", character.path, bone.name), is_selected);
        }
        node.set_filter_enabled(true);
        Ok(())
    }
}

/// The grip is in metres, whatever the skeleton's unit. A hand that the character lacks is on its forearm.
fn grip_on_bone(puppet: &Puppet, role: Role) -> Option<(i32, Affine3A)> {
    let (rig, skeleton) = (puppet.rig(), puppet.rig().skeleton());
    let (bone, index) =
        skeleton.lineage(rig.humanoid().get(role)?).find_map(|bone| Some((bone, puppet.index(bone)?)))?;
    let (grip, to_world) = (rig.grip(role)?, rig.world_to_model().inverse());
    let grip_to_world = Affine3A::from_rotation_translation((to_world * grip).rotation, (to_world * grip).position);
    Some((index, Affine3A::from_mat4(skeleton.world_matrices(&skeleton.rest_pose())[bone]).inverse() * grip_to_world))
}
