//! Pairs of limbs: two branches from one bone whose segments are of the same lengths.

use super::Figure;
use crate::transform::smoothstep;
use crate::{Role, Side};

/// Pairs of bones that are compared. A body needs a few hundred; only a head of hair comes near this.
const BUDGET: usize = 200_000;
/// Joints down a branch within which a wrist or an ankle must come.
const DEEPEST: usize = 10;
/// The best pairs, of which the arms and the legs are two.
const SHORTLIST: usize = 16;

// Scores are logarithms of length, so each of these is the share of length that a trait is worth.
const NAMED_JOINT: f32 = 0.2;
const HELPER_JOINT: f32 = -0.4;
const SKIPPED_TWIST: f32 = -0.13;
const SKIPPED_JOINT: f32 = -1.2;
/// Limbs start apart. Bones that start together at the middle are collarbones.
const STARTS_IN_THE_MIDDLE: f32 = -0.3;
/// For each limb's length before the limb, and for each past a hand's or a foot's length after it.
const LEFT_OVER: f32 = -0.3;
/// For each radian. An ankle is always bent, and a knee only sometimes.
const BENT: f32 = -0.2;
const HAS_DIGITS: f32 = 0.25;
/// A lead of less than this over another reading of the same branches leaves doubt.
const CLEAR_LEAD: f32 = 0.1;
/// The share of a limb's length within which two joints are in one place.
const SAME_JOINT: f32 = 0.02;
/// The share of its length by which a bone may differ from its twin. A character may have one arm far longer.
const MOST_UNEVEN: f32 = 0.5;
/// A limb's shorter segment is at least this share of its longer one. Less is a hand or a collarbone.
const LEAST_SEGMENT: f32 = 0.3;
/// Limb lengths between the tops of a pair. Any nearer, they are one limb and its control.
const LEAST_WIDTH: f32 = 0.03;
/// The limb lengths that a hand or a foot may reach without anything being left over.
const HAND_OR_FOOT: f32 = 0.4;
/// A score, for each limb's length by which the two sides differ.
const LOPSIDED: f32 = -2.0;
/// Limb lengths between the tops of a pair, over which they come to start together.
const IN_THE_MIDDLE: [f32; 2] = [0.3, 0.1];
/// Shares of a segment by which a twist joint may miss its even place, or one of the ends.
const EVENLY_SPACED: f32 = 0.1;
const AT_AN_END: f32 = 0.01;

/// The same joint on either side.
type Twins = [usize; 2];

#[derive(Clone, Debug)]
pub(super) struct LimbPair {
    /// The bone from which both hang.
    pub fork: usize,
    pub upper: Twins,
    pub lower: Twins,
    pub end: Twins,
    pub length: f32,
    pub score: f32,
    pub is_doubtful: bool,
}

impl Figure<'_> {
    /// The best reading of each pair of branches, the best first.
    pub(super) fn limb_pairs(&self) -> Vec<LimbPair> {
        let mut forks: Vec<usize> = (0..self.children.len()).collect();
        forks.sort_by(|&one, &other| self.reaches[other].total_cmp(&self.reaches[one]));
        let (mut pairs, mut budget) = (Vec::new(), BUDGET);
        for fork in forks {
            let branches: Vec<usize> =
                self.children[fork].iter().copied().filter(|&it| self.reaches[it] > 0.0).collect();
            let tops = (0..branches.len()).flat_map(|one| (0..one).map(move |other| [one, other]));
            for top in tops.map(|top| top.map(|at| branches[at])).take(budget) {
                let mut readings = Vec::new();
                self.follow(fork, top, &mut Vec::new(), &mut readings, &mut budget);
                pairs.extend(self.best_of(readings));
            }
        }
        pairs.sort_by(|one, other| other.score.total_cmp(&one.score));
        pairs.truncate(SHORTLIST);
        pairs
    }

    fn best_of(&self, readings: Vec<LimbPair>) -> Option<LimbPair> {
        let best = readings.iter().max_by(|one, other| one.score.total_cmp(&other.score))?;
        let joints = |pair: &LimbPair| [pair.upper, pair.lower, pair.end].map(|twins| self.positions[twins[0]]);
        let differs = |other: &LimbPair| {
            joints(other).into_iter().zip(joints(best)).any(|(one, own)| one.distance(own) > SAME_JOINT * best.length)
        };
        let is_doubtful = readings.iter().any(|other| other.score > best.score - CLEAR_LEAD && differs(other));
        Some(LimbPair { is_doubtful, ..best.clone() })
    }

    /// Walks down both branches while they match, and reads a limb as ending at each joint.
    fn follow(&self, fork: usize, twins: Twins, path: &mut Vec<Twins>, found: &mut Vec<LimbPair>, budget: &mut usize) {
        *budget = budget.saturating_sub(1 + path.len() * path.len());
        let [one, other] = twins.map(|bone| self.length(bone));
        let slack = MOST_UNEVEN * one.max(other) + SAME_JOINT * self.reaches[twins[0]].min(self.reaches[twins[1]]);
        if (one - other).abs() > slack || path.len() == DEEPEST {
            return;
        }
        path.push(twins);
        let joints = (0..path.len() - 1).flat_map(|lower| (0..lower).map(move |upper| (upper, lower)));
        found.extend(joints.filter_map(|(upper, lower)| self.read(fork, path, upper, lower)));
        for &one in &self.children[twins[0]] {
            for &other in self.children[twins[1]].iter().take(*budget) {
                self.follow(fork, [one, other], path, found, budget);
            }
        }
        path.pop();
    }

    /// The limb whose joints are at `upper`, at `lower` and at the end of `path`.
    fn read(&self, fork: usize, path: &[Twins], upper: usize, lower: usize) -> Option<LimbPair> {
        let end = path.len() - 1;
        let span = |from: usize, to: usize, side: usize| {
            self.positions[path[from][side]].distance(self.positions[path[to][side]])
        };
        let mean_span = |from, to| span(from, to, 0).midpoint(span(from, to, 1));
        let (first, second) = (mean_span(upper, lower), mean_span(lower, end));
        let (shorter, longer, length) = (first.min(second), first.max(second), first + second);
        if shorter <= LEAST_SEGMENT * longer || self.across(path[upper]).length() < LEAST_WIDTH * length {
            return None;
        }
        let lopsided = [(upper, lower), (lower, end)].map(|(from, to)| (span(from, to, 0) - span(from, to, 1)).abs());
        let bend = |side: usize| {
            let [top, middle, bottom] = [upper, lower, end].map(|at| self.positions[path[at][side]]);
            (middle - top).angle_between(bottom - middle)
        };
        let digits = self.children[path[end][0]].iter().filter(|&&child| self.reaches[child] > 0.0).count();
        let score = 0.7 * shorter.ln()
            + 0.3 * longer.ln()
            + LEFT_OVER
                * (mean_span(0, upper) / length + (self.reaches[path[end][0]] / length - HAND_OR_FOOT).clamp(0.0, 1.0))
            + BENT * bend(0).min(bend(1))
            + LOPSIDED * (lopsided[0] + lopsided[1]) / length
            + STARTS_IN_THE_MIDDLE
                * smoothstep(IN_THE_MIDDLE[0], IN_THE_MIDDLE[1], self.across(path[upper]).length() / length)
            + self.skips(&path[upper..=lower])
            + self.skips(&path[lower..])
            + if digits >= 2 { HAS_DIGITS } else { 0.0 }
            + self.names([upper, lower, end].map(|at| path[at]));
        let [upper, lower, end] = [upper, lower, end].map(|at| path[at]);
        Some(LimbPair { fork, upper, lower, end, length, score, is_doubtful: false })
    }

    /// The cost of the joints within one segment. Twist joints lie evenly along it, or at its ends.
    fn skips(&self, segment: &[Twins]) -> f32 {
        let last = segment.len() - 1;
        let [from, to] = [0, last].map(|at| self.positions[segment[at][0]]);
        let cost = |at: usize| {
            let miss = |along: f32| self.positions[segment[at][0]].distance(from.lerp(to, along)) / from.distance(to);
            let is_twist = miss(at as f32 / last as f32) < EVENLY_SPACED || miss(0.0).min(miss(1.0)) < AT_AN_END;
            if is_twist || self.words(segment[at][0]).is_twist() { SKIPPED_TWIST } else { SKIPPED_JOINT }
        };
        (1..last).map(cost).sum()
    }

    /// How well the names suit an arm or a leg.
    fn names(&self, joints: [Twins; 3]) -> f32 {
        let words = joints.as_flattened().iter().map(|&bone| self.words(bone));
        let roles = Role::limbs(Side::Left);
        let suiting = |roles: &[Role]| words.clone().enumerate().filter(|(at, it)| it.suits(roles[at / 2])).count();
        let helpers = words.clone().filter(|words| words.is_helper() || words.is_twist()).count();
        (NAMED_JOINT * suiting(&roles[1..4]).max(suiting(&roles[4..7])) as f32 + HELPER_JOINT * helpers as f32) / 2.0
    }
}
