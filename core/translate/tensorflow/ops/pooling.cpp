// Maximum and average pooling.
#include "translate/tensorflow/images.h"
#include "translate/tensorflow/operators.h"

namespace opscope::tf {
namespace {

/// Over each run of `depth` channels.
ValueId maxOverChannels(Call& call, ValueId planar, int64_t depth) {
    const int64_t channels = call.size(planar, 1);
    if (channels % depth != 0)
        throw Error(Text::tr("Its window of `%1` channels does not divide the image's `%2`."), depth, channels);
    const ValueId runs =
        call.reshape(planar, {-1, channels / depth, depth, call.size(planar, 2), call.size(planar, 3)});
    return call.make("ReduceMax", {runs}, {{"axes", Dims{2}}, {"keepdims", int64_t{0}}});
}

/// Padded cells count in neither kind, which is ONNX's default too.
Values pool(Call& call) {
    const DataFormat format(call);
    const ValueId planar = format.enter(call.input(0));
    const bool isMax = call.node.op.starts_with("Max");
    const bool takesInputs = call.node.op == "MaxPoolV2";
    const Dims kernel = takesInputs ? call.numbers(call.input(1)) : call.integers("ksize");
    const Dims strides = takesInputs ? call.numbers(call.input(2)) : call.integers("strides");

    const Dims planarKernel = format.reordered(kernel, "ksize");
    if (isMax && planarKernel[1] > 1 && planarKernel == Dims{1, planarKernel[1], 1, 1} && strides == kernel)
        return {format.leave(maxOverChannels(call, planar, planarKernel[1]))};
    const Window window{format.spatial(kernel, "ksize"), format.spatial(strides, "strides")};
    return {format.leave(call.make(isMax ? "MaxPool" : "AveragePool", {planar}, windowSettings(call, window, planar)))};
}

} // namespace

Operators poolingOperators() {
    return {{"MaxPool", pool}, {"MaxPoolV2", pool}, {"MaxPool3D", pool}, {"AvgPool", pool}, {"AvgPool3D", pool}};
}

} // namespace opscope::tf
