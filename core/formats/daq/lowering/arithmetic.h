// Arithmetic on views, with NumPy's broadcasting. Results keep the layout of their largest operand, and
// arithmetic on constants stays a recipe.
#pragma once

#include "formats/daq/lowering/view.h"

namespace opscope::convert {

View scalar(const View& like, float value);
/// Throws Refusal unless the value is finite: the layers would make NaN of it where the operator does not.
View finiteScalar(const View& like, float value);
/// The value of a constant that is one number held in memory.
std::optional<float> scalarValue(const View& x);

/// A layer that takes one input and no parameters.
View applyLayer(LayerType type, View x);
/// ADD, SUB, MUL, MINIMUM, MAXIMUM, POW or PRELU.
View combine(LayerType type, View first, View second);

View operator+(const View& first, const View& second);
View operator-(const View& first, const View& second);
View operator*(const View& first, const View& second);
/// A product with the reciprocal, scaled where that would overflow. Where a Floor would show its last digit, it is
/// corrected to that of a true division.
View operator/(const View& dividend, const View& divisor);
/// These refuse a number that is not finite.
View operator+(const View& x, float value);
View operator-(const View& x, float value);
View operator*(const View& x, float value);
View operator-(const View& x);

View clamp(View x, FuseCode code);
View relu(const View& x);
/// Either bound may be infinite.
View clip(const View& x, float low, float high);
View absolute(const View& x);
View sigmoid(const View& x);
View hyperbolicTangent(const View& x);
View exponential(const View& x);
/// For arguments that are not positive. It is exact at every API level.
View decay(const View& x);
View logarithm(const View& x);
View power(const View& x, float exponent);
/// |x| to the power of `exponent`.
View powerOfMagnitude(const View& x, float exponent);

enum class Reduction { Sum, Mean, Max, Product };

/// The `axes`, which are distinct and not negative, stay with size 1.
View reduce(Reduction kind, View x, const std::vector<int64_t>& axes);

} // namespace opscope::convert
