//! A clip that plays once, over whatever else the character does.

use glam::Quat;
use understudy_motion::pose::{LocalPose, Rigid};
use understudy_motion::{Clip, Error, Rig, Side};

use crate::moves::{Reel, between};

/// An action's claim on one bone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layering {
    /// From 0 to 1.
    pub weight: f32,
    /// Whether it faces as in its own clip, however its parent swings.
    pub is_in_model_space: bool,
}

pub struct Action {
    pub(crate) reel: Reel,
    /// By bone of the connected rig.
    layering: Vec<Layering>,
    /// Then the feet are the action's, and so is the travel.
    pub(crate) has_legs: bool,
}

impl Action {
    /// `layering` is by bone of `rig`, which `clip` is keyed on.
    pub fn new(clip: &Clip, rig: &Rig, layering: &[Layering]) -> Result<Self, Error> {
        let mut connected = layering.to_vec();
        layering.iter().enumerate().for_each(|(bone, &own)| connected[rig.connected_bone(bone)] = own);
        let has_legs = Side::BOTH.iter().all(|&side| layering[rig.leg_chain(side).upper].weight > 0.5);
        Ok(Self { reel: Reel::new(clip, rig)?, layering: connected, has_legs })
    }

    pub(crate) fn lay_over(&self, rig: &Rig, time: f32, pose: &mut LocalPose) {
        let own: LocalPose = self.reel.bones_at(time).collect();
        for (bone, claim) in self.layering.iter().enumerate().filter(|(_, claim)| claim.weight > 0.0) {
            let mut wanted = own[bone];
            if claim.is_in_model_space {
                let parent = rig.skeleton().bones()[bone].parent.map_or(Quat::IDENTITY, |it| rig.rotation_of(pose, it));
                wanted = Rigid { rotation: parent.conjugate() * rig.rotation_of(&own, bone), ..wanted };
            }
            pose[bone] = between(pose[bone], wanted, claim.weight);
        }
    }
}
