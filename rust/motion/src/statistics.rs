//! Summaries and filters of a series of numbers.

use glam::Vec3;

/// The value below which lies `share` of the others, from 0 to 1. Zero if there are none.
pub(crate) fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    let rank = (values.len() as f32 * share) as usize;
    *values.select_nth_unstable_by(rank.min(last), f32::total_cmp).1
}

/// The upper one, for an even count. Zero if there are no values.
pub(crate) fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    quantile(values, 0.5)
}

/// The weights of a Gaussian blur.
pub(crate) struct Gaussian {
    /// For a frame at each distance from 1 to the radius. The frame itself weighs 1.
    weights: Vec<f32>,
}

impl Gaussian {
    /// Both are in frames. It reaches three deviations each way, beyond which a weight is about a hundredth.
    pub(crate) fn new(deviation: f32, most_radius: usize) -> Self {
        let radius = ((3.0 * deviation) as usize).min(most_radius);
        Self { weights: (1..=radius).map(|away| (-0.5 * (away as f32 / deviation).powi(2)).exp()).collect() }
    }

    /// The blurred `value` at `frame`, of `count` frames.
    pub(crate) fn at(&self, frame: usize, count: usize, value: impl Fn(usize) -> Vec3) -> Vec3 {
        let own = value(frame);
        own + self.shift(frame, count, |other| value(other) - own)
    }

    pub(crate) fn radius(&self) -> usize {
        self.weights.len()
    }

    /// How far blurring moves the value at `centre`, given the `offset` to the value at any index near it. Offsets suit
    /// rotations too. The window narrows towards the ends of the `count` values, so that it never leans to one side.
    pub(crate) fn shift(&self, centre: usize, count: usize, offset: impl Fn(usize) -> Vec3) -> Vec3 {
        let weights = &self.weights[..self.radius().min(centre).min(count - 1 - centre)];
        let pairs = (1..).zip(weights).map(|(away, weight)| (offset(centre - away) + offset(centre + away)) * *weight);
        pairs.sum::<Vec3>() / (1.0 + 2.0 * weights.iter().sum::<f32>())
    }
}

/// `values` from 0 to 1, with a smooth skirt of `radius` frames round each peak. No value is lowered. If they are cyclic,
/// the last is the first again.
pub(crate) fn eased(values: &[f32], radius: f32, is_cyclic: bool) -> Vec<f32> {
    let (last, mut eased) = (values.len() - 1, values.to_vec());
    for away in 1..=last.min(radius as usize) {
        let share = crate::smoothstep(radius, 0.0, away as f32);
        for (frame, eased) in eased.iter_mut().enumerate() {
            let [before, after] = match is_cyclic {
                true => [(frame + last - away) % last, (frame + away) % last],
                false => [frame.saturating_sub(away), last.min(frame + away)],
            };
            *eased = eased.max(share * values[before].max(values[after]));
        }
    }
    eased
}

/// The ranges over which `flags` is true.
pub(crate) fn runs(flags: &[bool]) -> impl Iterator<Item = std::ops::Range<usize>> + '_ {
    let spans = flags.chunk_by(|one, other| one == other).scan(0, |start, chunk| {
        *start += chunk.len();
        Some((*start - chunk.len()..*start, chunk[0]))
    });
    spans.filter(|span| span.1).map(|span| span.0)
}
