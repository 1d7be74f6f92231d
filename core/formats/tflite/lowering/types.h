// Inside a file, every computed tensor is float32, int32 or bool. Only ports and quantized tensors have other types.
#pragma once

#include "ir/quant_params.h"
#include "ir/tensor.h"

namespace opscope::tflite::lowering {

/// Float32 for floats of any width, Int32 for int64 and for integers of 8 and 16 bits, or Bool. Throws Refusal for
/// any other type.
ElementType heldType(ElementType type);
/// As its held type. Throws Refusal for an int64 that an int32 cannot hold.
Tensor narrowed(const Tensor& tensor);
/// Numbers as a tensor of a held type. An int32 saturates.
Tensor tensorOf(ElementType held, Dims dims, std::span<const double> numbers);
/// An int8 or a uint8's grid as that of an int8.
QuantParams asSigned(QuantParams params, ElementType type);

} // namespace opscope::tflite::lowering
