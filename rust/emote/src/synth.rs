//! Rendering a known emote as a capture.

use std::ops::Range;

use glam::{Mat4, Quat, Vec3};
use rayon::prelude::*;
use understudy_figure::{Emote, Figure, Model, Skin};

use crate::{Camera, Capture, Error, FileProblem, Lighting, Output, Recorder, limits, render};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SynthOptions {
    /// Of the emote. None is the whole of a one-shot, or one and a half periods of a loop.
    pub ticks: Option<Range<usize>>,
    /// Pixels along a side of a frame.
    pub size: u32,
    /// Any but 0 varies the cameras, the light, the scale and the floor's height.
    pub seed: u64,
}

impl Default for SynthOptions {
    fn default() -> Self {
        Self { ticks: None, size: 256, seed: 0 }
    }
}

impl SynthOptions {
    /// The emote's ticks that become the capture's, from 0.
    pub fn ticks_of(&self, emote: &Emote) -> Range<usize> {
        let main = emote.main_ticks();
        self.ticks
            .clone()
            .unwrap_or(main.start..main.end + emote.period().map_or(0, |period| period.div_ceil(2).max(2)))
    }

    /// From -1 to 1, and 0 without a seed.
    fn jitter(&self, what: usize) -> f32 {
        let bits = xxhash_rust::xxh3::xxh3_64_with_seed(&(what as u64).to_le_bytes(), self.seed);
        if self.seed == 0 { 0.0 } else { (bits >> 40) as f32 / (1 << 23) as f32 - 1.0 }
    }

    fn jitter_vector(&self, what: usize) -> Vec3 {
        Vec3::from([0, 1, 2].map(|axis| self.jitter(100 + 3 * what + axis)))
    }
}

/// `progress` is told how much is done, from 0 to 1, and cancels the work by returning false.
pub fn synth(
    emote: &Emote,
    skin: &Skin,
    output: &Output,
    options: &SynthOptions,
    progress: &dyn Fn(f32) -> bool,
) -> Result<Capture, Error> {
    let ticks = options.ticks_of(emote);
    if !(1..=limits::TICKS).contains(&ticks.len()) {
        return Err(Error::file(&output.path, FileProblem::TickCount(ticks.len())));
    }
    let (scale, floor) = ((2.0 * options.jitter(0)).exp() / 16.0, Vec3::Y * 20.0 * options.jitter(1));
    let figure = |tick: usize| Figure::new(&emote.sample(tick as f64)).moved(floor).scaled(scale);
    let points = || ticks.clone().flat_map(|tick| figure(tick).landmarks(false));
    let (low, high) = points().fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point)));
    let centre = low.midpoint(high);
    let radius = points().map(|point| point.distance(centre)).fold(0.0, f32::max) + 4.0 * scale;

    let about_centre = |turn: Quat| Mat4::from_rotation_translation(turn, centre - turn * centre);
    let mut cameras = Camera::ring(centre, radius);
    for (view, camera) in cameras.iter_mut().enumerate() {
        let turn =
            Quat::from_scaled_axis(0.15 * options.jitter_vector(view)) * Quat::from_rotation_y(3.0 * options.jitter(2));
        camera.world_to_camera *= about_centre(turn) * Mat4::from_translation(options.jitter_vector(20 + view) * scale);
    }
    let usual = Lighting::default();
    let lighting = Lighting {
        ambient: usual.ambient + 0.15 * options.jitter(3),
        sun: usual.sun + 0.2 * options.jitter_vector(40),
    };

    let (model, size) = (Model::new(skin.clone()), [options.size; 2]);
    let mut recorder = Recorder::new(output, size, &cameras, skin)?;
    for (done, tick) in ticks.clone().enumerate() {
        if !progress(done as f32 / ticks.len() as f32) {
            return Err(Error::Cancelled);
        }
        let figure = figure(tick);
        recorder.add_tick(
            &cameras.par_iter().map(|camera| render(&model, &figure, camera, size, lighting)).collect::<Vec<_>>(),
        )?;
    }
    recorder.finish()
}
