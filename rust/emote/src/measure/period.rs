//! A loop's length, from frames that repeat.

use image::RgbaImage;

/// Cells along a side of a thumbnail.
const SIDE: usize = 24;

/// A few views of one tick, boiled down to the sums over a grid. Sums keep movements of a fraction of a pixel.
#[derive(Clone, Debug)]
pub struct Thumbnail(Vec<[f32; 2]>);

impl Thumbnail {
    pub fn new(frames: &[RgbaImage]) -> Self {
        let some = frames.iter().step_by(frames.len().div_ceil(4).max(1));
        let cells = some.flat_map(|frame| {
            let (width, height) = (frame.width() as usize, frame.height() as usize);
            let mut cells = vec![[0.0; 2]; SIDE * SIDE];
            for (x, y, pixel) in frame.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0) {
                let [red, green, blue, alpha] = pixel.0.map(|value| f32::from(value) / 255.0);
                let cell = &mut cells[y as usize * SIDE / height * SIDE + x as usize * SIDE / width];
                *cell = [cell[0] + alpha * (0.3 + red + green), cell[1] + alpha * (0.3 + green + blue)];
            }
            cells
        });
        Self(cells.collect())
    }

    /// As a share of the figure.
    fn distance(&self, other: &Self) -> f32 {
        let pairs = self.0.as_flattened().iter().zip(other.0.as_flattened());
        let (apart, total) =
            pairs.fold((0.0, 0.0), |(apart, total), (one, other)| (apart + (one - other).abs(), total + one + other));
        if total > 0.0 { 2.0 * apart / total } else { 0.0 }
    }
}

/// Frames nearer than this are the same picture.
const SAME: f32 = 2e-4;
/// A loop need not be a whole number of ticks, so a repeat may be off by this much of a tick's movement.
const NEAR: f32 = 0.55;

/// The least number of ticks after which all the rest repeat, if any does. A figure that never moves has a period of 1.
pub fn find_period(ticks: &[Thumbnail]) -> Option<usize> {
    let steps: Vec<f32> = ticks.windows(2).map(|pair| pair[0].distance(&pair[1])).collect();
    if steps.is_empty() || steps.iter().all(|&step| step < SAME) {
        return (!steps.is_empty()).then_some(1);
    }
    let longest_step = steps.iter().copied().fold(0.0, f32::max);
    let miss = |period: usize| {
        let overlap = ticks.len().checked_sub(period).filter(|&overlap| overlap >= 2.max(period / 6))?;
        let mut apart = 0.0;
        for tick in 0..overlap {
            apart += Some(ticks[tick].distance(&ticks[tick + period])).filter(|&gap| gap <= NEAR * longest_step)?;
        }
        // A one-shot begins and ends at rest, so a short overlap shows a loop only if something moves in it.
        let pace = steps[..overlap - 1].iter().sum::<f32>() / (overlap - 1) as f32;
        let repeats = if pace < SAME {
            5 * overlap >= 2 * period && apart < SAME * overlap as f32
        } else {
            apart < NEAR * pace * overlap as f32
        };
        repeats.then_some(apart / overlap as f32)
    };
    let first = (2..ticks.len()).find_map(|period| Some((period, miss(period)?)))?;
    // Two strides that look nearly alike make one loop, which then repeats far more exactly.
    let rivals = [first.0 + 1, 2 * first.0].into_iter().filter_map(|period| Some((period, miss(period)?)));
    let is_better =
        |&(period, miss): &(usize, f32)| miss + SAME < first.1 * if period == first.0 + 1 { 1.0 } else { 0.1 };
    Some(rivals.filter(is_better).min_by(|one, other| one.1.total_cmp(&other.1)).unwrap_or(first).0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn period(values: impl IntoIterator<Item = f32>) -> Option<usize> {
        find_period(&values.into_iter().map(|value| Thumbnail(vec![[10.0 + value, 10.0]])).collect::<Vec<_>>())
    }

    fn wave(period: f32, ticks: usize) -> impl Iterator<Item = f32> {
        (0..ticks).map(move |tick| (tick as f32 / period * std::f32::consts::TAU).sin())
    }

    #[test]
    fn loops_are_found_to_the_nearest_tick() {
        assert_eq!(period(wave(11.0, 17)), Some(11));
        assert_eq!(period(wave(8.0, 40)), Some(8));
        assert_eq!(period(wave(15.7, 24)), Some(16));
        assert_eq!(period([1.0; 5]), Some(1));
    }

    #[test]
    fn a_one_shot_that_returns_to_rest_is_no_loop() {
        assert_eq!(period([0.0; 4].into_iter().chain(wave(24.0, 12)).chain([0.0; 4])), None);
        assert_eq!(period(wave(50.0, 24)), None);
    }
}
