// Where ONNX Runtime knows less of a file than the working graph does.
#pragma once

#include "ops/document.h"
#include "targets/optimizer/runtime_graph.h"

namespace opscope::optimizer {

/// Why ONNX Runtime does not know the elements or the sizes of a value.
enum class Doubt : uint8_t {
    None,
    Overridable, ///< They follow from an initializer that a caller may override.
    Uninferred,  ///< They follow from a Loop, or an operator that has a function body in place of shape inference.
};

/// By value of the main graph: which are such initializers, and therefore no constants.
std::vector<Doubt> overridableValues(const Document& document);

/// Forgets the sizes that ONNX Runtime does not infer and the file does not declare, and spreads `doubts` to the values
/// that have lost a size or are no constants for that.
void forgetUnknownSizes(RuntimeGraph& graph, const Document& document, std::vector<Doubt>& doubts);

/// For a working node that is part of an unrolled Loop, the source's Loop and the nodes around that; else empty.
Origin unrolledLoopOf(const Document& document, const Node& working);

/// ONNX Runtime folds no Loop, so each result of an unrolled one comes from a node that stands for it.
void restoreLoops(RuntimeGraph& graph, const Document& document);

} // namespace opscope::optimizer
