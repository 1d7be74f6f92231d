#include "ir/value_type.h"

#include <algorithm>
#include <limits>

namespace opscope {
namespace {

constexpr int64_t largest = std::numeric_limits<int64_t>::max();

int64_t saturatedProduct(int64_t first, int64_t second) {
    int64_t product = 0;
    return __builtin_mul_overflow(first, second, &product) ? largest : product;
}

std::string joined(const std::vector<Dim>& shape, const char* separator) {
    std::string text;
    for (const Dim& dim : shape) {
        if (!text.empty())
            text += separator;
        if (dim.isKnown())
            text += std::to_string(dim.size);
        else if (!dim.symbol.empty() && dim.symbol.find_first_not_of("0123456789") == std::string::npos)
            text += '"' + dim.symbol + '"'; // Or it would pass for a size.
        else
            text += dim.symbol.empty() ? "?" : dim.symbol;
    }
    return text;
}

} // namespace

int64_t elementCount(const Dims& dims) {
    int64_t count = 1;
    for (const int64_t size : dims)
        count = saturatedProduct(count, size);
    return count;
}

int64_t byteCount(ElementType type, int64_t count) {
    const int64_t bits = saturatedProduct(count, elementBits(type));
    return bits == largest ? largest : bits / 8 + (bits % 8 != 0);
}

Dims stridesOf(const Dims& dims) {
    Dims strides(dims.size(), 1);
    for (size_t axis = dims.size(); axis > 1; --axis)
        strides[axis - 2] = saturatedProduct(strides[axis - 1], dims[axis - 1]);
    return strides;
}

std::optional<Dims> broadcastDims(const Dims& first, const Dims& second) {
    if (first.size() < second.size())
        return broadcastDims(second, first);
    Dims result = first;
    auto size = result.end() - std::ssize(second);
    for (const int64_t other : second) {
        if (*size == 1)
            *size = other;
        else if (other != 1 && other != *size)
            return std::nullopt;
        ++size;
    }
    return result;
}

ValueType ValueType::tensor(ElementType element, const Dims& dims) {
    ValueType type{element, std::vector<Dim>(dims.size())};
    for (size_t axis = 0; axis < dims.size(); ++axis)
        (*type.shape)[axis].size = dims[axis];
    return type;
}

std::optional<Dims> ValueType::dims() const {
    if (!shape || !std::ranges::all_of(*shape, &Dim::isKnown))
        return std::nullopt;
    Dims sizes(shape->size());
    std::ranges::transform(*shape, sizes.begin(), &Dim::size);
    return sizes;
}

std::string ValueType::shapeText() const {
    if (!shape)
        return {};
    return shape->empty() ? "scalar" : joined(*shape, "×");
}

std::string ValueType::text() const {
    if (other)
        return other->text;
    const std::string name(elementName(element));
    return shape ? name + '[' + joined(*shape, ", ") + ']' : name;
}

} // namespace opscope
