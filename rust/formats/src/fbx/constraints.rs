//! Motion that a file leaves to its constraints, which only the tool that made them can evaluate.

use std::collections::BTreeSet;

use understudy_motion::{Rig, Skeleton};

use super::bone_index;
use super::keys::Keys;
use crate::Error;

/// Refuses a take in which a constraint would move a bone of the body that has no keys. Exporters keep constraints
/// after baking them, and put them on eyes and props, so most are harmless.
pub(super) fn check_are_baked(scene: &ufbx::Scene, takes: &[Keys], skeleton: &Skeleton) -> Result<(), Error> {
    let driven: Vec<_> = takes.iter().flat_map(|keys| driven_bones(scene, keys)).collect();
    let Some(Ok(rig)) = driven.first().map(|_| Rig::new(skeleton.clone())) else { return Ok(()) };
    let body: BTreeSet<usize> = rig.humanoid().roles().flat_map(|(_, bone)| skeleton.lineage(bone)).collect();
    match driven.into_iter().find(|(bone, _)| body.contains(bone)) {
        Some((bone, constraint)) => Err(Error::UnbakedConstraint {
            bone: skeleton.bones()[bone].name.clone(),
            constraint: constraint.element.name.to_string(),
        }),
        None => Ok(()),
    }
}

fn driven_bones<'a>(scene: &'a ufbx::Scene, keys: &Keys) -> Vec<(usize, &'a ufbx::Constraint)> {
    if keys.moving_curves.is_empty() {
        return Vec::new();
    }
    let is_baked = |node: &ufbx::Node| keys.nodes.get(&node.element.typed_id).is_some_and(|keys| keys.most_keys > 1);
    let active = scene.constraints.into_iter().filter(|constraint| constraint.active && constraint.weight > 0.0);
    let unbaked: Vec<(&ufbx::Node, &ufbx::Constraint)> = active
        .filter_map(|constraint| Some((constraint.node.as_deref().filter(|node| !is_baked(node))?, constraint)))
        .collect();
    // A driver may follow a constraint of its own.
    let followers: BTreeSet<u32> = unbaked.iter().map(|(node, _)| node.element.typed_id).collect();
    let movers = |node: Option<&ufbx::Node>| -> BTreeSet<u32> {
        let lineage = std::iter::successors(node, |node| node.parent.as_deref());
        let moving = lineage.filter(|node| keys.moves(node) || followers.contains(&node.element.typed_id));
        moving.map(|node| node.element.typed_id).collect()
    };
    let is_driven = |(node, constraint): &(&ufbx::Node, &ufbx::Constraint)| {
        let targets = constraint.targets.iter().filter(|target| target.weight > 0.0).map(|target| &*target.node);
        let carriers = movers(node.parent.as_deref());
        targets.chain(constraint.ik_effector.as_deref()).any(|driver| movers(Some(driver)) != carriers)
    };
    unbaked
        .into_iter()
        .filter(is_driven)
        .filter_map(|(node, constraint)| Some((bone_index(node)?, constraint)))
        .collect()
}
