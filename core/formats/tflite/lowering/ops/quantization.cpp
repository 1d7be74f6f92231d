// QuantizeLinear and DequantizeLinear of computed values. Each is lowered to exact arithmetic on int32 steps. Where one
// undoes the other, a QUANTIZE and a DEQUANTIZE take their place, and a later pass computes on the steps between.
#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/movement.h"
#include "formats/tflite/lowering/operators.h"
#include "formats/tflite/lowering/steps.h"

#include <cmath>

namespace opscope::tflite::lowering {
namespace {

/// The scale or the zero point as float32, lined up with `x`.
View quantizationParameter(const Context& call, size_t index, const View& x) {
    if (!call.has(index))
        return scalarLike(x, 0);
    const std::optional<Tensor>& constant = call.inputValue(index).constant;
    const View values = constant ? constantView(call.builder, Tensor::fromFloats(constant->dims(), constant->floats()))
                                 : cast(call.input(index), ElementType::Float32);
    if (values.count() == 1)
        return reshaped(values, {});
    const int64_t axis = checkedAxis(call.node.intOr("axis", 1), x.rank());
    const int64_t block = call.node.intOr("block_size", 0);
    if (block <= 0) {
        Dims dims(x.rank() - axis, 1);
        dims[0] = values.count();
        return reshaped(values, dims);
    }
    if (values.rank() != x.rank() || (x.dims[axis] - 1) / block + 1 != values.dims[axis])
        refuseSetting("block_size", toText(block), fill(Text::tr("that does not fit an input of shape %1."), x.dims));
    Dims blocks = axesFrom(0, call.builder.fixed(x.dims[axis]));
    for (int64_t& position : blocks)
        position /= block;
    return picked(values, axis, blocks);
}

void lowerQuantize(Context& call) {
    const View x = cast(call.input(0), ElementType::Float32);
    const ElementType type = call.resultElement();
    if (!isInteger(type) || elementBits(type) < 8 || elementBits(type) > 16)
        refuseType(type);
    const double count = std::ldexp(1, elementBits(type));
    const double lowest = type == ElementType::UInt8 || type == ElementType::UInt16 ? 0 : -count / 2;
    const View rounded = unary("ROUND", x / quantizationParameter(call, 1, x));
    const View steps =
        cast(clamped(rounded + quantizationParameter(call, 2, x), lowest, lowest + count - 1), ElementType::Int32);
    if (const std::optional<QuantParams> grid = gridOf(call); grid && !call.dequantizes() && steps.layout == x.layout)
        call.builder.routine().stepOrigins[steps.tensor] = {x.tensor, *grid, type};
    call.set(steps);
}

void lowerDequantize(Context& call) {
    Builder& builder = call.builder;
    View steps = call.input(0);
    if (steps.element() != ElementType::Int32)
        refuseType(call.inputElement(0));
    const auto found = builder.routine().stepOrigins.find(steps.tensor);
    if (found == builder.routine().stepOrigins.end() || found->second.params != gridOf(call) ||
        found->second.element != call.inputElement(0)) {
        const View numbers = cast(steps, ElementType::Float32);
        const View centred = numbers - quantizationParameter(call, 2, numbers);
        call.set(centred * quantizationParameter(call, 1, numbers));
        return;
    }
    const StepOrigin origin = found->second;
    const Dims dims = builder.dims(origin.tensor);
    ValueId quantized = origin.tensor;
    if (builder.element(quantized) == ElementType::Float32) {
        quantized = builder.add("QUANTIZE", {origin.tensor}, {origin.element, dims});
        builder.graph().values[quantized].quantization = perTensor(origin.params);
        // It is the work of the node that made the steps.
        builder.graph().nodes.back().origin =
            builder.graph().nodes[builder.graph().values[steps.tensor].producer].origin;
    }
    steps.tensor = builder.add("DEQUANTIZE", {quantized}, {ElementType::Float32, dims});
    call.set(steps);
}

} // namespace

Operators quantizationOperators() {
    const char* limits = QT_TRANSLATE_NOOP(
        "opscope::Text", "Steps of 8 or 16 bits. Only 8 bits with one scale for the whole tensor run as int8.");
    return {{"DequantizeLinear", lowerDequantize, limits}, {"QuantizeLinear", lowerQuantize, limits}};
}

} // namespace opscope::tflite::lowering
