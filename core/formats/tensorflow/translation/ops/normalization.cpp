// Batch and local response normalization, and softmax.
#include "formats/tensorflow/translation/images.h"
#include "formats/tensorflow/translation/operators.h"

#include <limits>

namespace opscope::tf {
namespace {

/// With `is_training`, the node normalizes by the statistics of the batch that it is given.
ValueId normalizedByBatch(TranslationContext& call, ValueId nchw, int64_t rank) {
    const Dims axes = rank == 5 ? Dims{0, 2, 3, 4} : Dims{0, 2, 3};
    Dims channels(rank, 1);
    channels[1] = -1;
    const auto mean = [&](ValueId value) { return call.add("ReduceMean", {value}, {{"axes", axes}}); };
    const auto perChannel = [&](size_t input) { return call.reshape(call.input(input), channels); };
    const ValueId centred = call.add("Sub", {nchw, mean(nchw)});
    const ValueId variance = mean(call.add("Mul", {centred, centred}));
    const ValueId deviation = call.add("Sqrt", {call.add("Add", {variance, call.scalar(call.real("epsilon"), nchw)})});
    const ValueId scaled = call.add("Mul", {call.add("Div", {centred, deviation}), perChannel(1)});
    return call.add("Add", {scaled, perChannel(2)});
}

Values batchNorm(TranslationContext& call) {
    const DataFormat format(call);
    // From version 2 on, the image may be narrower than the parameters, in whose type the node computes.
    const ElementType imageType = call.elementOrT(call.input(0));
    const ValueId nchw = call.cast(format.enter(call.input(0)), call.elementOrT(call.input(1)));
    if (call.flag("is_training"))
        return {format.leave(call.cast(normalizedByBatch(call, nchw, format.rank()), imageType))};
    const ValueId result =
        call.add("BatchNormalization", {nchw, call.input(1), call.input(2), call.input(3), call.input(4)},
                 {{"epsilon", call.real("epsilon")}});
    return {format.leave(call.cast(result, imageType)), call.input(3), call.input(4)};
}

/// The forerunner of FusedBatchNorm, as in the Inception graphs of 2015.
Values globalBatchNorm(TranslationContext& call) {
    const ValueId mean = call.input(1);
    const ValueId scale = call.flag("scale_after_normalization")
                              ? call.input(4)
                              : call.add("Expand", {call.scalar(1, mean), call.add("Shape", {mean})});
    return {fromNchw(call, call.add("BatchNormalization",
                                    {toNchw(call, call.input(0)), scale, call.input(3), mean, call.input(2)},
                                    {{"epsilon", call.real("variance_epsilon")}}))};
}

/// ONNX divides `alpha` by the size of the window, and TensorFlow does not.
Values localResponse(TranslationContext& call) {
    const int64_t radius = call.integer("depth_radius");
    if (radius < 0 || radius > std::numeric_limits<int32_t>::max() / 2)
        throw Refusal("radius-out-of-range",
                      fill(Text::tr("Its `depth_radius` is `%1`, which is out of range."), radius));
    const int64_t size = 2 * radius + 1;
    return {fromNchw(call, call.add("LRN", {toNchw(call, call.input(0))},
                                    {{"size", size},
                                     {"alpha", call.real("alpha") * static_cast<float>(size)},
                                     {"beta", call.real("beta")},
                                     {"bias", call.real("bias")}}))};
}

Values softmax(TranslationContext& call) {
    return {call.add(call.node.op, {call.input(0)}, {{"axis", int64_t{-1}}})};
}

} // namespace

Operators normalizationOperators() {
    return {
        {"FusedBatchNorm", batchNorm},   {"FusedBatchNormV2", batchNorm},
        {"FusedBatchNormV3", batchNorm}, {"BatchNormWithGlobalNormalization", globalBatchNorm},
        {"LRN", localResponse},          {"Softmax", softmax},
        {"LogSoftmax", softmax},
    };
}

} // namespace opscope::tf
