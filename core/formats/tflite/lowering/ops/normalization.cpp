// Means, and the normalizations that are made of them. LiteRT has no operator for any of these.
#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/operators.h"
#include "formats/tflite/lowering/weights.h"
#include "ops/readers/reduce.h"

#include <cmath>

namespace opscope::tflite::lowering {
namespace {

struct Standardized {
    View result;
    View mean;
    View variance;
    View inverseDeviation;
};

View inverseDeviationOf(const Context& call, const View& variance) {
    const View sum = variance + call.node.floatOr("epsilon", 1e-5F);
    if (!sum.isConstant())
        return unary("RSQRT", sum);
    return constantView(call.builder, combined(elementsOf(sum), Tensor::splat(1.0F, {}),
                                               [](double square, double) { return 1 / std::sqrt(square); }));
}

Standardized standardize(const Context& call, const View& x, const Dims& axes) {
    const View mean = reduced("MEAN", requireFloat(x), axes);
    const View centred = x - mean;
    const View variance = reduced("MEAN", centred * centred, axes);
    const View inverse = inverseDeviationOf(call, variance);
    return {centred * inverse, mean, variance, inverse};
}

/// An input with a number for each position along axis 1. With `spatial` 0, before opset 9, it has more axes.
View perChannel(const Context& call, size_t index, const View& x) {
    const View values = call.input(index);
    Dims dims = values.dims;
    dims.resize(std::max(values.rank(), x.rank() - 1), 1);
    return reshaped(values, dims);
}

View scaledAndShifted(const Context& call, const View& x) {
    const View scaled = x * perChannel(call, 1, x);
    return scaled + perChannel(call, 2, x);
}

void lowerTrainingNorm(Context& call, const View& x) {
    Dims axes = axesFrom(0, x.rank());
    std::erase(axes, 1);
    const Standardized batch = standardize(call, x, axes);
    call.set(scaledAndShifted(call, batch.result));
    const double momentum = call.node.floatOr("momentum", 0.9F);
    for (const auto& [output, present] : {std::pair(1, batch.mean), std::pair(2, batch.variance)}) {
        const View running = call.input(output + 2) * momentum;
        call.set(running + reshaped(present, running.dims) * (1 - momentum), output);
    }
}

void lowerBatchNormalization(Context& call) {
    const View x = requireFloat(call.input(0));
    // Before opset 14 only the outputs for the running statistics tell training from inference.
    if (call.node.intOr("training_mode", 0) != 0 || call.node.output(1) != noId) {
        lowerTrainingNorm(call, x);
        return;
    }
    const View inverse = inverseDeviationOf(call, perChannel(call, 4, x));
    const View factor = perChannel(call, 1, x) * inverse;
    const View scaledMean = perChannel(call, 3, x) * factor;
    const View shift = perChannel(call, 2, x) - scaledMean;
    call.set(x * factor + shift);
}

void lowerInstanceNormalization(Context& call) {
    const View x = call.input(0);
    call.set(scaledAndShifted(call, standardize(call, x, axesFrom(2, x.rank())).result));
}

void lowerLayerNormalization(Context& call) {
    const View x = call.input(0);
    const Standardized layer =
        standardize(call, x, axesFrom(checkedAxis(call.node.intOr("axis", -1), x.rank()), x.rank()));
    const View scaled = layer.result * call.input(1);
    call.set(call.has(2) ? scaled + call.input(2) : scaled);
    call.set(layer.mean, 1);
    call.set(layer.inverseDeviation, 2);
}

void lowerReduceMean(Context& call) {
    const View x = call.input(0);
    const ReducedAxes along = readReduce(call);
    if (x.element() == ElementType::Float32) {
        call.set(reduced("MEAN", x, along.axes, along.keepsDims));
        return;
    }
    const View sum = reduced("SUM", x, along.axes, along.keepsDims);
    call.set(sum / scalarLike(x, static_cast<double>(call.builder.fixed(x.count() / sum.count()))));
}

} // namespace

Operators normalizationOperators() {
    return {{"BatchNormalization", lowerBatchNormalization},
            {"InstanceNormalization", lowerInstanceNormalization},
            {"LayerNormalization", lowerLayerNormalization},
            {"ReduceMean", lowerReduceMean}};
}

} // namespace opscope::tflite::lowering
