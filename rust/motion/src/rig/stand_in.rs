//! Rigs whose limbs do not hang together: feet that are children of the root, or Rigify's bones exported on their own.
//!
//! The solver needs chains, so it works on a stand-in that has them, and poses pass between the two in model space.

use super::Rig;
use crate::humanoid::Words;
use crate::pose::LocalPose;
use crate::transform::Rigid;
use crate::{Bone, Error, Role, Skeleton, Transform};

/// Leg lengths by which a trip through model space may move a bone that stays put.
const ROUNDING: f32 = 1e-5;

#[derive(Clone, Debug)]
pub(super) struct StandIn {
    pub rig: Rig,
    /// By bone of the real rig, its index in the stand-in.
    places: Vec<usize>,
}

impl StandIn {
    /// None for a rig that needs none.
    pub(super) fn of(real: &Rig) -> Result<Option<Box<Self>>, Error> {
        let (skeleton, humanoid) = (&real.skeleton, &real.humanoid);
        let Err(as_it_is) = humanoid.check(skeleton) else { return Ok(None) };
        let mut parents: Vec<Option<usize>> = skeleton.bones().iter().map(|bone| bone.parent).collect();
        for (role, [bone, above]) in humanoid.loose(skeleton) {
            // A hand that hangs from the other arm is a mistake in the bone map.
            let belongs = |held: Role| std::iter::successors(role.parent(), |it| it.parent()).any(|it| it == held);
            if !skeleton.lineage(bone).skip(1).filter_map(|holder| humanoid.role_of(holder)).all(belongs) {
                return Err(as_it_is);
            }
            parents[bone] = Some(above);
        }
        for bone in (0..parents.len()).filter(|&bone| is_adrift(real, bone)) {
            let distance = |other: &usize| real.rest_offset(bone, *other).length();
            let body = humanoid.roles().filter(|found| !matches!(found.0, Role::Finger(..))).map(|found| found.1);
            parents[bone] = body.min_by(|one, other| distance(one).total_cmp(&distance(other)));
        }

        let in_world = |bone: usize| real.world_to_model.inverse() * real.rest_model[bone];
        let bones = parents.into_iter().enumerate().map(|(bone, parent)| {
            let local = parent.map_or(Rigid::IDENTITY, in_world).inverse() * in_world(bone);
            let rest = Transform { translation: local.position, rotation: local.rotation, ..Transform::IDENTITY };
            Bone { name: skeleton.bones()[bone].name.clone(), parent, rest }
        });
        let (skeleton, places) = Skeleton::sorted(bones.collect(), Transform::IDENTITY).map_err(|_| as_it_is)?;
        let humanoid = humanoid.reordered(&places);
        humanoid.check(&skeleton)?;
        Ok(Some(Box::new(Self { rig: Rig::with_roles(skeleton, humanoid)?, places })))
    }
}

/// A piece of flesh, such as a palm or a buttock, that was left beside the body with the limbs.
fn is_adrift(rig: &Rig, bone: usize) -> bool {
    let skeleton = &rig.skeleton;
    rig.parent(bone).is_none_or(|parent| skeleton.is_below(rig.hips(), parent))
        && !Words::of(&skeleton.bones()[bone].name).is_helper()
        && rig.humanoid.roles().all(|(_, part)| part != bone && !skeleton.is_below(part, bone))
}

impl Rig {
    /// The rig for the solver to work on.
    pub fn connected(&self) -> &Self {
        self.stand_in.as_ref().map_or(self, |stand_in| &stand_in.rig)
    }

    /// The index that `bone` has in the [`Self::connected`] rig.
    pub fn connected_bone(&self, bone: usize) -> usize {
        self.stand_in.as_ref().map_or(bone, |stand_in| stand_in.places[bone])
    }

    /// Each bone of the trunk and the limbs below the hips, with the one that it is joined to.
    pub(crate) fn body_segments(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let connected = self.connected();
        let real = |bone: usize| match &self.stand_in {
            Some(stand_in) => stand_in.places.iter().position(|&place| place == bone),
            None => Some(bone),
        };
        let below_hips = connected.body.iter().filter(|&&bone| connected.skeleton.is_below(bone, connected.hips()));
        below_hips.filter_map(move |&bone| real(bone).zip(real(connected.parent(bone)?)))
    }

    /// Turns a pose of this rig into one of the [`Self::connected`] rig.
    pub fn to_connected(&self, local: &mut LocalPose) {
        if let Some(StandIn { rig, places }) = self.stand_in.as_deref() {
            copy_in_model_space(local, self, rig, places.iter().copied().enumerate());
        }
    }

    /// The inverse of [`Self::to_connected`].
    pub fn to_real(&self, local: &mut LocalPose) {
        if let Some(StandIn { rig, places }) = self.stand_in.as_deref() {
            copy_in_model_space(local, rig, self, places.iter().copied().zip(0..));
        }
    }
}

/// `pairs` are the same bone's indices in `from` and in `to`.
fn copy_in_model_space(local: &mut LocalPose, from: &Rig, to: &Rig, pairs: impl Iterator<Item = (usize, usize)>) {
    let (given, mut model) = (from.model_pose(local), to.rest_model.clone());
    pairs.for_each(|(giver, taker)| model[taker] = given[giver]);
    for (bone, local) in local.iter_mut().enumerate() {
        *local = to.parent(bone).map_or(Rigid::IDENTITY, |parent| model[parent]).inverse() * model[bone];
        // Rounding would otherwise give every bone a position track.
        if local.position.distance(to.rest_local[bone].position) < ROUNDING * to.leg_length {
            local.position = to.rest_local[bone].position;
        }
    }
}
