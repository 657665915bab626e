//! Measuring footage, in which the camera is unknown, and the skin may be.
//!
//! All is fitted in the camera's own space. [`opening`] poses one frame from its outline and the grain of its texels,
//! and [`sweep`] carries that through the others. In between, the [`Setting`] is chosen anew, the skin and the light are
//! gathered from the frames, and [`depths`] settles which limbs point at the camera. Only at the end does [`level`] say
//! which way is up.

mod breed;
mod depths;
mod facing;
mod guesses;
mod hair;
mod lens;
mod level;
mod limbs;
mod mend;
mod opening;
mod setting;
mod shake;
mod sweep;
mod trial;
mod twins;
mod wardrobe;

use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;
use understudy_figure::{Figure, Part, Skin};

use self::setting::{Setting, Studio};
use super::progress::Progress;
use super::{MeasureOptions, doubt, judged};
use crate::cycle::{Cycle, Thumbnail, find_in_poses};
use crate::footage::Footage;
use crate::{Capture, Error, Filmed, MeasuredTick, Measurement};

/// The work of the opening, and of all that is done to one tick.
const OPENING_WORK: f32 = 30.0;
const TICK_WORK: f32 = 4.0;
/// Ticks that are followed each way before the skin is gathered again.
const WAVE: usize = 5;

pub(super) fn measure(
    (capture, footage): (&Capture, &Footage),
    skin: Option<&Skin>,
    (asked, options): (Range<usize>, &MeasureOptions),
    progress: &(dyn Fn(f32) -> bool + Sync),
) -> Result<Measurement, Error> {
    let cycle = footage.cycle.map(|it| Cycle { lead_in: it.lead_in.saturating_sub(asked.start), ..it });
    let cycle = cycle.filter(|cycle| cycle.end() <= asked.len());
    let ticks = asked.start..asked.start + cycle.map_or(asked.len(), Cycle::end);
    let progress = Progress::new(progress, OPENING_WORK + TICK_WORK * ticks.len() as f32);
    let studio = Studio { capture, footage, skin, ticks: ticks.clone(), seed: options.seed, progress: &progress };

    let (mut setting, anchor, first) = studio.opening()?;
    let mut posed = vec![(anchor, first)];
    while posed.len() < ticks.len() {
        studio.extend(&studio.dressed(&setting, &posed)?, &mut posed, WAVE)?;
    }
    let is_loop = cycle.is_some_and(|cycle| cycle.lead_in == 0);
    for is_backwards in [true, false] {
        // A box that keeps still matches whatever was gathered from it, so the skin comes from frames posed without one.
        let unbiased;
        (setting, unbiased) = studio.reconsider(setting, &mut posed)?;
        let stage = studio.lit(&setting, &unbiased)?;
        studio.sweep(&stage, &mut posed, is_loop, is_backwards)?;
        studio.settle_depths(&stage, &mut posed)?;
    }
    if skin.is_none() && facing::is_back_to_front(&studio.gather(&setting, &posed)?, &posed) {
        posed.iter_mut().for_each(|(_, figure)| *figure = facing::turned_round(figure));
        setting.hair = setting.hair.turned_round();
    }
    let stage = studio.lit(&setting, &posed)?;
    let estimates = studio.polish(&stage, &mut posed, is_loop)?;

    let times: Vec<f32> = ticks.clone().map(|tick| (tick - ticks.start) as f32 + footage.delay(tick)).collect();
    let figures: Vec<Figure> = posed.iter().map(|&(_, figure)| figure).collect();
    let cycle_of_poses = cycle.is_none().then(|| cycle_of(&figures, setting)).flatten();
    let world = level::World::of(&figures, &times, setting.is_slim, cycle.is_some(), cycle_of_poses);
    let maybe_twisted = if skin.is_none() { doubt::limbs_that_never_hang(&figures) } else { Vec::new() };
    let in_world = |(index, estimate)| {
        progress.advance(0.0)?;
        let (tick, pose) = (ticks.start + index, world.place(&figures[index], times[index]).pose());
        let judged = judged(&stage.observe(index)?, estimate);
        let doubted =
            Part::BOXES.into_iter().filter(|part| judged.doubted.contains(part) || maybe_twisted.contains(part));
        Ok(MeasuredTick { tick, delay: footage.delay(tick), pose, doubted: doubted.collect(), ..judged })
    };
    let cycle = cycle.or(cycle_of_poses);
    let kept = estimates.par_iter().enumerate().take(cycle.map_or(usize::MAX, Cycle::end));
    let measured: Vec<_> = kept.map(in_world).collect::<Result<_, Error>>()?;
    let mut filmed = Filmed {
        camera: crate::Camera { world_to_camera: world.to_camera(), ..footage.camera(setting.focal_length) },
        orbit: world.orbit,
        skin: skin.is_none().then(|| studio.gather(&setting, &posed).map(|it| it.skin)).transpose()?,
        guessed: Vec::new(),
    };
    filmed.guessed = guesses::channels(&filmed, &measured, &estimates);
    Ok(Measurement {
        fingerprint: capture.fingerprint(skin)?,
        asked_ticks: options.ticks.clone(),
        seed: options.seed,
        is_slim: setting.is_slim,
        units_per_px: 1.0,
        cycle,
        ticks: measured,
        filmed: Some(filmed),
    })
}

/// As the torso sees the other boxes, which is the same from any side.
fn cycle_of(figures: &[Figure], setting: Setting) -> Option<Cycle> {
    let shape = |figure: &Figure| {
        let own = |point: Vec3| figure[Part::Torso].rotation.conjugate() * (point - figure[Part::Torso].position);
        Thumbnail::of_points(&figure.landmarks(setting.is_slim).into_iter().map(own).collect::<Vec<_>>())
    };
    find_in_poses(&figures.iter().map(shape).collect::<Vec<_>>())
}
