// Elementwise arithmetic.
#include "formats/daq/lowering/arithmetic.h"

#include "formats/daq/lowering/movement.h"
#include "formats/daq/lowering/operators.h"

#include <cmath>
#include <limits>

namespace opscope::convert {
namespace {

/// Before opset 7 the second operand may line up with the first from `axis` on, not from the back.
View linedUp(const LoweringContext& call, View second) {
    if (call.node.opset >= 7 || call.node.intOr("broadcast", 0) == 0 || !call.node.attribute("axis"))
        return second;
    const int64_t rank = call.input(0).rank();
    Dims dims = second.dims;
    dims.resize(std::max(rank - checkedAxis(call.node.intOr("axis", 0), rank), second.rank()), 1);
    return reshape(std::move(second), std::move(dims));
}

template <typename Operation>
void lowerBinary(LoweringContext& call) {
    const View first = call.input(0);
    call.set(Operation()(first, linedUp(call, call.input(1))));
}

void lowerPow(LoweringContext& call) {
    const View base = call.input(0);
    const View exponent = linedUp(call, call.inputValue(1).constant ? call.inputOfAnyType(1) : call.input(1));
    if (const std::optional<float> number = scalarValue(exponent))
        call.set(withLeadingOnes(power(base, *number), exponent.rank()));
    else
        call.set(combine(LayerType::Pow, base, exponent));
}

/// A bound that is one number may fit a fuse code, which every API level has.
View extreme(LayerType type, const View& first, const View& second) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const std::optional<float> bound = scalarValue(second);
    if (!bound || !std::isfinite(*bound))
        return scalarValue(first) && !second.constant ? extreme(type, second, first) : combine(type, first, second);
    return withLeadingOnes(type == LayerType::Maximum ? clip(first, *bound, infinity) : clip(first, -infinity, *bound),
                           second.rank());
}

View joinInputs(const LoweringContext& call, LayerType type) {
    View result = call.input(0);
    for (size_t index = 1; index < call.node.inputs.size(); ++index)
        result = type == LayerType::Add ? result + call.input(index) : extreme(type, result, call.input(index));
    return result;
}

} // namespace

Operators arithmeticOperators() {
    const char* bound = QT_TRANSLATE_NOOP("opscope::Text", "Below API level 29 only against zero.");
    return {
        {"Abs", lowerUnary<absolute>},
        {"Add", lowerBinary<std::plus<>>},
        {"Ceil", [](LoweringContext& call) { call.set(-applyLayer(LayerType::Floor, -call.input(0))); }},
        {"Div", lowerBinary<std::divides<>>},
        {"Exp", lowerUnary<exponential>},
        {"Floor", [](LoweringContext& call) { call.set(applyLayer(LayerType::Floor, call.input(0))); }},
        {"Log", lowerUnary<logarithm>, nullptr, 29},
        {"Max", [](LoweringContext& call) { call.set(joinInputs(call, LayerType::Maximum)); }, bound},
        {"Mean",
         [](LoweringContext& call) {
             call.set(joinInputs(call, LayerType::Add) * (1.0F / static_cast<float>(call.node.inputs.size())));
         }},
        {"Min", [](LoweringContext& call) { call.set(joinInputs(call, LayerType::Minimum)); }, bound},
        {"Mul", lowerBinary<std::multiplies<>>},
        {"Neg", [](LoweringContext& call) { call.set(-call.input(0)); }},
        {"Pow", lowerPow,
         QT_TRANSLATE_NOOP("opscope::Text", "Below API level 29 the exponent is -1, -0.5, 0.5, 1, 2, 3 or 4.")},
        {"Reciprocal", [](LoweringContext& call) { call.set(power(call.input(0), -1)); }},
        {"Sqrt", [](LoweringContext& call) { call.set(power(call.input(0), 0.5F)); }},
        {"Sub", lowerBinary<std::minus<>>},
        {"Sum", [](LoweringContext& call) { call.set(joinInputs(call, LayerType::Add)); }},
    };
}

} // namespace opscope::convert
