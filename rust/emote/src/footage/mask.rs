//! Sets of pixels.

use glam::IVec2;

const AROUND: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// A rectangle of pixels. The end is past the last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Area {
    pub low: IVec2,
    pub end: IVec2,
}

impl Area {
    pub(super) fn round(pixels: impl IntoIterator<Item = IVec2>) -> Option<Self> {
        let each = pixels.into_iter().map(|pixel| Self { low: pixel, end: pixel + 1 });
        each.reduce(|one, other| Self { low: one.low.min(other.low), end: one.end.max(other.end) })
    }

    pub(super) fn size(self) -> IVec2 {
        self.end - self.low
    }

    pub(super) fn contains(self, pixel: IVec2) -> bool {
        pixel.cmpge(self.low).all() && pixel.cmplt(self.end).all()
    }

    pub(super) fn grown(self, margin: i32, within: Self) -> Self {
        Self { low: (self.low - margin).max(within.low), end: (self.end + margin).min(within.end) }
    }

    /// What nine tenths of the values along its edge stay under.
    pub(super) fn noise(self, value: impl Fn(IVec2) -> f32) -> f32 {
        let inside = self.grown(-2, self);
        let mut values: Vec<f32> = self.every(1).filter(|&at| !inside.contains(at)).map(value).collect();
        let nine_tenths = values.len() * 9 / 10;
        *values.select_nth_unstable_by(nine_tenths, f32::total_cmp).1
    }

    /// Every `step`th, of every `step`th row.
    pub(super) fn every(self, step: usize) -> impl Iterator<Item = IVec2> + Clone {
        let row = move |y| (self.low.x..self.end.x).step_by(step).map(move |x| IVec2::new(x, y));
        (self.low.y..self.end.y).step_by(step).flat_map(row)
    }
}

/// A value for each pixel of an area.
#[derive(Clone, Debug)]
pub(super) struct Grid<T> {
    pub area: Area,
    values: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub(super) fn new(area: Area, value: impl FnMut(IVec2) -> T) -> Self {
        Self { area, values: area.every(1).map(value).collect() }
    }

    fn index(&self, pixel: IVec2) -> Option<usize> {
        let IVec2 { x, y } = pixel - self.area.low;
        self.area.contains(pixel).then(|| (y * self.area.size().x + x) as usize)
    }

    pub(super) fn get(&self, pixel: IVec2) -> Option<T> {
        self.index(pixel).map(|at| self.values[at])
    }

    pub(super) fn set(&mut self, pixel: IVec2, value: T) {
        self.index(pixel).into_iter().for_each(|at| self.values[at] = value);
    }
}

impl Grid<bool> {
    pub(super) fn of(area: Area, pixels: impl IntoIterator<Item = IVec2>) -> Self {
        let mut grid = Self::new(area, |_| false);
        pixels.into_iter().for_each(|pixel| grid.set(pixel, true));
        grid
    }

    pub(super) fn has(&self, pixel: IVec2) -> bool {
        self.get(pixel) == Some(true)
    }

    /// Without its outermost pixels, but for those on the edge of its area.
    pub(super) fn eroded(&self) -> Self {
        Self::new(self.area, |at| self.has(at) && AROUND.iter().all(|&step| self.get(at + step) != Some(false)))
    }

    /// With all that is within so many pixels of it, across and down.
    pub(super) fn dilated(&self, reach: i32) -> Self {
        let along =
            |grid: &Self, step: IVec2| Self::new(self.area, |at| (-reach..=reach).any(|by| grid.has(at + step * by)));
        along(&along(self, IVec2::X), IVec2::Y)
    }

    /// Without lines and specks of up to two pixels across.
    pub(super) fn opened(&self) -> Self {
        let near = self.eroded().dilated(1);
        Self::new(self.area, |at| self.has(at) && near.has(at))
    }

    /// Its connected parts, where neighbours connect if they `are_joined`.
    pub(super) fn regions(mut self, are_joined: impl Fn(IVec2, IVec2) -> bool) -> Vec<Vec<IVec2>> {
        let mut regions = Vec::new();
        for seed in self.area.every(1) {
            let (mut region, mut done) = (Vec::from_iter(self.has(seed).then_some(seed)), 0);
            self.set(seed, false);
            while let Some(&pixel) = region.get(done) {
                for next in AROUND.map(|step| pixel + step) {
                    if self.has(next) && are_joined(pixel, next) {
                        self.set(next, false);
                        region.push(next);
                    }
                }
                done += 1;
            }
            regions.extend(Some(region).filter(|region| !region.is_empty()));
        }
        regions
    }
}
