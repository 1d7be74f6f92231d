// Arithmetic on views, in whatever order their elements lie.
#pragma once

#include "formats/tflite/lowering/view.h"

namespace opscope::tflite::lowering {

/// An operator that broadcasts its operands, of any number, as NumPy does. Undefined gives the type of the last one.
View elementwise(const std::string& op, const Views& operands, ElementType result = ElementType::Undefined,
                 const Attributes& options = {});
inline View unary(const std::string& op, const View& x, const Attributes& options = {}) {
    return elementwise(op, {x}, ElementType::Undefined, options);
}

// On float32 or int32, alike on both sides. Small constants are computed at once, and `x * 1` adds nothing.
View operator+(const View& a, const View& b);
View operator-(const View& a, const View& b);
View operator*(const View& a, const View& b);
/// An int32 is truncated.
View operator/(const View& a, const View& b);
View operator+(const View& a, double b);
View operator*(const View& a, double b);

/// An infinite bound is none.
View clamped(const View& x, double low, double high);
/// To a held type, or back from another.
View cast(const View& x, ElementType to);
/// An int32 as it would be after overflowing in the ONNX type of 8 or 16 bits. For any other type, `x`.
View wrapped(const View& x, ElementType type);

/// MEAN, SUM, REDUCE_MAX and their kin. The axes are counted from the front.
View reduced(const std::string& op, const View& x, const Dims& axes, bool keepsDims = true);
View softmax(const View& x, int64_t axis);
/// As ONNX's MatMul, on float32.
View matrixProduct(const View& a, const View& b);

} // namespace opscope::tflite::lowering
