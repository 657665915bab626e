//! Measuring a capture: posing our own figure until its outlines and colours match the frames.
//!
//! [`survey`] finds the rough scale and the loop. [`search`] finds the clearest tick's pose from nothing, [`track`]
//! follows it through the others, and [`refine`] does the precise work for both.

#[cfg(feature = "baseline")]
pub(crate) mod baseline;
mod compare;
mod evolve;
mod period;
mod probe;
mod refine;
mod search;
mod stage;
mod survey;
mod track;

use std::ops::Range;
use std::sync::Mutex;

use glam::Vec3;
pub use period::{Thumbnail, find_period};

use self::refine::{Fit, Refiner};
use self::search::Searcher;
use self::stage::{Level, Stage};
use self::survey::Glimpse;
use self::track::Tracker;
use crate::{Capture, Error, Figure, MeasuredTick, Measurement, Model, Pose, Skin, limits};

/// The work of one search, against that of following one tick.
const SEARCH_WORK: f32 = 8.0;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeasureOptions {
    /// None for all.
    pub ticks: Option<Range<usize>>,
    /// The same seed gives the same result, on any number of threads.
    pub seed: u64,
}

/// Finds the figure's pose in each tick; of a loop, in each tick of one period.
///
/// `progress` is told how much is done, from 0 to 1, and cancels the work by returning false.
pub fn measure(
    capture: &Capture,
    skin: &Skin,
    options: &MeasureOptions,
    progress: &(dyn Fn(f32) -> bool + Sync),
) -> Result<Measurement, Error> {
    let asked = asked_ticks(capture, options)?;
    // What follows the asked ticks is looked at too, since that is where a loop of their length would repeat.
    let surveyed = asked.start..capture.tick_count().min(asked.end + asked.len());
    let progress = Progress::new(progress, 0.1 * surveyed.len() as f32 + SEARCH_WORK + 1.6 * asked.len() as f32);
    let mut glimpses = survey::survey(capture, surveyed, &progress)?;
    let thumbnails: Vec<Thumbnail> = glimpses.iter().map(|glimpse| glimpse.thumbnail.clone()).collect();
    let period = find_period(&thumbnails[..asked.len()])
        .or_else(|| find_period(&thumbnails).filter(|&period| period <= asked.len()));
    let ticks = asked.start..asked.start + period.unwrap_or(asked.len());
    progress.advance(1.6 * (asked.len() - ticks.len()) as f32)?;
    glimpses.truncate(ticks.len());

    let start_from = |index: usize| {
        let mut stage = Stage::new(capture, Model::new(skin.clone()), glimpses[index].scale);
        let fit = search_with_scale(&mut stage, ticks.start + index, &glimpses[index], options.seed, &progress)?;
        Ok::<_, Error>((index, stage, fit))
    };
    let mut by_size: Vec<usize> = (0..glimpses.len()).collect();
    by_size.sort_by(|&one, &other| glimpses[other].scale.total_cmp(&glimpses[one].scale));
    // The largest outline is the clearest, unless something else is in it. That must not spoil the other ticks.
    let mut start = start_from(by_size[0])?;
    if start.2.comparison.residual() > Measurement::POOR && by_size.len() > 1 {
        let typical = start_from(by_size[by_size.len() / 2])?;
        start = std::cmp::min_by(start, typical, |one, other| {
            one.2.comparison.residual().total_cmp(&other.2.comparison.residual())
        });
    }
    let (clearest, stage, first) = start;

    let tracker = Tracker {
        stage: &stage,
        ticks: ticks.clone(),
        glimpses: &glimpses,
        is_loop: period.is_some(),
        seed: options.seed,
        progress: &progress,
    };
    let mut fits = tracker.smooth(&tracker.follow(clearest, first)?, true, Level::Medium)?;
    let mut scales: Vec<f32> = fits.iter().map(|fit| fit.figure.scale).collect();
    scales.sort_by(f32::total_cmp);
    let scale = scales[scales.len() / 2];
    fits.iter_mut().for_each(|fit| fit.figure.scale = scale);
    let fits = tracker.smooth(&fits, false, Level::Fine)?;

    Ok(Measurement {
        fingerprint: capture.fingerprint(skin)?,
        asked_ticks: options.ticks.clone(),
        seed: options.seed,
        is_slim: skin.is_slim(),
        units_per_px: stage.unit * scale,
        period,
        ticks: ticks.zip(&fits).map(|(tick, fit)| measured(tick, fit)).collect(),
    })
}

/// Searches for the pose at the capture's `tick` again, with another `seed`, and keeps the better of the two.
pub fn refit(
    capture: &Capture,
    skin: &Skin,
    measurement: &mut Measurement,
    tick: usize,
    seed: u64,
) -> Result<(), Error> {
    let found = measurement.ticks.iter().enumerate().find(|(_, measured)| measured.tick == tick);
    let (index, old) = found.ok_or_else(|| Error::file(capture.folder(), format!("tick {tick} was not measured")))?;
    let glimpse_of = |tick| survey::survey(capture, tick..tick + 1, &Progress::new(&|_| true, 1.0));
    let mut stage = Stage::new(capture, Model::new(skin.clone()), measurement.units_per_px);
    // A pose that is in doubt would mislead about the light.
    let surest = measurement.ticks.iter().min_by(|one, other| one.residual.total_cmp(&other.residual)).unwrap_or(old);
    stage.calibrate_light(surest.tick, &glimpse_of(surest.tick)?[0], &Figure::new(&surest.pose))?;
    let observation = stage.observe(old.tick, &glimpse_of(old.tick)?[0])?;
    let searcher = Searcher { observation: &observation, refiner: Refiner::default(), seed };
    let near = measurement.ticks.iter().take(index + 2).skip(index.saturating_sub(1));
    let mended = near
        .map(|near| searcher.mend(searcher.refiner.fit(&observation, Figure::new(&near.pose)), &crate::Part::BOXES));
    let best = Fit::best(mended.chain([searcher.search_afresh(1.0)])).expect("there is a search");
    let new = measured(
        old.tick,
        &Fit::new(&observation, searcher.refiner.descend(&observation, Level::Fine, best.figure, 5)),
    );
    if new.residual < old.residual {
        measurement.ticks[index] = new;
    }
    Ok(())
}

fn measured(tick: usize, fit: &Fit) -> MeasuredTick {
    MeasuredTick { tick, pose: fit.figure.pose(), residual: fit.comparison.residual() }
}

fn asked_ticks(capture: &Capture, options: &MeasureOptions) -> Result<Range<usize>, Error> {
    let (count, asked) = (capture.tick_count(), options.ticks.clone().unwrap_or(0..capture.tick_count()));
    let cause = if asked.is_empty() || asked.end > count {
        format!(
            "it has the ticks 0:{count}, and {}:{} were asked for. Choose a range within those",
            asked.start, asked.end
        )
    } else if asked.len() > limits::MEASURED_TICKS {
        format!(
            "it has {} ticks to measure, and the limit is {}. Choose a range of them",
            asked.len(),
            limits::MEASURED_TICKS
        )
    } else {
        return Ok(asked);
    };
    Err(Error::file(capture.folder(), cause))
}

/// The survey's scale is a guess, which a crouched figure throws off. So the search is run again at the scale that it
/// arrived at, if that is another, and at other guesses while its result is poor.
fn search_with_scale(
    stage: &mut Stage,
    tick: usize,
    glimpse: &Glimpse,
    seed: u64,
    progress: &Progress,
) -> Result<Fit, Error> {
    let at_rest = Figure::new(&Pose::default()).moved(Vec3::from(glimpse.centre / stage.unit) - Vec3::Y * 17.0);
    stage.calibrate_light(tick, glimpse, &at_rest)?;
    let refiner = Refiner { frees_scale: true, guide: None };
    let observation = stage.observe(tick, glimpse)?;
    let search = |scale: f32, attempt: u64| {
        Searcher { observation: &observation, refiner, seed: seed.wrapping_add(1000 * attempt) }.search_afresh(scale)
    };
    let mut best = search(1.0, 0);
    progress.advance(SEARCH_WORK)?;
    for (attempt, scale) in (1..).zip([best.figure.scale, 1.12, 0.92, 1.25]) {
        if best.comparison.residual() > 0.7 * Measurement::POOR || (attempt == 1 && (scale - 1.0).abs() > 0.08) {
            progress.advance(0.0)?;
            best = Fit::best([best, search(scale, attempt)]).expect("there are two");
        }
    }
    drop(observation);

    stage.calibrate_light(tick, glimpse, &best.figure)?;
    let observation = stage.observe(tick, glimpse)?;
    Ok(Fit::new(&observation, refiner.descend(&observation, Level::Fine, best.figure, 6)))
}

/// Work done, in ticks followed.
struct Progress<'a> {
    report: &'a (dyn Fn(f32) -> bool + Sync),
    done: Mutex<f32>,
    total: f32,
}

impl<'a> Progress<'a> {
    fn new(report: &'a (dyn Fn(f32) -> bool + Sync), total: f32) -> Self {
        Self { report, done: Mutex::new(0.0), total }
    }

    fn advance(&self, work: f32) -> Result<(), Error> {
        let mut done = self.done.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        *done += work;
        if (self.report)((*done / self.total).min(1.0)) { Ok(()) } else { Err(Error::Cancelled) }
    }
}
