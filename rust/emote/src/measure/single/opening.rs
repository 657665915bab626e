//! Posing a frame from nothing: the first, or one in which the figure has been lost.

use glam::{Quat, Vec3};
use rayon::prelude::*;
use understudy_figure::{Channel, Figure, Part, Pose};

use super::OPENING_WORK;
use super::breed::{breed, unlike};
use super::limbs;
use super::mend::mend;
use super::setting::{Setting, Studio, at_true_size};
use crate::measure::evolve::orientations;
use crate::measure::observation::{Detail, Observation};
use crate::measure::refine::{Estimate, Refiner};
use crate::measure::search::Searcher;
use crate::{Error, Measurement};

/// The frames that are tried, and how many of each one's starts get limbs.
const TRIED: usize = 3;
const GIVEN_LIMBS: usize = 14;
/// The ways in which a figure is turned if it may not be on its feet.
const TUMBLES: usize = 240;

impl Studio<'_> {
    /// Tries some frames, and gives the one that came out best, with its figure.
    pub(super) fn opening(&self) -> Result<(Setting, usize, Figure), Error> {
        let (setting, count) = (self.usual_setting(), self.ticks.len());
        let stage = self.bare(&setting)?;
        let mut found = Vec::new();
        // Uneven steps, since the halves of a loop are often mirror images.
        for index in (0..TRIED.min(count)).map(|nth| (count as f32 * (0.382 * nth as f32).fract()) as usize) {
            let observation = stage.observe(index)?;
            let mut best = self.search(&observation, self.on_its_feet(), 1);
            if best.comparison.residual() > Measurement::POOR / 2.0 {
                best =
                    Estimate::best([best, self.search_any_way_up(&observation, &bowing(0.0))]).expect("there are two");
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
                let kept = mend(&searcher, searcher.refiner.settle(&observation, figure), &[]);
                again.extend(
                    Estimate::best([kept, self.search(&observation, self.on_its_feet(), 3)])
                        .map(|it| (it.cost, index, it.figure)),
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

    /// For a pose that is `like` that one.
    pub(super) fn search_any_way_up(&self, observation: &Observation, like: &Figure) -> Estimate {
        self.search(observation, orientations(TUMBLES).map(|turn| like.turned(turn)).collect(), 1)
    }

    /// Figures that bow more or less, with their legs and arms hanging, from all round and from above.
    fn on_its_feet(&self) -> Vec<Figure> {
        // Without a skin, the back is as good as the front.
        let headings =
            (0..if self.skin.is_some() { 12 } else { 6 }).map(|step| (30.0 * step as f32 - 75.0).to_radians());
        let leans: &[f32] = if self.skin.is_some() { &[0.0, 0.45, 0.9, -0.4] } else { &[0.0, 0.45, 0.9, -0.45, -0.9] };
        let turns = headings
            .flat_map(|heading| [0.0, 0.4].map(|tilt| Quat::from_rotation_x(tilt) * Quat::from_rotation_y(heading)));
        turns.flat_map(|turn| leans.iter().map(move |&lean| bowing(lean).turned(turn))).collect()
    }

    fn search(&self, observation: &Observation, starts: Vec<Figure>, generations: u64) -> Estimate {
        let (searcher, refiner) = (self.searcher(observation, Refiner::FREE), Refiner::FREE);
        observation.prepare();
        let rough = |start| {
            Estimate::new(observation, refiner.descend(observation, Detail::Coarse, centred(observation, start), 12))
        };
        let trunks = unlike(starts.into_par_iter().map(rough).collect(), GIVEN_LIMBS, 0.25);
        let whole = trunks.into_par_iter().flat_map_iter(|Estimate { figure, .. }| {
            let as_it_is = refiner.finish(observation, refiner.descend(observation, Detail::Medium, figure, 7));
            [as_it_is, limbs::anew(&searcher, &figure, Vec3::ZERO)]
        });
        breed(&searcher, whole.collect(), generations)
    }
}

fn bowing(lean: f32) -> Figure {
    let mut pose = Pose::default();
    Part::ALL.into_iter().filter(|&part| part != Part::Torso).for_each(|part| pose[(part, Channel::Pitch)] = -lean);
    Figure::new(&pose)
}

/// In the middle of the outline, and turned as it would be if that were straight ahead.
fn centred(observation: &Observation, figure: Figure) -> Figure {
    let centre = Vec3::from(observation.centre);
    let figure = figure.turned(Quat::from_rotation_arc(Vec3::NEG_Z, centre.normalize()));
    let middle = |part| figure.point(part, false, observation.calibration.model.shape(part).centre);
    let weights = [1.6, 1.6, 0.7, 0.7, 1.0, 1.0];
    let mean = Part::BOXES.into_iter().zip(weights).map(|(part, weight)| middle(part) * weight).sum::<Vec3>() / 6.6;
    figure.moved(centre - mean)
}
