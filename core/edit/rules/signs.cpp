// Quantized int8 values as uint8 ones. Steps and zero point both rise by 128, so the real numbers stay as they are.
#include "edit/rule.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

Tensor raisedBy128(const Tensor& steps) {
    return Tensor::deferred(ElementType::UInt8, steps.dims(), [steps](std::span<char> into) {
        steps.read(0, into);
        for (char& step : into)
            step = static_cast<char>(static_cast<unsigned char>(step) ^ 0x80U);
    });
}

/// The node for uint8 steps. Its scale and zero point must be stored.
Node withUnsignedSteps(RewriteContext& context, Node node) {
    const Tensor scales = context.constant(node.input(1));
    const Tensor zeros = node.input(2) != noId
                             ? context.constant(node.input(2))
                             : Tensor::splat(Tensor::fromBytes(ElementType::Int8, {}, Bytes(1, '\0')), scales.dims());
    const Tensor raised = raisedBy128(zeros);
    setInput(node, 2, context.store(raised.isSmall() ? raised.loaded() : raised, "zero_point"));
    return node;
}

/// A scale that a Constant node gives might come after the place that the node moves to.
bool hasStoredGrid(RewriteContext& context, const Node& node) {
    return context.isStored(node.input(1)) && !context.producer(node.input(1), {"Constant"}) &&
           (node.input(2) == noId || context.isStored(node.input(2)));
}

/// At a QuantizeLinear that only DequantizeLinears read.
bool unsignedActivation(RewriteContext& context, const Node& node) {
    const ValueId steps = node.output(0);
    if (!node.is("QuantizeLinear") || context.element(steps) != ElementType::Int8 || !hasStoredGrid(context, node))
        return false;
    const std::vector<Node> readers = context.readers(steps, {"DequantizeLinear"});
    const auto fits = [&](const Node& reader) { return reader.input(0) == steps && hasStoredGrid(context, reader); };
    if (std::ssize(readers) != context.readCount(steps) || !std::ranges::all_of(readers, fits))
        return false;
    Node quantize = withUnsignedSteps(context, node);
    removeAttribute(quantize, "output_dtype");
    quantize.outputs = {context.newValue("uint8")};
    context.put(quantize);
    for (const Node& reader : readers) {
        Node dequantize = withUnsignedSteps(context, reader);
        dequantize.inputs[0] = quantize.output(0);
        context.put(std::move(dequantize));
        context.absorb(reader);
    }
    return true;
}

/// A weight that several nodes read would be stored once for each.
template <bool takesChannels>
bool unsignedActivationOrWeight(RewriteContext& context, const Node& node) {
    const ValueId steps = node.input(0);
    if (node.is("QuantizeLinear"))
        return unsignedActivation(context, node);
    if (!context.isStored(steps) || context.element(steps) != ElementType::Int8 || context.isTied(steps) ||
        !hasStoredGrid(context, node) || (!takesChannels && context.constant(node.input(1)).count() != 1))
        return false;
    Node dequantize = withUnsignedSteps(context, node);
    dequantize.inputs[0] = context.store(raisedBy128(context.constant(steps)), "weight");
    context.put(std::move(dequantize));
    return true;
}

} // namespace

Rules signRules() {
    return {{.id = "unsigned-steps",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Quantized int8 values as uint8 ones"),
             .operators = {"DequantizeLinear", "QuantizeLinear"},
             .forms = {unsignedActivation, unsignedActivationOrWeight<false>, unsignedActivationOrWeight<true>},
             .isAllOrNone = true}};
}

} // namespace opscope::rewrite
