// What the converter takes on, so that no model can exhaust the machine, and the remedies for what it does not.
#pragma once

#include "ir/refusal.h"

namespace opscope::convert {

/// The work of lowering one graph: about a million layers, or some seconds of listing positions.
constexpr int64_t maxWork = int64_t{1} << 30;
constexpr int64_t layerWork = 1024;
constexpr int64_t listedPositionWork = 8;
/// For a position, or an input of a layer, that stays in memory until the file is written.
constexpr int64_t keptNumberWork = 32;

/// The operations behind one constant, which run recursively. Further ones become layers.
constexpr int64_t maxRecipeSteps = 64;

/// The remedy for what no rewriting of the model would help.
inline Remedy cutRemedy() {
    return {Text::tr("Cut the model before this node (%1) and do the rest in the app."), {Means::End}};
}

/// The remedy for what the rules for quantized files cannot hold.
inline Remedy floatRemedy() {
    return {Text::tr("Convert with %1, which writes the model with float32 weights and arithmetic."), {Means::Float}};
}

/// The remedy for integers and other types at the ends of a model.
inline Remedy castRemedy() {
    return {Text::tr("Cut the model where it turns to float32 (%1, %2) and do this part in the app."),
            {Means::Start, Means::End}};
}

} // namespace opscope::convert
