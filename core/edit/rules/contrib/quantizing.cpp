#include "edit/rules/contrib/quantizing.h"

#include <algorithm>
#include <cmath>

namespace opscope::rewrite {
namespace {

constexpr int32_t opsetOfWideSteps = 21;

bool isOneNumber(const GraphBuilder& context, ValueId value) {
    return value == noId || sizeOf(context.sizes(value), 0) == 1;
}

bool isPerTensor(const GraphBuilder& context, const StepGrid& grid) {
    return isOneNumber(context, grid.scale) && isOneNumber(context, grid.zero);
}

bool opsetStates(const GraphBuilder& context, const StepGrid& grid, ElementType steps) {
    const bool isOld = elementBits(steps) == 8 || steps == ElementType::Int32;
    const int32_t needed = !isOld                                ? opsetOfWideSteps
                           : isHalf(context.element(grid.scale)) ? 19
                           : isPerTensor(context, grid)          ? 10
                                                                 : 13;
    const auto isFlat = [&](ValueId value) { return isOneNumber(context, value) || context.rank(value) == 1; };
    return context.opset() >= needed && isFlat(grid.scale) && isFlat(grid.zero);
}

/// The standard operators want a scale and a zero point of one shape.
ValueId addQuantizing(GraphBuilder& context, const char* op, ValueId x, const StepGrid& grid) {
    const bool isWhole = isPerTensor(context, grid);
    const auto fitted = [&](ValueId own, ValueId other) {
        if (own == noId || !isOneNumber(context, own))
            return own;
        const ValueId scalar = reshape(context, own, {});
        return isWhole ? scalar : context.add("Expand", {scalar, context.add("Shape", {other})});
    };
    std::vector<Attribute> attributes;
    if (!isWhole)
        attributes.push_back({"axis", grid.axis});
    return addAt(context, std::max(context.opset(), 13), op,
                 {x, fitted(grid.scale, grid.zero), fitted(grid.zero, grid.scale)}, std::move(attributes));
}

/// A scale or a zero point in float32, to be broadcast against `x`.
ValueId linedUp(GraphBuilder& context, ValueId parameter, ValueId x, int64_t axis) {
    if (context.element(parameter) != ElementType::Float32)
        parameter = addAt(context, opsetOfWideSteps, "Cast", {parameter}, {{"to", int64_t{1}}});
    if (isOneNumber(context, parameter))
        return reshape(context, parameter, {});
    if (context.rank(parameter) > 1)
        return parameter;
    Dims sizes(context.rank(x) - checkedAxis(axis, context.rank(x)), 1);
    sizes[0] = -1;
    return reshape(context, parameter, sizes);
}

/// No opset before 21 has the types of 4 bits.
void declineNarrowSteps(const GraphBuilder& context, ValueId steps, ElementType type) {
    if (elementBits(type) < 8 && !context.isConstant(steps))
        declineBelowOpset(context, opsetOfWideSteps);
}

} // namespace

ValueId dequantized(GraphBuilder& context, ValueId steps, StepGrid grid) {
    const ElementType type = context.element(steps);
    // ONNX gives int32 no zero point.
    const bool isShifted =
        type == ElementType::Int32 && grid.zero != noId &&
        !(context.isConstant(grid.zero) && std::ranges::all_of(context.constant(grid.zero).ints(), std::logical_not()));
    return !isShifted && opsetStates(context, grid, type) ? addQuantizing(context, "DequantizeLinear", steps, grid)
                                                          : dequantizedByArithmetic(context, steps, grid);
}

ValueId quantized(GraphBuilder& context, ValueId x, StepGrid grid, ElementType type) {
    if (!opsetStates(context, grid, type))
        return quantizedByArithmetic(context, x, grid, type);
    if (grid.zero == noId && type != ElementType::UInt8)
        grid.zero = context.store(Tensor::fromBytes(type, {}, Bytes(byteCount(type, 1), '\0')));
    return addQuantizing(context, "QuantizeLinear", x, grid);
}

ValueId dequantizedByArithmetic(GraphBuilder& context, ValueId steps, StepGrid grid) {
    declineNarrowSteps(context, steps, context.element(steps));
    ValueId x = addAt(context, opsetOfWideSteps, "Cast", {steps}, {{"to", int64_t{1}}});
    if (grid.zero != noId)
        x = context.add("Sub", {x, linedUp(context, grid.zero, steps, grid.axis)});
    x = context.add("Mul", {x, linedUp(context, grid.scale, steps, grid.axis)});
    return cast(context, x, context.element(grid.scale));
}

ValueId quantizedByArithmetic(GraphBuilder& context, ValueId x, StepGrid grid, ElementType type) {
    declineNarrowSteps(context, noId, type);
    declineBelowOpset(context, 11);
    const double count = std::ldexp(1.0, elementBits(type));
    const double lowest = elementName(type).starts_with('u') ? 0 : -count / 2;
    ValueId steps =
        context.add("Round", {context.add("Div", {widened(context, x), linedUp(context, grid.scale, x, grid.axis)})});
    if (grid.zero != noId)
        steps = context.add("Add", {steps, linedUp(context, grid.zero, x, grid.axis)});
    steps = context.add("Clip", {steps, context.number(lowest, steps), context.number(lowest + count - 1, steps)});
    return addAt(context, opsetOfWideSteps, "Cast", {steps}, {{"to", static_cast<int64_t>(type)}});
}

ValueId dequantizedWeight(GraphBuilder& context, const std::vector<ValueId>& inputs,
                          std::vector<Attribute> attributes) {
    Graph graph;
    Inferrer inferrer;
    GraphBuilder apart(graph, {.opset = opsetOfWideSteps, .spelling = opsetOfWideSteps, .inferrer = &inferrer});
    std::vector<ValueId> copies;
    for (const ValueId input : inputs) {
        if (input != noId)
            copies.push_back(apart.store(context.constant(input)));
    }
    return context.store(apart.constant(apart.add("DequantizeLinear", copies, std::move(attributes))), "weight");
}

ValueId integerProduct(GraphBuilder& context, ValueId first, StepGrid firstGrid, ValueId second, StepGrid secondGrid) {
    const ValueId sums = addAt(context, 13, "MatMulInteger", {first, second, firstGrid.zero, secondGrid.zero});
    const ValueId factor = context.add("Mul", {widened(context, firstGrid.scale), widened(context, secondGrid.scale)});
    return context.add("Mul", {cast(context, sums, ElementType::Float32), factor});
}

} // namespace opscope::rewrite
