// Quotients and remainders that are rounded to whole numbers.
#include "formats/tensorflow/translation/images.h"
#include "formats/tensorflow/translation/operators.h"

#include <algorithm>
#include <cmath>

namespace opscope::tf {
namespace {

ValueId isNegative(TranslationContext& call, ValueId value) {
    return elementwise(call, "Less", {value, call.scalar(0, value)});
}

Values truncateDiv(TranslationContext& call) {
    const ValueId quotient = elementwise(call, "Div", {call.input(0), call.input(1)});
    if (!isFloating(call.elementOrT(quotient)))
        return {quotient};
    return {elementwise(
        call, "Where",
        {isNegative(call, quotient), elementwise(call, "Ceil", {quotient}), elementwise(call, "Floor", {quotient})})};
}

/// What is left of the first input after `quotient` times the second.
ValueId restAfter(TranslationContext& call, ValueId quotient) {
    return elementwise(call, "Sub", {call.input(0), elementwise(call, "Mul", {quotient, call.input(1)})});
}

/// With the sign of the dividend. ONNX Runtime takes `fmod` of integers through doubles, which rounds large ones.
Values truncateMod(TranslationContext& call) {
    if (!isFloating(call.elementOrT(call.input(0))))
        return {restAfter(call, truncateDiv(call)[0])};
    return {elementwise(call, "Mod", {call.input(0), call.input(1)}, {{"fmod", int64_t{1}}})};
}

Values floorDiv(TranslationContext& call) {
    const ValueId x = call.input(0);
    const ValueId y = call.input(1);
    const ValueId quotient = elementwise(call, "Div", {x, y});
    if (isFloating(call.elementOrT(x)))
        return {elementwise(call, "Floor", {quotient})};
    // Div rounds integers towards zero. Taking the remainder off beforehand would overflow near the lowest one.
    const ValueId isRoundedDown =
        elementwise(call, "Equal", {restAfter(call, quotient), elementwise(call, "Mod", {x, y})});
    return {call.add("Sub", {quotient, call.cast(call.add("Not", {isRoundedDown}), call.elementOrT(x))})};
}

/// Dividing by it neither rounds nor overflows.
bool isSmallPowerOfTwo(double divisor) {
    int exponent = 0;
    return std::frexp(divisor, &exponent) == 0.5 && divisor >= 1 && divisor <= 1024;
}

/// With the sign of the divisor.
Values floorMod(TranslationContext& call) {
    const ValueId y = call.input(1);
    const ElementType type = call.elementOrT(call.input(0));
    if (!isFloating(type))
        return {elementwise(call, "Mod", {call.input(0), y})};
    // More targets have these operators, but with any other divisor the result could be off by a whole one.
    if (const std::vector<double> divisors = call.realsIfKnown(y);
        !divisors.empty() && elementBits(type) >= 32 && std::ranges::all_of(divisors, isSmallPowerOfTwo))
        return {restAfter(call, floorDiv(call)[0])};
    const ValueId rest = truncateMod(call)[0];
    const ValueId opposes = isNegative(call, elementwise(call, "Mul", {rest, elementwise(call, "Sign", {y})}));
    return {elementwise(call, "Where", {opposes, elementwise(call, "Add", {rest, y}), rest})};
}

} // namespace

Operators divisionOperators() {
    return {{"FloorDiv", floorDiv},
            {"FloorMod", floorMod},
            {"TruncateDiv", truncateDiv},
            {"TruncateMod", truncateMod},
            {"Mod", truncateMod}};
}

} // namespace opscope::tf
