//! Measuring a capture: posing our own figure until its outlines and colours match the frames.
//!
//! [`survey`] finds the rough scale and the loop. [`search`] finds the clearest tick's pose from nothing, [`track`]
//! follows it through the others, and [`refine`] does the precise work for both. [`single`] does all this for footage.

mod bands;
#[cfg(feature = "baseline")]
pub(crate) mod baseline;
mod compare;
mod doubt;
mod evolve;
mod grain;
mod observation;
mod priors;
mod probe;
mod progress;
mod refine;
mod repeats;
mod search;
mod shading;
mod single;
mod survey;
mod track;
mod twists;

use std::ops::Range;

use glam::Vec3;
use understudy_figure::{Figure, Model, Part, Pose, Skin};

use self::observation::{Calibration, Detail, Observation};
use self::progress::Progress;
use self::refine::{Estimate, Refiner};
use self::search::Searcher;
use self::survey::TickSurvey;
use self::track::Tracker;
use crate::{Capture, Cycle, Error, FileProblem, MeasuredTick, Measurement, Thumbnail, find_cycle, limits};

/// The work of one search, against that of following one tick.
const SEARCH_WORK: f32 = 8.0;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeasureOptions {
    /// None for all. An end of `usize::MAX` is the capture's.
    pub ticks: Option<Range<usize>>,
    /// The same seed gives the same result, on any number of threads.
    pub seed: u64,
}

/// Finds the figure's pose in each tick; of a loop, in its lead-in and one period. Only footage can do without a `skin`.
///
/// `progress` is told how much is done, from 0 to 1, and cancels the work by returning false.
pub fn measure(
    capture: &Capture,
    skin: Option<&Skin>,
    options: &MeasureOptions,
    progress: &(dyn Fn(f32) -> bool + Sync),
) -> Result<Measurement, Error> {
    let asked = asked_ticks(capture, options)?;
    if let Some(footage) = capture.footage() {
        return single::measure((capture, footage), skin, (asked, options), progress);
    }
    let skin = &skin.cloned().map_or_else(|| capture.skin(), Ok)?;
    // What follows the asked ticks is looked at too, since that is where a loop of their length would repeat.
    let surveyed = asked.start..capture.tick_count().min(asked.end + asked.len());
    let progress = Progress::new(progress, 0.1 * surveyed.len() as f32 + SEARCH_WORK + 1.6 * asked.len() as f32);
    let surveys = survey::survey(capture, surveyed, &progress)?;
    let thumbnails: Vec<Thumbnail> = surveys.iter().map(|survey| survey.thumbnail.clone()).collect();
    let mut cycle = find_cycle(&thumbnails[..asked.len()])
        .or_else(|| find_cycle(&thumbnails).filter(|cycle| cycle.end() <= asked.len()));
    let count = cycle.map_or(asked.len(), Cycle::end);
    progress.advance(1.6 * (asked.len() - count) as f32)?;
    let (clearest, calibration, first) =
        clearest_tick((capture, skin), (asked.start, &surveys[..count]), options.seed, &progress)?;

    let tracker_for = |cycle: Option<Cycle>| Tracker {
        calibration: &calibration,
        ticks: asked.start..asked.start + cycle.map_or(asked.len(), Cycle::end),
        surveys: &surveys,
        is_loop: cycle.is_some_and(|cycle| cycle.lead_in == 0),
        seed: options.seed,
        progress: &progress,
    };
    let mut estimates = tracker_for(cycle).track(clearest, first.clone())?;
    if let Some(found) = cycle
        && !repeats::hold(&calibration, (asked.start, &surveys[..asked.len()]), &estimates, found)?
    {
        (cycle, estimates) = (None, tracker_for(None).track(clearest, first)?);
    }
    let ticks = asked.clone().zip(tracker_for(cycle).map(&estimates, judged)?);

    Ok(Measurement {
        fingerprint: capture.fingerprint(Some(skin))?,
        asked_ticks: options.ticks.clone(),
        seed: options.seed,
        is_slim: skin.is_slim(),
        units_per_px: calibration.unit * estimates[0].figure.scale,
        cycle,
        filmed: None,
        ticks: ticks.map(|(tick, it)| MeasuredTick { tick, ..it }).collect(),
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
    if capture.footage().is_some() {
        return Err(Error::file(capture.folder(), FileProblem::NoRefit));
    }
    let found = measurement.ticks.iter().enumerate().find(|(_, measured)| measured.tick == tick);
    let (index, old) = found.ok_or_else(|| Error::file(capture.folder(), measurement.not_measured(tick)))?;
    let survey_of = |tick| survey::survey(capture, tick..tick + 1, &Progress::new(&|_| true, 1.0));
    let mut calibration = Calibration::new(capture, Model::new(skin.clone()), measurement.units_per_px);
    // A pose that is in doubt would mislead about the light.
    let surest = measurement.ticks.iter().min_by(|one, other| one.residual.total_cmp(&other.residual)).unwrap_or(old);
    calibration.calibrate_light(surest.tick, &survey_of(surest.tick)?[0], &Figure::new(&surest.pose))?;
    let observation = calibration.observe(old.tick, &survey_of(old.tick)?[0])?;
    let searcher = Searcher { observation: &observation, refiner: Refiner::default(), seed };
    let near = measurement.ticks.iter().take(index + 2).skip(index.saturating_sub(1));
    let repaired =
        near.map(|near| searcher.repair(searcher.refiner.refine(&observation, Figure::new(&near.pose)), &Part::BOXES));
    let best = Estimate::best(repaired.chain([searcher.search_afresh(1.0)])).expect("there is a search");
    let best = Estimate::new(&observation, searcher.refiner.descend(&observation, Detail::Fine, best.figure, 5));
    let new = MeasuredTick { tick, ..judged(&observation, &best) };
    if new.residual < old.residual {
        measurement.ticks[index] = new;
    }
    Ok(())
}

/// At tick 0.
fn judged(observation: &Observation, estimate: &Estimate) -> MeasuredTick {
    let (pose, residual) = (estimate.figure.pose(), estimate.comparison.residual());
    MeasuredTick { tick: 0, delay: 0.0, pose, residual, doubted: doubt::boxes(observation, estimate) }
}

fn asked_ticks(capture: &Capture, options: &MeasureOptions) -> Result<Range<usize>, Error> {
    let (count, asked) = (capture.tick_count(), options.ticks.clone().unwrap_or(0..capture.tick_count()));
    let asked = asked.start..if asked.end == usize::MAX { count } else { asked.end };
    if asked.is_empty() || asked.end > count {
        Err(Error::file(capture.folder(), FileProblem::NoSuchTicks { count, asked }))
    } else if asked.len() > limits::MEASURED_TICKS {
        Err(Error::file(capture.folder(), FileProblem::TooMuchToMeasure(asked.len())))
    } else {
        Ok(asked)
    }
}

/// Its index among the `surveys`, which are from the capture's `first` tick on, and what a search finds in it.
fn clearest_tick<'a>(
    (capture, skin): (&'a Capture, &Skin),
    (first, surveys): (usize, &[TickSurvey]),
    seed: u64,
    progress: &Progress,
) -> Result<(usize, Calibration<'a>, Estimate), Error> {
    let start_from = |index: usize| {
        let mut calibration = Calibration::new(capture, Model::new(skin.clone()), surveys[index].scale);
        let estimate = search_with_scale(&mut calibration, first + index, &surveys[index], seed, progress)?;
        Ok::<_, Error>((index, calibration, estimate))
    };
    let mut by_size: Vec<usize> = (0..surveys.len()).collect();
    by_size.sort_by(|&one, &other| surveys[other].scale.total_cmp(&surveys[one].scale));
    // The largest outline is the clearest, unless something else is in it. That must not spoil the other ticks.
    let mut start = start_from(by_size[0])?;
    if start.2.comparison.residual() > Measurement::POOR && by_size.len() > 1 {
        let typical = start_from(by_size[by_size.len() / 2])?;
        start = std::cmp::min_by(start, typical, |one, other| {
            one.2.comparison.residual().total_cmp(&other.2.comparison.residual())
        });
    }
    Ok(start)
}

/// The survey's scale is a guess, which a crouched figure throws off. So the search is run again at the scale that it
/// arrived at, if that is another, and at other guesses while its result is poor.
fn search_with_scale(
    calibration: &mut Calibration,
    tick: usize,
    survey: &TickSurvey,
    seed: u64,
    progress: &Progress,
) -> Result<Estimate, Error> {
    let at_rest = Figure::new(&Pose::default()).moved(Vec3::from(survey.centre / calibration.unit) - Vec3::Y * 17.0);
    calibration.calibrate_light(tick, survey, &at_rest)?;
    let refiner = Refiner::FREE;
    let observation = calibration.observe(tick, survey)?;
    let search = |scale: f32, attempt: u64| {
        Searcher { observation: &observation, refiner, seed: seed.wrapping_add(1000 * attempt) }.search_afresh(scale)
    };
    let mut best = search(1.0, 0);
    progress.advance(SEARCH_WORK)?;
    for (attempt, scale) in (1..).zip([best.figure.scale, 1.12, 0.92, 1.25]) {
        if best.comparison.residual() > 0.7 * Measurement::POOR || (attempt == 1 && (scale - 1.0).abs() > 0.08) {
            progress.advance(0.0)?;
            best = Estimate::best([best, search(scale, attempt)]).expect("there are two");
        }
    }
    drop(observation);

    calibration.calibrate_light(tick, survey, &best.figure)?;
    let observation = calibration.observe(tick, survey)?;
    Ok(Estimate::new(&observation, refiner.descend(&observation, Detail::Fine, best.figure, 6)))
}
