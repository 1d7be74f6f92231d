#include "ir/element_type.h"

#include "ir/float16.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace opscope {
namespace {

enum class Kind { Other, Signed, Unsigned, Floating };

struct Traits {
    std::string_view name;
    int bits;
    Kind kind;
};

constexpr auto allTraits = std::to_array<Traits>({
    {"undefined", 0, Kind::Other},
    {"float32", 32, Kind::Floating},
    {"uint8", 8, Kind::Unsigned},
    {"int8", 8, Kind::Signed},
    {"uint16", 16, Kind::Unsigned},
    {"int16", 16, Kind::Signed},
    {"int32", 32, Kind::Signed},
    {"int64", 64, Kind::Signed},
    {"string", 0, Kind::Other},
    {"bool", 8, Kind::Other},
    {"float16", 16, Kind::Floating},
    {"float64", 64, Kind::Floating},
    {"uint32", 32, Kind::Unsigned},
    {"uint64", 64, Kind::Unsigned},
    {"complex64", 64, Kind::Other},
    {"complex128", 128, Kind::Other},
    {"bfloat16", 16, Kind::Floating},
    {"float8e4m3fn", 8, Kind::Floating},
    {"float8e4m3fnuz", 8, Kind::Floating},
    {"float8e5m2", 8, Kind::Floating},
    {"float8e5m2fnuz", 8, Kind::Floating},
    {"uint4", 4, Kind::Unsigned},
    {"int4", 4, Kind::Signed},
    {"float4e2m1", 4, Kind::Floating},
    {"float8e8m0", 8, Kind::Floating},
    {"uint2", 2, Kind::Unsigned},
    {"int2", 2, Kind::Signed},
});

constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

const Traits& traits(ElementType type) {
    return allTraits[static_cast<size_t>(type)];
}

uint64_t bitsAt(int bits, const char* data, int64_t index) {
    if (bits < 8)
        return (static_cast<uint8_t>(data[index * bits / 8]) >> (index * bits % 8)) & ((1U << bits) - 1);
    uint64_t raw = 0;
    std::memcpy(&raw, data + index * (bits / 8), bits / 8);
    return raw;
}

/// A finite number laid out as sign, exponent and mantissa.
double smallFloat(uint64_t raw, int exponentBits, int mantissaBits, int bias) {
    const auto mantissa = static_cast<int>(raw & ((1U << mantissaBits) - 1));
    const auto exponent = static_cast<int>((raw >> mantissaBits) & ((1U << exponentBits) - 1));
    const double size = exponent == 0 ? std::ldexp(mantissa, 1 - bias - mantissaBits)
                                      : std::ldexp(mantissa + (1 << mantissaBits), exponent - bias - mantissaBits);
    return raw >> (exponentBits + mantissaBits) ? -size : size;
}

double floating(ElementType type, uint64_t raw) {
    switch (type) {
    case ElementType::Float32:
        return std::bit_cast<float>(static_cast<uint32_t>(raw));
    case ElementType::BFloat16:
        return BFloat16::valueOf(raw);
    case ElementType::Float16:
        return Float16::valueOf(raw);
    case ElementType::Float8E5M2:
        return Float16::valueOf(raw << 8);
    case ElementType::Float8E4M3FN:
        return (raw & 0x7F) == 0x7F ? notANumber : smallFloat(raw, 4, 3, 7);
    case ElementType::Float8E4M3FNUZ:
        return raw == 0x80 ? notANumber : smallFloat(raw, 4, 3, 8);
    case ElementType::Float8E5M2FNUZ:
        return raw == 0x80 ? notANumber : smallFloat(raw, 5, 2, 16);
    case ElementType::Float4E2M1:
        return smallFloat(raw, 2, 1, 1);
    case ElementType::Float8E8M0:
        return raw == 0xFF ? notANumber : std::ldexp(1.0, static_cast<int>(raw) - 127);
    default:
        return std::bit_cast<double>(raw);
    }
}

} // namespace

ElementType elementTypeFromOnnx(int64_t number) {
    return number >= 0 && number < std::ssize(allTraits) ? static_cast<ElementType>(number) : ElementType::Undefined;
}

std::string_view elementName(ElementType type) {
    return traits(type).name;
}

int elementBits(ElementType type) {
    return traits(type).bits;
}

bool isFloating(ElementType type) {
    return traits(type).kind == Kind::Floating;
}

bool isInteger(ElementType type) {
    return traits(type).kind == Kind::Signed || traits(type).kind == Kind::Unsigned;
}

double numberAt(ElementType type, const char* data, int64_t index) {
    if (type == ElementType::Complex64 || type == ElementType::Complex128)
        return numberAt(type == ElementType::Complex64 ? ElementType::Float32 : ElementType::Float64, data, 2 * index);
    if (isFloating(type))
        return floating(type, bitsAt(elementBits(type), data, index));
    if (type == ElementType::UInt64)
        return static_cast<double>(bitsAt(64, data, index));
    return elementBits(type) == 0 ? notANumber : static_cast<double>(integerAt(type, data, index));
}

int64_t integerAt(ElementType type, const char* data, int64_t index) {
    if (type == ElementType::Bool)
        return data[index] != 0;
    if (!isInteger(type)) {
        const double number = numberAt(type, data, index);
        if (std::abs(number) >= 0x1p63)
            return number > 0 ? std::numeric_limits<int64_t>::max() : std::numeric_limits<int64_t>::min();
        return std::isnan(number) ? 0 : static_cast<int64_t>(number);
    }
    const int bits = elementBits(type);
    const uint64_t raw = bitsAt(bits, data, index);
    if (traits(type).kind == Kind::Unsigned)
        return static_cast<int64_t>(raw);
    return static_cast<int64_t>(raw << (64 - bits)) >> (64 - bits);
}

} // namespace opscope
