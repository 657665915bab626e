//! Finding a body in a skeleton whose names match no family.
//!
//! Bone lengths say the most, since they hold in any pose. Directions settle what lengths cannot, and names only
//! tip the balance.

mod fingers;
mod head;
mod limbs;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use glam::Vec3;

use self::limbs::LimbPair;
use super::{Evidence, Words};
use crate::{Deformity, Error, Role, Side, Skeleton};

/// Degrees between trunk and legs beyond which a body is on all fours.
const MOST_STOOP: f32 = 60.0;
/// In leg lengths, from a stilt-walker's to a chibi's.
const TRUNK_LENGTHS: std::ops::Range<f32> = 0.25..4.0;
const ARM_LENGTHS: std::ops::Range<f32> = 0.3..3.0;
/// What an upright body adds to its limbs' scores, so that a foot's controls do not pass for legs.
const UPRIGHT: f32 = 0.6;
/// Leg lengths by which toes and knees lead: clearly enough to overrule names, or just enough where there are none.
const CLEAR_LEAD: f32 = 0.08;
const SLIGHT_LEAD: f32 = 0.02;

type Roles = BTreeMap<Role, (usize, Evidence)>;

/// A skeleton as a stick figure.
#[derive(Clone)]
pub(super) struct Figure<'a> {
    skeleton: &'a Skeleton,
    positions: Vec<Vec3>,
    children: Vec<Vec<usize>>,
    /// By bone, the length of the longest chain below it.
    reaches: Vec<f32>,
    /// Split on first use: a rig that matches a family never needs them.
    words: OnceCell<Vec<Words>>,
}

impl<'a> Figure<'a> {
    pub(super) fn new(skeleton: &'a Skeleton) -> Self {
        let positions = skeleton.rest_positions();
        let (mut children, mut reaches) = (vec![Vec::new(); positions.len()], vec![0.0f32; positions.len()]);
        for (bone, parent) in skeleton.bones().iter().enumerate().rev().filter_map(|(at, it)| Some((at, it.parent?))) {
            children[parent].push(bone);
            reaches[parent] = reaches[parent].max(reaches[bone] + positions[bone].distance(positions[parent]));
        }
        Self { skeleton, positions, children, reaches, words: OnceCell::new() }
    }

    /// Without the IK and FK chains, and other controls, that no bone of the body hangs from.
    pub(super) fn without_controls(&self) -> Self {
        let mut figure = self.clone();
        let mut is_control = vec![false; self.children.len()];
        for bone in (0..is_control.len()).rev() {
            figure.children[bone].retain(|&child| !is_control[child]);
            let only_tips =
                figure.children[bone].iter().all(|&child| self.words(child).is_helper() && self.reaches[child] == 0.0);
            is_control[bone] = self.words(bone).is_control() && only_tips;
        }
        figure
    }

    /// Every role but the spine's and the fingers'.
    pub(super) fn body(&self) -> Result<Roles, Error> {
        let (arms, legs) = self.arms_and_legs()?;
        let trunk = self.middle(arms.upper) - self.middle(legs.upper);
        let hips = self.common_ancestor(arms.fork, legs.fork).expect("limbs of one body were chosen");
        let head = self.head(&arms, &legs, trunk).ok_or(Error::MissingRoles(vec![Role::Head]))?;
        let neck = self.skeleton.between(arms.fork, head).first().copied();
        let neck = Some(arms.fork).filter(|&fork| fork != hips && self.words(fork).suits(Role::Neck)).or(neck);

        let mut roles = Roles::new();
        let mut give = |role: Role, bone: Option<usize>, is_doubtful: bool| {
            let Some(bone) = bone else { return };
            let unnamed = if is_doubtful { Evidence::Guess } else { Evidence::Shape };
            roles.insert(role, (bone, if self.words(bone).suits(role) { Evidence::NameAndShape } else { unnamed }));
        };
        give(Role::Hips, Some(hips), false);
        give(Role::Neck, neck, false);
        give(Role::Head, Some(head), false);

        let first_leg = self.side_of_first(&arms, &legs, trunk.normalize());
        let is_crossed = self.across(arms.upper).dot(self.across(legs.upper)) < 0.0;
        for leg in 0..2 {
            let first = first_leg.unwrap_or(if self.across(legs.upper).x >= 0.0 { Side::Left } else { Side::Right });
            let (side, arm) = (if leg == 0 { first } else { first.opposite() }, leg ^ usize::from(is_crossed));
            let collarbone = self.skeleton.between(arms.fork, arms.upper[arm]).first().copied();
            let bones = [
                [collarbone, Some(arms.upper[arm]), Some(arms.lower[arm]), Some(arms.end[arm])],
                [Some(legs.upper[leg]), Some(legs.lower[leg]), Some(legs.end[leg]), self.toes(legs.end[leg])],
            ];
            for ((roles, bones), limbs) in Role::limbs(side).chunks(4).zip(bones).zip([&arms, &legs]) {
                roles.iter().zip(bones).for_each(|(&role, bone)| give(role, bone, limbs.is_doubtful));
            }
        }
        if first_leg.is_none() {
            roles.iter_mut().filter(|(role, _)| role.mirrored() != **role).for_each(|(_, it)| it.1 = Evidence::Guess);
        }
        Ok(roles)
    }

    /// The best two pairs of limbs with a trunk between them. The legs are the pair nearer the top of the hierarchy.
    fn arms_and_legs(&self) -> Result<(LimbPair, LimbPair), Error> {
        let pairs = self.limb_pairs();
        let is_body = |&(arms, legs): &(&LimbPair, &LimbPair)| {
            let Some(hips) = self.common_ancestor(arms.fork, legs.fork) else { return false };
            let from_hips = |limbs: &LimbPair| self.middle(limbs.upper).distance(self.positions[hips]);
            let trunk = self.middle(arms.upper).distance(self.middle(legs.upper));
            arms.fork != hips
                && from_hips(legs) < from_hips(arms)
                && !legs.upper.iter().any(|&leg| self.skeleton.is_below(arms.upper[0], leg))
                && TRUNK_LENGTHS.contains(&(trunk / legs.length))
                && ARM_LENGTHS.contains(&(arms.length / legs.length))
        };
        let bodies = pairs.iter().flat_map(|arms| pairs.iter().map(move |legs| (arms, legs))).filter(is_body);
        let is_upright = |(arms, legs): &(&LimbPair, &LimbPair)| {
            let [shoulders, hips, ankles] = [arms.upper, legs.upper, legs.end].map(|pair| self.middle(pair));
            (shoulders - hips).angle_between(hips - ankles).to_degrees() < MOST_STOOP
        };
        // An animal's legs are so much the best that they win regardless.
        let score =
            |body: &(&LimbPair, &LimbPair)| body.0.score + body.1.score + if is_upright(body) { UPRIGHT } else { 0.0 };
        let (arms, legs) = bodies
            .max_by(|one, other| score(one).total_cmp(&score(other)))
            .ok_or(Error::Misshapen(Deformity::NoLimbPairs))?;
        if !is_upright(&(arms, legs)) {
            return Err(Error::Misshapen(Deformity::TrunkAcrossLegs));
        }
        Ok((arms.clone(), legs.clone()))
    }

    /// The side of the first leg. Toes and knees point forwards; where they do not show it, names are believed.
    fn side_of_first(&self, arms: &LimbPair, legs: &LimbPair, up: Vec3) -> Option<Side> {
        let forwards_if_left = self.across(legs.upper).cross(up).normalize_or_zero();
        let lead = |leg: usize| {
            let [hip, knee, ankle] = [legs.upper, legs.lower, legs.end].map(|pair| self.positions[pair[leg]]);
            let toes = self.toes(legs.end[leg]).map_or(Vec3::ZERO, |toes| self.positions[toes] - ankle);
            let shin = (ankle - knee).normalize_or(-up);
            (toes.reject_from_normalized(shin) + (knee - hip).reject_from_normalized((ankle - hip).normalize_or(shin)))
                .dot(forwards_if_left)
        };
        let lead = (lead(0) + lead(1)) / (2.0 * legs.length);
        let shown = |least: f32| (lead.abs() > least).then_some(if lead > 0.0 { Side::Left } else { Side::Right });
        let is_crossed = self.across(arms.upper).dot(self.across(legs.upper)) < 0.0;
        let named = [legs.upper[0], arms.upper[usize::from(is_crossed)]].map(|bone| self.words(bone).side());
        shown(CLEAR_LEAD).or(named[0]).or(named[1]).or(shown(SLIGHT_LEAD))
    }

    pub(super) fn named_toes(&self, side: Side, foot: usize) -> Option<usize> {
        self.toes(foot).filter(|&toes| self.words(toes).suits(Role::Toes(side)) && !self.words(toes).is_helper())
    }

    fn toes(&self, foot: usize) -> Option<usize> {
        let extent = |bone: &usize| self.length(*bone) + self.reaches[*bone];
        let children = self.children[foot].iter().copied().filter(|bone| extent(bone) > 0.0);
        children.max_by(|one, other| extent(one).total_cmp(&extent(other)))
    }

    fn words(&self, bone: usize) -> &Words {
        &self.words.get_or_init(|| self.skeleton.bones().iter().map(|bone| Words::of(&bone.name)).collect())[bone]
    }

    /// From a bone's parent to it.
    fn length(&self, bone: usize) -> f32 {
        self.skeleton.bones()[bone].parent.map_or(0.0, |parent| self.positions[parent].distance(self.positions[bone]))
    }

    fn middle(&self, [one, other]: [usize; 2]) -> Vec3 {
        self.positions[one].midpoint(self.positions[other])
    }

    fn across(&self, [one, other]: [usize; 2]) -> Vec3 {
        self.positions[one] - self.positions[other]
    }

    fn common_ancestor(&self, one: usize, other: usize) -> Option<usize> {
        self.skeleton.lineage(one).find(|&above| above == other || self.skeleton.is_below(other, above))
    }
}
