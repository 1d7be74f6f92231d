// Merges a batch norm or a Pad into the convolution beside it.
#include "edit/rules/forms.h"
#include "edit/shaping.h"
#include "ops/readers/window.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace opscope::rewrite {
namespace {

bool storesInputsFromSecond(const RewriteContext& context, const Node& node) {
    return std::all_of(node.inputs.begin() + 1, node.inputs.end(),
                       [&](ValueId input) { return input == noId || context.isStored(input); });
}

bool isFoldable(const RewriteContext& context, const Node& norm) {
    return isPlainBatchNorm(norm) && storesInputsFromSecond(context, norm);
}

/// The factor and the shift of batch norms in a row, which are given from the last to the first.
std::pair<ValueId, ValueId> chainTerms(RewriteContext& context, const std::vector<Node>& norms) {
    auto [factor, shift] = batchNormTerms(context, norms.back());
    // At once, or each would be a recipe over all before it.
    const auto computed = [&](ValueId value) { return context.store(context.constant(value).loaded()); };
    for (const Node& norm : norms | std::views::reverse | std::views::drop(1)) {
        const auto [nextFactor, nextShift] = batchNormTerms(context, norm);
        factor = computed(context.add("Mul", {factor, nextFactor}));
        shift = computed(context.add("Add", {context.add("Mul", {shift, nextFactor}), nextShift}));
    }
    return {factor, shift};
}

/// A row of batch norms is folded in one go, at the last of them.
bool foldBatchNorm(RewriteContext& context, const Node& node) {
    const std::optional<Node> next = context.soleReader(node.output(0), {"BatchNormalization"});
    if (!isFoldable(context, node) || (next && isFoldable(context, *next)))
        return false;
    std::vector<Node> norms = {node};
    std::optional<Node> conv;
    while (!conv) {
        const ValueId input = norms.back().input(0);
        if (!context.soleReader(input, {"BatchNormalization"}))
            return false;
        if (std::optional<Node> norm = context.takeProducer(input, {"BatchNormalization"});
            norm && isFoldable(context, *norm))
            norms.push_back(std::move(*norm));
        else if (conv = context.takeProducer(input, {"Conv", "ConvTranspose"}); !conv)
            return false;
    }
    if (!storesInputsFromSecond(context, *conv) || context.isTied(conv->input(1)) ||
        (conv->is("ConvTranspose") && conv->intOr("group", 1) != 1))
        return false;

    const auto [factor, shift] = chainTerms(context, norms);
    // Nor may the product of a row's factors leave the range of floats.
    const auto isInRange = [](double number) { return std::isfinite(number); };
    if (norms.size() > 1 && !std::ranges::all_of(context.constant(factor).doubles(), isInRange))
        return false;
    Dims perOutput(context.rank(conv->input(1)), 1);
    perOutput.at(conv->is("Conv") ? 0 : 1) = context.dims(factor).at(0);
    const ValueId weight = context.add("Mul", {conv->input(1), reshape(context, factor, perOutput)});
    const ValueId bias =
        conv->input(2) == noId ? shift : context.add("Add", {context.add("Mul", {conv->input(2), factor}), shift});
    conv->inputs = {conv->input(0), context.store(context.constant(weight), "weight"),
                    context.store(context.constant(bias), "bias")};
    return context.finish(node, context.addChanged(std::move(*conv)));
}

bool foldPad(RewriteContext& context, const Node& node) {
    if (!context.producer(node.input(0), {"Pad"}))
        return false;
    WindowGeometry window = readWindow(context.view(node));
    Node conv = node;
    while (const std::optional<Node> pad = context.producer(conv.input(0), {"Pad"})) {
        const std::optional<Padding> added = window.padsToSame() ? std::nullopt : spatialPadding(context, *pad);
        if (!added || added->rank != std::ssize(window.axes) + 2)
            break;
        for (const auto& [axis, before, after] : added->axes) {
            if (axis >= 2) {
                window.axes[axis - 2].padBefore += before;
                window.axes[axis - 2].padAfter += after;
            }
        }
        conv.inputs[0] = context.takeProducer(conv.input(0), {"Pad"})->input(0);
    }
    if (conv.input(0) == node.input(0))
        return false;
    removeAttribute(conv, "auto_pad");
    conv.setAttribute("pads", window.pads());
    return context.finish(node, context.addChanged(std::move(conv)));
}

} // namespace

std::optional<Padding> spatialPadding(const RewriteContext& context, const Node& pad) {
    if (pad.inputs.empty() || !readPadMode(pad) ||
        std::any_of(pad.inputs.begin() + 1, pad.inputs.end(),
                    [&](ValueId input) { return input != noId && !context.isConstant(input); }))
        return std::nullopt;
    const Padding padding = readPad(context.view(pad));
    return padding.onlyAddsZerosAroundImage() ? std::optional(padding) : std::nullopt;
}

Rules fusionRules() {
    return {{.id = "fold-batch-norm",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Fold a batch norm into the convolution before it"),
             .operators = {"BatchNormalization"},
             .forms = {foldBatchNorm},
             .needsTarget = false},
            {.id = "fold-pad",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Fold a Pad of zeros into the convolution after it"),
             .operators = {"Conv"},
             .forms = {foldPad},
             .needsTarget = false}};
}

} // namespace opscope::rewrite
