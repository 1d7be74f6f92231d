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

struct Standardized {
    ValueId result; ///< With mean 0 and variance 1.
    ValueId mean;
    ValueId deviation;
};

/// The mean is taken out before squaring. ONNX's bodies subtract the squared mean afterwards, which for a large mean
/// leaves only rounding errors, or a negative variance.
Standardized standardize(Site& site, ValueId x, const Dims& axes, double epsilon) {
    const Attributes over = {{"axes", axes}};
    const ValueId mean = site.add("ReduceMean", {x}, over);
    const ValueId centred = site.add("Sub", {x, mean});
    const ValueId variance = site.add("ReduceMean", {site.add("Mul", {centred, centred})}, over);
    const ValueId deviation = site.add("Sqrt", {site.add("Add", {variance, site.number(epsilon, x)})});
    return {site.add("Div", {centred, deviation}), mean, deviation};
}

double epsilonOf(const Node& node) {
    return node.floatOr("epsilon", usualEpsilon);
}

ValueId scaleChannels(Site& site, ValueId x, ValueId factor, ValueId shift) {
    Dims perChannel(std::max<int64_t>(site.rank(x) - 1, 1), 1);
    perChannel[0] = -1;
    return site.add("Add", {site.add("Mul", {x, reshape(site, factor, perChannel)}), reshape(site, shift, perChannel)});
}

bool expandInstanceNorm(Site& site, const Node& node) {
    const ValueId x = node.input(0);
    if (site.rank(x) <= 2)
        return false;
    if (isHalf(site.element(x)))
        throw Inexact(Text::tr("In half precision, its replacement could overflow where it does not."));
    const ValueId standard = standardize(site, x, axesFrom(2, site.rank(x)), epsilonOf(node)).result;
    return site.finish(node, scaleChannels(site, standard, node.input(1), node.input(2)));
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
    if (isHalf(site.element(node.input(0))))
        throw Inexact(Text::tr("In half precision, its replacement could overflow where it does not."));
    site.roundOtherwise();
    const ValueId variance = node.input(4);
    const ValueId epsilon = site.number(epsilonOf(node), variance);
    const ValueId factor = site.add("Div", {node.input(1), site.add("Sqrt", {site.add("Add", {variance, epsilon})})});
    return {factor, site.add("Sub", {node.input(2), site.add("Mul", {node.input(3), factor})})};
}

bool expandLayerNorm(Site& site, const Node& node) {
    const ValueId x = node.input(0);
    int64_t first = node.intOr("axis", -1);
    if (first >= 0 || site.type(x).shape)
        first = checkedAxis(first, site.rank(x));
    const auto [standard, mean, deviation] =
        standardize(site, x, axesFrom(first, first < 0 ? 0 : site.rank(x)), epsilonOf(node));
    const ValueId scaled = site.add("Mul", {standard, node.input(1)});
    site.finish(node, node.input(2) == noId ? scaled : site.add("Add", {scaled, node.input(2)}));
    const ElementType stashed = elementTypeFromOnnx(node.intOr("stash_type", 1));
    if (node.output(1) != noId)
        site.bind(node.output(1), cast(site, mean, stashed));
    if (node.output(2) != noId)
        site.bind(node.output(2), cast(site, site.add("Div", {site.number(1, x), deviation}), stashed));
    return true;
}

/// Before opset 21 there is a scale and a bias for each group, and from then on for each channel.
bool expandGroupNorm(Site& site, const Node& node) {
    const ValueId x = node.input(0);
    const int64_t groups = node.intOr("num_groups", 0);
    if (groups < 1 || site.rank(x) < 2)
        return false;
    const int64_t sample = sizeOf(site.sizes(x), 1, site.rank(x));
    const ValueId grouped = site.add("Reshape", {x, site.integers({0, groups, sample < 0 ? -1 : sample / groups})});
    const ValueId standard = standardize(site, grouped, {2}, epsilonOf(node)).result;
    const auto scaled = [&](ValueId value) { return scaleChannels(site, value, node.input(1), node.input(2)); };
    return site.finish(node, node.opset < 21 ? reshapeLike(site, scaled(standard), x)
                                             : scaled(reshapeLike(site, standard, x)));
}

bool expandMeanVarianceNorm(Site& site, const Node& node) {
    constexpr double leastDeviation = 1e-9; // As in ONNX's body.
    const Dims axes = node.intsOr("axes", {0, 2, 3});
    return site.finish(node, standardize(site, node.input(0), axes, leastDeviation * leastDeviation).result);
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
