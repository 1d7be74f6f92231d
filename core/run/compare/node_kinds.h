// The broad kinds of nodes by which two models are lined up where they spell a step differently.
#pragma once

#include "ir/model.h"

namespace opscope::compare {

/// It gives the numbers of its first input, in another order, shape or type.
bool isPlumbing(const Node& node);
/// It clips, so a quantizer may leave its work to the range of a grid.
bool isClamp(const Node& node);
/// Converters fold such a node into the convolution or the product beside it.
bool isFoldable(const Graph& graph, const Node& node);
/// Its result follows from the shape of its input alone.
bool readsOnlyShape(const Node& node);
/// One name for the operators that stand in for each other: "MatMul" for Gemm and for QLinearMatMul.
std::string_view familyOf(const Node& node);

/// What the node reads that is not constant, in order.
std::vector<ValueId> computedReads(const Graph& graph, const Node& node);
/// The largest constant among its inputs, or noId.
ValueId weightOf(const Graph& graph, const Node& node);

} // namespace opscope::compare
