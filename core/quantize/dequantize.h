// Taking the grids out of a QDQ model, so that it can be given others.
#pragma once

#include "ir/model.h"

namespace opscope::quantize {

/// A quantizer drops an activation that its grid implies, so a grid cannot simply go.
enum class Clamps {
    Activations, ///< A grid that starts at 0 leaves a Relu, or a ReLU6 if it ends at 6.
    All,         ///< Each grid leaves a Clip to its range.
};

/// Whether a prepared graph rounds a computed value, or takes one as steps.
bool hasGrids(const Graph& prepared);

/// Each QuantizeLinear with its DequantizeLinear becomes a clamp or an Identity. One that gives or takes a port stays.
/// Nodes keep their origins.
Model withoutGrids(Model prepared, Clamps clamps);

} // namespace opscope::quantize
