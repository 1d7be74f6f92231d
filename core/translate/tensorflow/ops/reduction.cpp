// Reductions along axes.
#include "translate/tensorflow/images.h"
#include "translate/tensorflow/operators.h"

#include <set>

namespace opscope::tf {
namespace {

ValueId reduced(Call& call, const std::string& op, ValueId x, const std::set<int64_t>& axes, bool keepsAxes) {
    const Dims listed(axes.begin(), axes.end());
    const Attribute keep{"keepdims", int64_t{keepsAxes}};
    // In this opset, only ReduceSum takes its axes as an input.
    return op == "ReduceSum" ? call.make(op, {x, call.list(listed)}, {keep})
                             : call.make(op, {x}, {{"axes", listed}, keep});
}

Values reduce(Call& call) {
    const std::string op = "Reduce" + call.node.op;
    const ValueId x = call.input(0);
    const bool keepsAxes = call.flag("keep_dims");
    std::set<int64_t> axes;
    for (const int64_t axis : call.numbers(call.input(1)))
        axes.insert(call.rankIfKnown(x) ? call.axisOf(x, axis) : axis);
    // To ONNX, no axes means all of them.
    if (axes.empty())
        return {x};
    if (!wasPlanar(call, x) || !call.rankIfKnown(x) || (!keepsAxes && axes != std::set<int64_t>{1, 2}))
        return {reduced(call, op, x, axes, keepsAxes)};
    std::set<int64_t> planar;
    for (const int64_t axis : axes)
        planar.insert(planarAxes[axis]);
    const ValueId result = reduced(call, op, toPlanar(call, x), planar, keepsAxes);
    return {keepsAxes ? fromPlanar(call, result) : result};
}

Values position(Call& call) {
    const ValueId found =
        call.make(call.node.op, {call.input(0)}, {{"axis", call.number(call.input(1))}, {"keepdims", int64_t{0}}});
    return {call.cast(found, call.type("output_type").element)};
}

} // namespace

Operators reductionOperators() {
    return {{"Mean", reduce}, {"Max", reduce},      {"Min", reduce},     {"Sum", reduce},
            {"Prod", reduce}, {"ArgMax", position}, {"ArgMin", position}};
}

} // namespace opscope::tf
