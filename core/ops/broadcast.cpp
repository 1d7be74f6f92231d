#include "ops/broadcast.h"

namespace opscope {
namespace {

/// Whether `part` was cut from a table, of positions say, to match `size`, and does so until the table ends.
bool isCutToMatch(const Dim& size, const Dim& part) {
    return !part.expression.isUnknown() && part.expression.withoutCaps() == SizeExpr(size) && isAtLeast(size, part);
}

Dim broadcastDim(const Dim& first, const Dim& second) {
    if (first == second || second.size == 1 || (first.isKnown() && first.size != 1))
        return first;
    if (second.isKnown() || first.size == 1)
        return second;
    if (isCutToMatch(first, second))
        return first;
    return isCutToMatch(second, first) ? second : Dim::of(broadcastOf(first, second));
}

} // namespace

std::optional<Shape> broadcastShapes(const Shape& first, const Shape& second) {
    if (first.size() < second.size())
        return broadcastShapes(second, first);
    Shape result = first;
    auto dim = result.end() - std::ssize(second);
    for (const Dim& other : second) {
        if (dim->isKnown() && other.isKnown() && dim->size != other.size && dim->size != 1 && other.size != 1)
            return std::nullopt;
        if (other.size != 1 && other != *dim)
            *dim = broadcastDim(*dim, other);
        ++dim;
    }
    return result;
}

const Dim& equalDim(const Dim& first, const Dim& second) {
    const auto length = [](const Dim& dim) {
        return dim.isKnown() ? -1 : dim.isUnknown() ? INT32_MAX : dim.expression.complexity();
    };
    return length(second) < length(first) ? second : first;
}

} // namespace opscope
