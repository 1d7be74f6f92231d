// The operators that have a lowering of their own. Others convert if a rewrite rule or ONNX states them by these.
#pragma once

#include "formats/tflite/lowering/context.h"

namespace opscope::tflite::lowering {

struct Operator {
    std::string_view op;
    void (*lower)(Context& call) = nullptr;
    /// When a node of it is refused or approximated, for the opset matrix; null if it never is but for its types and
    /// shapes. For Text::tr.
    const char* limits = nullptr;
};

using Operators = std::vector<Operator>;

/// Null if there is none.
const Operator* findOperator(std::string_view op);

#define OPSCOPE_OPERATORS(function) Operators function();
#include "formats/tflite/lowering/operators.inc"
#undef OPSCOPE_OPERATORS

} // namespace opscope::tflite::lowering
