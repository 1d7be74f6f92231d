// What the numbers of a weight look like. A tensor in a file is read piece by piece, so it may have any size.
#pragma once

#include "base/progress.h"
#include "ir/tensor.h"

namespace opscope {

/// Complex numbers count by their magnitude.
struct TensorStatistics {
    int64_t finite = 0;
    int64_t zeros = 0;
    int64_t nans = 0;
    int64_t infinities = 0;

    // Of the finite elements; 0 if there are none.
    double minimum = 0;
    double maximum = 0;
    double mean = 0;
    double deviation = 0; ///< Of the population.

    /// Counts of the finite elements in equal bins from `minimum` to `maximum`. Whole numbers of a short range get
    /// a bin each.
    std::vector<int64_t> histogram;
};

constexpr int maxHistogramBins = 64;

/// All zero for strings. Throws Error if the tensor's file fails, or Cancelled.
TensorStatistics statisticsOf(const Tensor& tensor, const Progress& progress = {});

/// The elements from `first` on, at most `count`, each with as many digits as tell it from its neighbours.
/// Throws Error if the tensor's file fails.
std::vector<std::string> elementTexts(const Tensor& tensor, int64_t first, int64_t count);

} // namespace opscope
