//! A TensorFlow Lite model. Fields go by their numbers in its schema.

use half::f16;

use super::flatbuffer::Table;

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
    pub options: Option<Table<'a>>,
}

impl<'a> Graph<'a> {
    pub(super) fn read(bytes: &'a [u8]) -> Self {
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
        Self {
            tensors: graph.tables(0).into_iter().map(tensor).collect(),
            input: graph.numbers::<4>(1)[0],
            outputs: graph.numbers::<4>(2),
            operators: graph.tables(3).into_iter().map(operator).collect(),
        }
    }
}

impl Tensor<'_> {
    pub(super) fn integers(&self) -> Vec<i64> {
        self.data.as_chunks().0.iter().map(|&bytes| i32::from_le_bytes(bytes).into()).collect()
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
