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

/// An expression is put in brackets, and cut short after `longest` letters.
std::string crossed(const std::vector<Dim>& shape, size_t longest) {
    std::string text = shape.empty() ? "scalar" : "";
    for (const Dim& dim : shape) {
        std::string size = dim.text();
        if (!dim.expression.isUnknown()) {
            const size_t end = size.size() > longest ? size.find_last_of(" (*", longest) : std::string::npos;
            if (end != std::string::npos)
                size.replace(end + 1, std::string::npos, "…");
            if (shape.size() > 1 && !dim.expression.loneSymbol())
                size.insert(0, 1, '(').push_back(')');
        }
        text.append(text.empty() ? "" : "×").append(size);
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

Dim Dim::of(const SizeExpr& value) {
    if (const std::optional<int64_t> number = value.number())
        return {std::max<int64_t>(*number, -1)};
    const std::string* name = value.loneSymbol();
    return name ? Dim{.symbol = *name} : Dim{.expression = value};
}

Dim::operator SizeExpr() const {
    return isKnown() ? SizeExpr(size) : symbol.empty() ? expression : SizeExpr::symbol(symbol);
}

std::string Dim::text() const {
    if (isKnown())
        return std::to_string(size);
    if (symbol.empty())
        return expression.text();
    // Digits would pass for a size.
    return symbol.find_first_not_of("0123456789") == std::string::npos ? '"' + symbol + '"' : symbol;
}

SizeExpr elementCountOf(const std::vector<Dim>& shape) {
    SizeExpr numbers = 1;
    SizeExpr others = 1;
    for (const Dim& dim : shape) {
        if (dim.size == 0)
            return 0;
        SizeExpr& product = dim.isKnown() ? numbers : others;
        product = product * dim;
    }
    return numbers * others;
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
    return shape ? crossed(*shape, std::string::npos) : std::string();
}

std::string ValueType::shortShapeText() const {
    constexpr size_t longestExpression = 40;
    return shape ? crossed(*shape, longestExpression) : std::string();
}

std::string ValueType::text() const {
    if (other)
        return other->text;
    std::string name(elementName(element));
    if (!shape)
        return name;
    std::string sizes;
    for (const Dim& dim : *shape)
        sizes.append(sizes.empty() ? "" : ", ").append(dim.text());
    return name + '[' + sizes + ']';
}

} // namespace opscope
