// Arithmetic on float32 constants. Each gives a recipe, unless its operands are small and at hand.
#pragma once

#include "ir/tensor.h"

namespace opscope::tflite::lowering {

/// Element by element, broadcast as in NumPy.
Tensor combined(const Tensor& a, const Tensor& b, std::function<double(double, double)> operation);
/// Times one factor, or one for each position along `axis`.
Tensor scaledAlong(const Tensor& weights, int64_t axis, const Tensor& factors);
/// What a layer with these weights, [out, ..., in], makes of an input that is `offsets` along its last axis.
Tensor responseTo(const Tensor& weights, const Tensor& offsets);
/// Reading it throws Error if a finite weight is beyond float16.
Tensor asFloat16(const Tensor& weights);

} // namespace opscope::tflite::lowering
