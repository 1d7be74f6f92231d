// The operators that sweep a window over an image: convolutions and pools.
#include "formats/mapped.h"
#include "formats/tensorflow/translation/images.h"
#include "formats/tensorflow/translation/operators.h"
#include "ops/readers/window.h"

#include <algorithm>

namespace opscope::tf {
namespace {

/// Far above any real window or padding, and low enough for products of two.
constexpr int64_t largestWindow = 1 << 24;

/// The depth, if any, height and width of strides, dilations or a window, which must be 1 for batch and channels.
Dims spatial(const DataFormat& format, const Dims& items, std::string_view name) {
    const Dims nchw = format.reordered(items, name);
    if (nchw[0] != 1 || nchw[1] != 1 || std::ranges::min(nchw) < 1 || std::ranges::max(nchw) > largestWindow)
        throw Refusal(
            {"setting-out-of-range", name},
            fill(Text::tr("Its `%1` is `%2`, but must be 1 for batch and channels, and from 1 to %3 otherwise."), name,
                 items, largestWindow));
    return {nchw.begin() + 2, nchw.end()};
}

/// Each has one number for each spatial axis.
WindowGeometry windowOf(const Dims& kernel, const Dims& strides, const Dims& dilations) {
    WindowGeometry window;
    for (size_t i = 0; i < kernel.size(); ++i)
        window.axes.push_back({.kernel = kernel[i], .stride = strides[i], .dilation = dilations[i]});
    return window;
}

/// The node's `padding` for an image of that size, as ONNX orders it: before each axis, then after each.
Dims paddingFor(TranslationContext& call, WindowGeometry window, const Dims& sizes) {
    const std::string padding = call.text("padding");
    if (padding == "SAME") {
        for (size_t axis = 0; axis < window.axes.size(); ++axis) {
            window.axes[axis].size = sizes[axis];
            window.axes[axis].padToSame(AutoPad::SameUpper);
        }
    } else if (padding == "EXPLICIT") {
        const Dims listed = call.ints("explicit_paddings");
        const Dims given = DataFormat(call).reordered(listed, "explicit_paddings", 2);
        if (std::count(given.begin(), given.begin() + 4, 0) != 4 || std::ranges::min(given) < 0 ||
            std::ranges::max(given) > largestWindow)
            throw Refusal(
                "pads-out-of-range",
                fill(Text::tr("Its `explicit_paddings` is `%1`, but must be 0 for batch and channels, and from 0 "
                              "to %2 otherwise."),
                     listed, largestWindow));
        for (size_t axis = 0; axis < window.axes.size(); ++axis) {
            window.axes[axis].padBefore = given[4 + 2 * axis];
            window.axes[axis].padAfter = given[5 + 2 * axis];
        }
    } else if (padding != "VALID") {
        throw Refusal({"pad-mode-unknown", padding},
                      fill(Text::tr("Its `padding` is `%1`, which is none of SAME, VALID and EXPLICIT."), padding));
    }
    return window.pads();
}

/// ONNX's attributes for the window and the node's `padding` over a planar image, whose size need not be known.
Settings windowSettings(TranslationContext& call, const WindowGeometry& window, ValueId nchw) {
    const Dims kernel = window.each(&SweptAxis::kernel);
    const Dims strides = window.each(&SweptAxis::stride);
    const Dims dilations = window.each(&SweptAxis::dilation);
    Settings settings = {{"kernel_shape", kernel}, {"strides", strides}};
    const bool isDilated = std::ranges::max(dilations) > 1;
    if (isDilated)
        settings.push_back({"dilations", dilations});

    Dims sizes(window.axes.size(), 1);
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
        if (call.text("padding") != "SAME" || strides[axis] == 1 || window.axes[axis].extent() == 1)
            continue; // Any size gives the same padding.
        // ONNX Runtime has no `auto_pad` for dilations, and lets it go negative for a window below its stride.
        const bool padsByItself = !isDilated && std::ranges::equal(kernel, strides, std::greater_equal());
        if (padsByItself && !call.sizeIfKnown(nchw, 2 + axis)) {
            settings.push_back({"auto_pad", "SAME_UPPER"});
            return settings;
        }
        sizes[axis] = call.size(nchw, 2 + axis);
    }
    settings.push_back({"pads", paddingFor(call, window, sizes)});
    return settings;
}

/// A filter is [height, width, channels in, channels out], and ONNX's is [out, in, height, width]; likewise with a
/// depth.
ValueId nchwFilter(TranslationContext& call, ValueId filter) {
    return call.transpose(filter, call.rank(filter) == 5 ? Dims{4, 3, 0, 1, 2} : Dims{3, 2, 0, 1});
}

WindowGeometry filterWindow(TranslationContext& call, ValueId filter) {
    const DataFormat format(call);
    if (call.rank(filter) != format.rank())
        throw Refusal("filter-rank-differs",
                      fill(Text::tr("Its filter has %1 dimensions instead of %2."), call.rank(filter), format.rank()));
    const Dims kernel = mapped(axesFrom(0, format.rank() - 2), [&](int64_t axis) { return call.size(filter, axis); });
    const Dims strides = spatial(format, call.ints("strides"), "strides");
    return windowOf(kernel, strides, spatial(format, call.ints("dilations"), "dilations"));
}

/// TensorFlow has no attribute for groups: the filter is made for fewer channels than the image has.
int64_t groupCount(int64_t channels, int64_t filterChannels) {
    if (filterChannels < 1 || channels < 1 || channels % filterChannels != 0)
        throw Refusal("weights-do-not-fit-groups",
                      fill(Text::tr("The image has `%1` channels, which is not a multiple of the filter's `%2`."),
                           channels, filterChannels));
    return channels / filterChannels;
}

Values convolve(TranslationContext& call, const WindowGeometry& window, ValueId nchw, ValueId filter, int64_t groups) {
    Settings settings = windowSettings(call, window, nchw);
    settings.push_back({"group", groups});
    return {DataFormat(call).leave(call.add("Conv", {nchw, nchwFilter(call, filter)}, settings))};
}

Values convolution(TranslationContext& call) {
    const ValueId filter = call.input(1);
    const WindowGeometry window = filterWindow(call, filter);
    const ValueId nchw = DataFormat(call).enter(call.input(0));
    const int64_t filterChannels = call.size(filter, -2);
    const int64_t channels = call.sizeIfKnown(nchw, 1).value_or(filterChannels);
    return convolve(call, window, nchw, filter, groupCount(channels, filterChannels));
}

Values depthwise(TranslationContext& call) {
    const ValueId filter = call.input(1);
    const WindowGeometry window = filterWindow(call, filter);
    const ValueId nchw = DataFormat(call).enter(call.input(0));
    const ValueId merged = call.reshape(filter, {window.axes[0].kernel, window.axes[1].kernel, 1, -1});
    return convolve(call, window, nchw, merged, call.size(filter, -2));
}

/// The inputs are the shape of the result, the filter of the convolution that this one undoes, and the data.
Values backpropInput(TranslationContext& call) {
    const DataFormat format(call);
    const ValueId filter = call.input(1);
    const WindowGeometry window = filterWindow(call, filter);
    const ValueId nchw = format.enter(call.input(2));

    // The shape may be only height and width, and its batch size need not be known.
    const ValueId shape = call.input(0);
    const int64_t count = format.rank() - 2;
    const bool isWhole = call.size(shape, 0) != count;
    const int64_t first = !isWhole ? 0 : format.isNchw() ? 2 : 1;
    const Dims sizes = call.numbers(call.slice(shape, 0, first, first + count), count);
    const int64_t channelAxis = format.isNchw() ? 1 : count + 1;
    const int64_t channels =
        isWhole ? call.soleNumber(call.slice(shape, 0, channelAxis, channelAxis + 1)) : call.size(filter, -2);

    Dims pads = paddingFor(call, window, sizes);
    Dims extra(count);
    for (int64_t axis = 0; axis < count; ++axis) {
        const int64_t span = sizes[axis] + pads[axis] + pads[axis + count] - window.axes[axis].extent();
        const int64_t steps = span / window.axes[axis].stride + 1;
        if (sizes[axis] < 1 || span < 0 || call.sizeIfKnown(nchw, 2 + axis).value_or(steps) != steps)
            throw Refusal(
                "result-shape-differs",
                fill(Text::tr("A convolution of an image of size `%1` does not give the size of its input."), sizes));
        // The convolution did not reach these last positions. They take the place of padding as far as there is any.
        const int64_t unreached = span % window.axes[axis].stride;
        extra[axis] = std::max<int64_t>(unreached - pads[axis + count], 0);
        pads[axis + count] = std::max<int64_t>(pads[axis + count] - unreached, 0);
    }
    return {format.leave(call.add("ConvTranspose", {nchw, nchwFilter(call, filter)},
                                  {{"kernel_shape", window.each(&SweptAxis::kernel)},
                                   {"strides", window.each(&SweptAxis::stride)},
                                   {"dilations", window.each(&SweptAxis::dilation)},
                                   {"pads", pads},
                                   {"output_padding", extra},
                                   {"group", groupCount(channels, call.size(filter, -2))}}))};
}

/// Over each run of `depth` channels.
ValueId maxOverChannels(TranslationContext& call, ValueId nchw, int64_t depth) {
    const int64_t channels = call.size(nchw, 1);
    if (channels % depth != 0)
        throw Refusal("window-does-not-divide",
                      fill(Text::tr("Its window of `%1` channels does not divide the image's `%2`."), depth, channels));
    const ValueId runs = call.reshape(nchw, {-1, channels / depth, depth, call.size(nchw, 2), call.size(nchw, 3)});
    return call.add("ReduceMax", {runs}, {{"axes", Dims{2}}, {"keepdims", int64_t{0}}});
}

/// Padded cells count in neither kind, which is ONNX's default too.
Values pooling(TranslationContext& call) {
    const DataFormat format(call);
    const ValueId nchw = format.enter(call.input(0));
    const bool isMax = call.node.op.starts_with("Max");
    const bool takesInputs = call.node.op == "MaxPoolV2";
    const Dims kernel = takesInputs ? call.numbers(call.input(1)) : call.ints("ksize");
    const Dims strides = takesInputs ? call.numbers(call.input(2)) : call.ints("strides");

    const Dims nchwKernel = format.reordered(kernel, "ksize");
    if (isMax && nchwKernel[1] > 1 && nchwKernel == Dims{1, nchwKernel[1], 1, 1} && strides == kernel)
        return {format.leave(maxOverChannels(call, nchw, nchwKernel[1]))};
    const Dims sides = spatial(format, kernel, "ksize");
    const WindowGeometry window = windowOf(sides, spatial(format, strides, "strides"), Dims(sides.size(), 1));
    return {format.leave(call.add(isMax ? "MaxPool" : "AveragePool", {nchw}, windowSettings(call, window, nchw)))};
}

} // namespace

Operators windowOperators() {
    return {
        {"Conv2D", convolution},
        {"Conv3D", convolution},
        {"DepthwiseConv2dNative", depthwise},
        {"Conv2DBackpropInput", backpropInput},
        {"Conv3DBackpropInputV2", backpropInput},
        {"MaxPool", pooling},
        {"MaxPoolV2", pooling},
        {"MaxPool3D", pooling},
        {"AvgPool", pooling},
        {"AvgPool3D", pooling},
    };
}

} // namespace opscope::tf
