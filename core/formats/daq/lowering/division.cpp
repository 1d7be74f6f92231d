// Dividing, for which daq has no layer.

#include "formats/daq/lowering/arithmetic.h"
#include "formats/mapped.h"

#include <algorithm>
#include <cmath>

namespace opscope::convert {
namespace {

/// Both sides of a division are scaled by this if the divisor is below its inverse, and by the inverse if the divisor
/// is above it. That rounds nothing, and overflows only where the quotient does.
constexpr float shift = 0x1p64F;

/// A number as the sum of two that have 12 significant bits, so that a product of two such halves is exact (Dekker).
struct Halves {
    View high;
    View low;
};

Halves halvesOf(const View& x) {
    const View spread = x * 4097;
    const View high = spread - (spread - x);
    return {high, x - high};
}

bool fitsBits(float number, int bits) {
    int exponent = 0;
    const float significand = std::ldexp(std::frexp(number, &exponent), bits);
    return significand == std::trunc(significand);
}

/// An estimate, plus what its exact remainder adds. `parts` are the divisor's halves, or the divisor if it is short.
View correctedQuotient(const View& dividend, const View& reciprocal, const std::vector<View>& parts) {
    // A larger estimate could overflow in the products. It has no fraction to show, and the remainder makes it up.
    constexpr float largest = 0x1p62F;
    const View estimate = clamp(dividend * (reciprocal * (1 / largest)), FuseCode::Relu1) * largest;
    const Halves quotient = halvesOf(estimate);
    View remainder = dividend;
    for (const View& half : {quotient.high, quotient.low}) {
        for (const View& part : parts)
            remainder = remainder - half * part;
    }
    return estimate + remainder * reciprocal;
}

/// `below` where |x| is less than `limit`, 1 at the limit, and `above` beyond it: so steep a power is 0 or infinite.
View stepAt(const View& x, float limit, float below, float above) {
    return clip(power(x * (1 / limit), -0x1p31F), above, below);
}

View divideByComputed(const View& dividend, const View& divisor) {
    DaqProgramBuilder& builder = *dividend.builder;
    const bool hasPower = builder.hasLayer(LayerType::Pow);
    if (hasPower && builder.hazards().showsRounding) {
        const View scale = stepAt(divisor, 1 / shift, shift, 1) * stepAt(divisor, shift, 1, 1 / shift);
        const View scaled = divisor * scale;
        // The bound is above every finite divisor. An infinite one has no halves.
        const Halves parts = halvesOf(clip(scaled, -0x1p90F, 0x1p90F));
        return correctedQuotient(dividend * scale, power(scaled, -1), {parts.high, parts.low});
    }
    builder.noteRounding();
    if (!hasPower || !builder.hazards().hasTinyDivisor)
        return dividend * power(divisor, -1);
    const View scale = stepAt(divisor, 1 / shift, shift, 1);
    return dividend * scale * power(divisor * scale, -1);
}

View divideByNumbers(View dividend, View divisor, const std::vector<float>& numbers) {
    DaqProgramBuilder& builder = *dividend.builder;
    const auto all = [&](auto holds) { return std::ranges::all_of(numbers, holds); };
    if (all([](float number) { return std::isnormal(number) && fitsBits(number, 1); }))
        return dividend * power(divisor, -1);

    const std::vector<float> scales = mapped(numbers, [](float number) {
        return std::abs(number) < 1 / shift ? shift : (std::abs(number) > shift ? 1 / shift : 1);
    });
    if (std::ranges::count(scales, 1.0F) < std::ssize(scales)) {
        const View scale = constantView(builder, Tensor::fromFloats(divisor.dims, scales));
        dividend = dividend * scale;
        divisor = divisor * scale;
    }
    const View reciprocal = power(divisor, -1);
    if (!builder.hazards().showsRounding || !all([](float number) { return std::isfinite(number); })) {
        builder.noteRounding();
        return dividend * reciprocal;
    }
    if (all([](float number) { return fitsBits(number, 12); }))
        return correctedQuotient(dividend, reciprocal, {divisor});
    const Halves parts = halvesOf(divisor);
    return correctedQuotient(dividend, reciprocal, {parts.high, parts.low});
}

} // namespace

View operator/(const View& dividend, const View& divisor) {
    DaqProgramBuilder& builder = *dividend.builder;
    const std::optional<Tensor>& data = divisor.constant;
    if (!data)
        return divideByComputed(dividend, divisor);
    if (builder.hazards().showsRounding || (data->isSmall() && data->isInMemory()))
        return divideByNumbers(dividend, divisor, data->floats());
    builder.noteRounding();
    return dividend * power(divisor, -1);
}

} // namespace opscope::convert
