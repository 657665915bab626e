//! From one tick's pose to all the others.

use std::ops::Range;

use rayon::prelude::*;

use super::Progress;
use super::refine::{Fit, Refiner, blend};
use super::search::Searcher;
use super::stage::{Level, Observation, Stage};
use super::survey::Glimpse;
use crate::{Error, Figure, Measurement, Part};

/// Ticks are counted from the first that is measured.
pub(super) struct Tracker<'a> {
    pub stage: &'a Stage<'a>,
    pub ticks: Range<usize>,
    pub glimpses: &'a [Glimpse],
    pub is_loop: bool,
    pub seed: u64,
    pub progress: &'a Progress<'a>,
}

impl Tracker<'_> {
    fn observe(&self, index: usize) -> Result<Observation<'_>, Error> {
        self.stage.observe(self.ticks.start + index, &self.glimpses[index])
    }

    /// Follows the figure outwards from `anchor`, both ways at once.
    pub(super) fn follow(&self, anchor: usize, fit: Fit) -> Result<Vec<Fit>, Error> {
        let count = self.ticks.len();
        // Round a loop, the two ways can share the work evenly.
        let ahead = if self.is_loop { count / 2 } else { count - 1 - anchor };
        let (later, earlier) = rayon::join(
            || self.chain(anchor, &fit, (1..=ahead).map(|step| (anchor + step) % count)),
            || self.chain(anchor, &fit, (1..count - ahead).map(|step| (anchor + count - step) % count)),
        );
        let mut fits = [later?, earlier?, vec![(anchor, fit)]].concat();
        fits.sort_by_key(|(index, _)| *index);
        Ok(fits.into_iter().map(|(_, fit)| fit).collect())
    }

    fn chain(&self, anchor: usize, fit: &Fit, order: impl Iterator<Item = usize>) -> Result<Vec<(usize, Fit)>, Error> {
        let mut done = vec![(anchor, fit.clone())];
        for index in order {
            self.progress.advance(1.0)?;
            let recent = &done[done.len().saturating_sub(5)..];
            let (before, (previous, last)) = (&recent[recent.len().saturating_sub(2)].1, &recent[recent.len() - 1]);
            let drift = (self.glimpses[index].centre - self.glimpses[*previous].centre) / self.stage.unit;
            let starts = [last.figure.moved(drift.into()), blend(&before.figure, &last.figure, 2.0)];
            let observation = self.observe(index)?;
            let fit = self.next(&observation, &starts[..recent.len().min(2)], recent, fit);
            done.push((index, fit));
        }
        Ok(done.split_off(1))
    }

    /// Refines the starts, and searches for whatever then fits worse than it has been fitting.
    fn next(&self, observation: &Observation, starts: &[Figure], recent: &[(usize, Fit)], anchor: &Fit) -> Fit {
        let refiner = Refiner { frees_scale: false, guide: starts.first() };
        let searcher = Searcher { observation, refiner, seed: self.seed };
        let mut fit = Fit::best(starts.iter().map(|start| refiner.fit(observation, *start))).expect("there is a start");
        // The anchor counts too, so that a fit cannot get used to being wrong.
        let usual = |measure: &dyn Fn(&Fit) -> f32| {
            let mut values: Vec<f32> = recent.iter().map(|(_, fit)| measure(fit)).collect();
            values.sort_by(f32::total_cmp);
            values[(values.len() - 1) / 2].min(1.3 * measure(anchor))
        };
        let has_lost_some = fit.comparison.uncovered > usual(&|fit| fit.comparison.uncovered) + 1.5;
        let stands_out = |part: &Part| {
            fit.comparison.residual_of(*part) > 1.25 * usual(&|fit| fit.comparison.residual_of(*part)) + 0.02
        };
        let suspects: Vec<Part> = Part::BOXES.into_iter().filter(|part| has_lost_some || stands_out(part)).collect();
        fit = searcher.mend(fit, &suspects);

        let previous = recent[recent.len() - 1].1.comparison.residual();
        if fit.comparison.residual() > (1.4 * previous).max(Measurement::POOR / 2.0) + 0.02 {
            fit = Fit::best([searcher.search_afresh(fit.figure.scale), fit]).expect("there are two");
        }
        fit
    }

    /// Fits each tick again near the smoothed curve through its neighbours, so that no slip is carried along.
    pub(super) fn smooth(&self, fits: &[Fit], frees_scale: bool, level: Level) -> Result<Vec<Fit>, Error> {
        let count = fits.len();
        let refit = |index: usize| {
            self.progress.advance(0.3)?;
            let neighbour = |step: usize| {
                if self.is_loop { (index + count + step - 1) % count } else { (index + step).clamp(1, count) - 1 }
            };
            let (own, [before, after]) = (&fits[index], [0, 2].map(|step| &fits[neighbour(step)]));
            let between = blend(&before.figure, &after.figure, 0.5);
            let observation = self.observe(index)?;
            let refiner = Refiner { frees_scale, guide: Some(&between) };
            let better =
                [before, after].into_iter().filter(|other| other.cost < 0.9 * own.cost).map(|other| other.figure);
            let tries = [between].into_iter().chain(better).map(|start| refiner.fit(&observation, start));
            let best = Fit::best(tries.chain([refiner.judge(&observation, own.figure)]))
                .map_or(own.figure, |best| best.figure);
            let guide = blend(&best, &between, 0.5);
            let refiner = Refiner { guide: Some(&guide), ..refiner };
            Ok(Fit::new(&observation, refiner.descend(&observation, level, best, 5)))
        };
        (0..count).into_par_iter().map(refit).collect::<Vec<_>>().into_iter().collect()
    }
}
