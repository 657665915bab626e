//! From measured poses to an emote: smoothed, on the ground, and with few keys.

mod curves;
mod resample;
mod saving;
mod smooth;
mod symmetry;

use understudy_figure::{Channel, Emote, Lead, Part, Pose};

use self::curves::{Curves, tolerance};
use self::smooth::{Smoother, key_places};
pub use self::symmetry::Lopsided;
use crate::{Measurement, Warning};

/// Those that are offered for an emote that is too large to send.
const WIDER_TOLERANCES: [f32; 8] = [1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 7.0, 10.0];

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FinishOptions {
    pub title: String,
    pub author: String,
    /// Averages the motion with its mirror image. In a loop the sides may alternate, or move together.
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
}

pub fn finish(measurement: &Measurement, options: &FinishOptions) -> Finished {
    let (poses, found) = (resample::on_ticks(&measurement.ticks, measurement.cycle), measurement.cycle);
    let lead = options.is_loop.unwrap_or(found.is_some()).then_some(Lead(found.map_or(0, |cycle| cycle.lead_in)));
    finish_poses(&poses, lead, measurement.is_slim, options)
}

pub(crate) fn finish_poses(poses: &[Pose], lead: Option<Lead>, is_slim: bool, options: &FinishOptions) -> Finished {
    let at_rest = [Pose::default()];
    let mut unsmoothed = curves::from_poses(if poses.is_empty() { &at_rest } else { poses });
    curves::put_on_ground(&mut unsmoothed, lead.is_some(), is_slim);
    let motion = Motion::new(&unsmoothed, lead, is_slim);
    let mirrored = symmetry::mirrored(&motion.closed, lead.is_some(), &mut Smoother::new());
    let emote_at = |tolerance: f32| motion.to_emote(options.symmetric.then_some(&mirrored), tolerance);

    let mut emote = emote_at(options.tolerance.clamp(0.0, 100.0));
    let warnings = Vec::from_iter((emote.packet_size() > Emote::MAX_PACKET).then(|| {
        let fits = |&wider: &f32| wider > options.tolerance && emote_at(wider).packet_size() <= Emote::MAX_PACKET;
        Warning::TooLargeToSend { bytes: emote.packet_size(), tolerance: WIDER_TOLERANCES.into_iter().find(fits) }
    }));
    (emote.title, emote.author) = (options.title.clone(), options.author.clone());
    Finished { emote, lopsided: symmetry::lopsided(&motion.closed, &mirrored), unsmoothed, warnings }
}

struct Motion<'a> {
    curves: &'a Curves,
    lead: Option<Lead>,
    is_slim: bool,
    /// Those after the lead-in, but for a loop's angles that end a turn away from where they began.
    closed: Curves,
}

impl<'a> Motion<'a> {
    fn new(curves: &'a Curves, lead: Option<Lead>, is_slim: bool) -> Self {
        let (start, count) = (lead.map_or(0, |lead| lead.0), curves.values().map(Vec::len).max().unwrap_or(1));
        let [first, last] = [start, count - 1].map(|index| curves::pose_at(curves, index));
        let mut unwound = last;
        Part::ALL.into_iter().filter(|_| lead.is_some()).for_each(|part| unwound.unwind(part, &first));
        let closes = |channel: (Part, Channel)| (unwound[channel] - last[channel]).abs() < 1e-3;
        let closed = curves.iter().filter(|it| closes(*it.0)).map(|(&channel, all)| (channel, all[start..].to_vec()));
        Self { curves, lead, is_slim, closed: closed.collect() }
    }

    /// `slack` multiplies the tolerances.
    fn to_emote(&self, mirrored: Option<&Curves>, slack: f32) -> Emote {
        let (mut smoother, start) = (Smoother::new(), self.lead.map_or(0, |lead| lead.0));
        let mut smoothed = self.curves.clone();
        for (&channel, values) in &mut smoothed {
            let (allowed, wraps) =
                (slack * tolerance(channel), self.lead.is_some() && self.closed.contains_key(&channel));
            let image = mirrored.and_then(|mirrored| mirrored.get(&channel)).into_iter().flatten();
            values[start..].iter_mut().zip(image).for_each(|(value, image)| *value = value.midpoint(*image));
            let lead_in = smoother.smooth(&values[..=start], false, allowed);
            *values = [&lead_in[..start], &smoother.smooth(&values[start..], wraps, allowed)].concat();
        }
        curves::put_on_ground(&mut smoothed, self.lead.is_some(), self.is_slim);
        let keyed = smoothed
            .iter()
            .map(|(&channel, values)| (channel, keys(channel, values, start, slack * tolerance(channel))));
        Emote::linear(smoothed.values().map(Vec::len).max().unwrap_or(1), self.lead, keyed)
    }
}

/// One is at the `start` of a loop, or the channel would fade there. A rotation at rest still gets a key, or the game's own walking and looking would move it.
fn keys(channel: (Part, Channel), values: &[f32], start: usize, tolerance: f32) -> Vec<(usize, f32)> {
    let (mut places, rest) = (key_places(&values[..=start], tolerance), Pose::default()[channel]);
    places.extend(key_places(&values[start..], tolerance).into_iter().map(|at| start + at));
    places.dedup();
    if !places.iter().all(|&at| (values[at] - values[0]).abs() <= tolerance / 2.0) {
        return places.into_iter().map(|at| (at, values[at])).collect();
    }
    let is_at_rest = (values[0] - rest).abs() <= tolerance;
    let places = [0, start].into_iter().take(if start > 0 { 2 } else { 1 });
    let kept = places.filter(|_| !is_at_rest || Channel::ANGLES.contains(&channel.1));
    kept.map(|at| (at, if is_at_rest { rest } else { values[0] })).collect()
}
