//! Bones that are no part of the body, such as a weapon's, carried over by name.

use super::align;
use super::analyse::Analysis;
use crate::pose::Frames;
use crate::transform::Rigid;
use crate::{Error, Mismatch, Rig, Role};

/// A target bone that moves against the hand, or whatever holds it, as a source bone does.
pub(super) struct Prop {
    bone: usize,
    holder: usize,
    /// By frame, the bone as its holder sees it.
    grips: Vec<Rigid>,
}

impl Prop {
    /// None if the source has no bone called `from`: one mapping may serve a whole folder.
    pub(super) fn new(analysis: &Analysis, from: &str, target: &Rig, to: &str) -> Result<Option<Self>, Error> {
        let (source, is_mirrored) = (&analysis.rig, analysis.is_mirrored);
        let bone =
            target.skeleton().find_loosely(to).ok_or_else(|| Error::Mismatch(Mismatch::UnknownProp(to.into())))?;
        if target.humanoid().roles().any(|(_, part)| part == bone || target.skeleton().is_below(part, bone)) {
            return Err(Error::Mismatch(Mismatch::PropCarriesBody(to.into())));
        }
        let Some(giver) = source.skeleton().find_loosely(from) else { return Ok(None) };
        let held_by = |rig: &Rig, bone| rig.skeleton().lineage(bone).skip(1).find_map(|it| rig.humanoid().role_of(it));
        let role = held_by(target, bone).or(held_by(source, giver)).unwrap_or(Role::Hips);
        // A prop stays in the hand from which its bone hangs. If the source has it in the other, as it does once it
        // is mirrored, the grip is that hand's reflection.
        let is_in_other_hand = match held_by(source, giver).and_then(Role::side) {
            Some(side) => role.side() == Some(side.opposite()),
            None => is_mirrored && role.side().is_some(),
        };
        let source = if is_in_other_hand { &source.mirrored() } else { source };
        let as_seen = |bone: Rigid| if is_in_other_hand { bone.mirrored() } else { bone };
        let [source_holder, holder] = [source, target].map(|rig| rig.humanoid().nearest(role));
        let alignment = align::alignments(source, target).get(&role).copied().unwrap_or_default().conjugate();
        let scale = target.leg_length / source.leg_length;
        let (given_rest, mut rest) = (source.rest_model[giver], target.rest_model[bone]);
        // A bone that hangs from neither hand is free to change sides with the motion.
        if is_mirrored && held_by(target, bone).and_then(Role::side).is_none() {
            rest.position = rest.mirrored().position;
        }

        let grips = analysis.motion.poses().map(|pose| {
            // Where the prop is once its holder is put back at rest.
            let held = source.rest_model[source_holder]
                * as_seen(source.model_of(&pose, source_holder).inverse() * source.model_of(&pose, giver));
            let turn = alignment * held.rotation * given_rest.rotation.conjugate() * alignment.conjugate();
            let position = rest.position + alignment * (held.position - given_rest.position) * scale;
            target.rest_model[holder].inverse() * Rigid { rotation: turn * rest.rotation, position }
        });
        Ok(Some(Self { bone, holder, grips: grips.collect() }))
    }

    pub(super) fn attach(&self, target: &Rig, motion: &mut Frames) {
        for (pose, &grip) in motion.poses_mut().zip(&self.grips) {
            pose[self.bone] =
                target.parent_model_of(pose, self.bone).inverse() * target.model_of(pose, self.holder) * grip;
        }
    }
}
