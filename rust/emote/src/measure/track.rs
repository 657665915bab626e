//! From one tick's pose to all the others.

use std::ops::Range;

use rayon::prelude::*;
use understudy_figure::{Figure, Part};

use super::observation::{Calibration, Detail, Observation};
use super::progress::Progress;
use super::refine::{Estimate, Refiner, blend};
use super::search::Searcher;
use super::survey::TickSurvey;
use super::twists::{self, Twists};
use crate::{Error, Measurement};

/// Ticks are counted from the first that is measured.
pub(super) struct Tracker<'a> {
    pub calibration: &'a Calibration<'a>,
    pub ticks: Range<usize>,
    pub surveys: &'a [TickSurvey],
    pub is_loop: bool,
    pub seed: u64,
    pub progress: &'a Progress<'a>,
}

impl Tracker<'_> {
    fn observe(&self, index: usize) -> Result<Observation<'_>, Error> {
        self.calibration.observe(self.ticks.start + index, &self.surveys[index])
    }

    /// Every tick's estimate, at one scale, from that of the `anchor`.
    pub(super) fn track(&self, anchor: usize, estimate: Estimate) -> Result<Vec<Estimate>, Error> {
        let mut estimates = self.smooth(&self.follow(anchor, estimate)?, true, Detail::Medium)?;
        self.untwist(&mut estimates)?;
        let mut scales: Vec<f32> = estimates.iter().map(|estimate| estimate.figure.scale).collect();
        let scale = *scales.select_nth_unstable_by(estimates.len() / 2, f32::total_cmp).1;
        estimates.iter_mut().for_each(|estimate| estimate.figure.scale = scale);
        self.smooth(&estimates, false, Detail::Fine)
    }

    /// Follows the figure outwards from `anchor`, both ways at once.
    fn follow(&self, anchor: usize, estimate: Estimate) -> Result<Vec<Estimate>, Error> {
        let count = self.ticks.len();
        // Round a loop, the two ways can share the work evenly.
        let ahead = if self.is_loop { count / 2 } else { count - 1 - anchor };
        let (later, earlier) = rayon::join(
            || self.chain(anchor, &estimate, (1..=ahead).map(|step| (anchor + step) % count)),
            || self.chain(anchor, &estimate, (1..count - ahead).map(|step| (anchor + count - step) % count)),
        );
        let mut estimates = [later?, earlier?, vec![(anchor, estimate)]].concat();
        estimates.sort_by_key(|(index, _)| *index);
        Ok(estimates.into_iter().map(|(_, estimate)| estimate).collect())
    }

    fn chain(
        &self,
        anchor: usize,
        estimate: &Estimate,
        order: impl Iterator<Item = usize>,
    ) -> Result<Vec<(usize, Estimate)>, Error> {
        let mut done = vec![(anchor, estimate.clone())];
        for index in order {
            self.progress.advance(1.0)?;
            let recent = &done[done.len().saturating_sub(5)..];
            let (before, (previous, last)) = (&recent[recent.len().saturating_sub(2)].1, &recent[recent.len() - 1]);
            let drift = (self.surveys[index].centre - self.surveys[*previous].centre) / self.calibration.unit;
            let starts = [last.figure.moved(drift.into()), blend(&before.figure, &last.figure, 2.0)];
            let observation = self.observe(index)?;
            let estimate = self.next(&observation, &starts[..recent.len().min(2)], recent, estimate);
            done.push((index, estimate));
        }
        Ok(done.split_off(1))
    }

    /// Refines the starts, and searches for any box that then matches worse than in recent ticks.
    fn next(
        &self,
        observation: &Observation,
        starts: &[Figure],
        recent: &[(usize, Estimate)],
        anchor: &Estimate,
    ) -> Estimate {
        let refiner = Refiner::near(&starts[0]);
        let searcher = Searcher { observation, refiner, seed: self.seed };
        let mut estimate =
            Estimate::best(starts.iter().map(|start| refiner.refine(observation, *start))).expect("there is a start");
        // The anchor counts too, so that a run of bad ticks does not become the norm.
        let usual = |measure: &dyn Fn(&Estimate) -> f32| {
            let mut values: Vec<f32> = recent.iter().map(|(_, estimate)| measure(estimate)).collect();
            values.select_nth_unstable_by((recent.len() - 1) / 2, f32::total_cmp).1.min(1.3 * measure(anchor))
        };
        let has_lost_some = estimate.comparison.uncovered > usual(&|estimate| estimate.comparison.uncovered) + 1.5;
        let stands_out = |part: &Part| {
            estimate.comparison.residual_of(*part)
                > 1.25 * usual(&|estimate| estimate.comparison.residual_of(*part)) + 0.02
        };
        let suspects: Vec<Part> = Part::BOXES.into_iter().filter(|part| has_lost_some || stands_out(part)).collect();
        estimate = searcher.repair(estimate, &suspects);

        let previous = recent[recent.len() - 1].1.comparison.residual();
        if estimate.comparison.residual() > (1.4 * previous).max(Measurement::POOR / 2.0) + 0.02 {
            estimate =
                Estimate::best([searcher.search_afresh(estimate.figure.scale), estimate]).expect("there are two");
        }
        estimate
    }

    /// What `work` makes of each tick's frames and its estimate.
    pub(super) fn map<T: Send>(
        &self,
        estimates: &[Estimate],
        work: impl Fn(&Observation, &Estimate) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let of_tick =
            |(index, estimate)| self.progress.advance(0.0).and_then(|()| Ok(work(&self.observe(index)?, estimate)));
        estimates.par_iter().enumerate().map(of_tick).collect()
    }

    fn untwist(&self, estimates: &mut [Estimate]) -> Result<(), Error> {
        let mut figures: Vec<Figure> = estimates.iter().map(|estimate| estimate.figure).collect();
        twists::untwist(&mut figures, &self.map(estimates, Twists::of)?);
        estimates.iter_mut().zip(figures).for_each(|(estimate, figure)| estimate.figure = figure);
        Ok(())
    }

    /// Refines each tick again near the smoothed curve through its neighbours, so that no slip is carried along.
    fn smooth(&self, estimates: &[Estimate], frees_scale: bool, detail: Detail) -> Result<Vec<Estimate>, Error> {
        let count = estimates.len();
        let refine_again = |index: usize| {
            self.progress.advance(0.3)?;
            let neighbour = |step: usize| {
                if self.is_loop { (index + count + step - 1) % count } else { (index + step).clamp(1, count) - 1 }
            };
            let (own, [before, after]) = (&estimates[index], [0, 2].map(|step| &estimates[neighbour(step)]));
            let between = blend(&before.figure, &after.figure, 0.5);
            let observation = self.observe(index)?;
            let refiner = Refiner { frees_scale, ..Refiner::near(&between) };
            let better =
                [before, after].into_iter().filter(|other| other.cost < 0.9 * own.cost).map(|other| other.figure);
            let tries = [between].into_iter().chain(better).map(|start| refiner.refine(&observation, start));
            let best = Estimate::best(tries.chain([refiner.score(&observation, own.figure)]))
                .map_or(own.figure, |best| best.figure);
            let guide = blend(&best, &between, 0.5);
            let refiner = Refiner { guide: Some(&guide), ..refiner };
            Ok(Estimate::new(&observation, refiner.descend(&observation, detail, best, 5)))
        };
        (0..count).into_par_iter().map(refine_again).collect::<Vec<_>>().into_iter().collect()
    }
}
