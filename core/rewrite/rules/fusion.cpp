// Merges a batch norm or a Pad into the convolution beside it.
#include "rewrite/rules/forms.h"
#include "rewrite/shaping.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace opscope::rewrite {
namespace {

bool storesInputsFromSecond(const Site& site, const Node& node) {
    return std::all_of(node.inputs.begin() + 1, node.inputs.end(),
                       [&](ValueId input) { return input == noId || site.isStored(input); });
}

bool isFoldable(const Site& site, const Node& norm) {
    return isPlainBatchNorm(norm) && storesInputsFromSecond(site, norm);
}

std::optional<Node> takeConvolution(Site& site, ValueId result) {
    std::optional<Node> conv = site.takeProducer(result, "Conv");
    return conv ? conv : site.takeProducer(result, "ConvTranspose");
}

/// The factor and the shift of batch norms in a row, which are given from the last to the first.
std::pair<ValueId, ValueId> chainTerms(Site& site, const std::vector<Node>& norms) {
    auto [factor, shift] = batchNormTerms(site, norms.back());
    // At once, or each would be a recipe over all before it.
    const auto computed = [&](ValueId value) { return site.store(site.constant(value).loaded()); };
    for (const Node& norm : norms | std::views::reverse | std::views::drop(1)) {
        const auto [nextFactor, nextShift] = batchNormTerms(site, norm);
        factor = computed(site.add("Mul", {factor, nextFactor}));
        shift = computed(site.add("Add", {site.add("Mul", {shift, nextFactor}), nextShift}));
    }
    return {factor, shift};
}

/// A row of batch norms is folded in one go, at the last of them.
bool foldBatchNorm(Site& site, const Node& node) {
    const std::optional<Node> next = site.soleReader(node.output(0), "BatchNormalization");
    if (!isFoldable(site, node) || (next && isFoldable(site, *next)))
        return false;
    std::vector<Node> norms = {node};
    std::optional<Node> conv;
    while (!conv) {
        const ValueId input = norms.back().input(0);
        if (!site.soleReader(input, "BatchNormalization"))
            return false;
        if (std::optional<Node> norm = site.takeProducer(input, "BatchNormalization"); norm && isFoldable(site, *norm))
            norms.push_back(std::move(*norm));
        else if (conv = takeConvolution(site, input); !conv)
            return false;
    }
    if (!storesInputsFromSecond(site, *conv) || site.isTied(conv->input(1)) ||
        (conv->is("ConvTranspose") && conv->intOr("group", 1) != 1))
        return false;

    const auto [factor, shift] = chainTerms(site, norms);
    // Nor may the product of a row's factors leave the range of floats.
    const auto isInRange = [](double number) { return std::isfinite(number); };
    if (norms.size() > 1 && !std::ranges::all_of(site.constant(factor).doubles(), isInRange))
        return false;
    Dims perOutput(site.rank(conv->input(1)), 1);
    perOutput.at(conv->is("Conv") ? 0 : 1) = site.dims(factor).at(0);
    const ValueId weight = site.add("Mul", {conv->input(1), reshape(site, factor, perOutput)});
    const ValueId bias =
        conv->input(2) == noId ? shift : site.add("Add", {site.add("Mul", {conv->input(2), factor}), shift});
    conv->inputs = {conv->input(0), site.store(site.constant(weight), "weight"),
                    site.store(site.constant(bias), "bias")};
    return site.finish(node, site.addChanged(std::move(*conv)));
}

/// Pad's amounts for all axes, if it adds only zeros.
std::optional<Dims> zeroPadding(const Site& site, const Node& pad) {
    const bool isZero =
        pad.input(2) == noId ? pad.floatOr("value", 0) == 0 : site.constant(pad.input(2)).doubles() == std::vector{0.0};
    if (!isZero || pad.stringOr("mode", "constant") != "constant")
        return std::nullopt;
    return padsOfAllAxes(site, pad);
}

/// A Pad's amounts for all axes, if it adds only zeros, and only to the spatial axes.
std::optional<Dims> spatialPadding(const Site& site, const Node& pad, int64_t rank) {
    if (std::any_of(pad.inputs.begin() + 1, pad.inputs.end(),
                    [&](ValueId input) { return input != noId && !site.isConstant(input); }))
        return std::nullopt;
    std::optional<Dims> added = zeroPadding(site, pad);
    if (!added || std::ssize(*added) != 2 * rank || std::ranges::min(*added) < 0 ||
        std::ranges::max(*added) > INT32_MAX || ((*added)[0] | (*added)[1] | (*added)[rank] | (*added)[rank + 1]) != 0)
        return std::nullopt;
    return added;
}

bool foldPad(Site& site, const Node& node) {
    const std::string autoPad = autoPadOf(node);
    if (!site.producer(node.input(0), "Pad") || (autoPad != "NOTSET" && autoPad != "VALID"))
        return false;
    const int64_t rank = site.rank(node.input(0));
    Dims pads = autoPad == "VALID" ? Dims() : node.intsOr("pads");
    pads.resize(2 * (rank - 2));
    Node conv = node;
    while (const std::optional<Node> pad = site.producer(conv.input(0), "Pad")) {
        const std::optional<Dims> added = pad->inputs.empty() ? std::nullopt : spatialPadding(site, *pad, rank);
        if (!added)
            break;
        for (int64_t axis = 2; axis < rank; ++axis) {
            pads[axis - 2] += (*added)[axis];
            pads[rank + axis - 4] += (*added)[rank + axis];
        }
        conv.inputs[0] = site.takeProducer(conv.input(0), "Pad")->input(0);
    }
    if (conv.input(0) == node.input(0))
        return false;
    removeAttribute(conv, "auto_pad");
    conv.setAttribute("pads", pads);
    return site.finish(node, site.addChanged(std::move(conv)));
}

} // namespace

Dims padsOfAllAxes(const Site& site, const Node& pad) {
    Dims pads = listOf(site, pad, pad.opset == 1 ? "paddings" : "pads", 1);
    if (pad.input(3) == noId)
        return pads;
    const Dims axes = site.constant(pad.input(3)).ints();
    const int64_t rank = site.rank(pad.input(0));
    if (pads.size() != 2 * axes.size())
        throw Error(Text::tr("Its `pads` do not fit %1 axes."), axes.size());
    Dims all(2 * rank);
    for (size_t i = 0; i < axes.size(); ++i) {
        all[checkedAxis(axes[i], rank)] = pads[i];
        all[checkedAxis(axes[i], rank) + rank] = pads[i + axes.size()];
    }
    return all;
}

Rules fusionRules() {
    return {{.id = "fold-batch-norm",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Fold a batch norm into the convolution before it"),
             .use = Rule::Use::Always,
             .operators = {"BatchNormalization"},
             .forms = {foldBatchNorm}},
            {.id = "fold-pad",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Fold a Pad of zeros into the convolution after it"),
             .use = Rule::Use::Always,
             .operators = {"Conv"},
             .forms = {foldPad}}};
}

} // namespace opscope::rewrite
