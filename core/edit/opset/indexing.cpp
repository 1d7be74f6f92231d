// Axes and indices count from the end only from opset 11 on, and a 0 in Reshape's shape is a size only from 14 on.
#include "edit/opset/move_node.h"
#include "edit/shaping.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

bool mayBeNegative(const GraphBuilder& context, ValueId value) {
    return !context.isConstant(value) ||
           std::ranges::any_of(context.constant(value).doubles(), [](double number) { return number < 0; });
}

int64_t fromStart(const GraphBuilder& context, int64_t axis, ValueId of) {
    return axis >= 0 ? axis : axis + context.rank(of);
}

/// A scalar of the element type of `like`.
ValueId axisSize(GraphBuilder& context, ValueId x, int64_t axis, ValueId like) {
    if (const int64_t size = context.type(x).shape ? context.sizes(x)[checkedAxis(axis, context.rank(x))] : -1;
        size >= 0)
        return context.number(double(size), like);
    const ValueId place = context.store(Tensor::fromInts({}, Dims{fromStart(context, axis, x)}));
    return cast(context, context.add("Gather", {context.add("Shape", {x}), place}), context.element(like));
}

void countIndicesFromStart(GraphBuilder& context, Node& node) {
    const ValueId indices = node.input(1);
    if (!mayBeNegative(context, indices))
        return;
    const ValueId size = axisSize(context, node.input(0), node.intOr("axis", 0), indices);
    const ValueId number = cast(context, indices, ElementType::Float32); // Less takes integers only from opset 9 on.
    const ValueId isNegative =
        cast(context, context.add("Less", {number, context.number(0, number)}), context.element(indices));
    node.inputs[1] = context.add("Add", {indices, context.add("Mul", {isNegative, size})});
}

void countSliceAxesFromStart(const Move& move) {
    auto& [context, node] = move;
    const ValueId given = node.input(3);
    if (given == noId || !mayBeNegative(context, given))
        return;
    if (!context.isConstant(given))
        throw Error(Text::tr("`%1` may count from the end, which came with opset 11."), "axes");
    Dims axes = context.constant(given).ints();
    for (int64_t& axis : axes)
        axis = fromStart(context, axis, node.input(0));
    node.inputs[3] = cast(context, context.integers(axes), context.element(given));
}

/// The axes are those of the last of the values, one each.
void countScanAxesFromStart(const GraphBuilder& context, Node& node, const char* name,
                            const std::vector<ValueId>& values) {
    Dims axes = node.intsOr(name);
    if (axes.empty() || axes.size() > values.size())
        return;
    for (size_t i = 0; i < axes.size(); ++i)
        axes[i] = fromStart(context, axes[i], values[values.size() - axes.size() + i]);
    node.setAttribute(name, axes);
}

/// The axes of a Reshape's result whose size may be 0 while that of the same axis of its input is not.
Dims miscopiedAxes(const std::optional<Shape>& input, const Shape& result) {
    Dims axes;
    for (size_t axis = 0; axis < result.size(); ++axis) {
        const Dim& dim = result[axis];
        const bool isSame = input && axis < input->size() && (*input)[axis] == dim && !dim.isUnknown();
        if (dim.size <= 0 && !isSame)
            axes.push_back(static_cast<int64_t>(axis));
    }
    return axes;
}

/// An empty `x` with the size 0 along all these axes, and any other unchanged: no axis is longer than the whole.
ValueId emptiedAlong(GraphBuilder& context, ValueId x, const Dims& axes) {
    const ValueId ends = context.add("Expand", {context.add("Size", {x}), context.integers({std::ssize(axes)})});
    if (!context.type(x).shape) {
        Dims column(axes.back() + 1, 1);
        column.back() = -1;
        x = context.add("Reshape", {x, context.integers(column)});
    } else if (context.rank(x) <= axes.back()) {
        x = context.add("Unsqueeze", {x, context.integers(axesFrom(context.rank(x), axes.back() + 1))});
    }
    return context.add("Slice", {x, context.integers(Dims(axes.size())), ends, context.integers(axes)});
}

} // namespace

void countFromStart(const Move& move) {
    auto& [context, node] = move;
    if (node.is("Gather") || node.is("Scatter"))
        countIndicesFromStart(context, node);
    if (node.is("OneHot") && mayBeNegative(context, node.input(0)))
        throw Error(Text::tr("`%1` may count from the end, which came with opset 11."), "indices");
    if (node.is("Slice"))
        countSliceAxesFromStart(move);
    if (node.is("Scan")) {
        countScanAxesFromStart(context, node, "scan_input_axes", node.inputs);
        countScanAxesFromStart(context, node, "scan_output_axes", node.outputs);
    }
    const ValueId counted = node.is("Unsqueeze") || node.is("OneHot") ? node.output(0) : node.input(0);
    if (const auto* axis = node.find<int64_t>("axis"))
        node.setAttribute("axis", fromStart(context, *axis, counted));
    if (const auto* given = node.find<Dims>("axes")) {
        Dims axes = *given;
        for (int64_t& axis : axes)
            axis = fromStart(context, axis, counted);
        if (!node.is("Slice"))
            std::ranges::sort(axes); // Opset 11 is the first to say that their order does not matter.
        node.setAttribute("axes", axes);
    }
}

/// Without `allowzero`, a 0 in the shape copies the input's size. Only an empty tensor can tell the difference.
void adaptReshape(const Move& move) {
    auto& [context, node] = move;
    if (!move.fallsBelow(14) || node.intOr("allowzero", 0) == 0)
        return;
    const ValueType input = context.type(node.input(0));
    const bool hasNoZero = context.isConstant(node.input(1))
                               ? std::ranges::count(context.constant(node.input(1)).ints(), 0) == 0
                               : input.dims() && elementCount(*input.dims()) > 0;
    const std::optional<Shape> result = context.type(node.output(0)).shape;
    if (!hasNoZero && !result)
        move.refuse("allowzero");
    if (const Dims axes = hasNoZero ? Dims() : miscopiedAxes(input.shape, *result); !axes.empty()) {
        if (const Dims sizes = context.sizes(node.output(0)); isPlainShape(sizes))
            node.inputs[1] = context.integers(sizes);
        else if (move.to() >= 10)
            node.inputs[0] = emptiedAlong(context, node.input(0), axes);
        else
            move.refuse("allowzero");
    }
    removeAttribute(node, "allowzero");
}

} // namespace opscope::rewrite
