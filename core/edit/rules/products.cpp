// Fewer and larger matrix products: those of one input by several weights as one, and a product and its bias as a Gemm.
#include "edit/rule.h"
#include "ir/tensor_moves.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// A MatMul by a stored matrix, and the Add of a stored bias if that alone reads it.
struct DenseLayer {
    Node product;
    std::optional<Node> sum;
    ValueId bias = noId;
    int64_t width = 0;
};

/// In half precision, the sums of a larger product may be kept otherwise, and so overflow elsewhere.
std::optional<DenseLayer> denseLayerAt(RewriteContext& context, const Node& product) {
    const ValueId weight = product.input(1);
    if (!context.isStored(weight) || context.isConstant(product.input(0)) ||
        context.element(weight) != ElementType::Float32 || context.rank(weight) != 2 ||
        context.constant(weight).count() == 0)
        return std::nullopt;
    DenseLayer layer{.product = product, .width = context.dims(weight)[1]};
    if (std::optional<Node> sum = context.soleReader(product.output(0), {"Add"})) {
        const ValueId bias = sum->input(sum->input(0) == product.output(0) ? 1 : 0);
        if (context.isStored(bias) && context.dims(bias) == Dims{layer.width}) {
            layer.sum = std::move(sum);
            layer.bias = bias;
        }
    }
    return layer;
}

/// At the first of them. A shared weight is left alone, since it would be stored twice.
bool joinSiblings(RewriteContext& context, const Node& node) {
    const ValueId x = node.input(0);
    if (context.readCount(x) < 2)
        return false;
    std::vector<DenseLayer> layers;
    for (const Node& reader : context.readers(x, {"MatMul"})) {
        std::optional<DenseLayer> layer = reader.input(0) == x ? denseLayerAt(context, reader) : std::nullopt;
        if (!layer || context.isTied(reader.input(1)) || context.isTied(layer->bias))
            continue;
        if (layers.empty() && reader.origin != node.origin)
            return false;
        layers.push_back(std::move(*layer));
    }
    const int64_t biases = std::ranges::count_if(layers, [](const DenseLayer& each) { return each.sum.has_value(); });
    if (std::ssize(layers) + biases <= (biases > 0 ? 3 : 2))
        return false;

    std::vector<Tensor> weights;
    std::vector<Tensor> shifts;
    Dims widths;
    for (const DenseLayer& layer : layers) {
        weights.push_back(context.constant(layer.product.input(1)));
        // Adding -0 changes no number, not even 0.
        shifts.push_back(layer.sum ? context.constant(layer.bias) : Tensor::splat(-0.0F, {layer.width}));
        widths.push_back(layer.width);
        if (weights.back().dims()[0] != weights.front().dims()[0])
            return false;
    }
    ValueId all = context.add("MatMul", {x, context.store(concatenated(std::move(weights), 1), "weight")});
    if (biases > 0)
        all = context.add("Add", {all, context.store(concatenated(std::move(shifts), 0), "bias")});
    const std::vector<ValueId> parts =
        context.addMany("Split", {all, context.integers(widths)}, {{"axis", context.rank(all) - 1}}, widths.size());
    for (size_t i = 0; i < layers.size(); ++i) {
        if (i > 0)
            context.absorb(layers[i].product);
        if (layers[i].sum)
            context.absorb(*layers[i].sum);
        context.bind(layers[i].sum.value_or(layers[i].product).output(0), parts[i]);
    }
    return true;
}

/// For more than two axes it would take two Reshapes, which is a node more than it saves.
bool asOneGemm(RewriteContext& context, const Node& node) {
    if (node.opset < 7 || context.rank(node.input(0)) != 2)
        return false;
    const std::optional<DenseLayer> layer = denseLayerAt(context, node);
    if (!layer || !layer->sum)
        return false;
    const ValueId product = context.add("Gemm", {node.input(0), node.input(1), layer->bias});
    context.moveTo(*layer->sum);
    return context.finish(*layer->sum, product);
}

} // namespace

Rules productRules() {
    return {{.id = "join-matmuls",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Without a target, join the MatMuls of one input into one"),
             .operators = {"MatMul"},
             .forms = {joinSiblings},
             .needsTarget = false,
             .excludesTarget = true},
            {.id = "fold-bias",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Without a target, make one Gemm of a MatMul and its bias"),
             .operators = {"MatMul"},
             .forms = {asOneGemm},
             .needsTarget = false,
             .excludesTarget = true}};
}

} // namespace opscope::rewrite
