// The floating types of 16 bits.
#pragma once

#include "ir/element_type.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace opscope {

/// A sign, an exponent and that many bits of mantissa, as a tensor stores them.
template <int MantissaBits>
struct ShortFloat {
    static constexpr uint64_t infinity = 0x7FFFU >> MantissaBits << MantissaBits;
    uint16_t bits = 0;

    ShortFloat() = default;
    /// Rounds once, to the nearest even.
    explicit ShortFloat(double number) {
        const auto wide = std::bit_cast<uint64_t>(std::abs(number));
        // A carry out of the mantissa adds to the exponent.
        const uint64_t rounded = (wide + (1ULL << (cut - 1)) - 1 + (wide >> cut & 1)) >> cut;
        const uint64_t size = std::abs(number) < leastNormal
                                  ? static_cast<uint64_t>(std::nearbyint(std::abs(number) / leastStep))
                                  : std::min(infinity, rounded - rebias);
        bits = std::isnan(number) ? infinity | 1U << (MantissaBits - 1) : size | (std::signbit(number) ? 0x8000 : 0);
    }

    static double valueOf(uint64_t raw) {
        const uint64_t size = raw & 0x7FFF;
        if (size > infinity)
            return std::numeric_limits<double>::quiet_NaN();
        const double number = size == infinity       ? HUGE_VAL
                              : size >> MantissaBits ? std::bit_cast<double>((size + rebias) << cut)
                                                     : static_cast<double>(size) * leastStep;
        return raw & 0x8000 ? -number : number;
    }
    explicit operator double() const { return valueOf(bits); }

private:
    static constexpr int cut = 52 - MantissaBits;
    /// What a double's exponent has more, in the place of this type's.
    static constexpr uint64_t rebias = (1024ULL - (1 << (14 - MantissaBits))) << MantissaBits;
    static constexpr double leastNormal = std::bit_cast<double>((rebias + (1 << MantissaBits)) << cut);
    static constexpr double leastStep = leastNormal / (1 << MantissaBits);
};

using Float16 = ShortFloat<10>;
using BFloat16 = ShortFloat<7>;

inline bool isHalf(ElementType type) {
    return type == ElementType::Float16 || type == ElementType::BFloat16;
}

/// The largest finite number of a floating type of 16 bits or more.
inline double largestNumber(ElementType type) {
    return type == ElementType::Float16    ? Float16::valueOf(Float16::infinity - 1)
           : type == ElementType::BFloat16 ? BFloat16::valueOf(BFloat16::infinity - 1)
           : type == ElementType::Float64  ? std::numeric_limits<double>::max()
                                           : std::numeric_limits<float>::max();
}

} // namespace opscope
