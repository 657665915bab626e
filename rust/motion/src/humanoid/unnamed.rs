//! The roles that a family's names leave open, found from those around them.

use super::shape::Figure;
use super::{Evidence, Humanoid, Words};
use crate::{Role, Side, Skeleton};

/// Trunk lengths by which a spine curves away from the line between the hips and the neck, at most.
const SPINE_CURVE: f32 = 0.35;

impl Humanoid {
    /// The bone that the legs turn with. Character Creator and Daz have one below the hips, which may be keyed. A Biped's
    /// thighs may hang from its spine, and yet stay with its hips.
    pub(crate) fn pelvis(&self, skeleton: &Skeleton) -> usize {
        let (hips, [left, right]) = (self.bone(Role::Hips), Side::BOTH.map(|side| self.bone(Role::UpperLeg(side))));
        let holds_both = |&bone: &usize| skeleton.is_below(right, bone) && skeleton.is_below(bone, hips);
        let is_no_spine = |&bone: &usize| !Words::of(&skeleton.bones()[bone].name).suits(Role::Spine);
        skeleton.lineage(left).filter(holds_both).find(is_no_spine).unwrap_or(hips)
    }

    /// Names the first, middle and last of the bones that lead from the hips to the neck and the arms.
    pub(super) fn add_spine(&mut self, skeleton: &Skeleton) {
        let spine = [Role::Spine, Role::Chest, Role::UpperChest];
        let (hips, evidence) = self.roles[&Role::Hips];
        let arm = self.bone(Role::UpperArm(Side::Left));
        let neck = self.get(Role::Neck).unwrap_or(self.bone(Role::Head));
        let mut chain = skeleton.between(hips, neck);
        let pelvis = self.pelvis(skeleton);
        chain.retain(|&bone| bone != pelvis && !skeleton.is_below(pelvis, bone));
        if chain.is_empty() {
            chain = self.loose_spine(skeleton, neck);
        } else if chain.iter().any(|&bone| skeleton.is_below(arm, bone)) {
            chain.retain(|&bone| skeleton.is_below(arm, bone));
        }
        // assimp splits an FBX joint into a node for each of its pivots and pre-rotations.
        chain.retain(|&bone| !skeleton.bones()[bone].name.contains("$AssimpFbx$"));
        if chain.len() > 3 {
            chain = vec![chain[0], chain[chain.len() / 2], chain[chain.len() - 1]];
        }
        // Where some are given, the others must keep their order with those.
        let given: Vec<(Role, usize)> = self.roles().filter(|found| spine.contains(&found.0)).collect();
        for (role, bone) in spine.into_iter().zip(chain) {
            if given.iter().all(|&(other, its_bone)| role != other && role.cmp(&other) == bone.cmp(&its_bone)) {
                self.roles.insert(role, (bone, evidence.min(Evidence::Family)));
            }
        }
    }

    /// In a flattened hierarchy: the bones that are called a spine and lie between the hips and `neck`, from below.
    fn loose_spine(&self, skeleton: &Skeleton, neck: usize) -> Vec<usize> {
        let positions = skeleton.rest_positions();
        let (base, trunk) = (positions[self.bone(Role::Hips)], positions[neck] - positions[self.bone(Role::Hips)]);
        let along = |bone: usize| (positions[bone] - base).dot(trunk) / trunk.length_squared();
        let is_spine = |&bone: &usize| {
            let words = Words::of(&skeleton.bones()[bone].name);
            words.suits(Role::Spine)
                && !words.is_helper()
                && self.role_of(bone).is_none()
                && !skeleton.is_below(self.bone(Role::Hips), bone)
                && (-0.1..1.0).contains(&along(bone))
                && (positions[bone] - base).reject_from(trunk).length() < SPINE_CURVE * trunk.length()
        };
        let mut chain: Vec<usize> = (0..positions.len()).filter(is_spine).collect();
        chain.sort_by(|&one, &other| along(one).total_cmp(&along(other)));
        chain
    }

    /// On a figure without hands, the tip of the forearm serves.
    pub(super) fn add_hands(&mut self, skeleton: &Skeleton) {
        for side in Side::BOTH {
            let tip = self.get(Role::LowerArm(side)).and_then(|forearm| {
                let children: Vec<usize> = skeleton.children(forearm).collect();
                Some(*children.first()?).filter(|&tip| children.len() == 1 && skeleton.children(tip).count() == 0)
            });
            if let Some(tip) = tip {
                self.roles.entry(Role::Hand(side)).or_insert((tip, Evidence::NameAndShape));
            }
        }
    }

    pub(super) fn add_toes(&mut self, figure: &Figure, side: Side) {
        if let Some(toes) = figure.named_toes(side, self.bone(Role::Foot(side))) {
            self.roles.entry(Role::Toes(side)).or_insert((toes, Evidence::NameAndShape));
        }
    }

    /// Where the names gave some fingers, another needs a name of its own too, as "Pinky" is beside "Index".
    pub(super) fn add_fingers(&mut self, figure: &Figure, side: Side) {
        let is_its_finger = |role: &Role| matches!(*role, Role::Finger(on, ..) if on == side);
        let named =
            self.roles.iter().filter(|(role, found)| is_its_finger(role) && found.1 != Evidence::Chosen).count();
        if named == 0 {
            self.roles.extend(figure.fingers(side, self.bone(Role::Hand(side))));
        } else if named < Role::all().filter(is_its_finger).count() {
            let has = |finger| {
                self.roles.keys().any(|role| matches!(*role, Role::Finger(on, it, _) if (on, it) == (side, finger)))
            };
            let mut more = figure.fingers(side, self.bone(Role::Hand(side)));
            more.retain(|role, &mut (bone, evidence)| {
                matches!(*role, Role::Finger(_, finger, _) if !has(finger))
                    && evidence == Evidence::NameAndShape
                    && self.role_of(bone).is_none()
            });
            self.roles.extend(more);
        }
    }
}
