// How far two tensors lie apart, as a whole and in each channel.
#pragma once

#include "ir/tensor.h"

namespace opscope {

/// What rounding leaves of values near 1 in a channel that is nearly zero.
constexpr double roundingFloor = 5e-7;

/// Of the places at which both tensors are finite.
struct Spread {
    double peak = 0; ///< The largest expected magnitude.
    double gap = 0;  ///< The largest difference.
    /// The same without differences that are the last bits of a number near 1, from which the values were got by
    /// subtracting. ONNX Runtime's Sigmoid, for one, gives only multiples of 6e-8.
    double firmGap = 0;

    void add(const Spread& other);
};

struct Difference {
    Dims dims; ///< Of the expected tensor.
    /// Set if the shapes differ; nothing else is measured then.
    std::optional<Dims> otherDims;
    bool isExpectedFinite = true;
    /// The first pair, expected and actual, that is not finite on one side only, or infinite in opposite ways.
    std::optional<std::pair<double, double>> oneSided;
    Spread whole;
    /// By axis and position, since any axis may be that of the channels. A long axis is measured in runs of positions.
    std::vector<std::vector<Spread>> channels;

    /// The first position on the axis of one of its `channels`.
    int64_t positionOf(size_t axis, size_t channel) const;
};

/// Both hold numbers. Needs little memory besides them.
Difference differenceOf(const Tensor& expected, const Tensor& actual);

} // namespace opscope
