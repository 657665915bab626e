//! Frame rates that a file only hints at.

/// For a file that gives no hint.
pub(crate) const USUAL: f32 = 30.0;
/// The whole rates that tools offer.
const COMMON: [f64; 12] = [24.0, 25.0, 30.0, 48.0, 50.0, 60.0, 72.0, 90.0, 96.0, 100.0, 120.0, 240.0];
/// The rates that NTSC video slows by a thousandth, to 23.976, 29.97 and so on.
const SLOWED: [f64; 5] = [24.0, 30.0, 48.0, 60.0, 120.0];
/// The share by which a rate may be off a known one and still be it: a fifth of the gap between 29.97 and 30.
const SLACK: f64 = 2e-4;
/// The share by which rounding can have moved a frame time. 0.033 is 30 fps, and 0.03 is not.
const MOST_ROUNDING: f64 = 0.025;
/// Frames by which a baked key may miss its frame. Some tools round times to a millisecond.
const OFF_FRAME: f64 = 0.15;

fn known_rates() -> impl Iterator<Item = f64> {
    COMMON.into_iter().chain(SLOWED.map(|rate| rate / 1.001))
}

/// The rate that a frame time of `step` seconds stands for, if its last written digit is worth `digit` seconds.
pub(crate) fn of_step(step: f64, digit: f64) -> f32 {
    let whole = (1.0 / step).round();
    // Writers round the time, or cut it off.
    let is_written_so = |rate: &f64| {
        let excess = step - 1.0 / rate;
        -digit < excess && excess <= digit / 2.0 && excess.abs() < MOST_ROUNDING * step
    };
    let exact = Some(whole).filter(|whole| (whole * step - 1.0).abs() < f64::from(f32::EPSILON));
    let written = || known_rates().chain([whole]).find(is_written_so);
    exact.or_else(written).unwrap_or_else(|| tidy(1.0 / step)) as f32
}

/// The rate of keys that were baked one a frame, of which some may have been dropped since. None for other keys.
pub(crate) fn of_keys(times: &[f64]) -> Option<f32> {
    let mut gaps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_by(f64::total_cmp);
    let short = *gaps.get(gaps.len() / 4).filter(|&&gap| gap > 0.0)?;
    // One gap is too coarse to tell 29.97 from 30, so all those of a single frame are averaged.
    let single: Vec<f64> = gaps.iter().copied().filter(|gap| (gap / short - 1.0).abs() < OFF_FRAME).collect();
    let rate = tidy(single.len() as f64 / single.iter().sum::<f64>());
    (2 * single.len() > gaps.len()).then_some(rate as f32)
}

fn tidy(rate: f64) -> f64 {
    known_rates().chain([rate.round()]).find(|known| (rate / known - 1.0).abs() < SLACK).unwrap_or(rate)
}
