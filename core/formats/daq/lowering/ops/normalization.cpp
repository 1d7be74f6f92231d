// The normalizations.
#include "formats/daq/lowering/arithmetic.h"
#include "formats/daq/lowering/arrange.h"
#include "formats/daq/lowering/movement.h"
#include "formats/daq/lowering/operators.h"

#include <limits>

namespace opscope::convert {
namespace {

constexpr float defaultEpsilon = 1e-5F;

struct Standardized {
    View result;
    View mean;
    View inverseDeviation;
};

Standardized standardize(const LoweringContext& call, const View& x, const std::vector<int64_t>& axes) {
    const View mean = reduce(Reduction::Mean, x, axes);
    const View centred = x - mean;
    const View inverse =
        power(reduce(Reduction::Mean, centred * centred, axes) + call.node.floatOr("epsilon", defaultEpsilon), -0.5F);
    return {centred * inverse, mean, inverse};
}

/// An input with one number for each position along axis 1 of `x`.
View perChannel(const LoweringContext& call, size_t index, const View& x) {
    const View values = call.input(index);
    // With `spatial` 0, before opset 9, there is one number for each position of all axes but the first.
    return values.rank() == 1 ? alongAxis(values, 1, x.rank()) : values;
}

void lowerBatchNormalization(LoweringContext& call) {
    const View x = call.input(0);
    // Before opset 14 only the outputs for the running statistics tell training from inference.
    if (call.node.intOr("training_mode", 0) != 0 || call.node.output(1) != noId) {
        if (!x.constant)
            refuseSetting("training_mode", "1", Text::tr("daq only runs inference."),
                          Text::tr("Export the model in evaluation mode."));
        // This is how PyTorch exports the standardization of weights.
        std::vector<int64_t> axes = axesFrom(0, x.rank());
        std::erase(axes, 1);
        call.set(standardize(call, x, axes).result * perChannel(call, 1, x) + perChannel(call, 2, x));
        return;
    }
    const View factor =
        perChannel(call, 1, x) * power(perChannel(call, 4, x) + call.node.floatOr("epsilon", defaultEpsilon), -0.5F);
    call.set(x * factor + (perChannel(call, 2, x) - perChannel(call, 3, x) * factor));
}

void lowerInstanceNormalization(LoweringContext& call) {
    const View x = call.input(0);
    call.set(standardize(call, x, axesFrom(2, x.rank())).result * perChannel(call, 1, x) + perChannel(call, 2, x));
}

void lowerGroupNormalization(LoweringContext& call) {
    const View x = call.input(0);
    const int64_t groups = call.node.intOr("num_groups", 0);
    if (x.rank() < 2 || groups < 1 || x.dims[1] % groups != 0)
        refuseForInput("num_groups", toText(groups), x);
    Dims dims = x.dims;
    dims[1] /= groups;
    dims.insert(dims.begin() + 1, groups);
    const View grouped = reshape(x, dims);
    View result = standardize(call, grouped, axesFrom(2, grouped.rank())).result;
    // Scale and bias go by group in opset 18, and by channel from 21.
    if (call.node.opset >= 21)
        result = reshape(result, x.dims);
    call.set(reshape(result * perChannel(call, 1, result) + perChannel(call, 2, result), x.dims));
}

void lowerLayerNormalization(LoweringContext& call) {
    const View x = call.input(0);
    const Standardized parts =
        standardize(call, x, axesFrom(checkedAxis(call.node.intOr("axis", -1), x.rank()), x.rank()));
    const View scaled = parts.result * call.input(1);
    call.set(call.has(2) ? scaled + call.input(2) : scaled);
    call.set(parts.mean, 1);
    call.set(parts.inverseDeviation, 2);
}

/// ONNX's own definition takes the variance as a difference of squares, of which a large mean leaves nothing.
void lowerMeanVarianceNormalization(LoweringContext& call) {
    const View x = call.input(0);
    const auto* given = call.node.find<std::vector<int64_t>>("axes");
    const Dims axes = checkedAxes(given ? *given : Dims{0, 2, 3}, x.rank());
    const View centred = x - reduce(Reduction::Mean, x, axes);
    // The square of the 1e-9 that ONNX adds to the deviation.
    call.set(centred * power(reduce(Reduction::Mean, centred * centred, axes) + 1e-18F, -0.5F));
}

void lowerLpNormalization(LoweringContext& call) {
    const View x = call.input(0);
    const float order = call.normOrder();
    const View sum =
        reduce(Reduction::Sum, powerOfMagnitude(x, order), {checkedAxis(call.node.intOr("axis", -1), x.rank())});
    // All zeros stay zeros. Without POW, the square of what keeps the sum from 0 must still be a float.
    using Limits = std::numeric_limits<float>;
    const bool hasPower = call.builder.hasLayer(LayerType::Pow);
    call.set(x * power(hasPower ? clip(sum, Limits::min(), Limits::infinity()) : sum + 1e-18F, -1 / order));
}

void lowerLrn(LoweringContext& call) {
    View x = call.input(0);
    const int64_t size = call.node.intOr("size", 0);
    if (size < 1 || size % 2 == 0 || size > std::numeric_limits<int32_t>::max())
        refuseSetting("size", toText(size), Text::tr("daq's window reaches equally far both ways, so it must be odd."),
                      cutRemedy());
    const int64_t channels = checkedAxis(1, x.rank());
    Layout layout = moveToChannels(x, channels);
    layout[3] = wholeAxis(x.dims, channels);
    arrange(x, {layout});
    // ONNX's alpha weighs the mean of the squares, and daq's their sum.
    const float alpha = call.node.floatOr("alpha", 1e-4F) / static_cast<float>(size);
    call.set(withOperand(x, call.builder.normalize(x.operand, size / 2, call.node.floatOr("bias", 1), alpha,
                                                   call.node.floatOr("beta", 0.75F))));
}

} // namespace

Operators normalizationOperators() {
    return {
        {"BatchNormalization", lowerBatchNormalization, QT_TRANSLATE_NOOP("opscope::Text", "Not in training mode.")},
        {"GroupNormalization", lowerGroupNormalization},
        {"InstanceNormalization", lowerInstanceNormalization},
        {"LRN", lowerLrn, QT_TRANSLATE_NOOP("opscope::Text", "Odd `size`.")},
        {"LayerNormalization", lowerLayerNormalization},
        {"LpNormalization", lowerLpNormalization},
        {"MeanVarianceNormalization", lowerMeanVarianceNormalization},
    };
}

} // namespace opscope::convert
