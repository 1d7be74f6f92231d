// Rearrangements of constant tensors. Each returns a recipe, so nothing is read until the result is.
// They take any element type of whole bytes and throw Error for others. Callers check axes and ranges.
#pragma once

#include "ir/tensor.h"

namespace opscope {

/// Result element (i, j, ...) is source element `offset + i * strides[0] + j * strides[1] + ...` in flat order.
Tensor strided(const Tensor& source, Dims dims, Dims strides, int64_t offset = 0);
/// Result axis i is source axis `order[i]`.
Tensor transposed(const Tensor& source, const std::vector<int64_t>& order);
/// Stretched as NumPy broadcasts.
Tensor broadcastTo(const Tensor& source, const Dims& dims);
/// `count` positions along `axis`, from `start`, `step` apart.
Tensor sliced(const Tensor& source, int64_t axis, int64_t start, int64_t count, int64_t step = 1);
/// The given positions along `axis`; a negative one gives zeros.
Tensor picked(const Tensor& source, int64_t axis, std::vector<int64_t> positions);
Tensor concatenated(std::vector<Tensor> parts, int64_t axis);
/// Converted to float32, from any numeric type.
Tensor asFloat32(const Tensor& source);

} // namespace opscope
