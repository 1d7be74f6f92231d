// Where ONNX Runtime knows less of a file than the working graph does.
#pragma once

#include "ops/document.h"
#include "targets/optimizer/runtime_graph.h"

namespace opscope::optimizer {

/// By value of the main graph: the initializers that a caller may override, and that are therefore no constants.
std::vector<bool> overridableValues(const Document& document);

/// Forgets the sizes that follow only from the elements of `doubtful` values, and adds to those what is computed from
/// them and from constants alone, and what has lost a size.
void forgetOverridable(RuntimeGraph& graph, const Document& document, std::vector<bool>& doubtful);

/// For a working node that is part of an unrolled Loop, the source's Loop and the nodes around that; else empty.
Origin unrolledLoopOf(const Document& document, const Node& working);

/// ONNX Runtime folds no Loop, so each result of an unrolled one comes from a node that stands for it.
void restoreLoops(RuntimeGraph& graph, const Document& document);

} // namespace opscope::optimizer
