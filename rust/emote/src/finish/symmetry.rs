//! A motion beside its mirror image.

use std::f32::consts::TAU;

use understudy_figure::{Channel, Part};

use super::curves::{Curves, mean, tolerance};
use super::smooth::Smoother;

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

/// Each of these may alternate or move together, whatever the others do.
const GROUPS: [&[Part]; 3] =
    [&[Part::RightArm, Part::LeftArm], &[Part::RightLeg, Part::LeftLeg], &[Part::Body, Part::Head]];

/// The channel that stands for this one in a mirror, and its sign there. None if it has no side, as a bow has none.
fn mirror((part, channel): (Part, Channel)) -> Option<((Part, Channel), f32)> {
    let pair = GROUPS[..2].iter().find(|pair| pair.contains(&part));
    let other = pair.and_then(|pair| pair.iter().copied().find(|&other| other != part));
    let is_lateral = matches!(channel, Channel::X | Channel::Yaw | Channel::Roll);
    (other.is_some() || is_lateral).then_some(((other.unwrap_or(part), channel), if is_lateral { -1.0 } else { 1.0 }))
}

/// For each channel with a side, what it would be if the motion were its own mirror image: at once, or in a loop half a
/// period on, whichever it is nearer to. The `curves` of a loop are one period, and all close.
pub(super) fn mirrored(curves: &Curves, is_loop: bool, smoother: &mut Smoother) -> Curves {
    let mut of_group = |group: &[Part], alternates: bool| -> Curves {
        let own = curves.iter().filter(|(channel, _)| group.contains(&channel.0));
        let images = own.filter_map(|(&channel, own)| {
            let (other, sign) = mirror(channel)?;
            let values =
                if alternates { smoother.half_a_loop_on(curves.get(&other)?) } else { curves.get(&other)?.clone() };
            let turns =
                if channel.1.is_angle() { ((mean(own) - sign * mean(&values)) / TAU).round() * TAU } else { 0.0 };
            Some((channel, values.into_iter().map(|value| sign * value + turns).collect()))
        });
        images.collect()
    };
    let apart = |image: &Curves| differences(curves, image).map(|(tolerances, _)| tolerances.powi(2)).sum::<f32>();
    let nearer = |group: &[Part]| {
        std::cmp::min_by(of_group(group, false), of_group(group, is_loop), |one, other| {
            apart(one).total_cmp(&apart(other))
        })
    };
    GROUPS.into_iter().flat_map(nearer).collect()
}

/// The root mean square of each, in tolerances.
fn differences(curves: &Curves, mirrored: &Curves) -> impl Iterator<Item = (f32, (Part, Channel))> {
    mirrored.iter().map(|(&channel, image)| {
        let squares: Vec<f32> = curves[&channel].iter().zip(image).map(|(own, other)| (own - other).powi(2)).collect();
        (mean(&squares).sqrt() / tolerance(channel), channel)
    })
}

/// The worst first. A pair of limbs is listed once, under the right one.
pub(super) fn lopsided(curves: &Curves, mirrored: &Curves) -> Vec<Lopsided> {
    let is_listed =
        |&(tolerances, (part, _)): &(f32, _)| tolerances > 1.0 && !matches!(part, Part::LeftArm | Part::LeftLeg);
    let mut ranked: Vec<(f32, (Part, Channel))> = differences(curves, mirrored).filter(is_listed).collect();
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    let in_units = |(tolerances, (part, channel)): (f32, (Part, Channel))| Lopsided {
        part,
        channel,
        amount: tolerances * if channel.is_angle() { 1.0 } else { 0.1 },
    };
    ranked.into_iter().map(in_units).collect()
}
