// Conv and ConvTranspose.
#include "formats/daq/lowering/arithmetic.h"
#include "formats/daq/lowering/arrange.h"
#include "formats/daq/lowering/movement.h"
#include "formats/daq/lowering/operators.h"
#include "formats/daq/lowering/window.h"

#include <numeric>

namespace opscope::convert {
namespace {

constexpr int64_t maxPhases = 4096;

View weightOf(const LoweringContext& call) {
    const View weight = call.input(1);
    if (weight.rank() != call.input(0).rank())
        throw Refusal("weights-do-not-fit", fill(Text::tr("Its weights of shape %1 do not fit an input of shape %2."),
                                                 weight.dims, call.input(0).dims));
    return asImage(weight);
}

void setWithBias(LoweringContext& call, View image) {
    if (call.has(2))
        image = image + reshape(call.input(2), {image.dims[1], 1, 1});
    call.set(fromImage(std::move(image), call.input(0).rank()));
}

void lowerConv(LoweringContext& call) {
    const View image = asImage(call.input(0));
    const View weight = weightOf(call);
    setWithBias(call, convolve(image, weight, call.node.intOr("group", 1), windowsOf(call, readWindow(call))));
}

/// The outputs `phase`, `phase + stride` and so on are a plain convolution with some of the taps, reversed.
struct Phase {
    Range taps = {.count = 0};
    SweptAxis window;
};

Phase transposedPhase(const SweptAxis& whole, int64_t phase) {
    const int64_t common = std::gcd(whole.stride, whole.dilation);
    const int64_t tapStep = whole.stride / common;
    Phase result;
    result.window = {.size = whole.size,
                     .count = (whole.count + whole.stride - 1) / whole.stride,
                     .dilation = whole.dilation / common};
    for (int64_t tap = whole.kernel - 1; tap >= 0 && tap >= whole.kernel - tapStep; --tap) {
        const int64_t reach = tap * whole.dilation - phase - whole.padBefore;
        if (reach % whole.stride == 0) {
            result.taps = {tap, tap / tapStep + 1, -tapStep};
            result.window.kernel = result.taps.count;
            result.window.padBefore = reach / whole.stride;
        }
    }
    return result;
}

/// From ConvTranspose's [C, M / groups, kH, kW] to Conv's [M, C / groups, kH, kW].
View swapInputsAndOutputs(const View& weight, int64_t groups) {
    const Dims& dims = weight.dims;
    if (groups < 1 || dims[0] % groups != 0)
        throw Refusal(
            "weights-do-not-fit-groups",
            fill(Text::tr("Its weights of shape %1 do not fit %2 channels in %3 groups."), dims, dims[0], groups));
    const View grouped = reshape(weight, {groups, dims[0] / groups, dims[1], dims[2], dims[3]});
    return reshape(transpose(grouped, {0, 2, 1, 3, 4}), {groups * dims[1], dims[0] / groups, dims[2], dims[3]});
}

void lowerConvTranspose(LoweringContext& call) {
    View image = asImage(call.input(0));
    const int64_t groups = call.node.intOr("group", 1);
    const View weight = swapInputsAndOutputs(weightOf(call), groups);
    const auto [down, across] = windowsOf(call, readWindow(call));
    if (down.stride * across.stride > maxPhases)
        refuseSetting("strides", toText(Dims{down.stride, across.stride}),
                      fill(Text::tr("each of their %1 phases takes layers of its own, and the limit is %2."),
                           down.stride * across.stride, maxPhases),
                      cutRemedy());

    moveToImage(image);
    const Dims part = {image.dims[0], weight.dims[0], transposedPhase(down, 0).window.count,
                       transposedPhase(across, 0).window.count};
    std::vector<OperandId> phases;
    for (int64_t index = 0; index < down.stride * across.stride; ++index) {
        const Phase y = transposedPhase(down, index / across.stride);
        const Phase x = transposedPhase(across, index % across.stride);
        const View result =
            y.taps.count == 0 || x.taps.count == 0
                ? constantView(call.builder, Tensor::splat(0.0F, part))
                : convolve(image, takeRange(takeRange(weight, 2, y.taps), 3, x.taps), groups, {y.window, x.window});
        phases.push_back(store(result, imageLayout(part)));
    }
    const OperandId whole = phases.size() == 1
                                ? phases[0]
                                : call.builder.batchToSpace(call.builder.concat(phases, 0), down.stride, across.stride);
    const Dims dims = {part[0], part[1], part[2] * down.stride, part[3] * across.stride};
    const View result = storedView(call.builder, whole, dims, imageLayout(dims));
    setWithBias(call, takeRange(takeRange(result, 2, {0, down.count}), 3, {0, across.count}));
}

} // namespace

Operators convolutionOperators() {
    return {
        {"Conv", lowerConv,
         QT_TRANSLATE_NOOP("opscope::Text",
                           "One or two spatial axes. Large dilations and many groups need API level 28.")},
        {"ConvTranspose", lowerConvTranspose,
         QT_TRANSLATE_NOOP("opscope::Text", "One or two spatial axes. Strides need API level 28.")},
    };
}

} // namespace opscope::convert
