// Normalizations as means and arithmetic.
#include "edit/rules/forms.h"
#include "edit/shaping.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

struct Standardized {
    ValueId result; ///< With mean 0 and variance 1.
    ValueId mean;
    ValueId deviation;
};

/// The mean is taken out before squaring. ONNX's bodies subtract the squared mean afterwards, which for a large mean
/// leaves only rounding errors, or a negative variance.
Standardized standardize(GraphBuilder& context, ValueId x, const Dims& axes, double epsilon) {
    const std::vector<Attribute> over = {{"axes", axes}};
    const ValueId mean = context.add("ReduceMean", {x}, over);
    const ValueId centred = context.add("Sub", {x, mean});
    const ValueId variance = context.add("ReduceMean", {context.add("Mul", {centred, centred})}, over);
    const ValueId deviation = context.add("Sqrt", {context.add("Add", {variance, context.number(epsilon, x)})});
    return {context.add("Div", {centred, deviation}), mean, deviation};
}

double epsilonOf(const Node& node) {
    return node.floatOr("epsilon", 1e-5F);
}

ValueId scaleChannels(GraphBuilder& context, ValueId x, ValueId factor, ValueId shift) {
    Dims perChannel(std::max<int64_t>(context.rank(x) - 1, 1), 1);
    perChannel[0] = -1;
    return context.add(
        "Add", {context.add("Mul", {x, reshape(context, factor, perChannel)}), reshape(context, shift, perChannel)});
}

bool expandInstanceNorm(GraphBuilder& context, const Node& node) {
    const ValueId x = node.input(0);
    if (context.rank(x) <= 2)
        return false;
    declineHalfPrecision(context.element(x));
    const ValueId standard = standardize(context, x, axesFrom(2, context.rank(x)), epsilonOf(node)).result;
    return context.finish(node, scaleChannels(context, standard, node.input(1), node.input(2)));
}

bool expandBatchNorm(GraphBuilder& context, const Node& node) {
    if (!isPlainBatchNorm(node))
        return false;
    const auto [factor, shift] = batchNormTerms(context, node);
    return context.finish(node, scaleChannels(context, node.input(0), factor, shift));
}

} // namespace

bool isPlainBatchNorm(const Node& node) {
    const bool hasOneOutput =
        node.output(0) != noId && std::ranges::count(node.outputs, noId) + 1 == std::ssize(node.outputs);
    return hasOneOutput && node.intOr("training_mode", 0) == 0 && node.intOr("spatial", 1) == 1 &&
           node.intOr("is_test", node.opset >= 7) != 0;
}

std::pair<ValueId, ValueId> batchNormTerms(GraphBuilder& context, const Node& node) {
    declineHalfPrecision(context.element(node.input(0)));
    context.roundOtherwise();
    const ValueId variance = node.input(4);
    const ValueId epsilon = context.number(epsilonOf(node), variance);
    const ValueId factor =
        context.add("Div", {node.input(1), context.add("Sqrt", {context.add("Add", {variance, epsilon})})});
    return {factor, context.add("Sub", {node.input(2), context.add("Mul", {node.input(3), factor})})};
}

bool expandLayerNorm(GraphBuilder& context, const Node& node) {
    const ValueId x = node.input(0);
    int64_t first = node.intOr("axis", -1);
    if (first >= 0 || context.type(x).shape)
        first = checkedAxis(first, context.rank(x));
    const auto [standard, mean, deviation] =
        standardize(context, x, axesFrom(first, first < 0 ? 0 : context.rank(x)), epsilonOf(node));
    const ValueId scaled = context.add("Mul", {standard, node.input(1)});
    context.finish(node, node.input(2) == noId ? scaled : context.add("Add", {scaled, node.input(2)}));
    const ElementType stashed = elementTypeFromOnnx(node.intOr("stash_type", 1));
    if (node.output(1) != noId)
        context.bind(node.output(1), cast(context, mean, stashed));
    if (node.output(2) != noId)
        context.bind(node.output(2), cast(context, context.add("Div", {context.number(1, x), deviation}), stashed));
    return true;
}

/// Before opset 21 there is a scale and a bias for each group, and from then on for each channel.
bool expandGroupNorm(GraphBuilder& context, const Node& node) {
    const ValueId x = node.input(0);
    const int64_t groups = node.intOr("num_groups", 0);
    if (groups < 1 || context.rank(x) < 2)
        return false;
    const int64_t sample = sizeOf(context.sizes(x), 1);
    const ValueId grouped =
        context.add("Reshape", {x, context.integers({0, groups, sample < 0 ? -1 : sample / groups})});
    const ValueId standard = standardize(context, grouped, {2}, epsilonOf(node)).result;
    const auto scaled = [&](ValueId value) { return scaleChannels(context, value, node.input(1), node.input(2)); };
    return context.finish(node, node.opset < 21 ? reshapeLike(context, scaled(standard), x)
                                                : scaled(reshapeLike(context, standard, x)));
}

bool expandMeanVarianceNorm(GraphBuilder& context, const Node& node) {
    constexpr double leastDeviation = 1e-9; // As in ONNX's body.
    // Before opset 9 it was experimental, with other attributes.
    if (node.intOr("normalize_variance", 1) == 0)
        return false;
    const Dims axes = node.intsOr("axes", node.intOr("across_channels", 0) != 0 ? Dims{0, 1, 2, 3} : Dims{0, 2, 3});
    return context.finish(node, standardize(context, node.input(0), axes, leastDeviation * leastDeviation).result);
}

Rules normalizationRules() {
    return {{.id = "layer-norm",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "LayerNormalization as means and arithmetic"),
             .operators = {"LayerNormalization"},
             .forms = {expandFunction}},
            {.id = "instance-norm",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "InstanceNormalization as means and arithmetic"),
             .operators = {"InstanceNormalization"},
             .forms = {expandInstanceNorm}},
            {.id = "batch-norm",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "BatchNormalization as Mul and Add"),
             .operators = {"BatchNormalization"},
             .forms = {expandBatchNorm}}};
}

} // namespace opscope::rewrite
