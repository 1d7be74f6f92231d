// Axes and indices count from the end only from opset 11 on, and a 0 in Reshape's shape is a size only from 14 on.
#include "rewrite/opset/move_node.h"
#include "rewrite/shaping.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

bool mayBeNegative(const Site& site, ValueId value) {
    return !site.isConstant(value) ||
           std::ranges::any_of(site.constant(value).doubles(), [](double number) { return number < 0; });
}

int64_t fromStart(const Site& site, int64_t axis, ValueId of) {
    return axis >= 0 ? axis : axis + site.rank(of);
}

/// A scalar of the element type of `like`.
ValueId axisSize(Site& site, ValueId x, int64_t axis, ValueId like) {
    if (const int64_t size = site.type(x).shape ? site.sizes(x)[checkedAxis(axis, site.rank(x))] : -1; size >= 0)
        return site.number(double(size), like);
    const ValueId place = site.store(Tensor::fromInts({}, Dims{fromStart(site, axis, x)}));
    return cast(site, site.add("Gather", {site.add("Shape", {x}), place}), site.element(like));
}

void countIndicesFromStart(Site& site, Node& node) {
    const ValueId indices = node.input(1);
    if (!mayBeNegative(site, indices))
        return;
    const ValueId size = axisSize(site, node.input(0), node.intOr("axis", 0), indices);
    const ValueId number = cast(site, indices, ElementType::Float32); // Less takes integers only from opset 9 on.
    const ValueId isNegative = cast(site, site.add("Less", {number, site.number(0, number)}), site.element(indices));
    node.inputs[1] = site.add("Add", {indices, site.add("Mul", {isNegative, size})});
}

void countSliceAxesFromStart(const Move& move) {
    auto& [site, node] = move;
    const ValueId given = node.input(3);
    if (given == noId || !mayBeNegative(site, given))
        return;
    if (!site.isConstant(given))
        throw Error(Text::tr("`%1` may count from the end, which came with opset 11."), "axes");
    Dims axes = site.constant(given).ints();
    for (int64_t& axis : axes)
        axis = fromStart(site, axis, node.input(0));
    node.inputs[3] = cast(site, site.integers(axes), site.element(given));
}

/// The axes are those of the last of the values, one each.
void countScanAxesFromStart(const Site& site, Node& node, const char* name, const std::vector<ValueId>& values) {
    Dims axes = node.intsOr(name);
    if (axes.empty() || axes.size() > values.size())
        return;
    for (size_t i = 0; i < axes.size(); ++i)
        axes[i] = fromStart(site, axes[i], values[values.size() - axes.size() + i]);
    node.setAttribute(name, axes);
}

/// The axes of a Reshape's result whose size may be 0 while that of the same axis of its input is not.
Dims miscopiedAxes(const std::optional<Shape>& input, const Shape& result) {
    Dims axes;
    for (size_t axis = 0; axis < result.size(); ++axis) {
        const Dim& dim = result[axis];
        const bool isSame =
            input && axis < input->size() && (*input)[axis] == dim && (dim.isKnown() || !dim.symbol.empty());
        if (dim.size <= 0 && !isSame)
            axes.push_back(static_cast<int64_t>(axis));
    }
    return axes;
}

/// An empty `x` with the size 0 along all these axes, and any other unchanged: no axis is longer than the whole.
ValueId emptiedAlong(Site& site, ValueId x, const Dims& axes) {
    const ValueId ends = site.add("Expand", {site.add("Size", {x}), site.integers({std::ssize(axes)})});
    if (!site.type(x).shape) {
        Dims column(axes.back() + 1, 1);
        column.back() = -1;
        x = site.add("Reshape", {x, site.integers(column)});
    } else if (site.rank(x) <= axes.back()) {
        x = site.add("Unsqueeze", {x, site.integers(axesFrom(site.rank(x), axes.back() + 1))});
    }
    return site.add("Slice", {x, site.integers(Dims(axes.size())), ends, site.integers(axes)});
}

} // namespace

void countFromStart(const Move& move) {
    auto& [site, node] = move;
    if (node.is("Gather") || node.is("Scatter"))
        countIndicesFromStart(site, node);
    if (node.is("OneHot") && mayBeNegative(site, node.input(0)))
        throw Error(Text::tr("`%1` may count from the end, which came with opset 11."), "indices");
    if (node.is("Slice"))
        countSliceAxesFromStart(move);
    if (node.is("Scan")) {
        countScanAxesFromStart(site, node, "scan_input_axes", node.inputs);
        countScanAxesFromStart(site, node, "scan_output_axes", node.outputs);
    }
    const ValueId counted = node.is("Unsqueeze") || node.is("OneHot") ? node.output(0) : node.input(0);
    if (const auto* axis = node.find<int64_t>("axis"))
        node.setAttribute("axis", fromStart(site, *axis, counted));
    if (const auto* given = node.find<Dims>("axes")) {
        Dims axes = *given;
        for (int64_t& axis : axes)
            axis = fromStart(site, axis, counted);
        if (!node.is("Slice"))
            std::ranges::sort(axes); // Opset 11 is the first to say that their order does not matter.
        node.setAttribute("axes", axes);
    }
}

/// Without `allowzero`, a 0 in the shape copies the input's size. Only an empty tensor can tell the difference.
Moved adaptReshape(const Move& move) {
    auto& [site, node] = move;
    if (!move.fallsBelow(14) || node.intOr("allowzero", 0) == 0)
        return Moved::InPlace;
    const ValueType input = site.type(node.input(0));
    const bool hasNoZero = site.isConstant(node.input(1))
                               ? std::ranges::count(site.constant(node.input(1)).ints(), 0) == 0
                               : input.dims() && elementCount(*input.dims()) > 0;
    const std::optional<Shape> result = site.type(node.output(0)).shape;
    if (!hasNoZero && !result)
        move.refuse("allowzero");
    if (const Dims axes = hasNoZero ? Dims() : miscopiedAxes(input.shape, *result); !axes.empty()) {
        if (const Dims sizes = site.sizes(node.output(0)); isPlainShape(sizes))
            node.inputs[1] = site.integers(sizes);
        else if (move.to() >= 10)
            node.inputs[0] = emptiedAlong(site, node.input(0), axes);
        else
            move.refuse("allowzero");
    }
    removeAttribute(node, "allowzero");
    return Moved::InPlace;
}

} // namespace opscope::rewrite
