//! Smoothing a channel with Fourier harmonics.

use rustfft::FftPlanner;
use rustfft::num_complex::Complex32;

use super::curves::mean;

pub(super) struct Smoother(FftPlanner<f32>);

impl Smoother {
    pub(super) fn new() -> Self {
        Self(FftPlanner::new())
    }

    /// The fewest harmonics that stay within half of `tolerance`, so that a fast move keeps all that it needs.
    /// A channel that only trembles becomes a constant.
    pub(super) fn smooth(&mut self, values: &[f32], wraps: bool, tolerance: f32) -> Vec<f32> {
        let level = mean(values);
        let square_mean = values.iter().map(|value| (value - level).powi(2)).sum::<f32>() / values.len() as f32;
        if square_mean.sqrt() <= 0.5 * tolerance && values.iter().all(|value| (value - level).abs() <= 1.2 * tolerance)
        {
            return vec![level; values.len()];
        }
        // A one-shot is followed by itself backwards. That closes it without its end ever meeting its start.
        let period: Vec<f32> = values.iter().chain(values.iter().rev().filter(|_| !wraps)).copied().collect();
        let (mut too_few, mut enough, mut smoothed) = (0, period.len() / 2, values.to_vec());
        while too_few + 1 < enough {
            let count = too_few.midpoint(enough);
            let mut trial = self.filter(&period, |harmonic| if harmonic <= count { 1.0 } else { 0.0 });
            trial.truncate(values.len());
            if trial.iter().zip(values).all(|(smooth, value)| (smooth - value).abs() <= 0.5 * tolerance) {
                (enough, smoothed) = (count, trial);
            } else {
                too_few = count;
            }
        }
        smoothed
    }

    /// A loop half a period on. For an odd period that falls between ticks, where only the harmonics know it.
    pub(super) fn half_a_loop_on(&mut self, values: &[f32]) -> Vec<f32> {
        self.filter(values, |harmonic| if harmonic % 2 == 0 { 1.0 } else { -1.0 })
    }

    fn filter(&mut self, period: &[f32], gain: impl Fn(usize) -> f32) -> Vec<f32> {
        let count = period.len();
        let mut spectrum: Vec<Complex32> = period.iter().map(Complex32::from).collect();
        self.0.plan_fft_forward(count).process(&mut spectrum);
        spectrum.iter_mut().enumerate().for_each(|(bin, value)| *value *= gain(bin.min(count - bin)) / count as f32);
        self.0.plan_fft_inverse(count).process(&mut spectrum);
        spectrum.into_iter().map(|value| value.re).collect()
    }
}

/// Where to key `values` so that straight lines miss none by more than `tolerance`. A constant gets one key.
pub(super) fn key_places(values: &[f32], tolerance: f32) -> Vec<usize> {
    if values.iter().all(|&value| value == values[0]) {
        return vec![0];
    }
    let worst = |from: usize, to: usize| {
        let miss = |at: usize| {
            (values[at] - values[from] - (values[to] - values[from]) * (at - from) as f32 / (to - from) as f32).abs()
        };
        (from + 1..to).max_by(|&one, &other| miss(one).total_cmp(&miss(other))).filter(|&at| miss(at) > tolerance)
    };
    // Splitting at the worst miss puts keys on the extremes, where an animator would. Some then turn out spare.
    let (mut places, mut pending) = (vec![0], vec![values.len() - 1]);
    while let Some(&to) = pending.last() {
        if let Some(split) = worst(places[places.len() - 1], to) {
            pending.push(split);
            continue;
        }
        if places.len() > 1 && worst(places[places.len() - 2], to).is_none() {
            places.pop();
        }
        places.extend(pending.pop());
    }
    places
}
