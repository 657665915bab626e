//! Files that hold several humanoids, such as both sides of a fight.

use super::contents::Source;
use super::takes;
use crate::humanoid::Words;
use crate::{Bone, BoneMap, Clip, Humanoid, Role, Side, Skeleton, Track, Warning, limits};

/// Thigh lengths between two pairs of hips. A figure that is never further from another is its control rig, or a copy.
const APART: f32 = 0.5;

/// A source for each figure, with `first`'s first. Empty if that is the only one.
pub(super) fn split(source: &Source, first: &Humanoid) -> Vec<Source> {
    let mut figures = vec![first.clone()];
    let mut taken = body(&source.skeleton, first);
    let required = Role::all().filter(|role| role.is_required()).count();
    for _ in 0..limits::FIGURES {
        let left: Vec<usize> = (0..taken.len()).filter(|&bone| !taken[bone]).collect();
        let found = (left.len() >= required).then(|| only(source, &left)?.humanoid(&BoneMap::new()).ok()).flatten();
        let Some(found) = found.filter(Humanoid::is_sure).map(|found| found.reordered(&left)) else { break };
        taken.iter_mut().zip(body(&source.skeleton, &found)).for_each(|(taken, is_its)| *taken |= is_its);
        let is_control = Words::of(&source.skeleton.bones()[found.bone(Role::Hips)].name).is_helper();
        if !is_control && figures.iter().all(|other| are_ever_apart(source, other, &found)) {
            figures.push(found);
        }
    }
    if figures.len() == 1 {
        return Vec::new();
    }
    let alone = |figure: &Humanoid| {
        let own = body(&source.skeleton, figure);
        only(source, &(0..own.len()).filter(|&bone| own[bone] || !taken[bone]).collect::<Vec<_>>())
    };
    let mut sources: Vec<Source> = figures.iter().take(limits::FIGURES).filter_map(alone).collect();
    if let Some(first) = sources.first_mut().filter(|_| figures.len() > limits::FIGURES) {
        first.warnings.push(Warning::TooManyFigures);
    }
    sources
}

/// By bone, whether it is part of the figure or hangs from it.
fn body(skeleton: &Skeleton, figure: &Humanoid) -> Vec<bool> {
    let mut is_part = vec![false; skeleton.bones().len()];
    figure.roles().filter(|(role, _)| role.is_required()).for_each(|(_, bone)| is_part[bone] = true);
    for (bone, own) in skeleton.bones().iter().enumerate() {
        is_part[bone] |= own.parent.is_some_and(|parent| is_part[parent]);
    }
    is_part
}

fn are_ever_apart(source: &Source, one: &Humanoid, other: &Humanoid) -> bool {
    takes::survey(&source.takes, &source.skeleton).any(|pose| {
        let world = source.skeleton.world_matrices(&pose);
        let at = |figure: &Humanoid, role: fn(Side) -> Role| world[figure.bone(role(Side::Left))].w_axis;
        let hip = at(one, Role::UpperLeg);
        hip.distance(at(other, Role::UpperLeg)) > APART * hip.distance(at(one, Role::LowerLeg))
    })
}

/// The source with only the bones that are `kept`, in ascending order.
fn only(source: &Source, kept: &[usize]) -> Option<Source> {
    let place = |bone: usize| kept.binary_search(&bone).ok();
    let bones = kept.iter().map(|&bone| &source.skeleton.bones()[bone]);
    let bones = bones.map(|bone| Bone { parent: bone.parent.and_then(place), ..bone.clone() }).collect();
    let takes = source.takes.iter().map(|take| {
        let tracks = take.tracks.iter().filter_map(|track| Some(Track { bone: place(track.bone)?, ..track.clone() }));
        Clip::new(&take.name, take.duration, take.frame_rate, tracks.collect())
    });
    let mut part = Source::new(Skeleton::new(bones, source.skeleton.placement()).ok()?, takes.collect());
    part.bind_pose = source.bind_pose.as_ref().map(|pose| kept.iter().map(|&bone| pose[bone]).collect());
    part.skin = source.skin.renumbered(place);
    part.warnings.clone_from(&source.warnings);
    part.declared_roles =
        source.declared_roles.iter().filter_map(|(&role, &bone)| Some((role, place(bone)?))).collect();
    Some(part)
}
