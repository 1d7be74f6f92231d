// The dense linear algebra of rounding, on blocks of a few hundred columns.
#pragma once

#include "ir/quant_params.h"

#include <span>

namespace opscope::quantize {

/// Row-major floats that belong to somebody else.
template <typename Element>
struct MatrixSpan {
    Element* data = nullptr;
    int64_t rows = 0;
    int64_t columns = 0;
    int64_t stride = 0;
};
using ConstMatrix = MatrixSpan<const float>;
using MutableMatrix = MatrixSpan<float>;

/// Adds the products of each two rows to one triangle of the square `sums`, the diagonal included.
void addRowProducts(ConstMatrix rows, float* sums);
void multiply(ConstMatrix left, ConstMatrix right, MutableMatrix product);

struct StepLimits {
    std::span<const QuantParams> grids; ///< One, or one for each row.
    float lowest = 0;
    float highest = 0;
};

/// Replaces each weight by its nearest step.
void roundToSteps(const StepLimits& limits, MutableMatrix weights);

/// Some columns of a layer's weights, and what is known of the inputs that they multiply.
struct RoundingBlock {
    const float* products = nullptr; ///< As addRowProducts leaves them, of the inputs less some shift.
    double count = 0;                ///< Of the inputs in those sums.
    std::span<const float> shiftedMeans;
    /// Empty if a bias will make up for the mean of the error.
    std::span<const float> means;
    std::span<const float> factors; ///< Each input has since been multiplied by its own.
    std::span<const float> noise;   ///< The variance that rounding adds to each input, after the factor.
};

/// Replaces the weights by steps. Each column is rounded after it has taken up the errors of those before, as far as
/// their inputs go together with its own.
void roundWithCompensation(const RoundingBlock& block, const StepLimits& limits, MutableMatrix weights);

} // namespace opscope::quantize
