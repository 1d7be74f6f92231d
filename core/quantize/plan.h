// Which values of a float model get a grid, and of what form. A plan holds no measured number.
#pragma once

#include "ir/model.h"
#include "quantize/scheme.h"

namespace opscope::quantize {

/// Computed values or inputs that have one grid.
struct Activation {
    GridForm form;
    /// Those to measure: the grid is for all their elements together. After an absorbed Relu or Clip it is that node's
    /// result. Values that only repeat elements of these, as a Reshape's result does, are not listed.
    std::vector<ValueId> values;
    /// The target dictates the grid.
    std::optional<QuantParams> fixed;
    /// What the grid must cover whatever was measured: the constants that share it.
    Range covers;
};

/// A Conv, ConvTranspose, Gemm or MatMul whose second input is constant. A Gemm's alpha and beta are 1.
struct Layer {
    NodeId node = noId;
    int32_t input = noId; ///< In Plan::activations: the grid of its first input.
    ValueId weights = noId;
    GridForm form;
    int64_t axis = 0; ///< Of the weights' output channels, also where they have one scale.
    /// A constant with an element for each output channel, or noId.
    ValueId bias = noId;
    /// Whether the table may give it a bias, also where it had none.
    bool takesBias = false;
    NodeId biasAdd = noId; ///< The Add that holds the bias of a MatMul, if the scheme fuses that.
};

/// How one node reads and gives its values.
struct NodeGrids {
    const Scheme* scheme = nullptr; ///< Null if it stays as it is.
    /// By place, an index in Plan::activations or noId. A constant that has none is rounded onto a grid of its own.
    std::vector<int32_t> inputs;
    std::vector<int32_t> outputs;
    int32_t layer = noId; ///< In Plan::layers.
    NodeId leader = noId; ///< For an absorbed activation or the Add of a bias: the node that it is one with.
};

/// Ids are of the main graph of a *prepared* model: it is sorted, each value has its inferred type, each constant is an
/// initializer, and `inputs` has only what is fed. The schemes must outlive the plan.
struct Plan {
    std::vector<Activation> activations; ///< A value between nodes of two widths is in two.
    std::vector<Layer> layers;           ///< Producers first. Weights that several share are listed for each.
    std::vector<NodeGrids> nodes;        ///< By node.
};

/// By node of the main graph, the scheme that it is to have; null keeps it in float.
using Choices = std::vector<const Scheme*>;

/// Integer arithmetic, and nodes that their scheme does not cover, are left as they are whatever was chosen.
Plan makePlan(const Model& prepared, const Choices& choices);
/// Fills in each `covers`, for which it reads those constants.
void coverConstants(const Model& prepared, Plan& plan);

} // namespace opscope::quantize
