//! Choosing the [`Setting`] by trying others on a few frames.

use std::ops::Range;

use rayon::prelude::*;
use understudy_figure::{Figure, Model, Part};

use super::hair::Hair;
use super::mend::mend;
use super::setting::{JUDGED, Posed, Setting, Studio, at_true_size};
use super::shake::shake;
use super::{lens, wardrobe};
use crate::Error;
use crate::measure::refine::{Estimate, Refiner};

/// What it costs a frame for the lens to be e times as long as is usual, or as short.
const ODD_LENS: f32 = 2.0;
/// And for a box to have an overlay, which would otherwise make up for a blurred outline.
const CLOTHING: f32 = 0.3;
/// The boxes whose overlays are put on or taken off together.
const OUTFITS: [&[Part]; 5] = [
    &[Part::Torso, Part::RightArm, Part::LeftArm, Part::RightLeg, Part::LeftLeg],
    &[Part::Torso, Part::RightArm, Part::LeftArm],
    &[Part::Torso],
    &[Part::RightArm, Part::LeftArm],
    &[Part::RightLeg, Part::LeftLeg],
];
/// Model pixels from the camera to the figure.
const DISTANCES: Range<f32> = 25.0..1500.0;
/// The most times that the hair or the lens is changed in a row, and the share by which a lens that has settled changes.
const ROUNDS: usize = 3;
const SETTLED: f32 = 0.2;

/// What is done to a frame's figure once it has settled into another setting.
#[derive(Clone, Copy, PartialEq)]
enum Effort {
    None,
    Shaken,
    /// Its boxes are also tried in other places.
    Mended,
}

/// Frames as they are posed in a setting, without a gathered skin.
#[derive(Clone)]
struct Trial {
    setting: Setting,
    cost: f32,
    posed: Vec<(usize, Figure)>,
}

impl Studio<'_> {
    /// Tries the settings next to this one on some of the frames, and moves the figures to suit the best. Gives that, and
    /// those frames as they are posed without a gathered skin.
    pub(super) fn reconsider(
        &self,
        mut setting: Setting,
        posed: &mut Posed,
    ) -> Result<(Setting, Vec<(usize, Figure)>), Error> {
        if self.skin.is_none() {
            setting.bands = self.gather(&setting, posed)?.bands();
        }
        let all = Trial { setting, cost: f32::MAX, posed: posed.to_vec() };
        let some = posed.iter().copied().step_by(posed.len().div_ceil(JUDGED)).collect();
        let mut best = self.try_on(&Trial { posed: some, ..all }, setting, Effort::Mended)?;
        if self.skin.is_none() {
            best = self.with_build(self.focused(self.with_hair(best)?)?)?;
        }
        best = self.focused(best)?;
        posed.copy_from_slice(&self.try_on(&all, best.setting, Effort::None)?.posed);
        Ok((best.setting, self.try_on(&best, best.setting, Effort::Mended)?.posed))
    }

    /// Hair that is carved round a head in the wrong place holds it there, so it is also carved from a whole hood.
    fn with_hair(&self, first: Trial) -> Result<Trial, Error> {
        let (stage, with) = (self.bare(&first.setting)?, |hair| Setting { hair, ..first.setting });
        let [bald, hooded] = [Hair::NONE, Hair::ALL].map(|hair| Model::new(wardrobe::blank(&with(hair))));
        let mut trials = vec![first.clone()];
        for start in [Hair::NONE, Hair::ALL] {
            trials.push(self.try_on(&first, with(start), Effort::Shaken)?);
            for _ in 0..ROUNDS {
                let last = &trials[trials.len() - 1];
                let hair = Hair::carved(&stage, [&bald, &hooded], &last.posed)?;
                trials.push(self.try_on(last, with(hair), Effort::None)?);
            }
        }
        Ok(trials.into_iter().min_by(|one, other| one.cost.total_cmp(&other.cost)).unwrap_or(first))
    }

    fn with_build(&self, mut best: Trial) -> Result<Trial, Error> {
        // A slim arm passes for a classic one that is twisted otherwise, so that takes a search.
        best = self.better(Setting { is_slim: !best.setting.is_slim, ..best.setting }, Effort::Mended, best)?;
        for outfit in OUTFITS {
            let mut other = best.setting;
            outfit.iter().for_each(|&part| other.is_clothed[part as usize] ^= true);
            best = self.better(other, Effort::Shaken, best)?;
        }
        Ok(best)
    }

    fn better(&self, other: Setting, effort: Effort, best: Trial) -> Result<Trial, Error> {
        let tried = self.try_on(&best, other, effort)?;
        if tried.cost >= best.cost {
            return Ok(best);
        }
        // It may only have been shaken into a better pose, so the old setting gets that too.
        let again = self.try_on(&tried, best.setting, Effort::None)?;
        Ok(if again.cost <= tried.cost { again } else { tried })
    }

    /// The lens in use has had the most work, and would win unfairly. So only others are compared.
    fn focused(&self, mut best: Trial) -> Result<Trial, Error> {
        let [shortest, longest] = [DISTANCES.start, DISTANCES.end].map(|it| it * self.footage.pixels_per_texel);
        for _ in 0..ROUNDS {
            let zoomed = |zoom: f32| {
                let focal_length = (best.setting.focal_length * zoom).clamp(shortest, longest);
                self.try_on(&best, Setting { focal_length, ..best.setting }, Effort::Shaken)
            };
            let costs = lens::TRIED.into_iter().map(|zoom| Ok(zoomed(zoom)?.cost));
            let zoom = lens::cheapest_zoom(&costs.collect::<Result<Vec<_>, Error>>()?);
            best = zoomed(zoom)?;
            if zoom.ln().abs() < SETTLED {
                break;
            }
        }
        Ok(best)
    }

    fn try_on(&self, before: &Trial, setting: Setting, effort: Effort) -> Result<Trial, Error> {
        let stage = self.bare(&setting)?;
        let refine = |&(index, figure): &(usize, Figure)| {
            self.progress.advance(0.0)?;
            let start = lens::refocused(&figure, setting.focal_length / before.setting.focal_length);
            let observation = stage.observe(index)?;
            let settled = Refiner::FREE.settle(&observation, start);
            // Each trial shakes it differently.
            let seed = self.seed ^ u64::from(start[Part::Torso].position.z.to_bits());
            let shaken = |estimate, tries| shake(&observation, Refiner::FREE, estimate, tries, seed);
            Ok(match effort {
                Effort::None => settled,
                Effort::Shaken => shaken(settled, 2),
                Effort::Mended => shaken(mend(&self.searcher(&observation, Refiner::FREE), settled, &[]), 8),
            })
        };
        let estimates: Vec<Estimate> = before.posed.par_iter().map(refine).collect::<Result<_, Error>>()?;
        let overlays = setting.is_clothed.iter().filter(|&&it| it).count() + usize::from(setting.hair != Hair::NONE);
        let oddness = ODD_LENS * (setting.focal_length / self.usual_setting().focal_length).ln().powi(2)
            + CLOTHING * overlays as f32;
        let posed = before.posed.iter().zip(&estimates).map(|(&(index, _), it)| (index, at_true_size(it.figure)));
        Ok(Trial { setting, cost: estimates.iter().map(|it| it.cost + oddness).sum(), posed: posed.collect() })
    }
}
