// The TensorFlow operators that have a translation. Sources of data, calls and branches are the translator's own.
#pragma once

#include "formats/tensorflow/translation/translation_context.h"

namespace opscope::tf {

/// Gives the node's first outputs, or refuses it. A node of which a later output is needed is refused too.
using Translate = std::function<Values(TranslationContext&)>;

using Operators = std::map<std::string_view, Translate>;

// One for each file of ops/.
Operators blockOperators();
Operators divisionOperators();
Operators elementwiseOperators();
Operators joiningOperators();
Operators normalizationOperators();
Operators paddingOperators();
Operators productOperators();
Operators reductionOperators();
Operators resizeOperators();
Operators selectionOperators();
Operators shapeOperators();
Operators slicingOperators();
Operators windowOperators();

/// Null if the operator has no translation.
const Translate* findOperator(std::string_view name);

} // namespace opscope::tf
