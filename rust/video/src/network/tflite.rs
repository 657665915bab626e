//! A TensorFlow Lite model. Fields go by their numbers in its schema.

use std::collections::HashSet;

use half::f16;

use super::flatbuffer::Table;

pub(super) const ADD: u8 = 0;
pub(super) const CONCATENATION: u8 = 2;
pub(super) const CONVOLUTION: u8 = 3;
pub(super) const DEPTHWISE_CONVOLUTION: u8 = 4;
pub(super) const DEPTH_TO_SPACE: u8 = 5;
const DEQUANTIZE: u8 = 6;
pub(super) const FULLY_CONNECTED: u8 = 9;
pub(super) const LOGISTIC: u8 = 14;
pub(super) const MAX_POOL: u8 = 17;
pub(super) const RESHAPE: u8 = 22;
pub(super) const RESIZE_BILINEAR: u8 = 23;
pub(super) const PAD: u8 = 34;
pub(super) const MEAN: u8 = 40;
const DENSIFY: u8 = 124;

/// Activations.
const RELU: u8 = 1;
const RELU_6: u8 = 3;

pub(super) struct Graph<'a> {
    pub tensors: Vec<Tensor<'a>>,
    pub input: usize,
    pub outputs: Vec<usize>,
    /// In the order in which they run.
    pub operators: Vec<Operator<'a>>,
}

pub(super) struct Tensor<'a> {
    /// A picture's is 1, its height, its width and its channels.
    pub shape: Vec<usize>,
    is_half: bool,
    data: &'a [u8],
    sparsity: Option<Table<'a>>,
}

pub(super) struct Operator<'a> {
    pub code: u8,
    pub inputs: Vec<usize>,
    pub output: usize,
    options: Option<Table<'a>>,
}

/// How a kernel slides. Pairs are down and across.
pub(super) struct Window {
    pub input: [usize; 2],
    pub output: [usize; 2],
    pub kernel: [usize; 2],
    pub stride: usize,
    /// Before and after.
    pub padding: [[usize; 2]; 2],
}

impl<'a> Graph<'a> {
    /// With only those of the file's `outputs`, and the operators that they need.
    pub(super) fn read(bytes: &'a [u8], outputs: &[usize]) -> Self {
        let model = Table::root(bytes);
        let (codes, graph, buffers) = (model.tables(1), model.tables(2)[0], model.tables(4));
        let tensor = |it: Table<'a>| Tensor {
            shape: it.numbers::<4>(0),
            is_half: it.byte(1) == 1,
            data: buffers[it.integer(2) as usize].bytes(0),
            sparsity: it.table(6),
        };
        let operator = |it: Table<'a>| Operator {
            code: codes[it.integer(0) as usize].byte(0),
            inputs: it.numbers::<4>(1),
            output: it.numbers::<4>(2)[0],
            options: it.table(4),
        };
        let mut graph = Self {
            tensors: graph.tables(0).into_iter().map(tensor).collect(),
            input: graph.numbers::<4>(1)[0],
            outputs: outputs.iter().map(|&output| graph.numbers::<4>(2)[output]).collect(),
            operators: graph.tables(3).into_iter().map(operator).collect(),
        };
        graph.read_weights_as_stored();
        graph.drop_unneeded();
        graph
    }

    /// The file unpacks them as it runs, and [`Tensor::floats`] does that once.
    fn read_weights_as_stored(&mut self) {
        let mut stored: Vec<usize> = (0..self.tensors.len()).collect();
        for Operator { code, inputs, output, .. } in &mut self.operators {
            inputs.iter_mut().for_each(|input| *input = stored[*input]);
            if matches!(*code, DEQUANTIZE | DENSIFY) {
                stored[*output] = inputs[0];
            }
        }
    }

    fn drop_unneeded(&mut self) {
        let mut needed: HashSet<usize> = self.outputs.iter().copied().collect();
        for operator in self.operators.iter().rev() {
            if needed.contains(&operator.output) {
                needed.extend(&operator.inputs);
            }
        }
        self.operators.retain(|operator| needed.contains(&operator.output));
    }

    /// Of a convolution or a pool.
    pub(super) fn window(&self, operator: &Operator) -> Window {
        let size = |tensor: usize| [1, 2].map(|axis| self.tensors[tensor].shape[axis]);
        let kernel = match operator.code {
            MAX_POOL => [4, 3].map(|field| operator.option(field) as usize),
            _ => size(operator.inputs[1]),
        };
        Window::new(size(operator.inputs[0]), size(operator.output), kernel, operator.option(1) as usize)
    }
}

impl Window {
    /// The padding is whatever gives the output's size, with the odd pixel at the end.
    pub(super) fn new(input: [usize; 2], output: [usize; 2], kernel: [usize; 2], stride: usize) -> Self {
        let both = [0, 1].map(|axis| ((output[axis] - 1) * stride + kernel[axis]).saturating_sub(input[axis]));
        Self { input, output, kernel, stride, padding: [both.map(|it| it / 2), both.map(|it| it.div_ceil(2))] }
    }
}

impl Operator<'_> {
    pub(super) fn option(&self, field: usize) -> i64 {
        self.options.map_or(0, |options| options.integer(field))
    }

    /// The least and the greatest that its activation lets through, if it has one.
    pub(super) fn bounds(&self) -> Option<[f32; 2]> {
        let field = match self.code {
            ADD | FULLY_CONNECTED => 0,
            CONVOLUTION => 3,
            DEPTHWISE_CONVOLUTION => 4,
            MAX_POOL => 5,
            _ => return None,
        };
        match self.options?.byte(field) {
            RELU => Some([0.0, f32::MAX]),
            RELU_6 => Some([0.0, 6.0]),
            _ => None,
        }
    }
}

impl Tensor<'_> {
    pub(super) fn integers(&self) -> Vec<i64> {
        self.data.as_chunks().0.iter().map(|&bytes| i32::from_le_bytes(bytes).into()).collect()
    }

    /// False for what is worked out as the model runs.
    pub(super) fn is_constant(&self) -> bool {
        !self.data.is_empty()
    }

    /// Of kernels: by filter, channel, row and column.
    pub(super) fn planes(&self) -> Vec<f32> {
        let (weights, channels) = (self.floats(), self.shape[3]);
        let planes = weights.chunks(self.shape[1..].iter().product()).flat_map(|filter| {
            (0..channels).flat_map(move |channel| filter.iter().skip(channel).step_by(channels).copied())
        });
        planes.collect()
    }

    pub(super) fn floats(&self) -> Vec<f32> {
        let stored: Vec<f32> = match self.is_half {
            true => self.data.as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes).into()).collect(),
            false => self.data.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
        };
        // Only the last dimension is sparse, as compressed rows.
        let Some(rows) = self.sparsity.and_then(|sparsity| sparsity.tables(2).pop()) else { return stored };
        let list = |field: usize| match (rows.byte(field), rows.table(field + 1)) {
            (1, Some(list)) => list.numbers::<4>(0),
            (2, Some(list)) => list.numbers::<2>(0),
            (_, list) => list.map(|list| list.numbers::<1>(0)).unwrap_or_default(),
        };
        let (starts, columns, mut dense) = (list(2), list(4), vec![0.0; self.shape.iter().product()]);
        for (row, ends) in dense.chunks_mut(self.shape[self.shape.len() - 1]).zip(starts.windows(2)) {
            (ends[0]..ends[1]).for_each(|entry| row[columns[entry]] = stored[entry]);
        }
        dense
    }
}
