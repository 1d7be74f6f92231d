// What a schema's type constraints say of a node's results.
#pragma once

#include "ops/node_view.h"

namespace opscope {

/// Gives each result of a contrib operator that has no element type yet the only one that its constraint allows, or
/// that of an input under the same constraint. ONNX's inference does as much for its own operators.
void addConstrainedTypes(const NodeView& view, std::vector<ValueType>& results);

} // namespace opscope
