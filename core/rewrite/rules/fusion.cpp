// Merges a batch norm or a Pad into the convolution beside it.
#include "rewrite/rules/forms.h"
#include "rewrite/shaping.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

bool storesInputsFromSecond(const Site& site, const Node& node) {
    return std::all_of(node.inputs.begin() + 1, node.inputs.end(),
                       [&](ValueId input) { return input == noId || site.isStored(input); });
}

bool foldBatchNorm(Site& site, const Node& node) {
    std::optional<Node> conv = site.takeProducer(node.input(0), "Conv");
    if (!conv)
        conv = site.takeProducer(node.input(0), "ConvTranspose");
    if (!conv || site.readCount(node.input(0)) != 1 || !isPlainBatchNorm(node) || !storesInputsFromSecond(site, node) ||
        !storesInputsFromSecond(site, *conv) || (conv->is("ConvTranspose") && conv->intOr("group", 1) != 1))
        return false;
    // In half precision the products would round, or overflow, where the two steps do not.
    if (elementBits(site.element(conv->input(1))) < 32)
        return false;

    const auto [factor, shift] = batchNormTerms(site, node);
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

bool foldPad(Site& site, const Node& node) {
    const std::optional<Node> pad = site.takeProducer(node.input(0), "Pad");
    const std::string autoPad = node.stringOr("auto_pad", "NOTSET");
    if (!pad || (autoPad != "NOTSET" && autoPad != "VALID"))
        return false;
    const std::optional<Dims> added = zeroPadding(site, *pad);
    const int64_t rank = site.rank(node.input(0));
    if (!added || std::ssize(*added) != 2 * rank || std::ranges::min(*added) < 0 ||
        ((*added)[0] | (*added)[1] | (*added)[rank] | (*added)[rank + 1]) != 0)
        return false;

    Dims pads = autoPad == "VALID" ? Dims() : node.intsOr("pads");
    pads.resize(2 * (rank - 2));
    for (int64_t axis = 2; axis < rank; ++axis) {
        pads[axis - 2] += (*added)[axis];
        pads[rank + axis - 4] += (*added)[rank + axis];
    }
    Node conv = node;
    conv.inputs[0] = pad->input(0);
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
