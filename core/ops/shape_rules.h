// Shape rules of our own: for operators that ONNX cannot infer, infers more weakly than it could, or infers otherwise
// than ONNX Runtime computes.
#pragma once

#include "ops/operation.h"

namespace opscope {

/// The types of the leading outputs, or nothing to leave the node to ONNX. Throws Error if the node does not fit its
/// inputs.
std::optional<Types> inferByOwnRule(const Operation& operation);

using ShapeRule = std::optional<Types> (*)(const Operation&);
using ShapeRules = std::unordered_map<std::string_view, ShapeRule>;

// One for each file in rules/.
ShapeRules windowRules();
ShapeRules reshapingRules();
ShapeRules gapRules();
ShapeRules controlFlowRules();
ShapeRules commonRules();

} // namespace opscope
