//! The whole of a fit, from a capture's folder to an emote.

use std::path::PathBuf;
use std::sync::Arc;

use understudy_figure::Skin;

use crate::{
    Capture, Error, FinishOptions, Finished, MeasureOptions, Measurement, Output, Review, SkinChoice, Warning, finish,
    measure, refit,
};

/// When a stored measurement of the same frames, skin and seed saves measuring again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reuse {
    /// The point is to store a new one, so failing to is an error.
    Never,
    /// If it is of the ticks that are asked for.
    SameTicks,
    /// Also if it is of some ticks, and none in particular are asked for.
    AnyTicksUnlessAsked,
}

/// Plain data, which any thread can run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FitRequest {
    /// A capture's folder, a GIF, a video, or a folder of pictures.
    pub capture: PathBuf,
    /// Of a folder of pictures.
    pub frame_rate: f32,
    /// None is the capture's own, or the one that footage shows.
    pub skin: Option<SkinChoice>,
    /// Where the measurement is stored.
    pub rig_file: PathBuf,
    pub reuse: Reuse,
    /// A tick to search for afresh, and the seed of that search.
    pub refit: Option<(usize, u64)>,
    pub measuring: MeasureOptions,
    pub finishing: FinishOptions,
}

/// An emote, with all that it was made from.
#[non_exhaustive]
pub struct Fit {
    pub capture: Capture,
    pub skin: Skin,
    pub measurement: Measurement,
    /// Whether the measurement came from the rig file.
    pub was_reused: bool,
    pub finished: Finished,
    /// Of measuring. [`Self::finished`] has its own.
    pub warnings: Vec<Warning>,
    inputs: Vec<PathBuf>,
}

impl FitRequest {
    pub fn new(capture: PathBuf) -> Self {
        Self {
            rig_file: if capture.is_file() { capture.with_extension("rig.json") } else { capture.join("rig.json") },
            capture,
            frame_rate: 20.0,
            skin: None,
            reuse: Reuse::SameTicks,
            refit: None,
            measuring: MeasureOptions::default(),
            finishing: FinishOptions::default(),
        }
    }

    /// Writes only the rig file. `progress` is told how much is done, from 0 to 1, and cancels by returning false.
    pub fn run(&self, progress: &(dyn Fn(f32) -> bool + Sync)) -> Result<Fit, Error> {
        let capture = Capture::open_any(&self.capture, self.frame_rate, &|| progress(0.0))?;
        let given = self.skin.as_ref().map_or_else(|| capture.skin_if_known(), |choice| choice.load().map(Some))?;
        let stored = self.stored_measurement(&capture, given.as_ref())?;
        let measure = || measure(&capture, given.as_ref(), &self.measuring, progress);
        let mut measurement = stored.clone().map_or_else(measure, Ok)?;
        let skin = given.or_else(|| measurement.filmed.as_ref()?.skin.clone()).unwrap_or_else(Skin::builtin);
        if let Some((tick, seed)) = self.refit {
            refit(&capture, &skin, &mut measurement, tick, seed)?;
        }
        if !progress(1.0) {
            return Err(Error::Cancelled);
        }

        let mut warnings = Vec::from_iter(measurement.warning());
        let guessed = measurement.filmed.iter().map(|filmed| &filmed.guessed).filter(|guessed| !guessed.is_empty());
        warnings.extend(guessed.cloned().map(Warning::Guessed));
        if stored.as_ref() != Some(&measurement) {
            match measurement.write(&self.rig_file) {
                Err(error) if self.reuse != Reuse::Never => warnings.push(Warning::MeasurementNotKept(Arc::new(error))),
                written => written?,
            }
        }
        let inputs = self.skin.iter().filter_map(SkinChoice::file).chain([self.rig_file.clone()]).collect();
        let finished = finish(&measurement, &self.finishing);
        Ok(Fit { capture, skin, measurement, was_reused: stored.is_some(), finished, warnings, inputs })
    }

    /// A rig file that is something else is an error, which comes before the long wait.
    fn stored_measurement(&self, capture: &Capture, skin: Option<&Skin>) -> Result<Option<Measurement>, Error> {
        if !self.rig_file.exists() {
            return Ok(None);
        }
        let (stored, MeasureOptions { ticks, seed }) = (Measurement::read(&self.rig_file)?, &self.measuring);
        let has_the_ticks = match self.reuse {
            Reuse::Never => false,
            Reuse::SameTicks => *ticks == stored.asked_ticks,
            Reuse::AnyTicksUnlessAsked => ticks.is_none() || *ticks == stored.asked_ticks,
        };
        let is_current = has_the_ticks && stored.seed == *seed && stored.fingerprint == capture.fingerprint(skin)?;
        Ok(is_current.then_some(stored))
    }
}

impl Fit {
    /// For a file that is made from this fit.
    pub fn output(&self, path: PathBuf) -> Output {
        let mut output = self.capture.output(path);
        output.inputs.extend_from_slice(&self.inputs);
        output
    }

    pub fn all_warnings(&self) -> impl Iterator<Item = &Warning> {
        self.warnings.iter().chain(self.finished.warnings())
    }

    pub fn review(&self) -> Review<'_> {
        Review::new(&self.capture, &self.skin, &self.measurement)
    }
}
