//! From TensorFlow Lite's operators to ONNX's. Pictures change from interleaved channels to planes.

use super::flatbuffer::Table;
use super::onnx::{self, Attribute, Named, Node, Tensor};
use super::tflite::{Graph, Operator};
use crate::Error;

const ADD: u8 = 0;
const CONCATENATION: u8 = 2;
const CONVOLUTION: u8 = 3;
const DEPTHWISE_CONVOLUTION: u8 = 4;
const DEPTH_TO_SPACE: u8 = 5;
const DEQUANTIZE: u8 = 6;
const FULLY_CONNECTED: u8 = 9;
const LOGISTIC: u8 = 14;
const MAX_POOL: u8 = 17;
const RESHAPE: u8 = 22;
const RESIZE_BILINEAR: u8 = 23;
const PAD: u8 = 34;
const MEAN: u8 = 40;
const DENSIFY: u8 = 124;

/// Activations.
const RELU: u8 = 1;
const RELU_6: u8 = 3;

/// For each axis of a picture in planes, the axis that it is with interleaved channels.
const PLANAR: [usize; 4] = [0, 3, 1, 2];

pub(super) fn to_onnx(source: &Graph, outputs: &[usize]) -> Result<onnx::Model, Error> {
    let count = source.tensors.len();
    let mut translation = Translation {
        source,
        graph: onnx::Graph::default(),
        names: vec![String::new(); count],
        stored: (0..count).collect(),
    };
    translation.names[source.input] = "picture".into();
    source.operators.iter().try_for_each(|operator| translation.add(operator))?;
    let Translation { mut graph, names, .. } = translation;
    graph.inputs = vec![Named { name: names[source.input].clone() }];
    graph.outputs = outputs.iter().map(|&output| Named { name: names[source.outputs[output]].clone() }).collect();
    Ok(onnx::Model { ir_version: 8, graph: Some(graph), operator_sets: vec![onnx::OperatorSet { version: 17 }] })
}

/// Lists are by the source's tensor.
struct Translation<'a> {
    source: &'a Graph<'a>,
    graph: onnx::Graph,
    names: Vec<String>,
    /// For weights that are unpacked as the model runs, the tensor that has them.
    stored: Vec<usize>,
}

impl Translation<'_> {
    fn add(&mut self, &Operator { code, ref inputs, output, options }: &Operator) -> Result<(), Error> {
        let (tensors, first) = (&self.source.tensors, self.names[inputs[0]].clone());
        let option = |field: usize| options.map_or(0, |options| options.integer(field));
        let shape: Vec<i64> = tensors[output].shape.iter().map(|&it| it as i64).collect();
        let (result, activation_field) = match code {
            DEQUANTIZE | DENSIFY => {
                self.stored[output] = self.stored[inputs[0]];
                return Ok(());
            }
            CONVOLUTION | DEPTHWISE_CONVOLUTION => {
                let (kernel, is_depthwise) = (&tensors[inputs[1]].shape, code == DEPTHWISE_CONVOLUTION);
                let mut attributes =
                    window([kernel[1] as i64, kernel[2] as i64], &tensors[inputs[0]].shape, &shape, options);
                attributes.push(Attribute::integer("group", if is_depthwise { shape[3] } else { 1 }));
                let arguments = [first, self.kernel(inputs[1], is_depthwise), self.weights(inputs[2])];
                (self.node("Conv", arguments, attributes), Some(3 + usize::from(is_depthwise)))
            }
            MAX_POOL => (
                self.node(
                    "MaxPool",
                    [first],
                    window([option(4), option(3)], &tensors[inputs[0]].shape, &shape, options),
                ),
                Some(5),
            ),
            FULLY_CONNECTED => {
                let arguments = [first, self.weights(inputs[1]), self.weights(inputs[2])];
                (self.node("Gemm", arguments, [Attribute::integer("transB", 1)]), Some(0))
            }
            ADD => (self.node("Add", [first, self.names[inputs[1]].clone()], []), Some(0)),
            LOGISTIC => (self.node("Sigmoid", [first], []), None),
            MEAN => (
                self.node(
                    "ReduceMean",
                    [first],
                    [Attribute::integers("axes", [2, 3]), Attribute::integer("keepdims", 0)],
                ),
                None,
            ),
            DEPTH_TO_SPACE => (self.node("DepthToSpace", [first], [Attribute::integer("blocksize", option(0))]), None),
            CONCATENATION => {
                let parts: Vec<String> = inputs.iter().map(|&part| self.names[part].clone()).collect();
                (self.node("Concat", parts, [Attribute::integer("axis", option(0))]), None)
            }
            PAD => {
                let margins = tensors[inputs[1]].integers();
                let margins = [0, 1].map(|end| PLANAR.map(|axis| margins[2 * axis + end]));
                let arguments = [first, self.constant(Tensor::integers(margins.as_flattened()))];
                (self.node("Pad", arguments, []), None)
            }
            RESIZE_BILINEAR => {
                let arguments = [
                    first,
                    String::new(),
                    String::new(),
                    self.constant(Tensor::integers(&PLANAR.map(|axis| shape[axis]))),
                ];
                (self.node("Resize", arguments, [Attribute::text("mode", "linear")]), None)
            }
            RESHAPE => {
                let interleaved = self.node("Transpose", [first], [Attribute::integers("perm", [0, 2, 3, 1])]);
                let arguments = [interleaved, self.constant(Tensor::integers(&shape))];
                (self.node("Reshape", arguments, []), None)
            }
            _ => return Err(Error::Network(format!("it has operator {code}"))),
        };
        self.names[output] = match options.zip(activation_field).map(|(options, field)| options.byte(field)) {
            Some(RELU) => self.node("Relu", [result], []),
            Some(RELU_6) => {
                let [least, most] = [0.0, 6.0].map(|bound| self.constant(Tensor::floats(&[], &[bound])));
                self.node("Clip", [result, least, most], [])
            }
            _ => result,
        };
        Ok(())
    }

    /// These give the name of the result.
    fn node(
        &mut self,
        operator: &str,
        inputs: impl Into<Vec<String>>,
        attributes: impl Into<Vec<Attribute>>,
    ) -> String {
        let name = format!("node {}", self.graph.nodes.len());
        let (inputs, attributes) = (inputs.into(), attributes.into());
        self.graph.nodes.push(Node { inputs, outputs: vec![name.clone()], operator: operator.into(), attributes });
        name
    }

    fn constant(&mut self, mut tensor: Tensor) -> String {
        let name = format!("constant {}", self.graph.constants.len());
        tensor.name.clone_from(&name);
        self.graph.constants.push(tensor);
        name
    }

    fn weights(&mut self, tensor: usize) -> String {
        let stored = &self.source.tensors[self.stored[tensor]];
        self.constant(Tensor::floats(&stored.shape, &stored.floats()))
    }

    fn kernel(&mut self, tensor: usize, is_depthwise: bool) -> String {
        let stored = &self.source.tensors[self.stored[tensor]];
        let (weights, [filters, height, width, channels]) =
            (stored.floats(), [0, 1, 2, 3].map(|axis| stored.shape[axis]));
        let planes = weights.chunks(height * width * channels).flat_map(|filter| {
            (0..channels).flat_map(move |channel| filter.iter().skip(channel).step_by(channels).copied())
        });
        let shape = if is_depthwise { [channels, 1, height, width] } else { [filters, channels, height, width] };
        self.constant(Tensor::floats(&shape, &planes.collect::<Vec<_>>()))
    }
}

/// How a `kernel` slides. The padding is whatever gives the output's size, with the odd pixel at the end.
fn window(kernel: [i64; 2], input: &[usize], output: &[i64], options: Option<Table>) -> Vec<Attribute> {
    let strides = [2, 1].map(|field| options.map_or(1, |options| options.integer(field)));
    let [down, across] =
        [0, 1].map(|axis| ((output[axis + 1] - 1) * strides[axis] + kernel[axis] - input[axis + 1] as i64).max(0));
    let pads = [down / 2, across / 2, down - down / 2, across - across / 2];
    vec![
        Attribute::integers("kernel_shape", kernel),
        Attribute::integers("strides", strides),
        Attribute::integers("pads", pads),
    ]
}
