// How far a value of one model lies from that of another, as sums that add up over samples.
#pragma once

#include "ir/tensor.h"

namespace opscope {

/// The SQNR of equal values. Its negative is that of values that cannot be compared.
constexpr double maxSqnr = 300;
/// The error of values that cannot be compared.
constexpr double maxError = 1e30;

/// The sums are of the places at which both sides are finite. All three measures are always finite.
struct Deviation {
    double peak = 0;   ///< The largest expected magnitude.
    double gap = 0;    ///< The largest difference.
    double signal = 0; ///< The sum of the expected values' squares.
    double noise = 0;  ///< Of the differences' squares.
    double energy = 0; ///< Of the actual values' squares.
    /// The sizes differ, or a NaN or an infinity stands on one side only.
    bool isBroken = false;

    void add(const Deviation& other);
    bool isZero() const { return gap == 0 && !isBroken; }
    /// The largest difference, as a fraction of the largest expected magnitude.
    double error() const;
    /// The root of noise over signal.
    double relativeNoise() const;
    /// In decibels.
    double sqnr() const;
    double cosine() const;
};

/// Element by element in flat order, whatever the shapes. Both hold numbers.
Deviation deviationOf(const Tensor& expected, const Tensor& actual);

} // namespace opscope
