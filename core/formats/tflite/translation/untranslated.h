// What is said and known of a LiteRT node that has no translation.
#pragma once

#include "formats/tflite/dialect.h"
#include "ir/verdict.h"

namespace opscope::tflite::translation {

Verdict untranslatedVerdict(const Graph& graph, const Node& node);

/// As the file declares them or, where it does not, as the operator is known to give them. `inputs` are the inferred
/// types of the node's inputs; where those have other sizes than the file states, only the ranks are believed.
std::vector<ValueType> untranslatedTypes(const Graph& graph, const Node& node, const std::vector<ValueType>& inputs);

} // namespace opscope::tflite::translation
