//! Linear least squares along a timeline, where an equation only ties together unknowns that are close in time.
//! The normal matrix is then a narrow band, and solving takes time in proportion to the clip's length.

use std::ops::Range;

#[derive(Clone)]
pub(crate) struct Banded {
    /// One more than the greatest distance between two unknowns of an equation.
    width: usize,
    /// The upper triangle by rows, each starting at its diagonal.
    normal: Vec<f64>,
    right: Vec<f64>,
}

impl Banded {
    pub(crate) fn new(unknowns: usize, width: usize) -> Self {
        Self { width, normal: vec![0.0; unknowns * width], right: vec![0.0; unknowns] }
    }

    /// Asks for Σ factor × unknown = `goal`. The miss is multiplied by `weight` before it is squared.
    pub(crate) fn add(&mut self, terms: &[(usize, f32)], goal: f32, weight: f32) {
        let weight = f64::from(weight).powi(2);
        for &(row, row_factor) in terms {
            let weighted = weight * f64::from(row_factor);
            self.right[row] += weighted * f64::from(goal);
            for &(column, factor) in terms.iter().filter(|term| term.0 >= row) {
                self.normal[row * self.width + column - row] += weighted * f64::from(factor);
            }
        }
    }

    /// Asks for three unknowns, `stride` apart and ending at `last`, to lie on a straight line.
    pub(crate) fn add_smoothness(&mut self, last: usize, stride: usize, weight: f32) {
        self.add(&[(last - 2 * stride, 1.0), (last - stride, -2.0), (last, 1.0)], 0.0, weight);
    }

    /// Forgets the equations of these unknowns, which must have none with any others.
    pub(crate) fn clear(&mut self, unknowns: Range<usize>) {
        self.normal[unknowns.start * self.width..unknowns.end * self.width].fill(0.0);
        self.right[unknowns].fill(0.0);
    }

    /// Adds the equations that the narrower `other` has for such `unknowns`, for ours from `first` on.
    pub(crate) fn add_from(&mut self, other: &Self, unknowns: Range<usize>, first: usize) {
        for (from, to) in unknowns.zip(first..) {
            let row = &other.normal[from * other.width..][..other.width];
            self.normal[to * self.width..].iter_mut().zip(row).for_each(|(entry, added)| *entry += added);
            self.right[to] += other.right[from];
        }
    }

    /// Every unknown must be tied down by some equation, which makes elimination without pivoting safe.
    pub(crate) fn solve(self) -> Vec<f32> {
        let Self { width, mut normal, mut right } = self;
        let count = right.len();
        for pivot in 0..count {
            let (row, below) = normal[pivot * width..].split_at_mut(width);
            let inverse = row[0].recip();
            for (offset, other) in (1..width).zip(below.chunks_exact_mut(width)) {
                let factor = row[offset] * inverse;
                if factor != 0.0 {
                    other.iter_mut().zip(&row[offset..]).for_each(|(entry, above)| *entry -= factor * above);
                    right[pivot + offset] -= factor * right[pivot];
                }
            }
        }
        for pivot in (0..count).rev() {
            let row = &normal[pivot * width..][..width];
            // The newest value comes last, so that the rest of the sum need not wait for it.
            let known: f64 = row[1..].iter().zip(&right[pivot + 1..]).rev().map(|(factor, value)| factor * value).sum();
            right[pivot] = (right[pivot] - known) * row[0].recip();
        }
        right.into_iter().map(|value| value as f32).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn smoothness_draws_a_line_between_two_pinned_ends() {
        let mut system = Banded::new(5, 3);
        system.add(&[(0, 1.0)], 2.0, 1.0);
        system.add(&[(4, 2.0)], 20.0, 1.0);
        (2..5).for_each(|last| system.add_smoothness(last, 1, 3.0));
        for (got, wanted) in system.solve().into_iter().zip([2.0, 4.0, 6.0, 8.0, 10.0]) {
            assert!((got - wanted).abs() < 1e-5, "{got} for {wanted}");
        }
    }
}
