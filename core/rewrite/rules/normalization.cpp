// Normalizations as means and arithmetic.
#include "rewrite/rules/forms.h"
#include "rewrite/shaping.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

constexpr float usualEpsilon = 1e-5F;

bool hasOneOutput(const Node& node) {
    return std::ranges::count(node.outputs, noId) + 1 == std::ssize(node.outputs) && node.output(0) != noId;
}

/// With mean 0 and variance 1 over the axes from `firstAxis` on.
ValueId standardize(Site& site, const Node& node, int64_t firstAxis) {
    const ValueId x = node.input(0);
    const Attributes over = {{"axes", axesFrom(firstAxis, site.rank(x))}};
    const ValueId centred = site.add("Sub", {x, site.add("ReduceMean", {x}, over)});
    const ValueId variance = site.add("ReduceMean", {site.add("Mul", {centred, centred})}, over);
    const ValueId epsilon = site.number(node.floatOr("epsilon", usualEpsilon), x);
    return site.add("Div", {centred, site.add("Sqrt", {site.add("Add", {variance, epsilon})})});
}

ValueId scaleChannels(Site& site, ValueId x, ValueId factor, ValueId shift) {
    Dims perChannel(std::max<int64_t>(site.rank(x) - 1, 1), 1);
    perChannel[0] = -1;
    return site.add("Add", {site.add("Mul", {x, reshape(site, factor, perChannel)}), reshape(site, shift, perChannel)});
}

bool expandInstanceNorm(Site& site, const Node& node) {
    return site.rank(node.input(0)) > 2 && elementBits(site.element(node.input(0))) >= 32 &&
           site.finish(node, scaleChannels(site, standardize(site, node, 2), node.input(1), node.input(2)));
}

bool expandBatchNorm(Site& site, const Node& node) {
    if (!isPlainBatchNorm(node))
        return false;
    const auto [factor, shift] = batchNormTerms(site, node);
    return site.finish(node, scaleChannels(site, node.input(0), factor, shift));
}

} // namespace

bool isPlainBatchNorm(const Node& node) {
    return hasOneOutput(node) && node.intOr("training_mode", 0) == 0 && node.intOr("spatial", 1) == 1 &&
           node.intOr("is_test", node.opset >= 7) != 0;
}

std::pair<ValueId, ValueId> batchNormTerms(Site& site, const Node& node) {
    const ValueId variance = node.input(4);
    const ValueId epsilon = site.number(node.floatOr("epsilon", usualEpsilon), variance);
    const ValueId factor = site.add("Div", {node.input(1), site.add("Sqrt", {site.add("Add", {variance, epsilon})})});
    return {factor, site.add("Sub", {node.input(2), site.add("Mul", {node.input(3), factor})})};
}

bool expandLayerNorm(Site& site, const Node& node) {
    const ValueId x = node.input(0);
    // The function body has the casts that half precision needs, and the further outputs.
    if (!hasOneOutput(node) || site.element(x) != ElementType::Float32 || !site.type(x).shape)
        return expandFunction(site, node);
    const ValueId scaled =
        site.add("Mul", {standardize(site, node, checkedAxis(node.intOr("axis", -1), site.rank(x))), node.input(1)});
    return site.finish(node, node.input(2) == noId ? scaled : site.add("Add", {scaled, node.input(2)}));
}

Rules normalizationRules() {
    return {{.id = "layer-norm",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "LayerNormalization as means and arithmetic"),
             .operators = {"LayerNormalization"},
             .forms = {expandLayerNorm}},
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
