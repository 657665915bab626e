//! Running MediaPipe's models in RTen.
//!
//! They are TensorFlow Lite files, and RTen reads ONNX, so each is translated as it loads.

mod flatbuffer;
mod onnx;
mod tflite;
mod translate;

use std::sync::Arc;

use prost::Message;
use rten::{ModelOptions, RunOptions, ThreadPool, Value, op_registry};

use crate::Error;

pub(crate) struct Network(rten::Model);

/// The one thread on which a worker runs its networks. They are too small to gain from more.
pub(crate) struct Core(Arc<ThreadPool>);

impl Core {
    pub(crate) fn new() -> Self {
        Self(Arc::new(ThreadPool::with_num_threads(1)))
    }
}

impl Network {
    /// Only those of the file's `outputs` are computed.
    pub(crate) fn new(tflite: &[u8], outputs: &[usize]) -> Result<Self, Error> {
        let model = translate::to_onnx(&tflite::Graph::read(tflite), outputs)?;
        let operators = op_registry!(
            Add,
            Clip,
            Concat,
            Conv,
            DepthToSpace,
            Gemm,
            MaxPool,
            Pad,
            ReduceMean,
            Relu,
            Reshape,
            Resize,
            Sigmoid,
            Transpose
        );
        ModelOptions::with_ops(operators).load(model.encode_to_vec()).map(Self).map_err(failure)
    }

    /// `planes` are the red, green and blue of a square picture. Outputs that are pictures come as planes too.
    pub(crate) fn run<const OUTPUTS: usize>(
        &self,
        planes: Vec<f32>,
        core: &Core,
    ) -> Result<[Vec<f32>; OUTPUTS], Error> {
        let side = (planes.len() / 3).isqrt();
        let input =
            vec![(self.0.input_ids()[0], Value::from_shape([1, 3, side, side], planes).map_err(failure)?.into())];
        let options = RunOptions::default().with_thread_pool(Some(core.0.clone()));
        let outputs = self.0.run(input, self.0.output_ids(), Some(options)).map_err(failure)?;
        let numbers = outputs.into_iter().filter_map(|output| Some(output.into_tensor::<f32>()?.into_data()));
        numbers.collect::<Vec<_>>().try_into().map_err(|_| failure("it has other outputs"))
    }
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::Network(cause.to_string())
}

pub(crate) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
