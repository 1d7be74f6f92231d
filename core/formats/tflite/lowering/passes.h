// What is done to the graphs once all nodes are lowered, in this order.
#pragma once

#include "formats/tflite/lowering/builder.h"

namespace opscope::tflite::lowering {

/// The operators that no output needs. The passes below start from that, and end with it.
void dropUnneeded(Graph& graph);
/// Constant factors, biases and activations go into the layers next to them.
void fuse(Program& program, GraphId graph);
/// What lies between a DEQUANTIZE and a QUANTIZE runs on int8, if LiteRT has such a kernel.
void computeOnSteps(Program& program, GraphId graph);
/// The weights of layers, and tables, become float16 behind a DEQUANTIZE.
void halveWeights(Program& program, GraphId graph);
/// Takes out the graphs that are called and the tensors that are used, with names and shapes. Origins stay as they are.
Model assemble(Program& program, const Model& working);
/// Gives each operator the lowest version that reads it right, and the model its `min_runtime_version`.
void setVersions(Model& model);

/// Where a layer has its operands.
struct LayerInputs {
    size_t data = 0;
    size_t weights = 1;
    size_t bias = 2;
    int64_t channelAxis = 0; ///< Of the weights.
};

/// Nothing unless it is a convolution in two dimensions or a FULLY_CONNECTED.
std::optional<LayerInputs> layerInputsOf(const Node& node);
/// Takes the nodes out, to be added again.
std::vector<Node> takeNodes(Graph& graph);

} // namespace opscope::tflite::lowering
