//! From measured poses to an emote: smoothed, on the ground, and with few keys.

mod curves;
mod smooth;

use std::f32::consts::{PI, TAU};
use std::path::Path;

use understudy_figure::{Channel, Emote, Part, Pose};

use self::curves::{Curves, mean, tolerance};
use self::smooth::{Smoother, key_places};
use crate::{Error, FileProblem, Measurement, Output, Warning, disk};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FinishOptions {
    pub title: String,
    pub author: String,
    /// Averages each tick with the mirror of the pose half a loop on; in a one-shot, with its own mirror.
    pub symmetric: bool,
    /// None goes by what was measured.
    pub is_loop: Option<bool>,
    /// Multiplies what keys may miss by, which is a degree and a tenth of a model pixel.
    pub tolerance: f32,
}

impl Default for FinishOptions {
    fn default() -> Self {
        Self { title: "Emote".into(), author: String::new(), symmetric: false, is_loop: None, tolerance: 1.0 }
    }
}

/// An emote in the portable form. Its tick 1 is the first pose.
#[derive(Clone, Debug)]
pub struct Finished {
    emote: Emote,
    unsmoothed: Curves,
    lopsided: Vec<Lopsided>,
    warnings: Vec<Warning>,
}

/// A channel that differs from its mirror image, before any averaging.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lopsided {
    pub part: Part,
    pub channel: Channel,
    /// The root mean square of the difference, in degrees or model pixels.
    pub amount: f32,
}

impl std::fmt::Display for Lopsided {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let unit = if self.channel.is_angle() { "°" } else { " px" };
        write!(out, "{} {}: {:.1}{unit}", self.part.name(), self.channel.name(), self.amount)
    }
}

impl Finished {
    pub fn emote(&self) -> &Emote {
        &self.emote
    }

    /// One channel at each tick, before smoothing. Empty for a channel that is not portable.
    pub fn measured(&self, part: Part, channel: Channel) -> &[f32] {
        self.unsmoothed.get(&(part, channel)).map_or(&[], Vec::as_slice)
    }

    /// The worst first. A pair of limbs is listed once, under the right one.
    pub fn lopsided(&self) -> &[Lopsided] {
        &self.lopsided
    }

    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Keys, over channels times ticks.
    pub fn keyed_share(&self) -> f32 {
        self.emote.key_count() as f32 / self.unsmoothed.values().map(Vec::len).sum::<usize>() as f32
    }

    pub fn to_json(&self) -> String {
        format!("{:#}\n", self.emote.to_json())
    }

    /// Gives the file's text.
    pub fn write_to(&self, output: &Output) -> Result<String, Error> {
        output.write_json(self.emote.to_json())
    }

    /// For a `path` that the user has confirmed in a file dialog. It replaces any emote, but no other kind of file.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        if path.metadata().is_ok_and(|file| file.len() > 0) && disk::read_emote(path).is_err() {
            return Err(Error::file(path, FileProblem::NotAnEmote));
        }
        disk::write(path, self.to_json().as_bytes())
    }
}

pub fn finish(measurement: &Measurement, options: &FinishOptions) -> Finished {
    let poses: Vec<Pose> = measurement.ticks.iter().map(|tick| tick.pose).collect();
    finish_poses(&poses, options.is_loop.unwrap_or(measurement.period.is_some()), measurement.is_slim, options)
}

pub(crate) fn finish_poses(poses: &[Pose], is_loop: bool, is_slim: bool, options: &FinishOptions) -> Finished {
    let at_rest = [Pose::default()];
    let poses = if poses.is_empty() { &at_rest } else { poses };
    let mut unsmoothed = curves::from_poses(poses);
    curves::put_on_ground(&mut unsmoothed, is_loop, is_slim);

    let winds = |channel: Channel, values: &[f32]| {
        channel.is_angle() && (values[0] - values[values.len() - 1]).abs() > 0.9 * PI
    };
    let winding = unsmoothed.iter().find(|((_, channel), values)| is_loop && winds(*channel, values));
    let warnings = Vec::from_iter(winding.map(|(&(part, _), _)| Warning::GainsATurn(part)));
    let wraps = is_loop && winding.is_none();

    let mut smoother = Smoother::new();
    let mirrored = mirrored(&unsmoothed, wraps, &mut smoother);
    let mut smoothed = unsmoothed.clone();
    let allowed = |channel| tolerance(channel) * options.tolerance.clamp(0.0, 100.0);
    for (&channel, values) in &mut smoothed {
        if options.symmetric {
            values.iter_mut().zip(&mirrored[&channel]).for_each(|(value, mirrored)| *value = value.midpoint(*mirrored));
        }
        *values = smoother.smooth(values, wraps, allowed(channel));
    }
    curves::put_on_ground(&mut smoothed, is_loop, is_slim);

    let keyed = smoothed.iter().map(|(&channel, values)| (channel, keys(channel, values, allowed(channel))));
    let mut emote = Emote::linear(poses.len(), is_loop, keyed);
    (emote.title, emote.author) = (options.title.clone(), options.author.clone());
    Finished { emote, lopsided: lopsided(&unsmoothed, &mirrored), unsmoothed, warnings }
}

/// A rotation at rest still gets a key, or the game's own walking and looking would move it.
fn keys(channel: (Part, Channel), values: &[f32], tolerance: f32) -> Vec<(usize, f32)> {
    let (places, rest) = (key_places(values, tolerance), Pose::default()[channel]);
    if places.len() > 1 || (values[0] - rest).abs() > tolerance {
        return places.into_iter().map(|at| (at, values[at])).collect();
    }
    let is_rotation = matches!(channel.1, Channel::Pitch | Channel::Yaw | Channel::Roll);
    is_rotation.then_some((0, rest)).into_iter().collect()
}

/// For each channel, what it would be if the motion were its own mirror image.
fn mirrored(curves: &Curves, wraps: bool, smoother: &mut Smoother) -> Curves {
    let mirror = |(&channel, own): (&(Part, Channel), &Vec<f32>)| {
        let (other, sign) = curves::mirror(channel);
        let values = if wraps { smoother.half_a_loop_on(&curves[&other]) } else { curves[&other].clone() };
        let turns = if channel.1.is_angle() { ((mean(own) - sign * mean(&values)) / TAU).round() * TAU } else { 0.0 };
        (channel, values.into_iter().map(|value| sign * value + turns).collect())
    };
    curves.iter().map(mirror).collect()
}

fn lopsided(curves: &Curves, mirrored: &Curves) -> Vec<Lopsided> {
    let once_a_pair = curves.iter().filter(|((part, _), _)| !matches!(part, Part::LeftArm | Part::LeftLeg));
    let measured = once_a_pair.map(|(&(part, channel), values)| {
        let squares: Vec<f32> =
            values.iter().zip(&mirrored[&(part, channel)]).map(|(own, other)| (own - other).powi(2)).collect();
        (mean(&squares).sqrt() / tolerance((part, channel)), part, channel)
    });
    let mut ranked: Vec<_> = measured.filter(|(tolerances, ..)| *tolerances > 1.0).collect();
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    let in_units = |(tolerances, part, channel): (f32, Part, Channel)| Lopsided {
        part,
        channel,
        amount: tolerances * if channel.is_angle() { 1.0 } else { 0.1 },
    };
    ranked.into_iter().map(in_units).collect()
}
