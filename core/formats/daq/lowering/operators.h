// The operators that have a lowering of their own. Others convert if ONNX defines them through these.
#pragma once

#include "formats/daq/lowering/lowering_context.h"

namespace opscope::convert {

struct Operator {
    std::string_view op;
    void (*lower)(LoweringContext& call) = nullptr;
    /// When a node of this operator is refused or approximated, for the docs and the opset matrix; null if it never
    /// is but for its types and shapes. For Text::tr, with %1 for Means::Float.
    const char* limits = nullptr;
    /// Below this API level every node of it is refused.
    int minimumApi = daq::oldestApi;
};

using Operators = std::vector<Operator>;

/// Sorted by name.
const Operators& allOperators();
/// Null if there is none.
const Operator* findOperator(std::string_view op);

// One for each file of ops/.
Operators activationOperators();
Operators arithmeticOperators();
Operators convolutionOperators();
Operators indexingOperators();
Operators matrixOperators();
Operators normalizationOperators();
Operators poolingOperators();
Operators quantizationOperators();
Operators reductionOperators();
Operators resizeOperators();
Operators shapeOperators();

} // namespace opscope::convert
