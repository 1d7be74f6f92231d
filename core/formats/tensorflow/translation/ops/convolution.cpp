// Convolutions, matrix products and their bias.
#include "formats/tensorflow/translation/images.h"
#include "formats/tensorflow/translation/operators.h"

#include <algorithm>
#include <numeric>

namespace opscope::tf {
namespace {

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
    Dims kernel;
    for (int64_t axis = 0; axis < format.rank() - 2; ++axis)
        kernel.push_back(call.size(filter, axis));
    const Dims strides = format.spatial(call.ints("strides"), "strides");
    return windowOf(kernel, strides, format.spatial(call.ints("dilations"), "dilations"));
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

Values biasAdd(TranslationContext& call) {
    ValueId bias = call.input(1);
    if (call.node.op == "BiasAdd" && DataFormat(call).isNchw()) {
        Dims dims(std::max<int64_t>(call.rank(call.input(0)) - 1, 1), 1);
        dims[0] = -1;
        bias = call.reshape(bias, dims);
    }
    return {elementwise(call, "Add", {call.input(0), bias})};
}

Values matMul(TranslationContext& call) {
    const bool isBatched = call.node.op != "MatMul";
    const auto operand = [&](size_t index, const char* flag) {
        if (!call.flag(flag))
            return call.input(index);
        Dims order(isBatched ? std::max<int64_t>(call.rank(call.input(index)), 2) : 2);
        std::iota(order.begin(), order.end(), 0);
        std::iter_swap(order.end() - 2, order.end() - 1);
        return call.transpose(call.input(index), order);
    };
    return {call.add(
        "MatMul", {operand(0, isBatched ? "adj_x" : "transpose_a"), operand(1, isBatched ? "adj_y" : "transpose_b")})};
}

} // namespace

Operators convolutionOperators() {
    return {
        {"Conv2D", convolution},
        {"Conv3D", convolution},
        {"DepthwiseConv2dNative", depthwise},
        {"Conv2DBackpropInput", backpropInput},
        {"Conv3DBackpropInputV2", backpropInput},
        {"BiasAdd", biasAdd},
        {"BiasAddV1", biasAdd},
        {"MatMul", matMul},
        {"BatchMatMul", matMul},
        {"BatchMatMulV2", matMul},
        {"BatchMatMulV3", matMul},
    };
}

} // namespace opscope::tf
