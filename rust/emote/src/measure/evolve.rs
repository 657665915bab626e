//! Searching for one box with CMA-ES, from several distinct starts.

use std::f32::consts::TAU;

use cmaes::{CMAESOptions, DVector};
use glam::{Quat, Vec3};
use rayon::prelude::*;
use understudy_figure::{Placement, Shape};

use super::refine::TIGHTEST_BEND;

const POPULATION: usize = 12;
const GENERATIONS: usize = 28;
/// The first spread of the population: in model pixels, radians of turn, and radians of bend.
const SPREAD: (f32, f32, f32) = (0.9, 0.22, 0.3);

/// Rotations spread evenly over all orientations, on Alexa's super-Fibonacci spiral.
pub(super) fn orientations(count: usize) -> impl Iterator<Item = Quat> + Clone {
    (0..count).map(move |index| {
        let step = index as f32 + 0.5;
        let (inner, outer) = ((step / count as f32).sqrt(), (1.0 - step / count as f32).sqrt());
        let ((a, b), (c, d)) =
            ((TAU * step / std::f32::consts::SQRT_2).sin_cos(), (TAU * step / 1.533_751_2).sin_cos());
        Quat::from_xyzw(inner * a, inner * b, outer * c, outer * d).normalize()
    })
}

/// Unit vectors spread evenly, on a Fibonacci spiral.
pub(super) fn directions(count: usize) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |index| {
        let height = 1.0 - (2 * index + 1) as f32 / count as f32;
        Vec3::new((1.0 - height * height).sqrt(), height, 0.0).rotate_y(2.399_963 * index as f32)
    })
}

/// A search for one box.
pub(super) struct Search<'a> {
    pub shape: Shape,
    pub can_bend: bool,
    pub cost: &'a (dyn Fn(&Placement) -> f32 + Sync),
    pub seed: u64,
}

impl Search<'_> {
    /// Evolves the best `runs` distinct ones of `starts`, and gives the distinct results, best first.
    pub(super) fn run(&self, starts: Vec<Placement>, runs: usize) -> Vec<Placement> {
        let screened = starts.into_par_iter().with_min_len(64).map(|start| ((self.cost)(&start), start)).collect();
        let evolved =
            self.distinct(screened, runs, 3.0).into_par_iter().enumerate().map(|(run, start)| self.evolve(start, run));
        self.distinct(evolved.collect(), runs, 1.5)
    }

    fn evolve(&self, start: Placement, run: usize) -> (f32, Placement) {
        // Turning about the middle keeps the unknowns apart.
        let middle = start.position + start.rotation * self.shape.centre;
        let place = |genes: &DVector<f64>| {
            let vector =
                |first: usize| Vec3::new(genes[first] as f32, genes[first + 1] as f32, genes[first + 2] as f32);
            let rotation = Quat::from_scaled_axis(vector(3) * SPREAD.1) * start.rotation;
            let bend = genes
                .get(6)
                .map_or(0.0, |&gene| (start.bend + gene as f32 * SPREAD.2).clamp(-TIGHTEST_BEND, TIGHTEST_BEND));
            Placement {
                rotation,
                position: middle + vector(0) * SPREAD.0 - rotation * self.shape.centre,
                bend,
                axis: 0.0,
            }
        };
        let options = CMAESOptions::new(vec![0.0; 6 + usize::from(self.can_bend)], 1.0)
            .population_size(POPULATION)
            .max_generations(GENERATIONS)
            .seed(self.seed.wrapping_add(run as u64));
        let evolution = options.build(|genes: &DVector<f64>| f64::from((self.cost)(&place(genes))));
        let best = evolution.ok().and_then(|mut evolution| evolution.run().overall_best);
        best.map_or(((self.cost)(&start), start), |best| (best.value as f32, place(&best.point)))
    }

    /// The cheapest `count` whose corners are, on average, `apart` model pixels from each other's.
    fn distinct(&self, mut scored: Vec<(f32, Placement)>, count: usize, apart: f32) -> Vec<Placement> {
        scored.sort_by(|one, other| one.0.total_cmp(&other.0));
        let corners = |placed: &Placement| {
            let bender = self.shape.bender(placed.bend, 0.0, 0.0);
            let signs = [Vec3::ONE, Vec3::new(-1.0, 1.0, -1.0), Vec3::new(1.0, -1.0, -1.0), Vec3::new(-1.0, -1.0, 1.0)];
            signs.map(|signs| {
                placed.position + placed.rotation * bender.apply(self.shape.centre + signs * self.shape.size / 2.0)
            })
        };
        let mut chosen: Vec<(Placement, [Vec3; 4])> = Vec::new();
        for (_, placed) in scored {
            let own = corners(&placed);
            let distance =
                |other: &[Vec3; 4]| own.iter().zip(other).map(|(own, other)| own.distance(*other)).sum::<f32>() / 4.0;
            if chosen.iter().all(|(_, other)| distance(other) > apart) {
                chosen.push((placed, own));
            }
            if chosen.len() == count {
                break;
            }
        }
        chosen.into_iter().map(|(placed, _)| placed).collect()
    }
}
