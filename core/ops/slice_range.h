// The positions that Slice takes along each axis.
#pragma once

#include "ops/operation.h"

namespace opscope {

struct SliceRange {
    int64_t start = 0;
    int64_t count = 0;
    int64_t step = 1;
};

/// Clamps `start` and `end` to an axis of `size` positions as ONNX does. Throws Error for a step of 0.
SliceRange sliceRange(int64_t size, int64_t start, int64_t end, int64_t step);
/// How many positions are taken, for a size and bounds that may be open.
Dim slicedDim(const Dim& dim, const Term& start, const Term& end, int64_t step);

} // namespace opscope
