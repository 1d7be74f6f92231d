// The commonest operators, which ONNX infers as well, but only by way of its messages, and so several times slower.
// Whatever is amiss is left to it.

#include "ops/broadcast.h"
#include "ops/shape_rules.h"

namespace opscope {
namespace {

bool isTypedTensor(const ValueType& type) {
    return type.element != ElementType::Undefined && type.shape;
}

std::optional<Types> sameAsInput(const Operation& operation) {
    return isTypedTensor(operation.type(0)) ? std::optional(Types(1, operation.type(0))) : std::nullopt;
}

/// The result has the element type of the input `Typed`.
template <size_t Typed>
std::optional<Types> broadcastResult(const Operation& operation) {
    std::optional<Shape> shape =
        operation.node.opset >= 7 && isTypedTensor(operation.type(Typed)) ? broadcastInputs(operation) : std::nullopt;
    if (!shape)
        return std::nullopt;
    Types types(1);
    types[0] = {operation.type(Typed).element, std::move(shape)};
    return types;
}

} // namespace

ShapeRules elementwiseRules() {
    ShapeRules rules = {{"Where", broadcastResult<1>}};
    for (const std::string_view op : {"Add", "Div", "Mul", "Pow", "Sub"})
        rules.emplace(op, broadcastResult<0>);
    for (const std::string_view op : {"Abs", "Clip", "Cos", "Erf", "Exp", "HardSigmoid", "HardSwish", "Identity",
                                      "LeakyRelu", "Log", "Neg", "Relu", "Sigmoid", "Sin", "Sqrt", "Tanh"})
        rules.emplace(op, sameAsInput);
    return rules;
}

} // namespace opscope
