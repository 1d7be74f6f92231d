// Convolution of views, with any groups and any sweep.
#include "formats/daq/lowering/arrange.h"
#include "formats/daq/lowering/movement.h"
#include "formats/daq/lowering/window.h"
#include "formats/mapped.h"
#include "ir/tensor_moves.h"

namespace opscope::convert {
namespace {

/// Without slices, zeros in the weights stand in for dilation and groups, up to this many times the arithmetic.
constexpr int64_t maxZeroFilling = 16;
constexpr int64_t maxGroups = 4096;

using Sweep = std::array<daq::WindowAxis, 2>;

void fillDilationWithZeros(View& weight, Windows& windows) {
    if (elementCount({windows[0].extent(), windows[1].extent()}) >
        maxZeroFilling * windows[0].kernel * windows[1].kernel)
        return;
    for (int64_t side = 0; side < 2; ++side) {
        SweptAxis& window = windows[side];
        const int64_t gap = window.dilation;
        if (window.isDilated())
            weight.builder->noteZeroWeights();
        weight = take(weight, side + 2,
                      listPositions(window.extent(), [gap](int64_t i) { return i % gap == 0 ? i / gap : outside; }));
        window.kernel = window.extent();
        window.dilation = 1;
    }
}

/// The weights of one group, with zeros where an output does not read an input.
View mergeGroups(const View& weight, int64_t groups) {
    const int64_t outputs = weight.dims[0] / groups;
    const int64_t inputs = weight.dims[1];
    weight.builder->noteZeroWeights();
    std::vector<Tensor> blocks;
    for (int64_t group = 0; group < groups; ++group) {
        const Positions own =
            listPositions(inputs * groups, [&](int64_t i) { return i / inputs == group ? i % inputs : outside; });
        blocks.push_back(picked(sliced(*weight.constant, 0, group * outputs, outputs), 1, own));
    }
    return withConstant(weight, concatenated(std::move(blocks), 0));
}

/// Pads, crops or spreads one axis of the image so that a plain sweep does.
daq::WindowAxis prepareAxis(View& image, int64_t axis, const SweptAxis& window) {
    if (const std::optional<daq::WindowAxis> native = nativeAxis(window))
        return *native;
    if (window.isDilated()) {
        image = take(image, axis, allTaps(window));
        return {window.kernel, window.kernel};
    }
    const int64_t span = (window.count - 1) * window.stride + window.kernel;
    image = take(image, axis, allTaps({.size = window.size, .count = span, .padBefore = window.padBefore}));
    return {window.kernel, window.stride};
}

/// The weights follow the order in which the channels lie.
View convolveDense(View image, const View& weight, const Sweep& sweep) {
    const Pieces channels = moveToImage(image)[3];
    Layout layout = imageLayout(weight.dims);
    layout[3] = channels;
    return imageResult(*image.builder,
                       image.builder->convolve(image.operand, store(weight, layout), sweep[0], sweep[1]), {});
}

/// The result's channels lie in the order of the image's.
View convolveDepthwise(View image, const View& weight, const Sweep& sweep) {
    const int64_t multiplier = weight.dims[0] / image.dims[1];
    Pieces channels = moveToImage(image)[3];
    for (Piece& piece : channels)
        piece.step *= multiplier;
    if (multiplier > 1)
        channels.push_back({1, multiplier, 1});
    Layout layout = {Pieces(), wholeAxis(weight.dims, 2), wholeAxis(weight.dims, 3), channels};
    for (Piece& piece : layout[3])
        piece.axis = 0;
    return imageResult(*image.builder,
                       image.builder->convolveDepthwise(image.operand, store(weight, layout), sweep[0], sweep[1]),
                       channels);
}

} // namespace

View convolve(View image, View weight, int64_t groups, Windows windows) {
    if (groups < 1 || weight.dims[0] % groups != 0 || image.dims[1] % groups != 0 ||
        image.dims[1] / groups != weight.dims[1])
        throw Refusal("weights-do-not-fit-groups",
                      fill(Text::tr("Its weights of shape %1 do not fit %2 channels in %3 groups."), weight.dims,
                           image.dims[1], groups));
    const bool isDepthwise = groups > 1 && weight.dims[1] == 1;
    if (!isDepthwise && groups > maxGroups)
        refuseSetting("group", toText(groups),
                      fill(Text::tr("each takes layers of its own, and the limit is %1."), maxGroups), cutRemedy());
    if (weight.constant && !image.builder->canSlice()) {
        fillDilationWithZeros(weight, windows);
        if (!isDepthwise && groups > 1 && groups <= maxZeroFilling)
            weight = mergeGroups(weight, std::exchange(groups, 1));
    }

    moveToImage(image);
    Sweep sweep;
    for (int64_t side = 0; side < 2; ++side)
        sweep[side] = prepareAxis(image, side + 2, windows[side]);
    if (isDepthwise)
        return convolveDepthwise(std::move(image), weight, sweep);
    if (groups == 1)
        return convolveDense(std::move(image), weight, sweep);

    arrange(image, {imageLayout(image.dims)});
    const int64_t inputs = weight.dims[1];
    const int64_t outputs = weight.dims[0] / groups;
    const auto ofGroup = [&](int64_t group) {
        return convolveDense(takeRange(image, 1, {group * inputs, inputs}),
                             takeRange(weight, 0, {group * outputs, outputs}), sweep);
    };
    return concat(mapped(axesFrom(0, groups), ofGroup), 1);
}

} // namespace opscope::convert
