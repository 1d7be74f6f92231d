// Grouped, dilated, transposed and one-dimensional convolutions as plain two-dimensional ones.
#include "edit/rules/forms.h"
#include "edit/shaping.h"
#include "ir/tensor_moves.h"
#include "ops/readers/window.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

constexpr int64_t maxGroups = 64;
/// A kernel that is filled up with zeros may grow to this many elements.
constexpr int64_t maxFilledElements = int64_t{1} << 26;

bool convolveEachGroup(RewriteContext& context, const Node& node) {
    const int64_t groups = node.intOr("group", 1);
    const Dims weight = context.dims(node.input(1));
    if (groups < 2 || groups > maxGroups || weight[0] % groups != 0)
        return false;
    const auto part = [&](ValueId x, int64_t axis, int64_t size, int64_t group) {
        return x == noId ? noId : slice(context, x, axis, group * size, (group + 1) * size);
    };
    std::vector<ValueId> results;
    for (int64_t group = 0; group < groups; ++group) {
        Node conv = node;
        removeAttribute(conv, "group");
        conv.inputs = {part(node.input(0), 1, weight[1], group), part(node.input(1), 0, weight[0] / groups, group)};
        setInput(conv, 2, part(node.input(2), 0, weight[0] / groups, group));
        results.push_back(context.addChanged(std::move(conv)));
    }
    return context.finish(node, context.add("Concat", results, {{"axis", int64_t{1}}}));
}

/// With `dilation - 1` zeros between the taps along each spatial axis.
Tensor dilated(Tensor weight, const Dims& dilations) {
    for (int64_t axis = 2; axis < std::ssize(weight.dims()); ++axis) {
        const int64_t step = dilations.at(axis - 2);
        if (step < 1 || elementCount({weight.count(), step}) > maxFilledElements)
            throw Error(Text::tr("Its kernel would be too large without dilation."));
        Dims taps((weight.dims()[axis] - 1) * step + 1);
        for (int64_t i = 0; i < std::ssize(taps); ++i)
            taps[i] = i % step == 0 ? i / step : -1;
        weight = step == 1 ? weight : picked(weight, axis, std::move(taps));
    }
    return weight;
}

bool withFilledKernel(RewriteContext& context, const Node& node) {
    const WindowGeometry window = readWindow(context.view(node));
    const Dims dilations = window.each(&SweptAxis::dilation);
    // `output_padding` must be less than the stride or the dilation.
    if (std::ranges::count(dilations, 1) == std::ssize(dilations) ||
        std::ranges::any_of(window.axes, [](const SweptAxis& axis) { return axis.outputPadding >= axis.stride; }))
        return false;
    const Tensor weight = dilated(context.view(node).constant(1, "W"), dilations);
    Node conv = node;
    conv.inputs[1] = context.store(weight, "weight");
    removeAttribute(conv, "dilations");
    conv.setAttribute("kernel_shape", Dims(weight.dims().begin() + 2, weight.dims().end()));
    context.put(std::move(conv));
    return true;
}

/// With `stride - 1` zeros after each position of the axis.
ValueId spread(RewriteContext& context, ValueId x, int64_t axis, int64_t stride) {
    if (stride == 1)
        return x;
    Dims sizes = context.sizes(x);
    const ValueId rows = reshape(context, x, {sizeOf(sizes, 0, axis + 1), 1, sizeOf(sizes, axis + 1)});
    sizes[axis] *= stride;
    return reshape(context, context.add("Pad", {rows, context.integers({0, 0, 0, 0, stride - 1, 0})}), sizes);
}

/// From ConvTranspose's [C, M / groups, ...] to Conv's [M, C / groups, ...], with the taps reversed.
Tensor convolutionWeight(Tensor weight, int64_t groups) {
    Dims dims = weight.dims();
    if (groups < 1 || dims[0] % groups != 0)
        throw Error(Text::tr("Its weights do not fit %1 groups."), groups);
    for (int64_t axis = 2; axis < std::ssize(dims); ++axis)
        weight = sliced(weight, axis, dims[axis] - 1, dims[axis], -1);
    const Dims grouped = {groups, dims[0] / groups, dims[1], sizeOf(dims, 2)};
    dims[0] = groups * grouped[2];
    dims[1] = grouped[1];
    return transposed(weight.reshaped(grouped), {0, 2, 1, 3}).reshaped(dims);
}

bool transposedByConv(RewriteContext& context, const Node& node) {
    const Tensor weight = convolutionWeight(context.view(node).constant(1, "W"), node.intOr("group", 1));
    WindowGeometry window = readWindow(context.view(node));
    if (!std::ranges::all_of(window.axes, &SweptAxis::isStatic))
        declineOpenSize();
    if (std::ranges::any_of(window.axes, [](const SweptAxis& axis) { return axis.size < 1 || axis.count < 1; }))
        return false;

    ValueId x = node.input(0);
    for (int64_t i = 0; i < std::ssize(window.axes); ++i) {
        SweptAxis& axis = window.axes[i];
        const int64_t length = axis.size * axis.stride;
        const int64_t before = axis.extent() - 1 - axis.padBefore;
        const int64_t after = axis.count + axis.padBefore - length;
        x = spread(context, x, i + 2, axis.stride);
        if (before < 0 || after < 0)
            x = slice(context, x, i + 2, std::max<int64_t>(-before, 0), length + std::min<int64_t>(after, 0));
        axis.padBefore = std::max<int64_t>(before, 0);
        axis.padAfter = std::max<int64_t>(after, 0);
    }
    Node conv{.op = "Conv",
              .opset = GraphBuilder::commonSpelling,
              .inputs = {x, context.store(weight, "weight")},
              .attributes = {{"dilations", window.each(&SweptAxis::dilation)},
                             {"group", node.intOr("group", 1)},
                             {"kernel_shape", window.each(&SweptAxis::kernel)},
                             {"pads", window.pads()}}};
    setInput(conv, 2, node.input(2));
    return context.finish(node, context.addChanged(std::move(conv)));
}

bool asImage(RewriteContext& context, const Node& node) {
    if (context.rank(node.input(0)) != 3 || node.output(1) != noId)
        return false;
    Node image = node;
    const ValueId height = context.integers({2});
    for (size_t i = 0; i < std::min<size_t>(image.inputs.size(), 2); ++i)
        image.inputs[i] = context.add("Unsqueeze", {image.inputs[i], height});
    const SweptAxis axis = readWindow(context.view(node)).axes.at(0);
    for (const Attribute& setting : std::vector<Attribute>{{"kernel_shape", Dims{1, axis.kernel}},
                                                           {"strides", Dims{1, axis.stride}},
                                                           {"dilations", Dims{1, axis.dilation}},
                                                           {"pads", Dims{0, axis.padBefore, 0, axis.padAfter}}}) {
        if (node.attribute(setting.name))
            image.setAttribute(setting.name, setting.value);
    }
    return context.finish(node, context.add("Squeeze", {context.addChanged(std::move(image)), height}));
}

} // namespace

Rules convolutionRules() {
    return {{.id = "window-1d",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "A 1-D convolution or pool as a 2-D one of height 1"),
             .operators = {"Conv", "MaxPool", "AveragePool"},
             .forms = {asImage}},
            {.id = "grouped-conv",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "A grouped convolution as one for each group"),
             .operators = {"Conv"},
             .forms = {convolveEachGroup}},
            {.id = "dilated-conv",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "A dilated kernel as a larger one with zeros in it"),
             .operators = {"Conv", "ConvTranspose"},
             .forms = {withFilledKernel}},
            {.id = "conv-transpose",
             .summary =
                 QT_TRANSLATE_NOOP("opscope::Text", "ConvTranspose as a convolution over an input spread with zeros"),
             .operators = {"ConvTranspose"},
             .forms = {transposedByConv}}};
}

} // namespace opscope::rewrite
