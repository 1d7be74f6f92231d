// Operators that read or change a shape, or make a tensor of one.
#include "formats/mapped.h"
#include "formats/tensorflow/translation/images.h"
#include "formats/tensorflow/translation/operators.h"

#include <algorithm>

namespace opscope::tf {
namespace {

Values reshape(TranslationContext& call) {
    const ValueId shape = call.asList(call.input(1));
    // ONNX otherwise takes a 0 as the input's own size. A computed shape has one whenever the tensor is empty.
    if (!call.isConstant(shape) || std::ranges::count(call.numbers(shape), 0) > 0)
        return {call.add("Reshape", {call.input(0), shape}, {{"allowzero", int64_t{1}}})};
    return {call.add("Reshape", {call.input(0), shape})};
}

Values squeeze(TranslationContext& call) {
    const ValueId x = call.input(0);
    Dims axes = call.ints("squeeze_dims");
    if (axes.empty())
        return {call.add("Squeeze", {x})};
    if (call.rankIfKnown(x)) {
        for (int64_t& axis : axes)
            axis = call.axisOf(x, axis);
    }
    std::ranges::sort(axes);
    axes.erase(std::unique(axes.begin(), axes.end()), axes.end());
    return {call.add("Squeeze", {x, call.integers(axes)})};
}

Values expandDims(TranslationContext& call) {
    return {call.add("Unsqueeze", {call.input(0), call.integers({call.soleNumber(call.input(1))})})};
}

Values transpose(TranslationContext& call) {
    const ValueId x = call.input(0);
    Dims order = call.numbers(call.input(1));
    for (int64_t& axis : order)
        axis += axis < 0 ? std::ssize(order) : 0;
    if (order.empty())
        return {x};
    return {order == Dims{0, 3, 1, 2} ? toNchw(call, x) : call.transpose(x, order)};
}

Values shapes(TranslationContext& call) {
    return mapped(call.inputs(),
                  [&](ValueId x) { return call.cast(call.add("Shape", {x}), call.dataType("out_type").element); });
}

Values size(TranslationContext& call) {
    return {call.cast(call.add("Size", {call.input(0)}), call.dataType("out_type").element)};
}

Values rank(TranslationContext& call) {
    const int64_t count = call.rank(call.input(0));
    return {call.cast(call.store(Tensor::fromInts({}, {&count, 1})), ElementType::Int32)};
}

Values fillShape(TranslationContext& call) {
    return {call.filled(call.asList(call.input(0)), call.input(1))};
}

Values fillLike(TranslationContext& call) {
    const ValueId x = call.input(0);
    return {call.filled(call.add("Shape", {x}), call.scalar(call.node.op == "OnesLike" ? 1 : 0, x))};
}

Values broadcastTo(TranslationContext& call) {
    return {call.add("Expand", {call.input(0), call.asList(call.input(1))})};
}

/// ONNX Runtime adds the step again and again, so that floats drift; TensorFlow multiplies it.
Values range(TranslationContext& call) {
    const ValueId start = call.input(0);
    const ValueId step = call.input(2);
    if (!isFloating(call.elementOrT(start)) ||
        (call.realsIfKnown(start) == std::vector{0.0} && call.realsIfKnown(step) == std::vector{1.0}))
        return {call.add("Range", {start, call.input(1), step})};
    if (call.realsIfKnown(step) == std::vector{0.0})
        throw Refusal("range-step-zero", Text::tr("A range cannot have a step of 0."));
    const ValueId count = call.add("Div", {call.add("Sub", {call.input(1), start}), step});
    const ValueId places = call.add("Range", {call.scalar(0, start), count, call.scalar(1, start)});
    return {call.add("Add", {start, call.add("Mul", {places, step})})};
}

} // namespace

Operators shapeOperators() {
    return {
        {"Reshape", reshape},     {"Squeeze", squeeze},   {"ExpandDims", expandDims},
        {"Transpose", transpose}, {"Shape", shapes},      {"ShapeN", shapes},
        {"Size", size},           {"Rank", rank},         {"Fill", fillShape},
        {"ZerosLike", fillLike},  {"OnesLike", fillLike}, {"BroadcastTo", broadcastTo},
        {"Range", range},
    };
}

} // namespace opscope::tf
