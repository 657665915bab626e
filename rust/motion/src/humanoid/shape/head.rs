//! The head: up the middle from where the arms fork.

use glam::Vec3;

use super::{Figure, LimbPair};
use crate::Role;

/// No bone of a neck is longer than this share of the trunk.
const LONGEST_NECK: f32 = 0.35;
/// The top of a head is at least this share of the trunk above the shoulders, and its joint is not.
const LOWEST_CROWN: f32 = 0.47;
/// A bone that rises less than this share of the trunk, or of its own length, points into the face.
const LEAST_RISE: f32 = 0.02;
const LEAST_SLOPE: f32 = 0.5;
/// Merits, in trunks of height. A name outweighs any shape. A branch that goes on is likelier a neck than is a lone
/// prop on the back. A branch that stays below the shoulders is no neck.
const NAMED: f32 = 10.0;
const GOES_ON: f32 = 0.05;
const LEAST_MERIT: f32 = -0.1;

impl Figure<'_> {
    /// `trunk` runs from the hip joints to the shoulders.
    pub(super) fn head(&self, arms: &LimbPair, legs: &LimbPair, trunk: Vec3) -> Option<usize> {
        let chain = self.middle_chain(arms, legs, trunk);
        if let Some(named) = chain.iter().find(|&&bone| self.words(bone).suits(Role::Head)) {
            return Some(*named);
        }
        // The skull is where the chain fans out into a face, or before the long last bone to the crown.
        let height = |bone: usize| (self.positions[bone] - self.middle(arms.upper)).dot(trunk) / trunk.length_squared();
        let is_skull = |at: usize| {
            let Some(&next) = chain.get(at + 1) else { return true };
            let is_past_neck = at > 0 && self.children[next].is_empty();
            let rise = height(next) - height(chain[at]);
            let is_face = rise < LEAST_RISE || rise * trunk.length() < LEAST_SLOPE * self.length(next);
            (at > 0 && (is_face || self.children[chain[at]].len() > 1))
                || self.children[chain[at]].len() > 2
                || self.words(next).is_helper()
                || self.length(next) > LONGEST_NECK * trunk.length()
                || (is_past_neck && height(next) > LOWEST_CROWN)
        };
        let is_below_shoulders = |at: usize| at + 1 < chain.len() && height(chain[at]) < 0.0;
        (0..chain.len()).find(|&at| is_skull(at) && !is_below_shoulders(at)).map(|at| chain[at])
    }

    /// From each bone to the child that leads furthest up the middle of the body.
    fn middle_chain(&self, arms: &LimbPair, legs: &LimbPair, trunk: Vec3) -> Vec<usize> {
        let (base, across) = (self.middle(arms.upper), self.across(arms.upper).normalize_or_zero());
        let mut merits: Vec<f32> = (0..self.positions.len())
            .map(|bone| {
                let offset = (self.positions[bone] - base) / trunk.length();
                let is_named = self.words(bone).suits(Role::Head) || self.words(bone).suits(Role::Neck);
                offset.dot(trunk.normalize()) - offset.dot(across).abs() + if is_named { NAMED } else { 0.0 }
            })
            .collect();
        for bone in (0..merits.len()).rev() {
            let below = self.children[bone].iter().map(|&child| merits[child]);
            merits[bone] = below.fold(merits[bone], |best, merit| best.max(merit + GOES_ON));
        }
        let limbs: Vec<usize> = [arms.upper, legs.upper].concat();
        let is_free = |bone: &usize| !limbs.iter().any(|&limb| self.skeleton.lineage(limb).any(|above| above == *bone));
        let next = |bone: &usize| {
            let children = self.children[*bone].iter().copied().filter(is_free);
            children
                .filter(|&child| merits[child] > LEAST_MERIT)
                .max_by(|&one, &other| merits[one].total_cmp(&merits[other]))
        };
        std::iter::successors(next(&arms.fork), next).collect()
    }
}
