// Maximum and average pooling.
#include "formats/tensorflow/translation/images.h"
#include "formats/tensorflow/translation/operators.h"

namespace opscope::tf {
namespace {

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
Values pool(TranslationContext& call) {
    const DataFormat format(call);
    const ValueId nchw = format.enter(call.input(0));
    const bool isMax = call.node.op.starts_with("Max");
    const bool takesInputs = call.node.op == "MaxPoolV2";
    const Dims kernel = takesInputs ? call.numbers(call.input(1)) : call.ints("ksize");
    const Dims strides = takesInputs ? call.numbers(call.input(2)) : call.ints("strides");

    const Dims nchwKernel = format.reordered(kernel, "ksize");
    if (isMax && nchwKernel[1] > 1 && nchwKernel == Dims{1, nchwKernel[1], 1, 1} && strides == kernel)
        return {format.leave(maxOverChannels(call, nchw, nchwKernel[1]))};
    const Dims sides = format.spatial(kernel, "ksize");
    const WindowGeometry window = windowOf(sides, format.spatial(strides, "strides"), Dims(sides.size(), 1));
    return {format.leave(call.add(isMax ? "MaxPool" : "AveragePool", {nchw}, windowSettings(call, window, nchw)))};
}

} // namespace

Operators poolingOperators() {
    return {{"MaxPool", pool}, {"MaxPoolV2", pool}, {"MaxPool3D", pool}, {"AvgPool", pool}, {"AvgPool3D", pool}};
}

} // namespace opscope::tf
