//! A convolution of each plane with a kernel of its own. RTen's takes one number at a time, and would be most of the work.
//!
//! A plane is dealt into padded grids, one for each phase of the stride. Each weight then has its pixels in one unbroken
//! run, whatever the size of the plane, and whole vectors can be summed.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

use super::tflite::Window;

/// Vectors that are summed side by side, to keep the processor busy, and the most numbers that so many can hold.
const AT_ONCE: usize = 4;
const WIDEST: usize = AT_ONCE * 16;

pub(super) struct Depthwise {
    pub window: Window,
    /// By plane, row and column.
    pub weights: Vec<f32>,
    /// By plane.
    pub biases: Vec<f32>,
    /// The least and the greatest result.
    pub bounds: [f32; 2],
}

impl Depthwise {
    pub(super) fn run(&self, planes: &[f32]) -> Vec<f32> {
        Run { layer: self, planes }.dispatch()
    }
}

struct Run<'a> {
    layer: &'a Depthwise,
    planes: &'a [f32],
}

impl SimdOp for Run<'_> {
    type Output = Vec<f32>;

    // Only what is inlined here gets the processor's widest instructions.
    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> Vec<f32> {
        let (ops, Depthwise { window, weights, biases, bounds }) = (isa.f32(), self.layer);
        let (mut grids, [height, width]) = (Grids::new(window), window.output);
        let (starts, [least, greatest]) = (grids.starts(), [ops.splat(bounds[0]), ops.splat(bounds[1])]);
        // Rows of sums are as long as those of a grid, and their ends are thrown away.
        let mut sums = vec![0.0; (height * grids.width).next_multiple_of(AT_ONCE * ops.len())];
        let mut result = Vec::with_capacity(biases.len() * height * width);
        let planes = self.planes.chunks_exact(window.input[0] * window.input[1]);
        for ((plane, weights), &bias) in planes.zip(weights.chunks_exact(starts.len())).zip(biases) {
            grids.deal(plane);
            for (run, sums) in sums.chunks_exact_mut(AT_ONCE * ops.len()).enumerate() {
                let (cells, mut totals) = (&grids.cells[run * sums.len()..], [ops.splat(bias); AT_ONCE]);
                for (&start, &weight) in starts.iter().zip(weights) {
                    for (total, pixels) in totals.iter_mut().zip(cells[start..][..sums.len()].chunks_exact(ops.len())) {
                        *total = ops.mul_add(ops.load(pixels), ops.splat(weight), *total);
                    }
                }
                for (total, sums) in totals.into_iter().zip(sums.chunks_exact_mut(ops.len())) {
                    ops.store(ops.clamp(total, least, greatest), sums);
                }
            }
            sums.chunks(grids.width).take(height).for_each(|row| result.extend_from_slice(&row[..width]));
        }
        result
    }
}

struct Grids<'a> {
    window: &'a Window,
    /// Of each.
    height: usize,
    width: usize,
    /// By grid, row and column. The padding is never written.
    cells: Vec<f32>,
}

impl<'a> Grids<'a> {
    fn new(window: &'a Window) -> Self {
        let [height, width] = [0, 1].map(|axis| {
            (window.input[axis] + window.padding.iter().map(|end| end[axis]).sum::<usize>()).div_ceil(window.stride)
        });
        Self { window, height, width, cells: vec![0.0; (window.stride.pow(2) * height + 1) * width + WIDEST] }
    }

    /// Of a pixel of the padded plane.
    fn place(&self, row: usize, column: usize) -> usize {
        let stride = self.window.stride;
        ((row % stride * stride + column % stride) * self.height + row / stride) * self.width + column / stride
    }

    /// By weight, where its run of pixels starts.
    fn starts(&self) -> Vec<usize> {
        let [rows, columns] = self.window.kernel;
        (0..rows * columns).map(|weight| self.place(weight / columns, weight % columns)).collect()
    }

    #[inline(always)]
    fn deal(&mut self, plane: &[f32]) {
        let &Window { input: [_, width], padding: [[above, before], _], stride, .. } = self.window;
        for (row, pixels) in (above..).zip(plane.chunks_exact(width)) {
            if stride == 1 {
                self.cells[row * self.width + before..][..width].copy_from_slice(pixels);
                continue;
            }
            for phase in 0..stride {
                let first = self.place(row, before + phase);
                self.cells[first..].iter_mut().zip(pixels[phase..].chunks(stride)).for_each(|(cell, it)| *cell = it[0]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pixel_by_pixel(Depthwise { window, weights, biases, bounds }: &Depthwise, planes: &[f32]) -> Vec<f32> {
        let &Window { input, output, kernel, stride, padding } = window;
        let sum = |plane: usize, at: [usize; 2]| {
            let product = |tap: usize| {
                let [y, x] = [0, 1].map(|axis| {
                    let padded = at[axis] * stride + [tap / kernel[1], tap % kernel[1]][axis];
                    padded.checked_sub(padding[0][axis]).filter(|&it| it < input[axis])
                });
                Some(weights[plane * kernel[0] * kernel[1] + tap] * planes[(plane * input[0] + y?) * input[1] + x?])
            };
            (biases[plane] + (0..kernel[0] * kernel[1]).filter_map(product).sum::<f32>()).clamp(bounds[0], bounds[1])
        };
        let area = output[0] * output[1];
        (0..biases.len() * area).map(|at| sum(at / area, [at % area / output[1], at % output[1]])).collect()
    }

    #[test]
    fn it_gives_what_the_definition_does_at_any_size_and_stride() {
        let numbers = |count: usize| (0..count).map(|at| (at * at % 13) as f32 - 5.0).collect::<Vec<_>>();
        for (input, side, stride, is_padded) in
            [([7, 7], 5, 1, true), ([9, 40], 3, 1, true), ([14, 14], 5, 2, true), ([8, 13], 3, 2, false)]
        {
            let output = input.map(|it: usize| if is_padded { it } else { it + 1 - side }.div_ceil(stride));
            let window = Window::new(input, output, [side; 2], stride);
            let layer =
                Depthwise { window, weights: numbers(3 * side * side), biases: numbers(3), bounds: [0.0, 90.0] };
            let planes = numbers(3 * input[0] * input[1]);
            assert_eq!(layer.run(&planes), pixel_by_pixel(&layer, &planes), "{input:?}");
        }
    }
}
