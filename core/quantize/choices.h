// Which nodes are better left in float, as far as the graph alone tells.
#pragma once

#include "quantize/plan.h"

namespace opscope::quantize {

/// By node: whether it reads a mask that stands for minus infinity, beside which any grid would lose all else.
std::vector<bool> unboundedNodes(const Graph& prepared);

/// The scheme for each node, but for the unbounded and the delicate ones with what only feeds them, and for a last
/// Concat of unlike values, such as boxes and scores. A whole scheme spares none.
Choices defaultChoices(const Model& prepared, const Scheme& scheme);

/// ONNX Runtime rounds the float weights of a convolution or Gemm that stands between two grids. This keeps the node
/// after each such layer in float too, and returns those nodes.
std::vector<NodeId> shieldFloatLayers(const Model& prepared, Choices& choices);

/// The model under these choices with numbers that were not measured, for a target to judge. Each node has its node of
/// `prepared` as its origin.
Model trialModel(const Model& prepared, const Choices& choices);

} // namespace opscope::quantize
