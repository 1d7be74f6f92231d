// The builtin operators that have a translation. Those that call subgraphs are the translator's own.
#pragma once

#include "formats/tflite/translation/operator_call.h"

namespace opscope::tflite::translation {

/// Gives the node's results before its fused activation, real or stored, or refuses it.
using Translate = std::function<Values(OperatorCall&)>;
using Operators = std::map<std::string_view, Translate>;

// One for each file of ops/.
Operators arithmeticOperators();
Operators layerOperators();
Operators movingOperators();
/// Boxes, classes, scores and their number. The rows past that number are 0.
Values detections(OperatorCall& call);

} // namespace opscope::tflite::translation
