//! One channel as the current player has it: keys at any time, each with the curve that leads to it.

use std::f32::consts::PI;

use super::easing::{Easing, Family};
use super::molang::Expression;
use crate::TICK;

#[derive(Clone, Debug)]
pub(super) struct TimedKey {
    pub ticks: f32,
    pub value: Expression,
    pub curve: Curve,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Curve {
    /// Some easings take a number.
    Eased(Easing, Option<f32>),
    Steps(f32),
    CatmullRom,
    /// The handles before and after the key, each as a change in value and in seconds.
    Bezier([[f32; 2]; 2]),
    /// The same, as the two handles of the stretch that leads to the key.
    Span([[f32; 2]; 2]),
}

impl Curve {
    pub(super) const LINEAR: Self = Self::Eased(Easing::Linear, None);

    pub(super) fn named(name: &str, numbers: &[f32]) -> Self {
        let number = |at: usize| numbers.get(at).copied();
        match name.to_lowercase().as_str() {
            "step" => Self::Steps(number(0).unwrap_or(2.0).max(2.0).floor()),
            "catmullrom" => Self::CatmullRom,
            "bezier" => Self::Bezier([[0, 1], [2, 3]].map(|handle| handle.map(|at| number(at).unwrap_or(0.0)))),
            "easeoutbounce" | "outbounce" => Self::Eased(Easing::Out(Family::Bounce), number(0)),
            other => Self::Eased(Easing::named(other), number(0)),
        }
    }
}

/// The keys are in order of time. Before the first and after the last, the value holds.
pub(super) fn sample(keys: &[TimedKey], ticks: f32) -> f32 {
    let next = keys.partition_point(|key| key.ticks <= ticks);
    let value = |at: usize| keys.get(at).or(keys.last()).map_or(0.0, |key| key.value.at(ticks * TICK));
    if next == 0 || next == keys.len() {
        return value(next);
    }
    let (before, key) = (&keys[next - 1], &keys[next]);
    let (from, to, span) = (value(next - 1), value(next), key.ticks - before.ticks);
    let along = (ticks - before.ticks) / span;
    match (before.curve, key.curve) {
        (_, Curve::Span(handles)) => bezier(from, to, handles, span, along),
        (Curve::Bezier([_, leaving]), Curve::Bezier([arriving, _])) => {
            bezier(from, to, [leaving, arriving], span, along)
        }
        (Curve::Bezier([_, leaving]), _) => bezier(from, to, [leaving, [0.0; 2]], span, along),
        (_, Curve::Bezier([arriving, _])) => bezier(from, to, [[0.0, 0.1], arriving], span, along),
        (_, Curve::CatmullRom) => {
            let slopes = [to - value(next.saturating_sub(2)), value(next + 1) - from].map(|rise| rise / 2.0);
            cubic([from, from + slopes[0] / 3.0, to - slopes[1] / 3.0, to], along)
        }
        (_, Curve::Steps(steps)) => from + (to - from) * (along * steps).floor() / steps,
        (_, Curve::Eased(easing, number)) => from + (to - from) * ease(easing, number, along),
    }
}

fn cubic([first, second, third, last]: [f32; 4], along: f32) -> f32 {
    let left = 1.0 - along;
    left.powi(3) * first + 3.0 * left * along * (left * second + along * third) + along.powi(3) * last
}

fn bezier(from: f32, to: f32, [leaving, arriving]: [[f32; 2]; 2], span: f32, along: f32) -> f32 {
    let share = |seconds: f32| seconds / (span * TICK);
    let times = [0.0, share(leaving[1]).clamp(0.0, 1.0), 1.0 + share(arriving[1]).clamp(-1.0, 0.0), 1.0];
    // With its handles inside the span, its time only rises.
    let halve = |[low, high]: [f32; 2], _| {
        if cubic(times, low.midpoint(high)) < along { [low.midpoint(high), high] } else { [low, low.midpoint(high)] }
    };
    cubic([from, from + leaving[0], to + arriving[0], to], (0..20).fold([0.0, 1.0], halve)[0])
}

/// Three families are GeckoLib's curves, and not the classic player's.
fn ease(easing: Easing, number: Option<f32>, along: f32) -> f32 {
    easing.apply_with(along, |family, x, _| match family {
        Family::Back => x * x * (x + 1.70158 * number.unwrap_or(1.0) * (x - 1.0)),
        Family::Elastic => 1.0 - (x * PI / 2.0).cos().powi(3) * (x * number.unwrap_or(1.0) * PI).cos(),
        Family::Bounce => {
            // A fall, and three arcs that are each lower by that share.
            let arcs = (1..).zip([(6.0, 2.0), (9.0, 1.0), (10.5, 0.5)]).map(|(bounce, (middle, half))| {
                1.0 + number.unwrap_or(0.5).powi(bounce) * (((11.0 * x - middle) / half).powi(2) - 1.0)
            });
            arcs.fold((2.75 * x).powi(2), f32::min)
        }
        other => other.ease_in(x, false),
    })
}
