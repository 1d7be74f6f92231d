// Grids: the kinds that there are, and the arithmetic of putting real numbers on one.
#pragma once

#include "ir/quant_params.h"
#include "ir/tensor.h"

namespace opscope::quantize {

struct GridForm {
    ElementType type = ElementType::UInt8;
    /// The zero point is in the middle (0 for a signed type), and the lowest step is left unused.
    bool isSymmetric = false;
    bool isPerChannel = false; ///< Only weights can be.

    int32_t lowestStep() const;
    int32_t highestStep() const;
    bool operator==(const GridForm&) const = default;
};

struct Range {
    float lowest = 0;
    float highest = 0;
};

/// The finest grid of this form that covers the range and has 0 on a step. Its scale is a positive, normal number.
QuantParams gridFor(Range range, GridForm form);

/// The real numbers of its lowest and its highest step.
Range rangeOf(QuantParams grid, GridForm form);
/// The smallest range that has both.
Range hull(Range first, Range second);

/// A constant as whole numbers.
struct Steps {
    Tensor steps;                   ///< In the constant's shape. May be a recipe.
    std::vector<QuantParams> grids; ///< One, or one for each position along `axis`.
    int64_t axis = 0;
};

/// Each element on the nearest step of its grid, as a recipe. `form` may be of int32, for a bias.
Steps roundOnto(const Tensor& floats, std::vector<QuantParams> grids, GridForm form, int64_t axis = 0);
/// The same on the grids that cover the elements. Reads them once. A lone number gets a grid that holds it exactly.
Steps roundToNearest(const Tensor& floats, GridForm form, int64_t axis = 0);

} // namespace opscope::quantize
