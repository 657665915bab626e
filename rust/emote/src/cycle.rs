//! Where a loop begins and how long it is, from frames that repeat.

use glam::Vec3;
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

    /// Stands for a pose, where its pictures do not repeat because the camera moves.
    pub(crate) fn of_points(points: &[Vec3]) -> Self {
        const OFFSET: f32 = 40.0;
        Self(
            points
                .iter()
                .flat_map(|point| [[point.x, point.y], [point.z, 0.0]])
                .map(|it| it.map(|at| at + OFFSET))
                .collect(),
        )
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.distance(other) < SAME
    }

    /// As a share of the figure.
    fn distance(&self, other: &Self) -> f32 {
        let pairs = self.0.as_flattened().iter().zip(other.0.as_flattened());
        let (apart, total) =
            pairs.fold((0.0, 0.0), |(apart, total), (one, other)| (apart + (one - other).abs(), total + one + other));
        if total > 0.0 { 2.0 * apart / total } else { 0.0 }
    }
}

/// In ticks, or in frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cycle {
    /// Those before the loop.
    pub lead_in: usize,
    /// Of one period. It is at least 1, and need not be whole.
    pub length: f32,
}

impl Cycle {
    /// To the nearest tick.
    pub fn period(self) -> usize {
        self.length.round() as usize
    }

    /// The ticks that show all of it.
    pub(crate) fn end(self) -> usize {
        self.lead_in + (self.length - 0.01).ceil() as usize
    }
}

/// Frames nearer than this are the same picture; or than the second, once they have been compressed.
const SAME: f32 = 2e-4;
const SAME_IN_FOOTAGE: f32 = 4e-3;
/// A loop need not be a whole number of ticks, so a repeat may be off by this much of a tick's movement.
const NEAR: f32 = 0.55;
/// One that is off by less than this much is exact.
const EXACT: f32 = 0.05;
/// In footage it may also be off by this much of how far the figure moves at all.
const NOISE: f32 = 0.25;

/// A figure that never moves has a loop of one tick.
pub fn find_cycle(ticks: &[Thumbnail]) -> Option<Cycle> {
    Sequence { frames: ticks, noise: 0.0 }.cycle()
}

/// Footage is noisy, and is often cut to exactly one period.
pub(crate) fn find_in_footage(frames: &[Thumbnail]) -> Option<Cycle> {
    if frames.len() > 1 && frames.iter().all(|frame| frame.distance(&frames[0]) < SAME_IN_FOOTAGE) {
        return Some(Cycle { lead_in: 0, length: 1.0 });
    }
    find_in_poses(frames).or_else(|| {
        let [first, second, third, .., last_but_two, last_but_one, last] = frames else { return None };
        let (seam, step) = (last.distance(first), first.distance(second).max(last.distance(last_but_one)));
        let moves_on = first.distance(third).min(last.distance(last_but_two)) > SAME_IN_FOOTAGE;
        let length = frames.len() - usize::from(seam < 0.25 * first.distance(second));
        (moves_on && seam < 1.6 * step).then_some(Cycle { lead_in: 0, length: length as f32 })
    })
}

pub(crate) fn find_in_poses(poses: &[Thumbnail]) -> Option<Cycle> {
    Sequence { frames: poses, noise: NOISE }.cycle()
}

#[derive(Clone, Copy)]
struct Sequence<'a> {
    frames: &'a [Thumbnail],
    noise: f32,
}

impl Sequence<'_> {
    fn gap(self, frame: usize, lag: usize) -> f32 {
        self.frames[frame].distance(&self.frames[frame + lag])
    }

    /// Over the first `count` frames.
    fn mean_gap(self, count: usize, lag: usize) -> f32 {
        (0..count).map(|frame| self.gap(frame, lag)).sum::<f32>() / count as f32
    }

    fn after(self, start: usize) -> Self {
        Self { frames: &self.frames[start..], ..self }
    }

    /// The most by which a frame may differ from its repeat.
    fn tolerance(self) -> f32 {
        let most = |gap: &dyn Fn(usize) -> f32| (1..self.frames.len()).map(gap).fold(0.0, f32::max);
        (NEAR * most(&|frame| self.gap(frame - 1, 1))).max(self.noise * most(&|frame| self.gap(0, frame)))
    }

    fn cycle(self) -> Option<Cycle> {
        let (start, period) = self.period().map(|period| (0, period)).or_else(|| self.loop_after_a_lead_in())?;
        // The last ticks of a lead-in may be near enough to pass for the loop's, and yet stand out among its repeats.
        let gaps: Vec<f32> = (start..self.frames.len() - period).map(|frame| self.gap(frame, period)).collect();
        let usual = gaps[gaps.len() / 2..].iter().copied().fold(0.0, f32::max);
        let own = (3.0 * usual + SAME).max(if self.noise > 0.0 {
            self.tolerance() / 2.0
        } else {
            0.3 * self.tolerance() * f32::from(usual > SAME)
        });
        let lead_in = start + gaps.iter().rposition(|&gap| gap > own).map_or(0, |last| last + 1);
        Some(Cycle { lead_in, length: self.after(lead_in).valley(period).0 })
    }

    /// Half a period must repeat, since many a one-shot does one thing twice.
    fn loop_after_a_lead_in(self) -> Option<(usize, usize)> {
        let (count, tolerance) = (self.frames.len(), self.after(self.frames.len() / 2).tolerance());
        let repeats_from = |period: usize| {
            let overlap = (0..count - period).rev().take_while(|&frame| self.gap(frame, period) <= tolerance).count();
            (overlap >= 4.max(period / 2)).then_some(count - period - overlap)
        };
        let moves = count > 1 && tolerance > SAME;
        let mut starts: Vec<usize> = (3..2 * count / 3).filter(|_| moves).filter_map(repeats_from).collect();
        starts.sort_unstable();
        starts.dedup();
        starts.into_iter().take(8).find_map(|start| {
            let (rest, period) = (self.after(start), self.after(start).period().filter(|&period| period > 2)?);
            let is_exact = rest.valley(period).1 < (0.2 + self.noise) * rest.mean_gap(period, 1);
            (is_exact && rest.frames.len() >= period + period / 2).then_some((start, period))
        })
    }

    /// The least number of frames after which all the rest repeat.
    fn period(self) -> Option<usize> {
        let (count, tolerance) = (self.frames.len(), self.tolerance());
        if tolerance < NEAR * SAME {
            return (count > 1).then_some(1);
        }
        let miss = |period: usize| {
            let overlap = count.checked_sub(period).filter(|&overlap| overlap >= 2.max(period / 6))?;
            let gaps = (0..overlap).map(|frame| Some(self.gap(frame, period)).filter(|&gap| gap <= tolerance));
            let miss = gaps.sum::<Option<f32>>()? / overlap as f32;
            // A one-shot begins and ends at rest, so a short overlap shows a loop only if something moves in it.
            let (pace, span) = (self.mean_gap(overlap - 1, 1), (overlap - 1).min(period / 2));
            let repeats = match pace < SAME {
                true => 5 * overlap >= 2 * period && miss < SAME,
                // Any move that goes to and fro comes near its start again, so a near repeat must last.
                false if self.noise == 0.0 && overlap < 4.max(period / 3) => miss < EXACT * pace,
                false => miss < NEAR * pace || miss < self.noise * self.mean_gap(overlap - span, span),
            };
            repeats.then_some(miss)
        };
        let mut first = (2..count).find_map(|period| Some((period, miss(period)?)))?;
        while let Some(better) = miss(first.0 + 1).filter(|miss| miss + SAME < first.1) {
            first = (first.0 + 1, better);
        }
        // Two strides that look nearly alike make one loop, which then repeats far more exactly.
        let doubles = (2 * first.0 - 1..=2 * first.0 + 1).filter_map(|period| Some((period, miss(period)?)));
        let left = self.valley(first.0).1;
        let is_rough = left > 0.1 * self.mean_gap(first.0, 1).max(4.0 * self.noise * self.mean_gap(2, first.0 / 2));
        let is_better =
            |&(period, _): &(usize, f32)| is_rough && self.valley(period).1 + SAME < left * (0.1 + self.noise);
        Some(doubles.min_by(|one, other| one.1.total_cmp(&other.1)).filter(is_better).unwrap_or(first).0)
    }

    /// The gap falls and rises in straight lines about the true period. This gives where they meet, and how high.
    fn valley(self, period: usize) -> (f32, f32) {
        let count = self.frames.len().saturating_sub(period + 1);
        if count == 0 || period < 2 {
            return (period as f32, 0.0);
        }
        let [before, own, after] = [period - 1, period, period + 1].map(|lag| self.mean_gap(count, lag));
        let slope = (before.max(after) - own).max(SAME);
        let shift = if own < EXACT * slope { 0.0 } else { ((before - after) / (2.0 * slope)).clamp(-0.5, 0.5) };
        (period as f32 + shift, (own - shift.abs() * slope).max(0.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn thumbnails(values: impl IntoIterator<Item = [f32; 2]>) -> Vec<Thumbnail> {
        values.into_iter().map(|value| Thumbnail(vec![value.map(|it| it + 10.0)])).collect()
    }

    fn cycle(values: impl IntoIterator<Item = [f32; 2]>) -> Option<(usize, f32)> {
        find_cycle(&thumbnails(values)).map(|it| (it.lead_in, (10.0 * it.length).round() / 10.0))
    }

    fn wave(period: f32, ticks: usize) -> impl Iterator<Item = [f32; 2]> {
        (0..ticks).map(move |tick| (tick as f32 / period * std::f32::consts::TAU).sin_cos().into())
    }

    #[test]
    fn loops_are_found_to_a_tenth_of_a_tick() {
        assert_eq!(cycle(wave(11.0, 17)), Some((0, 11.0)));
        assert_eq!(cycle(wave(8.0, 40)), Some((0, 8.0)));
        assert_eq!(cycle(wave(15.7, 24)), Some((0, 15.7)));
        assert_eq!(cycle(wave(8.38, 40)), Some((0, 8.4)));
        assert_eq!(cycle([[1.0; 2]; 5]), Some((0, 1.0)));
    }

    #[test]
    fn a_lead_in_is_told_from_its_loop() {
        let lead_in = (0..7).map(|tick| [0.5 * (7 - tick) as f32, 1.0]);
        assert_eq!(cycle(lead_in.chain(wave(11.0, 17))), Some((7, 11.0)));
    }

    #[test]
    fn a_one_shot_that_returns_to_rest_is_no_loop() {
        let rest = [[0.0, 1.0]; 4];
        assert_eq!(cycle(rest.into_iter().chain(wave(12.0, 12)).chain(rest)), None);
        assert_eq!(cycle(wave(50.0, 24)), None);
    }

    #[test]
    fn two_ticks_that_repeat_make_a_loop_only_if_they_do_so_exactly() {
        assert_eq!(cycle(wave(10.0, 12)), Some((0, 10.0)));
        assert_eq!(cycle(wave(10.34, 12)), None);
    }

    #[test]
    fn footage_loops_through_its_noise_or_as_a_whole() {
        let noisy = wave(60.0, 100).zip(0..).map(|([x, y], at)| [x + 0.06 * ((at * at) as f32).sin(), y]);
        assert_eq!(find_in_footage(&thumbnails(noisy)).map(Cycle::period), Some(60));
        assert_eq!(find_in_footage(&thumbnails(wave(20.0, 20))).map(Cycle::period), Some(20));
        assert_eq!(find_in_footage(&thumbnails(wave(20.0, 14))), None);
    }
}
