// The operators that sweep a window over an image: convolutions and pools.
#include "formats/mapped.h"
#include "formats/tensorflow/translation/images.h"
#include "formats/tensorflow/translation/operators.h"
#include "formats/tensorflow/translation/window_settings.h"

#include <algorithm>

namespace opscope::tf {
namespace {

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
    Settings settings = undoingSettings(call, window, nchw, sizes);
    settings.push_back({"group", groupCount(channels, call.size(filter, -2))});
    return {format.leave(call.add("ConvTranspose", {nchw, nchwFilter(call, filter)}, settings))};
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
