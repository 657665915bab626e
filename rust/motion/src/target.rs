//! A character's skeleton as a rig that can take motion.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::{BoneMap, Error, Humanoid, Rig, Role, Side, Skeleton, Warning, humanoid, source};

/// Leg lengths by which one foot is ahead of the other, or above it, in a stance.
const STAGGERED: f32 = 0.12;
/// Radians by which the hips and the shoulders are turned from each other in a stance.
const BLADED: f32 = 0.2;

impl Rig {
    pub fn new(skeleton: Skeleton) -> Result<Self, Error> {
        Self::with_bone_map(skeleton, &BoneMap::new())
    }

    /// The roles that `chosen` leaves out are found as usual.
    ///
    /// The rig's own skeleton has the same bones at the same indices. It rests in a neutral pose if `skeleton` rests
    /// in a stance, and has a bone more at each wrist if `skeleton` has no hands.
    pub fn with_bone_map(skeleton: Skeleton, chosen: &BoneMap) -> Result<Self, Error> {
        let own_bones = skeleton.bones().len();
        let skeleton = humanoid::with_wrists(skeleton)?;
        let humanoid = Humanoid::find(&skeleton, &BTreeMap::new(), chosen)?;
        let mut rig = Self::with_roles(skeleton, humanoid)?;
        if chosen.is_empty() {
            rig.check_is_biped()?;
        }
        if is_in_a_stance(&rig) {
            rig = source::stood_at_ease(&rig)?;
            rig.was_in_a_stance = true;
        }
        rig.added_bones = rig.skeleton().bones().len() - own_bones;
        Ok(rig)
    }

    /// What was guessed of a target, for the user to check.
    pub fn warnings(&self) -> Vec<Warning> {
        self.humanoid().warning().into_iter().chain(self.was_in_a_stance.then_some(Warning::StanceUndone)).collect()
    }
}

/// A hunch or bent knees may be the character's build, but no build has one foot forward or a twisted waist.
fn is_in_a_stance(rig: &Rig) -> bool {
    let across = |role: fn(Side) -> Role| {
        let [left, right] = Side::BOTH.map(|side| rig.humanoid().bone(role(side)));
        rig.rest_offset(right, left)
    };
    let (feet, hips, shoulders) = (across(Role::Foot), across(Role::UpperLeg), across(Role::UpperArm));
    feet.reject_from(Vec3::X).length() > STAGGERED * rig.leg_length
        || hips.with_y(0.0).angle_between(shoulders.with_y(0.0)) > BLADED
}
