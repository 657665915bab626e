//! What holds for all frames: the lens, the arms' width, and which parts wear a second layer.

use std::ops::Range;

use glam::{Vec3, Vec3A};
use rayon::prelude::*;
use understudy_figure::{Figure, Model, Part, Skin};

use super::shake::shake;
use super::sweep::mend;
use super::wardrobe::{self, Gathered};
use crate::footage::Footage;
use crate::measure::observation::{Calibration, Observation};
use crate::measure::progress::Progress;
use crate::measure::refine::{Estimate, Refiner};
use crate::measure::shading::Shading;
use crate::measure::{compare, survey};
use crate::{Capture, Error};

/// The frames by which a setting is judged.
const JUDGED: usize = 7;
/// With so many shakes, a frame's boxes are also tried in other places.
const THOROUGH: u64 = 8;
/// What it costs a frame for the lens to be e times as long as is usual, or as short.
const ODD_LENS: f32 = 2.0;
/// And for a box to be as large as its overlay, which would otherwise make up for a blurred outline.
const CLOTHING: f32 = 0.3;
/// Model pixels from the camera to the figure.
const DISTANCES: Range<f32> = 25.0..1500.0;

/// A figure for some of the measured ticks, by their indices, which follow one another.
pub(super) type Posed = [(usize, Figure)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Setting {
    /// In pixels.
    pub focal_length: f32,
    pub is_slim: bool,
    /// By box: whether it is as large as its overlay. It counts only where the skin is unknown.
    pub is_clothed: [bool; 6],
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
        Setting { focal_length, is_slim: self.skin.is_some_and(Skin::is_slim), is_clothed: [false; 6] }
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

    /// In the skin that was given, or else in one of which nothing is known.
    pub(super) fn bare(&self, setting: &Setting) -> Result<Stage<'_>, Error> {
        let Some(skin) = self.skin else {
            return Ok(self.stage(setting, wardrobe::blank(setting), Some(vec![0.0; 64 * 64])));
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

    /// [`Self::dressed`], and under the light that those frames show.
    pub(super) fn lit(&self, setting: &Setting, posed: &Posed) -> Result<Stage<'_>, Error> {
        let mut stage = self.dressed(setting, posed)?;
        let some = posed.par_iter().step_by(posed.len().div_ceil(2 * JUDGED));
        let looks = some.map(|(index, figure)| Ok(compare::looks(&stage.observe(*index)?, figure)));
        let looks = looks.collect::<Result<Vec<_>, Error>>()?.concat();
        stage.calibration.shading = Some(Shading::of(&looks, self.skin.is_none()));
        Ok(stage)
    }

    pub(super) fn gather(&self, setting: &Setting, posed: &Posed) -> Result<Gathered, Error> {
        wardrobe::gather(&self.bare(setting)?, posed)
    }

    /// Tries the settings next to this one on some of the frames, and moves the figures to suit the best. Gives that, and
    /// those frames as they are posed without a gathered skin.
    pub(super) fn reconsider(
        &self,
        setting: Setting,
        posed: &mut Posed,
    ) -> Result<(Setting, Vec<(usize, Figure)>), Error> {
        let judged: Vec<(usize, Figure)> = posed.iter().copied().step_by(posed.len().div_ceil(JUDGED)).collect();
        let mut best = self.judge(setting, &setting, &judged, THOROUGH)?;
        let clothe = |parts: &'static [Part]| {
            move |mut it: Setting| (parts.iter().for_each(|&part| it.is_clothed[part as usize] ^= true), it).1
        };
        let zoom = |factor: f32| move |it: Setting| Setting { focal_length: it.focal_length * factor, ..it };
        let (head, torso, arms, legs) = (&Part::BOXES[1..2], &Part::BOXES[..1], &Part::BOXES[2..4], &Part::BOXES[4..]);
        let builds: [&dyn Fn(Setting) -> Setting; 7] = [
            &|it| Setting { is_slim: !it.is_slim, ..it },
            &clothe(head),
            &|it| clothe(legs)(clothe(arms)(clothe(torso)(it))),
            &|it| clothe(arms)(clothe(torso)(it)),
            &clothe(torso),
            &clothe(arms),
            &clothe(legs),
        ];
        let zooms = [1.5, 1.0 / 1.5, 1.15, 1.0 / 1.15].map(zoom);
        let zooms = zooms.iter().map(|zoom| (zoom as &dyn Fn(Setting) -> Setting, 4));
        for (change, times) in builds.into_iter().filter(|_| self.skin.is_none()).map(|it| (it, 1)).chain(zooms) {
            for _ in 0..times {
                let other = change(best.setting);
                let is_possible = DISTANCES.contains(&(other.focal_length / self.footage.pixels_per_texel));
                match is_possible.then(|| self.judge(other, &best.setting, &best.posed, 2)).transpose()? {
                    // It may only have been shaken into a better pose, so the old setting gets that too.
                    Some(tried) if tried.cost < best.cost => {
                        best = self.judge(best.setting, &other, &tried.posed, 0)?;
                        if best.cost <= tried.cost {
                            break;
                        }
                        best = tried;
                    }
                    _ => break,
                }
            }
        }
        if best.setting != setting {
            posed.copy_from_slice(&self.judge(best.setting, &setting, posed, 0)?.posed);
        }
        Ok((best.setting, self.judge(best.setting, &best.setting, &best.posed, THOROUGH)?.posed))
    }

    fn judge(&self, setting: Setting, before: &Setting, posed: &Posed, shakes: u64) -> Result<Verdict, Error> {
        let stage = self.bare(&setting)?;
        let refine = |&(index, figure): &(usize, Figure)| {
            self.progress.advance(0.0)?;
            // So that its middle keeps its place and its size in the picture.
            let depth = figure[Part::Torso].position.z.midpoint(figure[Part::LeftLeg].position.z);
            let start = figure.moved(Vec3::Z * depth * (setting.focal_length / before.focal_length - 1.0));
            let (observation, seed) = (stage.observe(index)?, self.seed ^ u64::from(depth.to_bits()));
            let settled = Refiner::FREE.settle(&observation, start);
            let searcher = self.searcher(&observation, Refiner::FREE);
            let settled = if shakes >= THOROUGH { mend(&searcher, settled, &[]) } else { settled };
            Ok((index, if shakes > 0 { shake(&observation, Refiner::FREE, settled, shakes, seed) } else { settled }))
        };
        let estimates: Vec<(usize, Estimate)> = posed.par_iter().map(refine).collect::<Result<_, Error>>()?;
        let oddness = ODD_LENS * (setting.focal_length / self.usual_setting().focal_length).ln().powi(2)
            + CLOTHING * setting.is_clothed.iter().filter(|&&it| it).count() as f32;
        let cost = estimates.iter().map(|(_, estimate)| estimate.cost + oddness).sum();
        Ok(Verdict {
            setting,
            cost,
            posed: estimates.into_iter().map(|(index, it)| (index, at_true_size(it.figure))).collect(),
        })
    }
}

struct Verdict {
    setting: Setting,
    cost: f32,
    posed: Vec<(usize, Figure)>,
}

/// The camera is at the origin, so a figure that is scaled about that looks the same.
pub(super) fn at_true_size(figure: Figure) -> Figure {
    figure.scaled(1.0 / figure.scale)
}
