// The four operations, powers and roots.
#include "formats/tflite/lowering/arithmetic.h"

#include "formats/tflite/lowering/operators.h"

#include <cmath>

namespace opscope::tflite::lowering {
namespace {

/// A product of int64 with a larger factor is more likely a hash than an index.
constexpr double largestPlainFactor = 1 << 16;

/// Before opset 7, `axis` says where its axes lie among the first operand's.
View secondOperand(const Context& call) {
    View b = call.input(1);
    if (call.node.opset >= 7 || call.node.intOr("broadcast", 0) == 0 || !call.node.attribute("axis") || b.count() == 1)
        return b;
    Dims dims = b.dims;
    dims.resize(std::max(call.rankOf(0) - checkedAxis(call.node.intOr("axis", 0), call.rankOf(0)), b.rank()), 1);
    return reshaped(b, dims);
}

void warnOfOverflow(Context& call) {
    if (call.inputElement(0) == ElementType::Int64)
        call.builder.approximate(
            {"int64-as-int32",
             Text::tr("It is computed in int32, not int64, so a result beyond 2^31 would be wrong.")});
}

template <typename Operation>
void lowerOperation(Context& call) {
    call.set(wrapped(Operation()(call.input(0), secondOperand(call)), call.inputElement(0)));
}

void lowerMul(Context& call) {
    lowerOperation<std::multiplies<>>(call);
    const auto isPlainFactor = [&](size_t input) {
        const Tensor* factors = call.known(input);
        return factors && std::ranges::all_of(factors->doubles(),
                                              [](double factor) { return std::abs(factor) <= largestPlainFactor; });
    };
    if (call.inputElement(0) == ElementType::Int64 && !isPlainFactor(0) && !isPlainFactor(1))
        warnOfOverflow(call);
}

/// XNNPACK and Micro lack POW, and the GPU's has no negative base.
std::optional<View> powerByProducts(const View& x, double exponent) {
    const bool isFloat = x.element() == ElementType::Float32;
    if (isFloat && std::abs(exponent) == 0.5)
        return unary(exponent > 0 ? "SQRT" : "RSQRT", x);
    if (exponent != std::trunc(exponent) || exponent == 0 || std::abs(exponent) > 8 || (exponent < 0 && !isFloat))
        return std::nullopt;
    if (exponent < 0)
        return scalarLike(x, 1) / *powerByProducts(x, -exponent);
    if (exponent == 1)
        return x;
    const View half = *powerByProducts(x, std::floor(exponent / 2));
    return std::fmod(exponent, 2) == 0 ? half * half : half * half * x;
}

void lowerPow(Context& call) {
    const View x = call.input(0);
    const View exponent = secondOperand(call);
    std::optional<View> result = exponent.number() ? powerByProducts(x, *exponent.number()) : std::nullopt;
    if (!result && x.element() != ElementType::Float32 && exponent.element() == ElementType::Float32)
        refuseType(call.inputElement(0));
    if (!result)
        result = elementwise("POW", {x, cast(exponent, x.element())});
    warnOfOverflow(call);
    call.set(withRank(*result, exponent.rank()));
}

} // namespace

Operators arithmeticOperators() {
    return {{"Add", lowerOperation<std::plus<>>},
            {"Div", lowerOperation<std::divides<>>},
            {"Mul", lowerMul},
            {"Pow", lowerPow},
            {"Sqrt", [](Context& call) { call.set(unary("SQRT", requireFloat(call.input(0)))); }},
            {"Sub", lowerOperation<std::minus<>>}};
}

} // namespace opscope::tflite::lowering
