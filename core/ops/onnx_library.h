// The two things that analysis asks of ONNX's own library, whose headers are slow to compile.
#pragma once

#include "ops/operation.h"

namespace opscope {

/// The output types by the operator's inference function, for a node that passed checkNode, with expressions for the
/// sizes that it leaves open. Nothing is known of the outputs of an operator that ONNX does not define. Throws Error
/// with ONNX's words.
Types inferWithOnnx(const Operation& operation);

/// The body of the node's operator as a source graph, if it has one without subgraphs.
std::optional<Graph> standardFunctionBody(const Graph& graph, const Node& node);

/// Whether ONNX itself offers a body for the node at this opset. It withholds one that was written for a later opset,
/// or with an operator that has had a new version since.
bool offersFunctionBody(const Node& node, int opset);

} // namespace opscope
