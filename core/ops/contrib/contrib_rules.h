// Shape rules for ONNX Runtime's own operators. They state what its kernels compute, which its inference functions and
// its documents do not always. An element type that the schema's constraints decide is left to them.
#pragma once

#include "ops/shape_rules.h"

namespace opscope::contrib {

/// For a node that has a contrib schema and has passed checkNode. Empty for one that holds a compiled graph.
Types infer(const Operation& operation);

/// The key of an operator in this folder's tables: "FusedConv" in `com.microsoft`, and else "onnx.ImageScaler",
/// "nchwc.Conv" or "nhwc.Conv". Empty for any other domain.
std::string keyOf(const Node& node);

// One for each family.
ShapeRules attentionRules();
ShapeRules imageRules();
ShapeRules normalizationRules();
ShapeRules sameShapeRules();
ShapeRules searchRules();
ShapeRules tensorRules();

} // namespace opscope::contrib
