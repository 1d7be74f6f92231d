#include "quantize/folding.h"

#include "edit/rules/forms.h"
#include "edit/shaping.h"

#include <cmath>

namespace opscope::quantize {
namespace {

using namespace rewrite;

bool hasStoredTerms(const RewriteContext& context, const Node& node) {
    return std::all_of(node.inputs.begin() + 1, node.inputs.end(),
                       [&](ValueId input) { return input == noId || context.isStored(input); });
}

/// The constant with an element for each channel, if it varies along no other axis of a value of this rank.
ValueId alongChannels(RewriteContext& context, ValueId constant, int64_t rank, int64_t channels) {
    Dims dims = context.dims(constant);
    const int64_t count = elementCount(dims);
    if (std::ssize(dims) > rank)
        return noId;
    dims.insert(dims.begin(), rank - dims.size(), 1);
    if (count != dims[1] || (count != 1 && count != channels))
        return noId;
    return context.add("Add", {reshape(context, constant, {count}), context.store(Tensor::splat(0.0F, {channels}))});
}

/// What the node multiplies its input at `place` by, and then adds; noId for either that it does not. Nothing if it
/// does more than that for each channel.
std::optional<std::pair<ValueId, ValueId>> channelTerms(RewriteContext& context, const Node& node, size_t place,
                                                        int64_t channels) {
    if (node.is("BatchNormalization"))
        return isPlainBatchNorm(node) && hasStoredTerms(context, node) ? std::optional(batchNormTerms(context, node))
                                                                       : std::nullopt;
    const ValueId other = node.input(1 - place);
    const ValueId term = context.isStored(other) && (place == 0 || isOneOf(node, {"Add", "Mul"}))
                             ? alongChannels(context, other, context.rank(node.input(place)), channels)
                             : noId;
    const auto isFinite = [](float number) { return std::isfinite(number); };
    if (term == noId || !std::ranges::all_of(context.constant(term).floats(), isFinite))
        return std::nullopt;
    if (isOneOf(node, {"Add", "Sub"}))
        return std::pair(noId, node.is("Add") ? term : context.add("Neg", {term}));
    const ValueId factor = node.is("Mul") ? term : context.add("Div", {context.float32(1), term});
    return std::ranges::all_of(context.constant(factor).floats(), isFinite) ? std::optional(std::pair(factor, noId))
                                                                            : std::nullopt;
}

bool isPlainGemm(const RewriteContext& context, const Node& gemm) {
    const int64_t width = context.dims(gemm.input(1)).at(gemm.intOr("transB", 0) != 0 ? 0 : 1);
    return gemm.floatOr("alpha", 1) == 1 && gemm.floatOr("beta", 1) == 1 && gemm.intOr("transA", 0) == 0 &&
           (gemm.input(2) == noId || context.dims(gemm.input(2)) == Dims{width});
}

bool foldScaleOrShift(RewriteContext& context, const Node& node) {
    const size_t place = context.isConstant(node.input(0)) ? 1 : 0;
    const ValueId x = node.input(place);
    if (context.element(x) != ElementType::Float32 || context.readCount(x) != 1)
        return false;
    std::optional<Node> layer = context.takeProducer(x, {"Conv", "ConvTranspose", "Gemm"});
    if (!layer || !hasStoredTerms(context, *layer) || (layer->is("Gemm") && !isPlainGemm(context, *layer)) ||
        (layer->is("ConvTranspose") && layer->intOr("group", 1) != 1))
        return false;
    const size_t axis = layer->is("Conv") || (layer->is("Gemm") && layer->intOr("transB", 0) != 0) ? 0 : 1;
    const Dims dims = context.dims(layer->input(1));
    const auto terms = channelTerms(context, node, place, dims.at(axis));
    if (!terms || (terms->first != noId && context.isTied(layer->input(1))))
        return false;
    context.roundOtherwise();
    const auto [factor, shift] = *terms;
    ValueId bias = layer->input(2);
    if (factor != noId) {
        Dims perOutput(dims.size(), 1);
        perOutput[axis] = dims[axis];
        const ValueId weights = context.add("Mul", {layer->input(1), reshape(context, factor, perOutput)});
        layer->inputs[1] = context.store(context.constant(weights), "weight");
        bias = bias == noId ? noId : context.add("Mul", {bias, factor});
    }
    if (shift != noId)
        bias = bias == noId ? shift : context.add("Add", {bias, shift});
    if (bias != noId)
        setInput(*layer, 2, context.store(context.constant(bias), "bias"));
    return context.finish(node, context.addChanged(std::move(*layer)));
}

/// As a layer it has one grid and a bias of 32 bits, where a Mul and an Add would have two grids and 8-bit constants.
bool normAsDepthwise(RewriteContext& context, const Node& node) {
    if (context.element(node.input(0)) != ElementType::Float32 || context.rank(node.input(0)) != 4 ||
        !isPlainBatchNorm(node) || !hasStoredTerms(context, node))
        return false;
    const auto [factor, shift] = batchNormTerms(context, node);
    const int64_t channels = context.dims(factor).at(0);
    const ValueId weights = context.store(context.constant(factor).reshaped({channels, 1, 1, 1}), "weight");
    return context.finish(node,
                          context.add("Conv", {node.input(0), weights, context.store(context.constant(shift), "bias")},
                                      {{"group", channels}, {"kernel_shape", Dims{1, 1}}}));
}

/// A convolution that gives `count` channels of an image, from `first` on, among zeros at `offset` of `total`.
ValueId placeChannels(RewriteContext& context, ValueId x, int64_t first, int64_t count, int64_t offset, int64_t total) {
    const int64_t channels = context.sizes(x).at(1);
    const Tensor weights = Tensor::deferredFloats({total, channels, 1, 1}, [=](std::span<float> into) {
        std::ranges::fill(into, 0.0F);
        for (int64_t channel = 0; channel < count; ++channel)
            into[(offset + channel) * channels + first + channel] = 1;
    });
    return context.add("Conv", {x, context.store(weights, "weight")}, {{"kernel_shape", Dims{1, 1}}});
}

bool isImageOfKnownDepth(const RewriteContext& context, ValueId x) {
    return x != noId && !context.isConstant(x) && context.element(x) == ElementType::Float32 && context.rank(x) == 4 &&
           context.sizes(x)[1] > 0;
}

bool isAlongChannels(const RewriteContext& context, const Node& node) {
    const auto isImage = [&](ValueId value) { return isImageOfKnownDepth(context, value); };
    return checkedAxis(node.intOr("axis", 0), 4) == 1 && std::ranges::all_of(node.outputs, isImage) &&
           (node.is("Concat") ? std::ranges::all_of(node.inputs, isImage) : isImage(node.input(0)));
}

bool concatAsSum(RewriteContext& context, const Node& node) {
    if (!node.is("Concat") || !isAlongChannels(context, node))
        return false;
    ValueId sum = noId;
    int64_t offset = 0;
    for (const ValueId part : node.inputs) {
        const int64_t count = context.sizes(part)[1];
        const ValueId placed = placeChannels(context, part, 0, count, offset, context.sizes(node.output(0))[1]);
        sum = sum == noId ? placed : context.add("Add", {sum, placed});
        offset += count;
    }
    return context.finish(node, sum);
}

bool splitAsLayers(RewriteContext& context, const Node& node) {
    if (!node.is("Split") || !isAlongChannels(context, node))
        return false;
    int64_t first = 0;
    for (const ValueId part : node.outputs) {
        const int64_t count = context.sizes(part)[1];
        context.bind(part, placeChannels(context, node.input(0), first, count, 0, count));
        first += count;
    }
    return true;
}

bool sliceAsLayer(RewriteContext& context, const Node& node) {
    if (!node.is("Slice") || !isImageOfKnownDepth(context, node.input(0)) ||
        !isImageOfKnownDepth(context, node.output(0)))
        return false;
    const NodeView view = context.view(node);
    if (checkedAxes(view.integers("axes", 3), 4) != Dims{1} || (view.has(4) && view.integers("steps", 4) != Dims{1}))
        return false;
    const int64_t start = view.integers("starts", 1).at(0);
    const int64_t first = start < 0 ? std::max<int64_t>(start + context.sizes(node.input(0))[1], 0) : start;
    const int64_t count = context.sizes(node.output(0))[1];
    return context.finish(node, placeChannels(context, node.input(0), first, count, 0, count));
}

const RewriteRule& ruleCalled(std::string_view id) {
    return *std::ranges::find(allRules(), id, [](const RewriteRule& rule) { return std::string_view(rule.id); });
}

bool plainGemm(RewriteContext& context, const Node& node) {
    return hasStoredTerms(context, node) && !isPlainGemm(context, node) &&
           ruleCalled("gemm").forms.front()(context, node);
}

void applyUntilDone(Editor& editor, const RewriteRule& rule) {
    while (std::optional<Rewrite> rewrite = applyRule(editor.draft(), rule))
        editor.adopt(std::move(*rewrite));
}

} // namespace

void foldScalesAndShifts(Editor& editor) {
    applyUntilDone(editor, {.id = "fold-scale-and-shift",
                            .operators = {"Add", "BatchNormalization", "Div", "Mul", "Sub"},
                            .forms = {foldScaleOrShift},
                            .follows = {"Conv", "ConvTranspose", "Gemm"}});
}

void foldIntoLayers(Editor& editor, bool everyNorm) {
    editor.apply(ApplyRule{"fold-bias"});
    applyUntilDone(editor, {.id = "gemm", .operators = {"Gemm"}, .forms = {plainGemm}});
    foldScalesAndShifts(editor);
    if (!everyNorm)
        return;
    applyUntilDone(editor, {.id = "norm-as-layer", .operators = {"BatchNormalization"}, .forms = {normAsDepthwise}});
    foldScalesAndShifts(editor);
    editor.apply(ApplyRule{"batch-norm"});
}

void moveChannelsByLayers(Editor& editor) {
    applyUntilDone(editor, {.id = "channels-by-layers",
                            .operators = {"Concat", "Slice", "Split"},
                            .forms = {concatAsSum, splitAsLayers, sliceAsLayer}});
}

void joinPatterns(Editor& editor, int32_t newestOpset) {
    for (const auto& [id, opset] : {std::pair("join-hard-swish", 14), {"join-norm", 17}, {"join-gelu", 20}}) {
        const RewriteRule& rule = ruleCalled(id);
        const auto isFound = [&, opset = opset](const Replacement& form) {
            return !proposePatches(editor.draft(), rule, form, editor.draft().nodes(), opset).empty();
        };
        if (editor.draft().opset() < opset && opset <= newestOpset && std::ranges::any_of(rule.forms, isFound))
            editor.apply(MoveToOpset{opset});
        applyUntilDone(editor, rule);
    }
}

} // namespace opscope::quantize
