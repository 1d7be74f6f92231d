// Activations, arithmetic, comparisons and casts, and the operators that change nothing.
#include "formats/tensorflow/translation/images.h"
#include "formats/tensorflow/translation/operators.h"
#include "formats/tensorflow/translation/precise.h"

namespace opscope::tf {
namespace {

Translate unary(const char* op) {
    return [op](TranslationContext& call) { return Values{elementwise(call, op, {call.input(0)})}; };
}

Translate binary(const char* op) {
    return [op](TranslationContext& call) { return Values{elementwise(call, op, {call.input(0), call.input(1)})}; };
}

Values same(TranslationContext& call) {
    return {call.input(0)};
}

Values relu6(TranslationContext& call) {
    const ValueId x = call.input(0);
    return {elementwise(call, "Clip", {x, call.scalar(0, x), call.scalar(6, x)})};
}

Values leakyRelu(TranslationContext& call) {
    return {elementwise(call, "LeakyRelu", {call.input(0)}, {{"alpha", call.real("alpha")}})};
}

Values rsqrt(TranslationContext& call) {
    return {elementwise(call, "Reciprocal", {elementwise(call, "Sqrt", {call.input(0)})})};
}

bool isOne(const TranslationContext& call, ValueId value) {
    return call.rankIfKnown(value) == 0 && call.realsIfKnown(value) == std::vector{1.0};
}

/// A dropout that is turned off scales by 1.
Values multiply(TranslationContext& call) {
    const ValueId x = call.input(0);
    const ValueId y = call.input(1);
    return {isOne(call, y) ? x : elementwise(call, "Mul", {plainInGelu(call, x, y), plainInGelu(call, y, x)})};
}

Values divide(TranslationContext& call) {
    return isOne(call, call.input(1)) ? same(call) : binary("Div")(call);
}

Values square(TranslationContext& call) {
    return {elementwise(call, "Mul", {call.input(0), call.input(0)})};
}

Values squaredDifference(TranslationContext& call) {
    const ValueId difference = elementwise(call, "Sub", {call.input(0), call.input(1)});
    return {elementwise(call, "Mul", {difference, difference})};
}

/// ONNX's Sum takes no integers.
Values addN(TranslationContext& call) {
    ValueId sum = call.input(0);
    for (size_t i = 1; i < call.inputs().size(); ++i)
        sum = elementwise(call, "Add", {sum, call.input(i)});
    return {sum};
}

Values biasAdd(TranslationContext& call) {
    ValueId bias = call.input(1);
    if (call.node.op == "BiasAdd" && DataFormat(call).isNchw()) {
        Dims dims(std::max<int64_t>(call.rank(call.input(0)) - 1, 1), 1);
        dims[0] = -1;
        bias = call.reshape(bias, dims);
    }
    return {elementwise(call, "Add", {call.input(0), bias})};
}

Values clipByValue(TranslationContext& call) {
    return {elementwise(call, "Max", {elementwise(call, "Min", {call.input(0), call.input(2)}), call.input(1)})};
}

Values notEqual(TranslationContext& call) {
    return {elementwise(call, "Not", binary("Equal")(call))};
}

Values cast(TranslationContext& call) {
    const ValueId x = call.input(0);
    const ElementType from = call.dataType("SrcT").element;
    const ElementType to = call.dataType("DstT").element;
    if (call.flag("Truncate") && isFloating(from) && isFloating(to) && elementBits(to) < elementBits(from))
        throw Refusal("truncating-cast", Text::tr("It has `Truncate`, and ONNX only rounds."));
    return {from != to && wasNchw(call, x) ? fromNchw(call, call.cast(toNchw(call, x), to)) : call.cast(x, to)};
}

} // namespace

Operators elementwiseOperators() {
    Operators operators = {
        {"IdentityN", [](TranslationContext& call) { return call.inputs(); }},
        {"NoOp", [](TranslationContext&) { return Values(); }},
        {"Relu6", relu6},
        {"LeakyRelu", leakyRelu},
        {"Rsqrt", rsqrt},
        {"Inv", unary("Reciprocal")},
        {"Erfc", [](TranslationContext& call) { return Values{complementaryErf(call, call.input(0))}; }},
        {"Log1p", [](TranslationContext& call) { return Values{logOfOnePlus(call, call.input(0))}; }},
        {"Square", square},
        {"SquaredDifference", squaredDifference},
        {"AddV2", binary("Add")},
        {"AddN", addN},
        {"BiasAdd", biasAdd},
        {"BiasAddV1", biasAdd},
        {"Mul", multiply},
        {"Div", divide},
        {"RealDiv", divide},
        {"Maximum", binary("Max")},
        {"Minimum", binary("Min")},
        {"ClipByValue", clipByValue},
        {"NotEqual", notEqual},
        {"GreaterEqual", binary("GreaterOrEqual")},
        {"LessEqual", binary("LessOrEqual")},
        {"LogicalAnd", binary("And")},
        {"LogicalOr", binary("Or")},
        {"LogicalNot", unary("Not")},
        {"Cast", cast},
    };
    for (const char* op : {"Identity", "ReadVariableOp", "StopGradient", "PreventGradient", "Snapshot", "EnsureShape",
                           "CheckNumerics", "PlaceholderWithDefault"})
        operators.emplace(op, same);
    for (const char* op :
         {"Relu", "Elu",        "Selu", "Sigmoid", "Tanh", "Softplus", "Softsign", "Abs",   "Neg",  "Sign",
          "Sqrt", "Reciprocal", "Exp",  "Log",     "Erf",  "Sin",      "Cos",      "Floor", "Ceil", "Round"})
        operators.emplace(op, unary(op));
    for (const char* op : {"Add", "Sub", "Pow", "Equal", "Greater", "Less"})
        operators.emplace(op, binary(op));
    return operators;
}

} // namespace opscope::tf
