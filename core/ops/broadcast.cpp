#include "ops/broadcast.h"

namespace opscope {
namespace {

/// Whether `part` was cut from a table, of positions say, to match `size`, and does so until the table ends.
bool isCutToMatch(const Dim& size, const Dim& part) {
    return size.expression.complexity() < part.expression.complexity() &&
           part.expression.withoutCaps() == SizeExpr(size) && isAtLeast(size, part);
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

std::optional<Shape> broadcastInputs(const NodeView& view) {
    if (view.node.inputs.size() < 2 || !view.shape(0) || !view.shape(1))
        return view.node.inputs.size() == 1 ? view.shape(0) : std::nullopt;
    std::optional<Shape> shape = broadcastShapes(*view.shape(0), *view.shape(1));
    for (size_t input = 2; shape && input < view.node.inputs.size(); ++input)
        shape = view.shape(input) ? broadcastShapes(*shape, *view.shape(input)) : std::nullopt;
    return shape;
}

std::optional<Shape> joinedShape(const NodeView& view) {
    std::optional<Shape> shape = view.shape(0);
    const int64_t named = view.node.intOr("axis", 1);
    if (!shape || named >= std::ssize(*shape) || named < -std::ssize(*shape))
        return std::nullopt;
    const size_t joined = checkedAxis(named, std::ssize(*shape));
    SizeExpr total = (*shape)[joined];
    for (size_t input = 1; input < view.node.inputs.size(); ++input) {
        const std::optional<Shape>& part = view.shape(input);
        if (!part || part->size() != shape->size())
            return std::nullopt;
        for (size_t axis = 0; axis < shape->size(); ++axis) {
            Dim& dim = (*shape)[axis];
            const Dim& other = (*part)[axis];
            if (axis == joined)
                total = total + other;
            else if (dim.isKnown() && other.isKnown() && dim.size != other.size)
                return std::nullopt;
            else
                dim = equalDim(other, dim); // ONNX Runtime does not look at an empty cache in front.
        }
    }
    (*shape)[joined] = Dim::of(total);
    return shape;
}

const Dim& equalDim(const Dim& first, const Dim& second) {
    const auto length = [](const Dim& dim) {
        return dim.isKnown() ? -1 : dim.isUnknown() ? INT32_MAX : dim.expression.complexity();
    };
    return length(second) < length(first) ? second : first; // NOLINT(bugprone-return-const-ref-from-parameter)
}

} // namespace opscope
