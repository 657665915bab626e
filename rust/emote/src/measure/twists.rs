//! Choosing each limb's twist for all ticks at once. A limb looks nearly the same every quarter turn, so one tick may
//! prefer the wrong one by chance, and hand that on to all that are tracked from it.

use std::f32::consts::FRAC_PI_2;

use glam::Quat;
use understudy_figure::{Figure, Part, Placement};
use understudy_motion::cheapest_path;

use super::observation::Observation;
use super::refine::{Estimate, sudden_twist};
use super::search::{LIMBS, look_alike};

const TURNS: usize = 4;

/// In one tick: each limb in each of its look-alikes, and what the figure then costs.
pub(super) struct Twists([[(Placement, f32); TURNS]; LIMBS.len()]);

impl Twists {
    /// Of the estimate, or of the same with a crossed pair of limbs exchanged, if that can cost less.
    pub(super) fn of(observation: &Observation, estimate: &Estimate) -> Self {
        let least = |Self(limbs): &Self| {
            let saving =
                |turns: &[(Placement, f32); TURNS]| turns.iter().map(|it| turns[0].1 - it.1).fold(0.0, f32::max);
            limbs[0][0].1 - limbs.iter().map(saving).sum::<f32>()
        };
        let others =
            uncrossed(&estimate.figure).map(|other| Self::exactly(observation, &Estimate::new(observation, other)));
        others.fold(
            Self::exactly(observation, estimate),
            |best, other| if least(&other) < least(&best) { other } else { best },
        )
    }

    fn exactly(observation: &Observation, Estimate { figure, cost, .. }: &Estimate) -> Self {
        let turned = |part: Part, quarters: usize| {
            let turn = Quat::from_rotation_y(FRAC_PI_2 * quarters as f32);
            let placed = look_alike(&observation.calibration.model, figure, part, turn);
            (placed, if quarters == 0 { *cost } else { Estimate::new(observation, figure.with(part, placed)).cost })
        };
        Self(LIMBS.map(|part| std::array::from_fn(|quarters| turned(part, quarters))))
    }
}

/// Gives each limb the cheapest path through its look-alikes.
pub(super) fn untwist(figures: &mut [Figure], twists: &[Twists]) {
    for (limb, part) in LIMBS.into_iter().enumerate() {
        let cost = |tick: usize, [_, before, own]: [usize; 3]| {
            let (placed, cost) = &twists[tick].0[limb][own];
            cost + tick.checked_sub(1).map_or(0.0, |tick| sudden_twist(&twists[tick].0[limb][before].0, placed))
        };
        for (tick, chosen) in cheapest_path::<TURNS>(twists.len(), cost).into_iter().enumerate() {
            figures[tick][part] = twists[tick].0[limb][chosen].0;
        }
    }
}

/// For each pair of limbs that hang nearer to each other's socket than to their own: the figure with the two exchanged.
fn uncrossed(figure: &Figure) -> impl Iterator<Item = Figure> {
    let apart = |limb: Part, socket: Part| figure[limb].position.distance(figure.socket(socket).position);
    let pairs = LIMBS.as_chunks::<2>().0.iter().copied();
    let crossed = pairs
        .filter(move |&[one, other]| apart(one, other) + apart(other, one) < apart(one, one) + apart(other, other));
    crossed.map(|[one, other]| figure.with(one, figure[other]).with(other, figure[one]))
}
