// What a computed value held, in a form that is small and that adds up over samples.
#pragma once

#include "ir/tensor.h"

namespace opscope {

struct ValueSummary {
    static constexpr int maxBins = 128;

    ElementType type = ElementType::Undefined; ///< Undefined for what is no tensor of numbers.
    Dims dims;                                 ///< In the first sample.

    int64_t finite = 0;
    int64_t zeros = 0;
    int64_t nans = 0;
    int64_t infinities = 0;

    // Of the finite elements; 0 if there are none. Complex numbers count by their magnitude.
    double minimum = 0;
    double maximum = 0;
    double mean = 0;
    double deviation = 0; ///< Of the population.

    /// Bin i counts from `(firstBin + i) * 2^binExponent` up to the next. Edges at multiples of a power of two let the
    /// histograms of two samples be joined exactly.
    std::vector<int64_t> bins;
    int64_t firstBin = 0;
    int binExponent = 0;

    double edge(int64_t bin) const;
    double largestMagnitude() const { return std::max(-minimum, maximum); }
    bool isFinite() const { return nans == 0 && infinities == 0; }
    ValueSummary& operator+=(const ValueSummary& other);
};

ValueSummary summaryOf(const Tensor& tensor);

// For the worker's replies.
Bytes encodeSummary(const ValueSummary& summary);
std::vector<ValueSummary> decodeSummaries(const Bytes& joined);

} // namespace opscope
