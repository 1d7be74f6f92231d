// What quantizing knows of ONNX's operators, whatever the target.
#pragma once

#include "ir/model.h"
#include "quantize/grid.h"

namespace opscope::quantize {

enum class Role {
    None,     ///< It cannot be put on grids.
    Moves,    ///< Its result lies among the elements of its first input, and so keeps that one's grid.
    Computes, ///< Its result has a grid of its own.
    Delicate, ///< Likewise, but one step of an input may change the result without bound, as in a division.
};

// All take a prepared graph.

Role roleOf(const Graph& graph, const Node& node);
/// The places of the inputs that get grids: neither settings, nor a layer's weights, nor a bias.
std::vector<size_t> operandsOf(const Graph& graph, const Node& node);
/// The axis of the output channels in the weights of a Conv, ConvTranspose, Gemm or MatMul that is a Layer.
std::optional<int64_t> weightAxisOf(const Graph& graph, const Node& node);
/// Whether its second input is a scale and its third a bias.
bool isNormalization(const Node& node);
/// The bounds of a Relu, or of a Clip where they are constant.
std::optional<Range> clampOf(const Graph& graph, const Node& node);
/// What a QuantizeLinear or DequantizeLinear with one constant scale and a type of up to 16 bits rounds to.
std::optional<std::pair<GridForm, QuantParams>> gridOfQuantizer(const Graph& graph, const Node& node);

/// By value, bounds that follow from the operators alone; infinite where there are none.
std::vector<Range> boundsOf(const Graph& graph);
/// By node, whether it computes with sizes or gives indices and settings, even if it does so in floats.
std::vector<bool> exactNodes(const Graph& graph);

} // namespace opscope::quantize
