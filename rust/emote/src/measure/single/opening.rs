//! Posing the first frame, from nothing.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3};
use rayon::prelude::*;
use understudy_figure::{Channel, Figure, Part, Pose};

use super::OPENING_WORK;
use super::setting::{Setting, Studio, at_true_size};
use super::shake::shake;
use super::sweep::improve;
use crate::measure::observation::{Detail, Observation};
use crate::measure::refine::{Estimate, Refiner};
use crate::measure::search::Searcher;
use crate::{Error, Measurement};

/// The frames that are tried. Of each one's starts, so many get limbs, and so many of those are improved.
const TRIED: usize = 3;
const GIVEN_LIMBS: usize = 14;
const IMPROVED: usize = 3;

impl Studio<'_> {
    /// Tries some frames, and gives the one that came out best, with its figure.
    pub(super) fn opening(&self) -> Result<(Setting, usize, Figure), Error> {
        let (setting, count) = (self.usual_setting(), self.ticks.len());
        let stage = self.bare(&setting)?;
        let mut found = Vec::new();
        // Uneven steps, since the halves of a loop are often mirror images.
        for index in (0..TRIED.min(count)).map(|nth| (count as f32 * (0.382 * nth as f32).fract()) as usize) {
            let observation = stage.observe(index)?;
            let mut best = self.search(&observation, &[0.0]);
            if best.comparison.residual() > 2.0 * Measurement::POOR {
                best = Estimate::best([best, self.search(&observation, &[FRAC_PI_2, PI, -FRAC_PI_2])])
                    .expect("there are two");
            }
            self.progress.advance(OPENING_WORK / TRIED as f32)?;
            found.push((index, best));
        }
        found.sort_by(|one, other| one.1.cost.total_cmp(&other.1.cost));
        let mut posed: Vec<_> = found.iter().take(2).map(|(index, it)| (*index, at_true_size(it.figure))).collect();
        let (setting, posed) = self.reconsider(setting, &mut posed)?;

        // With the right lens, a pose that was second may come first. Arms of the wrong width lead a search astray.
        let widths = if self.skin.is_some() { vec![setting.is_slim] } else { vec![false, true] };
        let mut best = (f32::MAX, setting, posed[0]);
        for setting in widths.into_iter().map(|is_slim| Setting { is_slim, ..setting }) {
            let (stage, mut again) = (self.bare(&setting)?, Vec::new());
            for &(index, figure) in &posed {
                self.progress.advance(0.0)?;
                let observation = stage.observe(index)?;
                let searcher = self.searcher(&observation, Refiner::FREE);
                let kept = improve(&searcher, searcher.refiner.settle(&observation, figure), &[], true);
                again.extend(
                    Estimate::best([kept, self.search(&observation, &[0.0])]).map(|it| (it.cost, index, it.figure)),
                );
            }
            let cost = again.iter().map(|it| it.0).sum();
            if let Some((_, index, figure)) =
                again.into_iter().min_by(|one, other| one.0.total_cmp(&other.0)).filter(|_| cost < best.0)
            {
                best = (cost, setting, (index, at_true_size(figure)));
            }
        }
        Ok((best.1, best.2.0, best.2.1))
    }

    pub(super) fn searcher<'a>(&self, observation: &'a Observation, refiner: Refiner<'a>) -> Searcher<'a> {
        Searcher { observation, refiner, seed: self.seed }
    }

    /// `rolls` are how far the figure may be turned in the picture.
    fn search(&self, observation: &Observation, rolls: &[f32]) -> Estimate {
        let refiner = Refiner::FREE;
        let searcher = self.searcher(observation, refiner);
        // Without a skin, the back is as good as the front.
        let headings =
            (0..if self.skin.is_some() { 12 } else { 6 }).map(|step| (30.0 * step as f32 - 75.0).to_radians());
        let leans: &[f32] = if self.skin.is_some() { &[0.0, 0.45, 0.9, -0.4] } else { &[0.0, 0.45, 0.9, -0.45, -0.9] };
        let turns = headings
            .flat_map(|heading| [0.0, 0.4].map(|tilt| Quat::from_rotation_x(tilt) * Quat::from_rotation_y(heading)));
        let turns = turns.flat_map(|turn| rolls.iter().map(move |&roll| Quat::from_rotation_z(roll) * turn));
        let starts: Vec<Figure> =
            turns.flat_map(|turn| leans.iter().map(move |&lean| start(observation, turn, lean))).collect();

        let rough = |start| Estimate::new(observation, refiner.descend(observation, Detail::Coarse, start, 12));
        let trunks = unlike(starts.into_par_iter().map(rough).collect(), GIVEN_LIMBS, 0.25);
        let whole = trunks.into_par_iter().flat_map_iter(|trunk| {
            let limbed = refiner.descend(observation, Detail::Coarse, searcher.with_limbs(trunk.figure), 8);
            [trunk.figure, limbed]
                .map(|it| refiner.finish(observation, refiner.descend(observation, Detail::Medium, it, 7)))
        });
        let improved =
            unlike(whole.collect(), IMPROVED, 0.15).into_par_iter().map(|it| improve(&searcher, it, &[], true));
        let shaken: Vec<_> = improved.map(|it| shake(observation, refiner, it, 6, self.seed)).collect();
        improve(&searcher, Estimate::best(shaken).expect("there are starts"), &[], true)
    }
}

/// The cheapest `count` whose torsos are so many radians `apart`.
fn unlike(mut estimates: Vec<Estimate>, count: usize, apart: f32) -> Vec<Estimate> {
    estimates.sort_by(|one, other| one.cost.total_cmp(&other.cost));
    let (mut kept, torso) = (Vec::new(), |estimate: &Estimate| estimate.figure[Part::Torso].rotation);
    for estimate in estimates {
        if kept.len() < count && kept.iter().all(|other| torso(other).angle_between(torso(&estimate)) > apart) {
            kept.push(estimate);
        }
    }
    kept
}

/// Bowing by `lean`, with its legs and arms hanging, then turned, and in the middle of the outline.
fn start(observation: &Observation, turn: Quat, lean: f32) -> Figure {
    let mut pose = Pose::default();
    Part::ALL.into_iter().filter(|&part| part != Part::Torso).for_each(|part| pose[(part, Channel::Pitch)] = -lean);
    let (figure, centre) = (Figure::new(&pose), Vec3::from(observation.centre));
    let figure = figure.turned(Quat::from_rotation_arc(Vec3::NEG_Z, centre.normalize()) * turn);
    let middle = |part| figure.point(part, false, observation.calibration.model.shape(part).centre);
    let weights = [1.6, 1.6, 0.7, 0.7, 1.0, 1.0];
    let mean = Part::BOXES.into_iter().zip(weights).map(|(part, weight)| middle(part) * weight).sum::<Vec3>() / 6.6;
    figure.moved(centre - mean)
}
