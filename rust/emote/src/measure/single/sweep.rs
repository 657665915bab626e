//! From one posed frame to all, and back and forth over them, so that a limb that is right in one frame mends the next.

use rayon::prelude::*;
use understudy_figure::Figure;

use super::mend::{improve, mend};
use super::setting::{Posed, Stage, Studio, at_true_size};
use crate::Error;
use crate::measure::observation::Detail;
use crate::measure::refine::{Estimate, Refiner, blend};

/// The residual at which the figure has been lost. It is searched for once in a stretch of ticks.
const LOST: f32 = 0.15;
/// The share of that residual below which a search has found it, and not just a look-alike.
const FOUND: f32 = 0.7;

impl Studio<'_> {
    /// Poses up to `count` more ticks at either end.
    pub(super) fn extend(&self, stage: &Stage, posed: &mut Vec<(usize, Figure)>, count: usize) -> Result<(), Error> {
        let onwards = |mut chain: Vec<(usize, Figure)>, step: isize| {
            let (known, end, mut may_search) = (chain.len(), chain[chain.len() - 1].0, true);
            let indices = (1..=count as isize).map_while(|steps| end.checked_add_signed(steps * step));
            for index in indices.take_while(|&index| index < self.ticks.len()) {
                let (before, last) = (chain[chain.len().saturating_sub(2)].1, chain[chain.len() - 1].1);
                let mut found = self.next(stage, index, &[blend(&before, &last, 1.7), last], None)?;
                if found.comparison.residual() > LOST && std::mem::take(&mut may_search) {
                    self.progress.advance(0.0)?;
                    let anew = self.search_any_way_up(&stage.observe(index)?, &chain[known - 1].1);
                    if anew.comparison.residual() < FOUND * found.comparison.residual() {
                        found = Estimate { figure: at_true_size(anew.figure), ..anew };
                    }
                }
                chain.push((index, found.figure));
            }
            Ok::<_, Error>(chain.split_off(known))
        };
        let (earlier, later) =
            rayon::join(|| onwards(posed.iter().rev().copied().collect(), -1), || onwards(posed.clone(), 1));
        posed.splice(..0, earlier?.into_iter().rev());
        posed.extend(later?);
        Ok(())
    }

    /// Each tick in turn may take over what the one before it has.
    pub(super) fn sweep(
        &self,
        stage: &Stage,
        posed: &mut Posed,
        is_loop: bool,
        is_backwards: bool,
    ) -> Result<(), Error> {
        let count = posed.len() as isize;
        for step in 0..count {
            let (index, way) = if is_backwards { (count - 1 - step, -1) } else { (step, 1) };
            let [earlier, before, own, after] = [-2, -1, 0, 1].map(|steps| near(posed, index + steps * way, is_loop));
            let between = blend(&before, &after, 0.5);
            let starts = [own, blend(&earlier, &before, 1.7), between];
            posed[index as usize].1 = self.next(stage, index as usize, &starts, Some([before, after]))?.figure;
        }
        Ok(())
    }

    fn next(
        &self,
        stage: &Stage,
        index: usize,
        starts: &[Figure],
        beside: Option<[Figure; 2]>,
    ) -> Result<Estimate, Error> {
        self.progress.advance(1.0)?;
        let observation = stage.observe(index)?;
        let guide = beside.map_or(starts[0], |[before, after]| blend(&before, &after, 0.5));
        let searcher = self.searcher(&observation, Refiner::near(&guide));
        observation.prepare();
        let settle = |(nth, &start): (usize, &Figure)| match nth {
            0 => searcher.refiner.settle(&observation, start),
            _ => {
                searcher.refiner.finish(&observation, searcher.refiner.descend(&observation, Detail::Medium, start, 6))
            }
        };
        let settled: Vec<Estimate> = starts.par_iter().enumerate().map(settle).collect();
        let others: Vec<Figure> = settled.iter().map(|it| it.figure).chain(beside.into_iter().flatten()).collect();
        let best = Estimate::best(settled).expect("there is a start");
        Ok(match beside.is_none() || index.is_multiple_of(3) {
            true => mend(&searcher, best, &others),
            false => improve(&searcher, best, &others, false),
        })
    }

    /// Draws what the frames leave open towards the curve through each tick's neighbours.
    pub(super) fn polish(&self, stage: &Stage, posed: &mut Posed, is_loop: bool) -> Result<Vec<Estimate>, Error> {
        const ROUNDS: usize = 3;
        let mut estimates = Vec::new();
        for _ in 0..ROUNDS {
            let refine = |index: usize| {
                self.progress.advance(1.0 / ROUNDS as f32)?;
                let [before, own, after] = [-1, 0, 1].map(|steps| near(posed, index as isize + steps, is_loop));
                let (observation, guide) = (stage.observe(index)?, blend(&own, &blend(&before, &after, 0.5), 0.7));
                let refiner = Refiner::near(&guide);
                Ok(Estimate::at(&observation, Detail::Fine, refiner.descend(&observation, Detail::Fine, own, 4)))
            };
            estimates = (0..posed.len()).into_par_iter().map(refine).collect::<Result<Vec<_>, Error>>()?;
            posed.iter_mut().zip(&estimates).for_each(|(posed, estimate)| posed.1 = estimate.figure);
        }
        Ok(estimates)
    }
}

fn near(posed: &Posed, index: isize, is_loop: bool) -> Figure {
    let count = posed.len() as isize;
    posed[if is_loop { index.rem_euclid(count) } else { index.clamp(0, count - 1) } as usize].1
}
