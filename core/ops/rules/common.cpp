// The commonest operators, which ONNX infers as well, but only by way of its messages, and so several times slower.
// Whatever is amiss is left to it.

#include "ops/broadcast.h"
#include "ops/evaluate/evaluator.h"
#include "ops/shape_rules.h"

#include <algorithm>

namespace opscope {
namespace {

bool isTypedTensor(const ValueType& type) {
    return type.element != ElementType::Undefined && type.shape;
}

bool isAxisOf(int64_t axis, int64_t rank) {
    return axis >= -rank && axis < rank;
}

std::optional<Types> oneResult(ElementType element, std::optional<Shape> shape) {
    if (!shape || element == ElementType::Undefined)
        return std::nullopt;
    Types types(1);
    types[0] = {element, std::move(shape)};
    return types;
}

std::optional<Types> sameAsInput(const Operation& operation) {
    return oneResult(operation.type(0).element, operation.shape(0));
}

/// The result has the element type of the input `Typed`.
template <size_t Typed>
std::optional<Types> broadcastResult(const Operation& operation) {
    return oneResult(operation.type(Typed).element,
                     operation.node.opset >= 7 ? broadcastInputs(operation) : std::nullopt);
}

std::optional<Types> constantResult(const Operation& operation) {
    const auto* tensor = operation.node.attributes.size() == 1 ? operation.node.find<Tensor>("value") : nullptr;
    return tensor ? oneResult(tensor->type(), ValueType::tensor(tensor->type(), tensor->dims()).shape) : std::nullopt;
}

std::optional<Types> shapeResult(const Operation& operation) {
    if (!operation.shape(0))
        return std::nullopt;
    return oneResult(ElementType::Int64, Shape{Dim{shapeAxes(operation.node, operation.rankOf(0)).count}});
}

std::optional<Types> softmaxResult(const Operation& operation) {
    const int64_t axis = operation.node.intOr("axis", operation.node.opset < 13 ? 1 : -1);
    return operation.shape(0) && isAxisOf(axis, operation.rankOf(0)) ? sameAsInput(operation) : std::nullopt;
}

std::optional<Types> gatherResult(const Operation& operation) {
    const int64_t named = operation.node.intOr("axis", 0);
    if (!operation.shape(0) || !isTypedTensor(operation.type(1)) || !isAxisOf(named, operation.rankOf(0)))
        return std::nullopt;
    Shape shape = *operation.shape(0);
    const auto place = shape.erase(shape.begin() + checkedAxis(named, std::ssize(shape)));
    shape.insert(place, operation.shape(1)->begin(), operation.shape(1)->end());
    return oneResult(operation.type(0).element, std::move(shape));
}

/// Of one axis.
std::optional<Types> unsqueezeResult(const Operation& operation) {
    const Tensor* axes = operation.known(1);
    if (!operation.shape(0) || !axes || axes->type() != ElementType::Int64 || axes->count() != 1)
        return std::nullopt;
    const int64_t axis = axes->ints()[0];
    const int64_t rank = operation.rankOf(0) + 1;
    if (!isAxisOf(axis, rank))
        return std::nullopt;
    Shape shape = *operation.shape(0);
    shape.insert(shape.begin() + checkedAxis(axis, rank), Dim{1});
    return oneResult(operation.type(0).element, std::move(shape));
}

std::optional<Types> transposeResult(const Operation& operation) {
    const Dims* order = operation.node.find<Dims>("perm");
    if (!operation.shape(0) || !order || !std::ranges::is_permutation(*order, axesFrom(0, operation.rankOf(0))))
        return std::nullopt;
    Shape shape;
    shape.reserve(order->size());
    for (const int64_t axis : *order)
        shape.push_back((*operation.shape(0))[axis]);
    return oneResult(operation.type(0).element, std::move(shape));
}

std::optional<Types> matrixProductResult(const Operation& operation) {
    const std::optional<Shape>& left = operation.shape(0);
    const std::optional<Shape>& right = operation.shape(1);
    if (!left || !right || left->size() < 2 || right->size() < 2)
        return std::nullopt;
    const Dim& inner = right->end()[-2];
    if (inner.isKnown() && left->back().isKnown() && inner.size != left->back().size)
        return std::nullopt;
    std::optional<Shape> shape = left;
    if (right->size() > 2) {
        Shape batch = *right;
        batch.end()[-2] = batch.back() = {1};
        shape = broadcastShapes(*left, batch);
    }
    if (shape)
        shape->back() = right->back();
    return oneResult(operation.type(0).element, std::move(shape));
}

} // namespace

ShapeRules commonRules() {
    ShapeRules rules = {{"Constant", constantResult},   {"Gather", gatherResult},     {"MatMul", matrixProductResult},
                        {"Shape", shapeResult},         {"Softmax", softmaxResult},   {"Transpose", transposeResult},
                        {"Unsqueeze", unsqueezeResult}, {"Where", broadcastResult<1>}};
    for (const std::string_view op : {"Add", "Div", "Mul", "Pow", "Sub"})
        rules.emplace(op, broadcastResult<0>);
    for (const std::string_view op : {"Abs", "Clip", "Cos", "Erf", "Exp", "HardSigmoid", "HardSwish", "Identity",
                                      "LeakyRelu", "Log", "Neg", "Relu", "Sigmoid", "Sin", "Sqrt", "Tanh"})
        rules.emplace(op, sameAsInput);
    return rules;
}

} // namespace opscope
