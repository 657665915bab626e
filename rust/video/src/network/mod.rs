//! Running MediaPipe's models in RTen.
//!
//! They are TensorFlow Lite files, and RTen reads ONNX, so each is translated as it loads. It is cut at its
//! [`depthwise`] layers, which we run ourselves.

mod depthwise;
mod flatbuffer;
mod onnx;
mod tflite;
mod translate;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use prost::Message;
use rten::{ModelOptions, RunOptions, ThreadPool, Value, op_registry};

use self::depthwise::Depthwise;
use self::tflite::{DEPTHWISE_CONVOLUTION, Graph, Operator};
use crate::Error;

/// Values go by the numbers of the file's tensors.
pub(crate) struct Network {
    input: usize,
    steps: Vec<Step>,
    outputs: Vec<usize>,
}

struct Step {
    work: Work,
    /// Each with whether anything later needs it too.
    inputs: Vec<(usize, bool)>,
    outputs: Vec<usize>,
}

enum Work {
    Model(Box<rten::Model>),
    Depthwise(Depthwise),
}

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
        let graph = Graph::read(tflite, outputs);
        let (mut steps, mut later) = (Vec::new(), &graph.operators[..]);
        for operators in later.chunk_by(|one, next| ![one.code, next.code].contains(&DEPTHWISE_CONVOLUTION)) {
            later = &later[operators.len()..];
            let is_needed =
                |value: &usize| graph.outputs.contains(value) || later.iter().any(|it| it.inputs.contains(value));
            steps.push(Step::new(&graph, operators, is_needed)?);
        }
        Ok(Self { input: graph.input, steps, outputs: graph.outputs })
    }

    /// `planes` are the red, green and blue of a square picture. Outputs that are pictures come as planes too.
    pub(crate) fn run<const OUTPUTS: usize>(
        &self,
        planes: Vec<f32>,
        core: &Core,
    ) -> Result<[Vec<f32>; OUTPUTS], Error> {
        let side = (planes.len() / 3).isqrt();
        let mut values = Values::from([(self.input, Value::from_shape([1, 3, side, side], planes).map_err(failure)?)]);
        core.0.run(|| self.steps.iter().try_for_each(|step| step.run(&mut values, core)))?;
        let numbers = self.outputs.iter().filter_map(|it| Some(values.remove(it)?.into_tensor::<f32>()?.into_data()));
        numbers.collect::<Vec<_>>().try_into().map_err(|_| failure("it has other outputs"))
    }
}

type Values = HashMap<usize, Value>;

impl Step {
    fn new(graph: &Graph, operators: &[Operator], is_needed: impl Fn(&usize) -> bool) -> Result<Self, Error> {
        let made: Vec<usize> = operators.iter().map(|operator| operator.output).collect();
        let read: BTreeSet<usize> = operators.iter().flat_map(|operator| operator.inputs.iter().copied()).collect();
        let inputs: Vec<usize> =
            read.into_iter().filter(|it| !made.contains(it) && !graph.tensors[*it].is_constant()).collect();
        let outputs: Vec<usize> = made.into_iter().filter(&is_needed).collect();
        let work = match operators {
            [layer] if layer.code == DEPTHWISE_CONVOLUTION => Work::Depthwise(Depthwise {
                window: graph.window(layer),
                weights: graph.tensors[layer.inputs[1]].planes(),
                biases: graph.tensors[layer.inputs[2]].floats(),
                bounds: layer.bounds().unwrap_or([f32::MIN, f32::MAX]),
            }),
            _ => {
                let model = translate::to_onnx(graph, operators, &inputs, &outputs)?.encode_to_vec();
                let known = op_registry!(
                    Add,
                    Clip,
                    Concat,
                    Conv,
                    DepthToSpace,
                    Gemm,
                    MaxPool,
                    Pad,
                    ReduceMean,
                    Reshape,
                    Resize,
                    Sigmoid,
                    Transpose
                );
                Work::Model(Box::new(ModelOptions::with_ops(known).load(model).map_err(failure)?))
            }
        };
        Ok(Self { work, inputs: inputs.into_iter().map(|input| (input, is_needed(&input))).collect(), outputs })
    }

    fn run(&self, values: &mut Values, core: &Core) -> Result<(), Error> {
        let mut inputs = self.inputs.iter().filter_map(|&(input, is_needed)| match is_needed {
            true => values.get(&input).cloned(),
            false => values.remove(&input),
        });
        let results = match &self.work {
            Work::Model(model) => {
                let inputs = model.input_ids().iter().copied().zip(inputs.map(Into::into)).collect();
                let options = RunOptions::default().with_thread_pool(Some(core.0.clone()));
                model.run(inputs, model.output_ids(), Some(options)).map_err(failure)?
            }
            Work::Depthwise(layer) => {
                let input = inputs.next().ok_or_else(|| failure("a layer has no input"))?;
                let (([_, count, ..], planes), [height, width]) =
                    (input.into_shape_vec::<f32, 4>().map_err(failure)?, layer.window.output);
                vec![Value::from_shape([1, count, height, width], layer.run(&planes)).map_err(failure)?]
            }
        };
        values.extend(self.outputs.iter().copied().zip(results));
        Ok(())
    }
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::Network(cause.to_string())
}

pub(crate) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
