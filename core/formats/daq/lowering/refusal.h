// The remedies that many refusals of the lowering share.
#pragma once

#include "ir/refusal.h"

namespace opscope::convert {

/// The remedy for what no rewriting of the model would help.
inline Remedy cutRemedy() {
    return {Text::tr("Cut the model before this node (%1) and do the rest in the app."), {Means::End}};
}

/// The remedy for what the rules for quantized files cannot hold.
inline Remedy floatRemedy() {
    return {Text::tr("Convert with %1, which writes the model with float32 weights and arithmetic."), {Means::Float}};
}

} // namespace opscope::convert
