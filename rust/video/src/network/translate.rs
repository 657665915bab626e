//! From TensorFlow Lite's operators to ONNX's. Pictures change from interleaved channels to planes.

use super::onnx::{self, Attribute, Named, Node, Tensor};
use super::tflite::{self, Graph, Operator, Window};
use crate::Error;

/// For each axis of a picture in planes, the axis that it is with interleaved channels.
const PLANAR: [usize; 4] = [0, 3, 1, 2];

/// A model of those `operators` of the `source`. Its `inputs` and `outputs` are the source's tensors.
pub(super) fn to_onnx(
    source: &Graph,
    operators: &[Operator],
    inputs: &[usize],
    outputs: &[usize],
) -> Result<onnx::Model, Error> {
    let names = (0..source.tensors.len()).map(|tensor| format!("tensor {tensor}")).collect();
    let mut translation = Translation { source, graph: onnx::Graph::default(), names };
    operators.iter().try_for_each(|operator| translation.add(operator))?;
    let Translation { mut graph, names, .. } = translation;
    [graph.inputs, graph.outputs] =
        [inputs, outputs].map(|tensors| tensors.iter().map(|&tensor| Named { name: names[tensor].clone() }).collect());
    Ok(onnx::Model { ir_version: 8, graph: Some(graph), operator_sets: vec![onnx::OperatorSet { version: 17 }] })
}

struct Translation<'a> {
    source: &'a Graph<'a>,
    graph: onnx::Graph,
    /// By the source's tensor.
    names: Vec<String>,
}

impl Translation<'_> {
    fn add(&mut self, operator: &Operator) -> Result<(), Error> {
        let &Operator { code, ref inputs, output, .. } = operator;
        let (tensors, first) = (&self.source.tensors, self.names[inputs[0]].clone());
        let shape: Vec<i64> = tensors[output].shape.iter().map(|&it| it as i64).collect();
        let result = match code {
            tflite::CONVOLUTION => {
                let kernel = &tensors[inputs[1]];
                let kernel = self.constant(Tensor::floats(&PLANAR.map(|axis| kernel.shape[axis]), &kernel.planes()));
                let arguments = [first, kernel, self.weights(inputs[2])];
                self.node("Conv", arguments, sliding(self.source.window(operator)))
            }
            tflite::MAX_POOL => self.node("MaxPool", [first], sliding(self.source.window(operator))),
            tflite::FULLY_CONNECTED => {
                let arguments = [first, self.weights(inputs[1]), self.weights(inputs[2])];
                self.node("Gemm", arguments, [Attribute::integer("transB", 1)])
            }
            tflite::ADD => self.node("Add", [first, self.names[inputs[1]].clone()], []),
            tflite::LOGISTIC => self.node("Sigmoid", [first], []),
            tflite::MEAN => self.node(
                "ReduceMean",
                [first],
                [Attribute::integers("axes", [2, 3]), Attribute::integer("keepdims", 0)],
            ),
            tflite::DEPTH_TO_SPACE => {
                self.node("DepthToSpace", [first], [Attribute::integer("blocksize", operator.option(0))])
            }
            tflite::CONCATENATION => {
                let parts: Vec<String> = inputs.iter().map(|&part| self.names[part].clone()).collect();
                self.node("Concat", parts, [Attribute::integer("axis", operator.option(0))])
            }
            tflite::PAD => {
                let margins = tensors[inputs[1]].integers();
                let margins = [0, 1].map(|end| PLANAR.map(|axis| margins[2 * axis + end]));
                let arguments = [first, self.constant(Tensor::integers(margins.as_flattened()))];
                self.node("Pad", arguments, [])
            }
            tflite::RESIZE_BILINEAR => {
                let size = self.constant(Tensor::integers(&PLANAR.map(|axis| shape[axis])));
                self.node("Resize", [first, String::new(), String::new(), size], [Attribute::text("mode", "linear")])
            }
            tflite::RESHAPE => {
                let interleaved = self.node("Transpose", [first], [Attribute::integers("perm", [0, 2, 3, 1])]);
                let arguments = [interleaved, self.constant(Tensor::integers(&shape))];
                self.node("Reshape", arguments, [])
            }
            _ => return Err(Error::Network(format!("it has operator {code}"))),
        };
        self.names[output] = match operator.bounds() {
            Some(bounds) => {
                let [least, greatest] = bounds.map(|bound| self.constant(Tensor::floats(&[], &[bound])));
                self.node("Clip", [result, least, greatest], [])
            }
            None => result,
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
        let stored = &self.source.tensors[tensor];
        self.constant(Tensor::floats(&stored.shape, &stored.floats()))
    }
}

fn sliding(Window { kernel, stride, padding, .. }: Window) -> [Attribute; 3] {
    let list = |name, sizes: &[usize]| Attribute::integers(name, sizes.iter().map(|&it| it as i64).collect::<Vec<_>>());
    [list("kernel_shape", &kernel), list("strides", &[stride; 2]), list("pads", padding.as_flattened())]
}
