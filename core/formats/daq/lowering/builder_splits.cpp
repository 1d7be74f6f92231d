// The builder's forms of the layers that NNAPI's CPU kernels cannot run whole (rules K1, K4 and K5).
#include "formats/daq/lowering/builder.h"
#include "formats/daq/rules.h"
#include "ir/tensor_moves.h"

#include <algorithm>
#include <utility>

namespace opscope::convert {
namespace {

/// How many layers back the channels of an operand are computed in parts, where there are no slices.
constexpr int deepestRecomputation = 12;
/// Failing that, channels are selected by a convolution, whose weights grow with the square of their number.
constexpr int64_t maxSelectedChannels = 4096;

/// Whether each channel of the result comes from the same channel of each input.
bool goesByChannel(const daq::Layer& layer, size_t rank) {
    using enum LayerType;
    constexpr std::array types = {Add, Sub, Mul, Prelu, Relu, Logistic, Tanh, Floor, AveragePool2d, MaxPool2d};
    return std::ranges::find(types, layer.type) != types.end() ||
           (layer.type == DepthwiseConv2d && layer.depthMultiplier == 1) ||
           (layer.type == Concatenation && std::cmp_less(layer.axis + 1, rank));
}

} // namespace

OperandId DaqProgramBuilder::constantPart(OperandId x, int axis, Range range) {
    const Tensor data = *m_draft.operands[x].data;
    Dims dims = data.dims();
    const int own = axis - (4 - rank(x));
    dims[own] = range.count;
    const std::optional<Tensor> repeated = data.splatValue();
    return constant(repeated ? Tensor::splat(*repeated, dims) : sliced(data, own, range.start, range.count));
}

bool DaqProgramBuilder::canRecompute(OperandId x, int depth) const {
    if (m_draft.operands[x].data || shape(x)[3] == 1)
        return true;
    const int index = x < std::ssize(m_producers) ? m_producers[x] : noId;
    if (index == noId || depth == deepestRecomputation)
        return false;
    const daq::Layer& layer = m_draft.layers[index];
    if (layer.type == LayerType::Conv2d)
        return m_draft.operands[layer.inputs[1]].data.has_value();
    return goesByChannel(layer, rank(x)) &&
           std::ranges::count_if(layer.inputs, [&](OperandId input) { return !m_draft.operands[input].data; }) <= 2 &&
           std::ranges::all_of(layer.inputs, [&](OperandId input) { return canRecompute(input, depth + 1); });
}

OperandId DaqProgramBuilder::recomputeChannels(OperandId x, Range range) {
    if (shape(x)[3] == 1)
        return x;
    const Key key = {x, range.start, range.count};
    if (const auto found = m_channelParts.find(key); found != m_channelParts.end())
        return found->second;
    if (m_draft.operands[x].data)
        return m_channelParts[key] = constantPart(x, 3, range);

    daq::Layer layer = m_draft.layers[m_producers[x]];
    if (layer.type == LayerType::Conv2d) {
        layer.inputs = {layer.inputs[0], constantPart(layer.inputs[1], 0, range),
                        constantPart(layer.inputs[2], 3, range)};
    } else {
        for (OperandId& input : layer.inputs)
            input = recomputeChannels(input, range);
    }
    Dims dims = m_draft.operands[x].shape;
    dims.back() = range.count;
    const OperandId part = addLayer(std::move(layer), std::move(dims));
    m_draft.layers.back().owner = m_draft.layers[m_producers[x]].owner;
    return m_channelParts[key] = part;
}

OperandId DaqProgramBuilder::channelsOf(OperandId x, Range range) {
    if (m_draft.operands[x].data || (!canSlice() && canRecompute(x, 0)))
        return recomputeChannels(x, range);
    const int64_t channels = shape(x)[3];
    if (canSlice() || channels > maxSelectedChannels)
        return slice(x, 3, range);
    noteZeroWeights();
    const auto [selector, isNew] = m_channelParts.try_emplace({noId, range.start, range.count, channels});
    if (isNew)
        selector->second = constant(Tensor::deferredFloats({range.count, 1, 1, channels}, [=](std::span<float> into) {
            std::ranges::fill(into, 0.0F);
            for (int64_t row = 0; row < range.count; ++row)
                into[row * channels + range.start + row] = 1;
        }));
    return convolve(x, selector->second, {}, {});
}

OperandId DaqProgramBuilder::convolveInParts(OperandId image, OperandId weight, daq::WindowAxis y, daq::WindowAxis x,
                                             int64_t maxInputs) {
    const int64_t inputs = shape(image)[3];
    const int64_t multiplier = shape(weight)[3] / inputs;
    const int64_t count = (inputs + maxInputs - 1) / maxInputs;
    image = withRank(image, 4);
    std::vector<OperandId> parts;
    for (int64_t part = 0; part < count; ++part) {
        const int64_t start = inputs * part / count;
        const int64_t size = inputs * (part + 1) / count - start;
        const OperandId channels = channelsOf(image, {start, size});
        parts.push_back(convolveDepthwise(channels, channelsOf(weight, {start * multiplier, size * multiplier}), y, x));
    }
    return concat(std::move(parts), 3);
}

OperandId DaqProgramBuilder::withZerosAfter(OperandId x, int axis, int64_t count) {
    Dims dims = m_draft.operands[x].shape;
    const int own = axis - (4 - rank(x));
    dims[own] = count;
    if (const std::optional<Tensor> data = m_draft.operands[x].data)
        return constant(concatenated({*data, Tensor::splat(0.0F, dims)}, own));
    return concat({x, filled(0, dims)}, axis);
}

bool DaqProgramBuilder::needsSlicingInParts(Range range, int64_t size) {
    if (range == Range{0, size})
        return false;
    const int64_t step = range.count == 1 ? 1 : range.step;
    // Going backwards, positions are counted from the back.
    return (step > 0 ? range.start : size - range.start) + range.count * std::abs(step) > daq::largestKernelSetting &&
           !(step == 1 && range.start + range.count == size && range.start <= daq::largestKernelSetting);
}

OperandId DaqProgramBuilder::sliceInParts(OperandId x, int axis, Range range) {
    // Half the limit leaves room for the end of a part, which lies up to a step past its last position.
    constexpr int64_t span = daq::largestKernelSetting / 2;
    const int64_t step = std::abs(range.step);
    const int64_t first = range.step > 0 ? range.start : range.start + (range.count - 1) * range.step;
    std::vector<OperandId> parts;
    // Only an open end reaches further than 16 bits, so the front of the axis is cut off again and again.
    int64_t cut = 0;
    for (int64_t done = 0; done < range.count;) {
        const int64_t position = first + done * step;
        for (; position - cut >= span; cut += span)
            x = slice(x, axis, {span, shape(x)[axis] - span});
        const int64_t count = std::min((span - 1 - (position - cut)) / step + 1, range.count - done);
        const OperandId part = slice(x, axis, {position - cut, count, step});
        parts.push_back(range.step > 0 || count == 1 ? part : slice(part, axis, {count - 1, count, -1}));
        done += count;
    }
    if (range.step < 0)
        std::ranges::reverse(parts);
    return concat(std::move(parts), axis);
}

} // namespace opscope::convert
