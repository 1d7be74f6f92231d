// Choosing between two tensors, and the arithmetic that gives 0 in place of NaN.
#include "formats/tensorflow/translation/images.h"
#include "formats/tensorflow/translation/operators.h"
#include "formats/tensorflow/translation/precise.h"

#include <algorithm>

namespace opscope::tf {
namespace {

/// ONNX Runtime has no Where that gives bools or short integers.
Values chosenBy(TranslationContext& call, ValueId condition) {
    const ValueId yes = call.input(1);
    const ValueId no = call.input(2);
    const ElementType type = call.graph().values[yes].type.element;
    if (type == ElementType::Int8 || type == ElementType::Int16 || type == ElementType::UInt16) {
        const auto wide = [&](ValueId value) { return call.cast(value, ElementType::Int32); };
        return {call.cast(call.add("Where", {condition, wide(yes), wide(no)}), type)};
    }
    if (type != ElementType::Bool)
        return {elementwise(call, "Where", {condition, yes, no})};
    return {call.add("Or", {call.add("And", {condition, yes}), call.add("And", {call.add("Not", {condition}), no})})};
}

/// The older operator does not broadcast from the last axis: a vector of conditions chooses whole rows.
Values select(TranslationContext& call) {
    const ValueId condition = call.input(0);
    const ValueId data = call.rankIfKnown(call.input(1)) ? call.input(1) : call.input(2);
    if (call.rankIfKnown(data).value_or(2) < 2 || call.rank(condition) != 1)
        return chosenBy(call, condition);
    return chosenBy(call, call.add("Unsqueeze", {condition, call.integers(axesFrom(1, call.rank(data)))}));
}

/// `op` of the first input and `function` of the second; but 0 where the input `guard` is, whatever the other holds.
Translate guarded(const char* op, size_t guard, ValueId (*function)(TranslationContext&, ValueId) = nullptr) {
    return [=](TranslationContext& call) {
        const ValueId plain =
            elementwise(call, op, {call.input(0), function ? function(call, call.input(1)) : call.input(1)});
        if (const std::vector<double> known = call.realsIfKnown(call.input(guard));
            !known.empty() && std::ranges::count(known, 0) == 0)
            return Values{plain};
        const ValueId zero = call.scalar(0, plain);
        return Values{elementwise(call, "Where", {elementwise(call, "Equal", {call.input(guard), zero}), zero, plain})};
    };
}

ValueId logarithm(TranslationContext& call, ValueId x) {
    return elementwise(call, "Log", {x});
}

} // namespace

Operators selectionOperators() {
    return {
        {"Select", select},
        {"SelectV2", [](TranslationContext& call) { return chosenBy(call, call.input(0)); }},
        {"DivNoNan", guarded("Div", 1)},
        {"MulNoNan", guarded("Mul", 1)},
        {"Xdivy", guarded("Div", 0)},
        {"Xlogy", guarded("Mul", 0, logarithm)},
        {"Xlog1py", guarded("Mul", 0, logOfOnePlus)},
    };
}

} // namespace opscope::tf
