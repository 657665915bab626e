//! Arms find their way round a body that stands still: solved, calmed, and solved again where that has undone something.

use super::calm::Uncorrected;
use super::detour::take_detours;
use crate::goals::{self, Demand, Goal, Leeway, Obstacle};
use crate::pose::Frames;
use crate::{Rig, Side};

/// Solves, at most. Each after the first mends what calming the one before has undone.
const ROUNDS: usize = 4;

pub(super) struct Arms<'a> {
    pub target: &'a Rig,
    /// Those that are not for an arm are passed over.
    pub goals: Vec<Goal<'a>>,
    /// Gives those of planted hands. Only after a round is it known where a hand has room to be planted.
    pub plant: &'a dyn Fn(&Frames) -> Vec<Goal<'static>>,
    /// Left and right.
    pub uncorrected: [Uncorrected; 2],
    pub has_floor: bool,
}

impl Arms<'_> {
    /// Each on its own, which is four times as quick, unless a goal ties them together.
    pub(super) fn settle(&self, motion: &mut Frames, leeway: &Leeway) {
        let are_tied = self.goals.iter().any(|goal| matches!(goal.demand, Demand::Apart { .. }));
        for sides in Side::BOTH.chunks(if are_tied { 2 } else { 1 }) {
            // Where one round has served, no arm has jerked across anything, or been held in its way.
            if self.solve(sides, motion, leeway) > 1 {
                let solve = |motion: &mut Frames, leeway: &Leeway| _ = self.solve(sides, motion, leeway);
                take_detours(self.target, sides, motion, leeway, self.has_floor, solve);
            }
        }
    }

    /// Gives how many rounds it took.
    fn solve(&self, sides: &[Side], motion: &mut Frames, leeway: &Leeway) -> usize {
        let (target, plant) = (self.target, |motion: &Frames| self.on(sides, &(self.plant)(motion)));
        let mut goals = self.on(sides, &self.goals);
        let (lasting, mut are_planted) = (goals.len(), leeway.detour > 0.0);
        if are_planted {
            goals.extend(plant(motion));
        }
        for round in 1..=ROUNDS {
            goals::meet(&goals, target, motion, leeway);
            let mut was_rough = false;
            for &side in sides {
                was_rough |= self.uncorrected[side as usize].calm(target, motion, leeway.is_cyclic);
            }
            goals.splice(lasting.., plant(motion));
            if !was_rough && (are_planted || goals.len() == lasting) {
                return round;
            }
            are_planted = true;
        }
        // Calming had the last word, and the floor must have it.
        goals.retain(|goal| matches!(goal.demand, Demand::Outside { obstacle: Obstacle::Floor { .. }, .. }));
        goals::meet(&goals, target, motion, leeway);
        ROUNDS
    }

    /// Those of the `goals` that are for the arms of those `sides`.
    fn on<'g>(&self, sides: &[Side], goals: &[Goal<'g>]) -> Vec<Goal<'g>> {
        let tops: Vec<usize> = sides.iter().map(|&side| self.target.arm(side).upper).collect();
        let is_on_arm = |goal: &&Goal| self.target.skeleton().lineage(goal.point.bone).any(|bone| tops.contains(&bone));
        goals.iter().filter(is_on_arm).cloned().collect()
    }
}
