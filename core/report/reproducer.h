// A few nodes of a model as a small ONNX model of their own, to send with a report.
#pragma once

#include "ops/document.h"

namespace opscope::report {

/// The working nodes that stand for these source nodes, with their subgraphs and constants. What else they read
/// becomes an input, and what they leave unread or others need becomes an output. Documentation and metadata are
/// dropped. Throws Error if nothing is left, or if an input's element type is not known.
Model extractNodes(const Document& document, const std::vector<NodeRef>& sourceNodes);

/// Replaces the constants with seeded random ones, without reading them, but for those that steer an operator, such as
/// shapes and axes. Returns a line for people on each that stayed.
QStringList randomizeWeights(Model& model);

} // namespace opscope::report
