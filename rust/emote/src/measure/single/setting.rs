//! What holds for all frames: the lens, the arms' width, and the rough look of an unknown skin.

use std::ops::Range;

use glam::{Vec3, Vec3A};
use rayon::prelude::*;
use understudy_figure::{Figure, Model, Skin};

use super::hair::Hair;
use super::wardrobe::{self, Gathered};
use crate::footage::Footage;
use crate::measure::bands::Bands;
use crate::measure::observation::{Calibration, Observation};
use crate::measure::progress::Progress;
use crate::measure::shading::Shading;
use crate::measure::{compare, survey};
use crate::{Capture, Error};

/// The frames by which a setting is judged.
pub(super) const JUDGED: usize = 7;

/// A figure for some of the measured ticks, by their indices, which follow one another.
pub(super) type Posed = [(usize, Figure)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Setting {
    /// In pixels.
    pub focal_length: f32,
    pub is_slim: bool,
    /// By box: whether it is as large as its overlay. This and what follows count only where the skin is unknown.
    pub is_clothed: [bool; 6],
    /// The head's overlay, which is seldom whole.
    pub hair: Hair,
    pub bands: Bands,
}

/// One piece of footage, while it is measured.
pub(super) struct Studio<'a> {
    pub capture: &'a Capture,
    pub footage: &'a Footage,
    pub skin: Option<&'a Skin>,
    pub ticks: Range<usize>,
    pub seed: u64,
    pub progress: &'a Progress<'a>,
}

/// A calibration, and how far the figure is from its camera.
pub(super) struct Stage<'a> {
    pub calibration: Calibration<'a>,
    distance: f32,
    first_tick: usize,
}

impl Stage<'_> {
    pub(super) fn observe(&self, index: usize) -> Result<Observation<'_>, Error> {
        let frame = self.calibration.capture.frame(0, self.first_tick + index)?;
        let centre = self.calibration.lens(0, 1).unproject(survey::silhouette(&frame).1, self.distance);
        Ok(self.calibration.observe_frames(vec![frame], centre))
    }
}

impl Studio<'_> {
    /// The lens is one that has the figure at about twice its height, as viewers do.
    pub(super) fn usual_setting(&self) -> Setting {
        let focal_length = (1.2 * self.footage.whole_size.y as f32)
            .clamp(45.0 * self.footage.pixels_per_texel, 110.0 * self.footage.pixels_per_texel);
        Setting {
            focal_length,
            is_slim: self.skin.is_some_and(Skin::is_slim),
            is_clothed: [false; 6],
            hair: Hair::NONE,
            bands: Bands::UNKNOWN,
        }
    }

    fn stage(&self, setting: &Setting, skin: Skin, known: Option<Vec<f32>>) -> Stage<'_> {
        let camera = self.footage.camera(setting.focal_length);
        let calibration = Calibration::of_footage(self.capture, camera, Model::new(skin), known);
        Stage {
            calibration,
            distance: setting.focal_length / self.footage.pixels_per_texel,
            first_tick: self.ticks.start,
        }
    }

    /// In the skin that was given, or else in one that has only its bands. Those are too few to suit a wrong pose.
    pub(super) fn bare(&self, setting: &Setting) -> Result<Stage<'_>, Error> {
        let Some(skin) = self.skin else {
            let Gathered { skin, known } = wardrobe::banded(setting);
            return Ok(self.stage(setting, skin, Some(known)));
        };
        let mut stage = self.stage(setting, skin.clone(), None);
        let observation = stage.observe(0)?;
        let standing = Figure::new(&Default::default()).moved(Vec3::from(observation.centre - 17.0 * Vec3A::Y));
        let light = observation.light_on(&standing);
        drop(observation);
        stage.calibration.light = light;
        Ok(stage)
    }

    /// In the skin that was given, or else in what the `posed` frames show of it.
    pub(super) fn dressed(&self, setting: &Setting, posed: &Posed) -> Result<Stage<'_>, Error> {
        if self.skin.is_some() {
            let mut stage = self.bare(setting)?;
            let (index, figure) = posed[posed.len() / 2];
            let light = stage.observe(index)?.light_on(&figure);
            stage.calibration.light = light;
            return Ok(stage);
        }
        let Gathered { skin, known } = self.gather(setting, posed)?;
        Ok(self.stage(setting, skin, Some(known)))
    }

    /// [`Self::dressed`], under the light that those frames show, and with their habits.
    pub(super) fn lit(&self, setting: &Setting, posed: &Posed) -> Result<Stage<'_>, Error> {
        let mut stage = self.dressed(setting, posed)?;
        let some = posed.par_iter().step_by(posed.len().div_ceil(2 * JUDGED));
        let looks = some.map(|(index, figure)| Ok(compare::looks(&stage.observe(*index)?, figure)));
        let looks = looks.collect::<Result<Vec<_>, Error>>()?.concat();
        stage.calibration.priors =
            stage.calibration.priors.with_habits_of(&Vec::from_iter(posed.iter().map(|it| it.1)));
        stage.calibration.shading = Some(Shading::of(&looks, self.skin.is_none()));
        Ok(stage)
    }

    pub(super) fn gather(&self, setting: &Setting, posed: &Posed) -> Result<Gathered, Error> {
        wardrobe::gather(&self.bare(setting)?, posed)
    }
}

/// The camera is at the origin, so a figure that is scaled about that looks the same.
pub(super) fn at_true_size(figure: Figure) -> Figure {
    figure.scaled(1.0 / figure.scale)
}
