// The inputs of LiteRT's operators: the names by which rules and reasons speak of them, and which decide a shape.
#pragma once

#include "ops/schema/catalogue.h"

namespace opscope::tflite {

/// It has only the names of the inputs and of the output.
const OperatorSchema* operandNames(const Node& node);
/// Whether the shape of the node's result depends on the elements of this input.
bool decidesShape(const Node& node, size_t input);

} // namespace opscope::tflite
