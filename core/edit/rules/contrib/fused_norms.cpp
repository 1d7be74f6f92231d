// Normalizations that are fused with the sum before them, or that leave the mean in.
#include "edit/rules/contrib/form_table.h"

namespace opscope::rewrite {
namespace {

ValueId rootMeanSquare(GraphBuilder& context, const Node& node, ValueId x, const Dims& axes) {
    const ValueId mean = context.add("ReduceMean", {context.add("Mul", {x, x})}, {{"axes", axes}});
    return context.add("Sqrt", {plus(context, mean, context.number(context.view(node).floatAttribute("epsilon"), x))});
}

ValueId layerNormOf(GraphBuilder& context, const Node& node, ValueId x, ValueId gain, ValueId shift) {
    return addAt(context, 17, "LayerNormalization", {x, gain, shift},
                 {{"epsilon", context.view(node).floatAttribute("epsilon")}});
}

bool simplifiedNorm(GraphBuilder& context, const Node& node) {
    const ValueId x = node.input(0);
    if (context.element(x) != context.element(node.input(1)))
        declineSetting("scale");
    int64_t first = node.intOr("axis", -1);
    if (first >= 0 || context.type(x).shape)
        first = checkedAxis(first, context.rank(x));
    const ValueId root = rootMeanSquare(context, node, x, axesFrom(first, first < 0 ? 0 : context.rank(x)));
    context.finish(node, context.add("Mul", {context.add("Div", {x, root}), node.input(1)}));
    if (node.output(1) != noId)
        context.bind(node.output(1), cast(context, context.add("Div", {context.number(1, x), root}),
                                          elementTypeFromOnnx(node.intOr("stash_type", 1))));
    return true;
}

/// The kernel gives no mean and no deviation.
bool skipNorm(GraphBuilder& context, const Node& node) {
    declineAnyOf(context, node, {"mean", "inv_std_var"});
    const ValueId bias = node.input(context.view(node).inputIndex("bias"));
    const ValueId sum = plus(context, plus(context, node.input(0), node.input(1)), bias);
    if (node.op == "SkipLayerNormalization") {
        context.finish(node, layerNormOf(context, node, sum, node.input(2), node.input(3)));
    } else {
        const ValueId scaled = context.add("Div", {sum, rootMeanSquare(context, node, sum, {context.rank(sum) - 1})});
        context.finish(node, context.add("Mul", {scaled, node.input(2)}));
    }
    context.bind(node.output(3), sum);
    return true;
}

/// How many ones each row of the mask has; 0 without a mask.
ValueId unmaskedCounts(GraphBuilder& context, ValueId tokens, ValueId mask) {
    const ValueId ones = mask == noId
                             ? scale(context, tokens, 0)
                             : cast(context, context.add("Equal", {mask, context.number(1, mask)}), ElementType::Int32);
    return context.add("ReduceSum", {ones, context.integers({1})}, {{"keepdims", int64_t{0}}});
}

bool embeddingNorm(GraphBuilder& context, const Node& node) {
    const ValueId tokens = node.input(0);
    const auto rows = [&](size_t table, ValueId ids) { return context.add("Gather", {node.input(table), ids}); };
    const ValueId places = node.input(8) != noId ? node.input(8) : countUpTo(context, sizeAlong(context, tokens, 1));
    ValueId sum = context.add("Add", {rows(2, tokens), rows(3, places)});
    if (node.input(1) != noId)
        sum = plus(context, sum, rows(4, node.input(1)));
    context.finish(node, layerNormOf(context, node, sum, node.input(5), node.input(6)));
    if (context.readCount(node.output(1)) > 0)
        context.bind(node.output(1), unmaskedCounts(context, tokens, node.input(7)));
    context.bind(node.output(2), sum);
    return true;
}

} // namespace

Rules fusedNormRules() {
    return {standardizingRule(
        "fused-norm",
        QT_TRANSLATE_NOOP("opscope::Text", "ONNX Runtime's normalizations as LayerNormalization or arithmetic"),
        {{"EmbedLayerNormalization", {embeddingNorm}},
         {"SkipLayerNormalization", {withWideSums<skipNorm>}},
         {"SkipSimplifiedLayerNormalization", {withWideSums<skipNorm>}},
         {"onnx.SimplifiedLayerNormalization", {withWideSums<simplifiedNorm>}}})};
}

} // namespace opscope::rewrite
