// The TensorFlow operators that have a translation. Sources of data, calls and branches are the translator's own.
#pragma once

#include "formats/tensorflow/translation/translation_context.h"

#include <functional>

namespace opscope::tf {

/// Gives the node's first outputs, or refuses it. A node of which a later output is needed is refused too.
using Translate = std::function<Values(TranslationContext&)>;

struct Operator {
    std::string_view name;
    Translate translate;
};

using Operators = std::vector<Operator>;

#define FAMILY(name) Operators name();
#include "formats/tensorflow/translation/families.inc"
#undef FAMILY

/// Null if the operator has no translation.
const Translate* findOperator(std::string_view name);

} // namespace opscope::tf
