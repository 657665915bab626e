//! Choosing for all ticks at once whether each limb points towards the camera or away. One frame says little about
//! that, and a sweep cannot leave a wrong choice that the ticks on both sides share.

use glam::{Quat, Vec3};
use rayon::prelude::*;
use understudy_figure::{Figure, Part, Placement};
use understudy_motion::cheapest_path;

use super::mend::look_alikes;
use super::setting::{Posed, Stage, Studio};
use super::twins::like_its_twin;
use crate::Error;
use crate::measure::observation::Observation;
use crate::measure::refine::{Refiner, sudden_twist};
use crate::measure::search::LIMBS;

const CANDIDATES: usize = 5;
/// What it costs for a limb's end to stray from a steady course by about a model pixel, and ever less for each more.
const JERK_COST: f32 = 3.0;

#[derive(Clone, Copy)]
struct Candidate {
    placed: Placement,
    /// From its pivot to its end.
    reach: Vec3,
    cost: f32,
}

impl Studio<'_> {
    pub(super) fn settle_depths(&self, stage: &Stage, posed: &mut Posed) -> Result<(), Error> {
        let of_tick = |(index, figure): &(usize, Figure)| {
            self.progress.advance(0.0)?;
            let observation = stage.observe(*index)?;
            Ok(LIMBS.map(|part| candidates(&observation, figure, part)))
        };
        let all: Vec<_> = posed.par_iter().map(of_tick).collect::<Result<_, Error>>()?;
        for (limb, part) in LIMBS.into_iter().enumerate() {
            let cost = |tick: usize, [earlier, before, own]: [usize; 3]| {
                let at = |back: usize, candidate: usize| tick.checked_sub(back).map(|tick| all[tick][limb][candidate]);
                let own = all[tick][limb][own];
                let jerk = at(2, earlier).zip(at(1, before)).map(|(one, two)| one.reach - 2.0 * two.reach + own.reach);
                own.cost
                    + at(1, before).map_or(0.0, |before| sudden_twist(&before.placed, &own.placed))
                    + JERK_COST * (jerk.unwrap_or_default().length_squared() / 2.0).ln_1p()
            };
            for (tick, chosen) in cheapest_path::<CANDIDATES>(all.len(), cost).into_iter().enumerate() {
                posed[tick].1[part] = all[tick][limb][chosen].placed;
            }
        }
        Ok(())
    }
}

/// As it is, and pointing the other way in depth; each with its own twist and without any. And like its twin.
fn candidates(observation: &Observation, figure: &Figure, part: Part) -> [Candidate; CANDIDATES] {
    let (own, [straight, mirrored]) = (figure[part], look_alikes(figure[part], figure.socket(part)));
    let swing = Quat::from_rotation_arc(straight.rotation * Vec3::Y, mirrored.rotation * Vec3::Y);
    let swung = Placement { rotation: (swing * own.rotation).normalize(), ..own };
    let twin = like_its_twin(figure, part).next().unwrap_or(own);
    [own, straight, mirrored, swung, twin].map(|start| {
        let found = Refiner { only: Some(part), ..Refiner::default() }.settle(observation, figure.with(part, start));
        let placed = found.figure[part];
        Candidate { placed, reach: placed.rotation * Vec3::Y * 10.0, cost: found.cost }
    })
}
