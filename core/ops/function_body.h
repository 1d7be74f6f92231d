// Standard operators that ONNX defines through other operators.
#pragma once

#include "ir/model.h"

namespace opscope {

/// The body of a working node's operator at the node's opset, as a working graph: sorted, with the node's attributes
/// bound, types inferred and constants folded. Its `inputs` and `outputs` match the node's by position, with noId
/// for omitted ones, and take their types and constants from `graph`. Nothing if the operator has no body, or if
/// the body holds a subgraph.
std::optional<Graph> expandFunctionBody(const Graph& graph, const Node& node);

} // namespace opscope
