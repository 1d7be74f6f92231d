// Reductions along axes.
#include "formats/tensorflow/translation/images.h"
#include "formats/tensorflow/translation/operators.h"

#include <set>

namespace opscope::tf {
namespace {

ValueId reduced(TranslationContext& call, const std::string& op, ValueId x, const std::set<int64_t>& axes,
                bool keepsAxes) {
    const Dims listed(axes.begin(), axes.end());
    const Attribute keep{"keepdims", int64_t{keepsAxes}};
    // In this opset, only ReduceSum takes its axes as an input.
    if (op == "ReduceSum")
        return call.add(op, {x, call.integers(listed)}, {keep});
    return call.add(op, {x}, {{"axes", listed}, keep});
}

Values reduceWith(TranslationContext& call, const std::string& op, ValueId x) {
    const bool keepsAxes = call.flag("keep_dims");
    std::set<int64_t> axes;
    for (const int64_t axis : call.numbers(call.input(1)))
        axes.insert(call.rankIfKnown(x) ? call.axisOf(x, axis) : axis);
    // To ONNX, no axes means all of them.
    if (axes.empty())
        return {x};
    if (!wasNchw(call, x) || !call.rankIfKnown(x) || (!keepsAxes && axes != std::set<int64_t>{1, 2}))
        return {reduced(call, op, x, axes, keepsAxes)};
    std::set<int64_t> nchw;
    for (const int64_t axis : axes)
        nchw.insert(nchwAxes[axis]);
    const ValueId result = reduced(call, op, toNchw(call, x), nchw, keepsAxes);
    return {keepsAxes ? fromNchw(call, result) : result};
}

Values reduce(TranslationContext& call) {
    return reduceWith(call, "Reduce" + call.node.op, call.input(0));
}

/// This opset reduces no bools, so they are counted.
ValueId anyOf(TranslationContext& call, ValueId truths) {
    return call.cast(reduceWith(call, "ReduceSum", call.cast(truths, ElementType::Int32))[0], ElementType::Bool);
}

Values all(TranslationContext& call) {
    return {call.add("Not", {anyOf(call, call.add("Not", {call.input(0)}))})};
}

Values any(TranslationContext& call) {
    return {anyOf(call, call.input(0))};
}

Values runningSum(TranslationContext& call) {
    return {call.add("CumSum", {call.input(0), call.input(1)},
                     {{"exclusive", int64_t{call.flag("exclusive")}}, {"reverse", int64_t{call.flag("reverse")}}})};
}

Values position(TranslationContext& call) {
    const ValueId found =
        call.add(call.node.op, {call.input(0)}, {{"axis", call.soleNumber(call.input(1))}, {"keepdims", int64_t{0}}});
    return {call.cast(found, call.dataType("output_type").element)};
}

} // namespace

Operators reductionOperators() {
    return {{"Mean", reduce}, {"Max", reduce}, {"Min", reduce},      {"Sum", reduce},      {"Prod", reduce},
            {"All", all},     {"Any", any},    {"ArgMax", position}, {"ArgMin", position}, {"Cumsum", runningSum}};
}

} // namespace opscope::tf
