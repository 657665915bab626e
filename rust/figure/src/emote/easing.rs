//! The curves between keys, as the classic player has them.

use std::f32::consts::{FRAC_PI_2, PI};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Family {
    Sine,
    Power(i32),
    Expo,
    Circ,
    Back,
    Elastic,
    Bounce,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Easing {
    Linear,
    Constant,
    In(Family),
    Out(Family),
    InOut(Family),
}

impl Easing {
    /// An unknown name is linear, as it is in the game.
    pub(crate) fn named(name: &str) -> Self {
        let lower = name.to_lowercase();
        let plain = lower.strip_prefix("ease").unwrap_or(&lower);
        let family = |prefix: &str| match plain.strip_prefix(prefix)? {
            "sine" => Some(Family::Sine),
            "expo" => Some(Family::Expo),
            "circ" => Some(Family::Circ),
            "back" => Some(Family::Back),
            "elastic" => Some(Family::Elastic),
            "bounce" => Some(Family::Bounce),
            other => ["quad", "cubic", "quart", "quint"]
                .into_iter()
                .zip(2..)
                .find(|power| power.0 == other)
                .map(|power| Family::Power(power.1)),
        };
        match plain {
            _ if plain == "constant" || name == "step" => Self::Constant,
            // The player has this slip, and emotes were made to look right with it.
            "outbounce" => Self::Out(Family::Back),
            _ => family("inout")
                .map(Self::InOut)
                .or(family("in").map(Self::In))
                .or(family("out").map(Self::Out))
                .unwrap_or(Self::Linear),
        }
    }

    pub(crate) fn apply(self, x: f32) -> f32 {
        self.apply_with(x, Family::ease_in)
    }

    /// With another meaning of [`Family::ease_in`].
    pub(super) fn apply_with(self, x: f32, ease_in: impl Fn(Family, f32, bool) -> f32) -> f32 {
        match self {
            Self::Linear => x,
            Self::Constant => 0.0,
            Self::In(family) => ease_in(family, x, false),
            Self::Out(family) => 1.0 - ease_in(family, 1.0 - x, false),
            Self::InOut(family) if x < 0.5 => ease_in(family, 2.0 * x, true) / 2.0,
            Self::InOut(family) => 1.0 - ease_in(family, 2.0 - 2.0 * x, true) / 2.0,
        }
    }
}

impl Family {
    /// Two families have other constants when they are one half of an in-out curve.
    pub(super) fn ease_in(self, x: f32, is_half: bool) -> f32 {
        match self {
            Self::Sine => 1.0 - (x * FRAC_PI_2).cos(),
            Self::Power(power) => x.powi(power),
            Self::Expo | Self::Elastic if x <= 0.0 || x >= 1.0 => x.clamp(0.0, 1.0),
            Self::Expo => (10.0 * x - 10.0).exp2(),
            Self::Circ => 1.0 - (1.0 - x * x).max(0.0).sqrt(),
            Self::Back => {
                let overshoot = if is_half { 1.70158 * 1.525 } else { 1.70158 };
                x * x * ((overshoot + 1.0) * x - overshoot)
            }
            Self::Elastic => {
                let phase =
                    if is_half { (10.0 * x - 11.125) * 4.0 * PI / 9.0 } else { (10.0 * x - 10.75) * 2.0 * PI / 3.0 };
                -(10.0 * x - 10.0).exp2() * phase.sin()
            }
            Self::Bounce => {
                let arcs = [(1.0, 0.0, 0.0), (2.0, 1.5, 0.75), (2.5, 2.25, 0.9375)];
                let along = 2.75 * (1.0 - x);
                let (_, middle, floor) = arcs.into_iter().find(|arc| along < arc.0).unwrap_or((0.0, 2.625, 0.984375));
                1.0 - (along - middle).powi(2) - floor
            }
        }
    }
}
