// Quantized operators as standard ones between DequantizeLinear and QuantizeLinear.
#include "edit/rules/contrib/quantizing.h"

#include <algorithm>
#include <cmath>

namespace opscope::rewrite {
namespace {

template <auto convert>
bool standardDequantize(GraphBuilder& context, const Node& node) {
    return context.finish(node, convert(context, node.input(0), gridAt(node, 1, node.intOr("axis", 1))));
}

template <auto convert>
bool standardQuantize(GraphBuilder& context, const Node& node) {
    const StepGrid grid = gridAt(node, 1, node.intOr("axis", 1));
    return context.finish(node, convert(context, node.input(0), grid, context.element(node.output(0))));
}

/// The kernels sum integers, so nothing overflows that has a scale of half precision.
StepGrid wideGridAt(GraphBuilder& context, const Node& node, size_t scale, int64_t axis = 1) {
    return {widened(context, node.input(scale)), node.input(scale + 1), axis};
}

/// The real numbers of an input that has its scale and zero point right after it.
ValueId realOperand(GraphBuilder& context, const Node& node, size_t input, int64_t axis = 1) {
    return dequantized(context, node.input(input), wideGridAt(context, node, input + 1, axis));
}

ValueId resultSteps(GraphBuilder& context, const Node& node, ValueId x, size_t scale) {
    return quantized(context, x, wideGridAt(context, node, scale), context.element(node.output(0)));
}

/// With `channels_last`, the steps are transposed, so that `op` stands right between the conversions.
bool onQuantizedImage(GraphBuilder& context, const Node& node, size_t resultScale,
                      const std::function<ValueId(ValueId)>& op) {
    Dims toFirst;
    Dims toLast;
    if (node.intOr("channels_last", 0) != 0) {
        if (context.rank(node.input(0)) < 3)
            return false;
        toFirst = toLast = axesFrom(0, context.rank(node.input(0)));
        std::rotate(toFirst.begin() + 1, toFirst.end() - 1, toFirst.end());
        std::rotate(toLast.begin() + 1, toLast.begin() + 2, toLast.end());
    }
    const ValueId x = dequantized(context, transpose(context, node.input(0), toFirst), gridAt(node, 1));
    return context.finish(node, transpose(context, resultSteps(context, node, op(x), resultScale), toLast));
}

/// The standard operator has the name without "QLinear", and the same attributes.
bool quantizedUnary(GraphBuilder& context, const Node& node) {
    return onQuantizedImage(context, node, 3, [&](ValueId x) {
        return context.add(node.op.substr(7), {x},
                           attributesOf(node, {"alpha", "auto_pad", "ceil_mode", "count_include_pad", "kernel_shape",
                                               "pads", "strides"}));
    });
}

bool quantizedBinary(GraphBuilder& context, const Node& node) {
    const ValueId result =
        context.add(node.op.substr(7), {realOperand(context, node, 0, -2), realOperand(context, node, 3, -1)});
    return context.finish(node, resultSteps(context, node, result, 6));
}

bool quantizedWhere(GraphBuilder& context, const Node& node) {
    const ValueId result =
        context.add("Where", {node.input(0), realOperand(context, node, 1), realOperand(context, node, 4)});
    return context.finish(node, resultSteps(context, node, result, 7));
}

bool quantizedJoin(GraphBuilder& context, const Node& node) {
    std::vector<ValueId> parts;
    for (size_t input = 2; input < node.inputs.size(); input += 3)
        parts.push_back(realOperand(context, node, input));
    return context.finish(node,
                          resultSteps(context, node, context.add("Concat", parts, attributesOf(node, {"axis"})), 0));
}

/// The kernel spreads a probability of 1 over a whole number of steps.
bool quantizedSoftmax(GraphBuilder& context, const Node& node) {
    const int32_t opset = node.intOr("opset", 13) < 13 ? 11 : 13;
    const Tensor step = context.view(node).setting(3, "y_scale");
    if (step.count() != 1)
        return false;
    const float steps = 1 / step.floats()[0];
    const ValueId shares = addAt(context, opset, "Softmax", {realOperand(context, node, 0)},
                                 {{"axis", context.view(node).intAttribute("axis")}});
    return context.finish(node, resultSteps(context, node, scale(context, shares, std::floor(steps) / steps), 3));
}

/// A bias counts in steps of the products to which it is added.
ValueId realBias(GraphBuilder& context, ValueId bias, ValueId firstScale, ValueId secondScale) {
    if (bias == noId)
        return noId;
    const StepGrid grid{context.add("Mul", {firstScale, secondScale}), noId, 0};
    const Dims scales = context.sizes(grid.scale);
    return sizeOf(scales, 0) == 1 || context.sizes(bias) == scales
               ? dequantized(context, bias, grid)
               : context.add("Mul", {cast(context, bias, ElementType::Float32), grid.scale});
}

bool quantizedConv(GraphBuilder& context, const Node& node) {
    return onQuantizedImage(context, node, 6, [&](ValueId x) {
        return addAt(
            context, 13, "Conv",
            {x, realOperand(context, node, 3, 0), realBias(context, node.input(8), node.input(1), node.input(4))},
            attributesOf(node, {"auto_pad", "dilations", "group", "kernel_shape", "pads", "strides"}));
    });
}

/// `alpha` applies to the bias too. Without a scale, the result is real.
bool quantizedGemm(GraphBuilder& context, const Node& node) {
    std::vector<Attribute> attributes = attributesOf(node, {"transA", "transB"});
    if (const float alpha = node.floatOr("alpha", 1); alpha != 1)
        attributes.insert(attributes.end(), {{"alpha", alpha}, {"beta", alpha}});
    const ValueId result =
        addAt(context, 13, "Gemm",
              {realOperand(context, node, 0), realOperand(context, node, 3, node.intOr("transB", 0) != 0 ? 0 : 1),
               realBias(context, node.input(6), node.input(1), node.input(4))},
              std::move(attributes));
    return context.finish(node, node.input(7) == noId ? result : resultSteps(context, node, result, 7));
}

ValueId realProduct(GraphBuilder& context, ValueId first, StepGrid firstGrid, ValueId second, StepGrid secondGrid) {
    firstGrid.axis = secondGrid.axis = -1;
    if (sizeOf(context.sizes(firstGrid.scale), 0) != 1)
        declineSetting("a_scale");
    firstGrid.scale = widened(context, firstGrid.scale);
    secondGrid.scale = widened(context, secondGrid.scale);
    return context.add("MatMul", {dequantized(context, first, firstGrid), dequantized(context, second, secondGrid)});
}

template <auto product>
bool productOfSteps(GraphBuilder& context, const Node& node) {
    const ValueId result =
        product(context, node.input(0), {node.input(2), node.input(4)}, node.input(1), {node.input(3), node.input(5)});
    return context.finish(
        node, cast(context, plus(context, result, widened(context, node.input(6))), context.element(node.input(2))));
}

template <auto product>
bool dynamicProduct(GraphBuilder& context, const Node& node) {
    const std::vector<ValueId> made = context.addMany("DynamicQuantizeLinear", {node.input(0)}, {}, 3);
    const ValueId result = product(context, made[0], {made[1], made[2]}, node.input(1), gridAt(node, 2));
    return context.finish(node, plus(context, result, node.input(4)));
}

/// For a node that only moves or picks steps, whose real numbers then round to the same steps again.
bool movesRealNumbers(RewriteContext& context, const Node& node) {
    const ValueId steps = node.input(0);
    const std::optional<Node> maker = context.producer(steps, {"QuantizeLinear"});
    if (!maker || !isInteger(context.element(steps)) || elementBits(context.element(steps)) != 8 ||
        context.isConstant(steps) || (node.is("MaxPool") && node.output(1) != noId) ||
        (node.is("Resize") && (node.stringOr("mode", "nearest") != "nearest" ||
                               node.stringOr("coordinate_transformation_mode", "") == "tf_crop_and_resize")))
        return false;
    const StepGrid grid = gridAt(*maker, 1);
    const Tensor* step = context.view(*maker).known(1);
    if (!step || step->count() != 1 || step->type() != ElementType::Float32 || !(step->floats()[0] > 0) ||
        !std::isnormal(step->floats()[0]) || !std::isfinite(256 * step->floats()[0]))
        return false;
    Node real = node;
    real.inputs[0] = dequantized(context, steps, grid);
    for (ValueId& output : real.outputs)
        output = output == noId ? noId : context.newValue("real");
    context.put(real);
    for (size_t i = 0; i < node.outputs.size(); ++i) {
        if (node.outputs[i] != noId)
            context.bind(node.outputs[i], quantized(context, real.outputs[i], grid, context.element(steps)));
    }
    return true;
}

} // namespace

Rules quantizedRules() {
    return {
        standardizingRule(
            "qdq", QT_TRANSLATE_NOOP("opscope::Text", "ONNX Runtime's QuantizeLinear and DequantizeLinear as ONNX's"),
            {{"DequantizeLinear", {standardDequantize<dequantized>, standardDequantize<dequantizedByArithmetic>}},
             {"QuantizeLinear", {standardQuantize<quantized>, standardQuantize<quantizedByArithmetic>}}}),
        standardizingRule("qlinear",
                          QT_TRANSLATE_NOOP("opscope::Text",
                                            "A quantized operator as a real one between DequantizeLinear and "
                                            "QuantizeLinear"),
                          {{"QGemm", {quantizedGemm}},
                           {"QLinearAdd", {quantizedBinary}},
                           {"QLinearAveragePool", {quantizedUnary}},
                           {"QLinearConcat", {quantizedJoin}},
                           {"QLinearConv", {quantizedConv}},
                           {"QLinearGlobalAveragePool", {quantizedUnary}},
                           {"QLinearLeakyRelu", {quantizedUnary}},
                           {"QLinearMul", {quantizedBinary}},
                           {"QLinearSigmoid", {quantizedUnary}},
                           {"QLinearSoftmax", {quantizedSoftmax}},
                           {"QLinearWhere", {quantizedWhere}},
                           {"onnx.QLinearConv", {quantizedConv}},
                           {"onnx.QLinearMatMul", {quantizedBinary}}}),
        standardizingRule(
            "integer-matmul",
            QT_TRANSLATE_NOOP("opscope::Text", "A product of integers with a real result as MatMulInteger or MatMul"),
            {{"DynamicQuantizeMatMul", {dynamicProduct<integerProduct>, dynamicProduct<realProduct>}},
             {"MatMulIntegerToFloat", {productOfSteps<integerProduct>, productOfSteps<realProduct>}}}),
        {.id = movedStepsRuleId,
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "Move real numbers where a node moves quantization steps"),
         .operators = {"Flatten", "Gather", "MaxPool", "Reshape", "Resize", "Slice", "Split", "Squeeze", "Transpose",
                       "Unsqueeze"},
         .forms = {movesRealNumbers}}};
}

} // namespace opscope::rewrite
