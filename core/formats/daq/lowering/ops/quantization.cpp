// QuantizeLinear and DequantizeLinear of computed values.
//
// In a quantized draft the view of a quantized value holds the real numbers that it stands for. In a float one it
// holds the steps themselves, as floats.
#include "formats/daq/lowering/arithmetic.h"
#include "formats/daq/lowering/movement.h"
#include "formats/daq/lowering/operators.h"

#include <cmath>

namespace opscope::convert {
namespace {

QuantParams requireGrid(const LoweringContext& call) {
    if (const std::optional<QuantParams> quantParams = quantParamsOf(call.graph, call.node))
        return *quantParams;
    const ValueId stored = call.node.is("QuantizeLinear") ? call.node.output(0) : call.node.input(0);
    const std::string_view steps = elementName(call.graph.values[stored].type.element);
    throw Refusal(
        {"quantization-not-supported", steps},
        fill(Text::tr(
                 "It has `%1` steps and scales of shape %2; a quantized daq has 8-bit steps and one positive scale."),
             steps, call.constant(1, "scale").dims()),
        floatRemedy());
}

View rounded(const View& x, QuantParams quantParams) {
    return withOperand(x, x.builder->markRounding(x.operand, quantParams));
}

/// The scale or the zero point, lined up with `x`.
View parameter(const LoweringContext& call, size_t index, const View& x) {
    if (!call.has(index))
        return scalar(x, 0);
    call.constant(index, index == 1 ? "scale" : "zero_point");
    const View values = call.inputOfAnyType(index);
    if (elementCount(values.dims) == 1)
        return reshape(values, {});
    const int64_t axis = checkedAxis(call.node.intOr("axis", 1), x.rank());
    const int64_t block = call.node.intOr("block_size", 0);
    if (block <= 0)
        return alongAxis(values, axis, x.rank());
    if (values.rank() != x.rank() || (x.dims[axis] - 1) / block + 1 != values.dims[axis])
        refuseForInput("block_size", toText(block), x);
    return take(values, axis, listPositions(x.dims[axis], [block](int64_t i) { return i / block; }));
}

/// The lowest step, and how many lie above it.
std::pair<float, float> rangeOf(ElementType type) {
    if (!isInteger(type) || elementBits(type) > 16)
        throw Refusal({"steps-too-wide", elementName(type)},
                      fill(Text::tr("It has `%1` steps; only integers of up to 16 bits can be computed in float32."),
                           elementName(type)),
                      cutRemedy());
    const float count = std::ldexp(1.0F, elementBits(type));
    return {elementName(type).starts_with('u') ? 0 : -count / 2, count - 1};
}

void lowerQuantize(LoweringContext& call) {
    const View x = call.input(0);
    call.outputDims();
    if (call.builder.isQuantized()) {
        call.set(rounded(x, requireGrid(call)));
        return;
    }
    const auto [lowest, span] = rangeOf(call.outputValue().type.element);
    call.builder.approximate(
        {"ties-may-differ",
         Text::tr("In float32, a value that lies halfway between two steps may be rounded to the other one.")});
    const View halfUp = x / parameter(call, 1, x) + (parameter(call, 2, x) + (0.5F - lowest));
    call.set(applyLayer(LayerType::Floor, clip(halfUp, 0, span + 0.5F)) + lowest);
}

void lowerDequantize(LoweringContext& call) {
    const View steps = call.inputOfAnyType(0);
    if (const ElementType type = call.outputValue().type.element; type != ElementType::Float32)
        refuseType(type);
    if (!call.builder.isQuantized()) {
        rangeOf(call.inputValue(0).type.element);
        call.set((steps - parameter(call, 2, steps)) * parameter(call, 1, steps));
        return;
    }
    const QuantParams quantParams = requireGrid(call);
    const NodeId producer = call.inputValue(0).producer;
    if (producer == noId || !call.graph.nodes[producer].is("QuantizeLinear")) {
        // An input of the model, which takes its grid from here.
        call.set(rounded(steps, quantParams));
        return;
    }
    if (const std::optional<QuantParams> made = quantParamsOf(call.graph, call.graph.nodes[producer]);
        made && *made != quantParams)
        throw Refusal("quantization-differs",
                      fill(Text::tr("It reads steps at the scale %1 and zero point %2 that were made at %3 and %4."),
                           quantParams.scale, quantParams.zeroPoint, made->scale, made->zeroPoint),
                      floatRemedy());
    call.set(steps);
}

} // namespace

Operators quantizationOperators() {
    const char* perTensor =
        QT_TRANSLATE_NOOP("opscope::Text", "8 bits and one scale for the whole tensor, or else %1.");
    return {{"DequantizeLinear", lowerDequantize, perTensor}, {"QuantizeLinear", lowerQuantize, perTensor}};
}

} // namespace opscope::convert
