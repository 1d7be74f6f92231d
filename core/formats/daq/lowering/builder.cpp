#include "formats/daq/lowering/builder.h"

#include "formats/daq/rules.h"
#include "ir/tensor_moves.h"

#include <algorithm>
#include <bit>

namespace opscope::convert {
namespace {

constexpr int64_t maxCopiesAtOnce = 32;
/// A larger block of zeros is put together from rows when the model runs, not stored in the file.
constexpr int64_t maxStoredZeros = 16384;

Dims lastAxes(const Dims& dims, int rank) {
    return {dims.end() - rank, dims.end()};
}

void append(std::vector<int64_t>& key, const Dims& numbers) {
    key.push_back(std::ssize(numbers));
    key.insert(key.end(), numbers.begin(), numbers.end());
}

int64_t sweptSize(int64_t size, const daq::WindowAxis& window) {
    return (size + window.padBefore + window.padAfter - window.kernel) / window.stride + 1;
}

} // namespace

void requireSize(const Dims& dims) {
    if (elementCount(dims) > 0 && !daq::fitsRuntime(dims)) // T4; an empty tensor has a reason of its own.
        throw Refusal("tensor-too-large",
                      fill(Text::tr("It needs a tensor of shape %1; daq's have fewer than 2^29 elements."), dims),
                      {Text::tr("Give the model a smaller input (%1)."), {Means::Shape}});
}

void DaqProgramBuilder::beginNode(NodeId node, Hazards hazards) {
    m_owner = node;
    m_hazards = hazards;
    m_hasRounded = false;
    m_approximation = {};
    m_missingLayer.reset();
}

void DaqProgramBuilder::noteZeroWeights() {
    if (m_hazards.infinity == InfinitySource::Model && !m_quantized)
        approximate({"infinity-spreads",
                     Text::tr("Zeros in the weights stand in for moving its elements, so an infinite element, such as "
                              "the logarithm of 0, turns others into NaN.")});
}

void DaqProgramBuilder::spend(int64_t work) {
    m_work += work;
    if (m_work > maxWork)
        throw Refusal(
            "model-too-costly",
            Text::tr("Up to here the model takes too much work to convert: more than a million layers would."),
            cutRemedy(), Status::Unknown);
}

Dims DaqProgramBuilder::shape(OperandId x) const {
    Dims dims(4, 1);
    std::ranges::copy_backward(m_draft.operands[x].shape, dims.end());
    return dims;
}

int DaqProgramBuilder::lowestRank(OperandId x) const {
    const Dims dims = shape(x);
    return static_cast<int>(dims.end() -
                            std::find_if(dims.begin(), dims.end() - 1, [](int64_t size) { return size != 1; }));
}

OperandId DaqProgramBuilder::input(const Dims& dims, bool onlyOrderIsFixed) {
    requireSize(dims);
    const OperandId id = m_draft.addOperand({.shape = dims});
    m_freedoms.resize(id + 1);
    m_freedoms[id] = onlyOrderIsFixed ? Freedom::Shape : Freedom::None;
    return id;
}

void DaqProgramBuilder::fixShape(OperandId x) {
    if (freedomOf(x) != Freedom::None)
        m_freedoms[x] = Freedom::None;
}

void DaqProgramBuilder::fixSplits(OperandId x) {
    if (hasOpenShape(x))
        m_freedoms[x] = Freedom::Rank;
}

void DaqProgramBuilder::chooseShape(OperandId x, Dims dims) {
    m_draft.operands[x].shape = std::move(dims);
}

OperandId DaqProgramBuilder::constant(const Tensor& data, std::optional<QuantParams> quantization) {
    return constant(data, {data.count()}, {1}, data.dims(), quantization);
}

OperandId DaqProgramBuilder::constant(const Tensor& source, const Dims& sizes, const Dims& strides, Dims dims,
                                      std::optional<QuantParams> quantization) {
    requireSize(dims);
    const std::optional<Tensor> value = source.count() == 1 && source.isInMemory() ? source : source.splatValue();
    Key key = {quantization ? std::bit_cast<int32_t>(quantization->scale) : 0,
               quantization ? quantization->zeroPoint : 0};
    append(key, dims);
    if (value) {
        key.push_back(std::bit_cast<int32_t>(value->floats()[0]));
    } else {
        key.push_back(reinterpret_cast<intptr_t>(source.identity()));
        append(key, sizes);
        append(key, strides);
    }
    auto found = m_constants.find(key);
    if (found == m_constants.end()) {
        Tensor data =
            value ? Tensor::splat(*value, std::move(dims)) : strided(source, sizes, strides).reshaped(std::move(dims));
        found =
            m_constants.try_emplace(std::move(key), m_draft.addConstant(std::move(data), quantization), source).first;
    }
    return found->second.first;
}

OperandId DaqProgramBuilder::filled(float value, const Dims& dims) {
    return constant(Tensor::splat(value, dims));
}

OperandId DaqProgramBuilder::zeros(const Dims& dims) {
    const auto axis = std::ranges::find_if(dims, [](int64_t size) { return size > 1; }) - dims.begin();
    if (elementCount(dims) <= maxStoredZeros || axis + 1 == std::ssize(dims))
        return filled(0, dims);
    Dims row = dims;
    row[axis] = 1;
    return repeat(zeros(row), static_cast<int>(axis + 4 - dims.size()), dims[axis]);
}

OperandId DaqProgramBuilder::withRank(OperandId x, int wanted) {
    if (rank(x) == wanted)
        return x;
    const Dims dims = lastAxes(shape(x), wanted);
    if (const daq::Operand operand = m_draft.operands[x]; operand.data)
        return constant(operand.data->reshaped(dims), operand.quantization);
    if (freedomOf(x) != Freedom::None) {
        chooseShape(x, dims);
        return x;
    }
    if (wanted < rank(x))
        return slice(x, wholeRanges(x), (1U << (4 - wanted)) - 1);
    // L3: a sum takes the shape of its operand of higher rank.
    return addLayerOnce({.type = LayerType::Add, .inputs = {zeros(dims), x}}, dims);
}

void DaqProgramBuilder::noteUse(LayerType type) {
    if (daq::minimumApi(type) > (m_missingLayer ? daq::minimumApi(*m_missingLayer) : m_api))
        m_missingLayer = type;
}

OperandId DaqProgramBuilder::addLayer(daq::Layer layer, Dims dims) {
    noteUse(layer.type);
    spend(layerWork);
    requireSize(dims);
    for (const OperandId input : layer.inputs)
        fixShape(input);
    const OperandId output = layer.output = m_draft.addOperand({.shape = std::move(dims)});
    m_producers.resize(output + 1, noId);
    m_producers[output] = static_cast<int>(m_draft.layers.size());
    layer.owner = m_owner;
    m_draft.layers.push_back(std::move(layer));
    return output;
}

OperandId DaqProgramBuilder::addLayerOnce(daq::Layer layer, Dims dims) {
    noteUse(layer.type);
    spend(keptNumberWork * std::ssize(layer.inputs));
    Key key = {static_cast<int64_t>(layer.type), layer.axis, layer.shrinkMask};
    append(key, {layer.inputs.begin(), layer.inputs.end()});
    for (const Dims* numbers : {&layer.starts, &layer.ends, &layer.strides, &layer.blockSizes})
        append(key, *numbers);
    auto found = m_layers.find(key);
    if (found == m_layers.end())
        found = m_layers.emplace(std::move(key), addLayer(std::move(layer), std::move(dims))).first;
    return found->second;
}

OperandId DaqProgramBuilder::unary(LayerType type, OperandId x) {
    return addLayer({.type = type, .inputs = {x}}, m_draft.operands[x].shape);
}

OperandId DaqProgramBuilder::clamp(OperandId x, FuseCode code) {
    if (code == FuseCode::Relu)
        return unary(LayerType::Relu, x);
    const OperandId zero = filled(0, {1});
    return addLayer({.type = LayerType::Add, .inputs = {x, zero}, .fuse = code}, m_draft.operands[x].shape);
}

OperandId DaqProgramBuilder::binary(LayerType type, OperandId first, OperandId second) {
    // Constants go at their lowest rank, so that they never decide the declared shape.
    for (OperandId* side : {&first, &second}) {
        if (m_draft.operands[*side].data)
            *side = withRank(*side, lowestRank(*side));
    }
    // L3: the runtime declares the shape of the operand of higher rank, or of the first. That must be the result's.
    const Dims result = *broadcastDims(shape(first), shape(second));
    const bool firstDecides = type == LayerType::Pow || type == LayerType::Prelu;
    if (shape(first) != result && (firstDecides || shape(second) != result)) {
        for (int axis = 3; axis >= 0; --axis)
            first = repeat(first, axis, result[axis] / shape(first)[axis]);
    }
    const int resultRank = std::max(rank(first), rank(second));
    if (shape(first) == result) {
        if (firstDecides || shape(second) != result)
            first = withRank(first, resultRank);
    } else if (rank(first) >= rank(second)) {
        if (type == LayerType::Sub)
            return binary(LayerType::Add, binary(LayerType::Mul, second, filled(-1, {1})), first);
        return binary(type, second, first);
    }
    return addLayer({.type = type, .inputs = {first, second}}, lastAxes(result, resultRank));
}

OperandId DaqProgramBuilder::softmax(OperandId x) {
    if (m_api < 29) // L2
        x = withRank(x, rank(x) <= 2 ? 2 : 4);
    return unary(LayerType::Softmax, x);
}

OperandId DaqProgramBuilder::normalize(OperandId x, int64_t radius, float bias, float alpha, float beta) {
    if (m_api < 29) // L2
        x = withRank(x, 4);
    return addLayer({.type = LayerType::LocalResponseNormalization,
                     .inputs = {x},
                     .beta = beta,
                     .alpha = alpha,
                     .bias = bias,
                     .radius = radius},
                    m_draft.operands[x].shape);
}

OperandId DaqProgramBuilder::markRounding(OperandId x, QuantParams quantization) {
    const OperandId rounded = unary(roundingMark, x);
    m_draft.operands[rounded].quantization = quantization;
    return rounded;
}

OperandId DaqProgramBuilder::sweep(daq::Layer layer, int64_t channels) {
    for (OperandId& input : layer.inputs)
        input = withRank(input, 4);
    if (hasWeights(layer.type)) // L6, and G3: a bias of our own keeps the runtime from naming one.
        layer.inputs.push_back(filled(0, {channels}));
    const Dims image = shape(layer.inputs[0]);
    Dims result = {image[0], sweptSize(image[1], layer.y), sweptSize(image[2], layer.x), channels};
    return addLayer(std::move(layer), std::move(result));
}

OperandId DaqProgramBuilder::convolve(OperandId image, OperandId weight, daq::WindowAxis y, daq::WindowAxis x) {
    return sweep({.type = LayerType::Conv2d, .inputs = {image, weight}, .y = y, .x = x}, shape(weight)[0]);
}

OperandId DaqProgramBuilder::convolveDepthwise(OperandId image, OperandId weight, daq::WindowAxis y,
                                               daq::WindowAxis x) {
    const int64_t channels = shape(weight)[3];
    const int64_t multiplier = channels / shape(image)[3];
    // K1. A quantized file cannot join parts.
    if (const int64_t most = daq::maxDepthwiseChannels(false, m_api);
        channels > most && multiplier <= most && !m_quantized)
        return convolveInParts(image, weight, y, x, most / multiplier);
    return sweep(
        {.type = LayerType::DepthwiseConv2d, .inputs = {image, weight}, .y = y, .x = x, .depthMultiplier = multiplier},
        channels);
}

OperandId DaqProgramBuilder::pool(LayerType type, OperandId image, daq::WindowAxis y, daq::WindowAxis x) {
    return sweep({.type = type, .inputs = {image}, .y = y, .x = x}, shape(image)[3]);
}

OperandId DaqProgramBuilder::fullyConnected(OperandId x, OperandId weight) {
    x = withRank(x, std::max(rank(x), 2));
    weight = withRank(weight, 2);
    // K4: with columns of zeros, the input is no longer square.
    if (const int64_t columns = shape(weight)[3];
        !m_quantized && daq::dropsRows(m_draft.operands[x].shape[0], columns, m_api)) {
        weight = withZerosAfter(weight, 3, columns / m_draft.operands[x].shape[1]);
        x = withZerosAfter(x, 5 - rank(x), 1);
    }
    const int64_t units = shape(weight)[2];
    const OperandId bias = filled(0, {units});
    return addLayer({.type = LayerType::FullyConnected, .inputs = {x, weight, bias}},
                    {m_draft.operands[x].shape[0], units});
}

std::array<Range, 4> DaqProgramBuilder::wholeRanges(OperandId x) const {
    const Dims dims = shape(x);
    return {Range{0, dims[0]}, Range{0, dims[1]}, Range{0, dims[2]}, Range{0, dims[3]}};
}

OperandId DaqProgramBuilder::slice(OperandId x, std::array<Range, 4> ranges, unsigned dropped) {
    for (int axis = 0; axis < 4; ++axis) {
        if (needsSlicingInParts(ranges[axis], shape(x)[axis])) { // K5
            x = sliceInParts(x, axis, ranges[axis]);
            ranges[axis] = {0, ranges[axis].count};
        }
    }
    const int missing = 4 - rank(x);
    const Dims dims = shape(x);
    daq::Layer layer{.type = LayerType::StridedSlice, .inputs = {x}, .shrinkMask = dropped >> missing};
    if (layer.shrinkMask == 0 && ranges == wholeRanges(x))
        return x;
    Dims result;
    for (int axis = missing; axis < 4; ++axis) {
        // L9: the runtime and NNAPI agree when end = start + count * stride, counted from the back if going backwards.
        const Range& range = ranges[axis];
        const int64_t step = range.count == 1 ? 1 : range.step;
        const int64_t start = step > 0 ? range.start : range.start - dims[axis];
        layer.starts.push_back(start);
        layer.ends.push_back(start + range.count * step);
        layer.strides.push_back(step);
        if (layer.ends.back() > daq::largestKernelSetting) // K5: it is the end of the axis.
            layer.endMask |= 1 << (axis - missing);
        if ((dropped >> axis & 1) == 0)
            result.push_back(range.count);
    }
    return addLayerOnce(std::move(layer), std::move(result));
}

OperandId DaqProgramBuilder::slice(OperandId x, int axis, Range range) {
    std::array<Range, 4> ranges = wholeRanges(x);
    ranges[axis] = range;
    return slice(x, ranges);
}

OperandId DaqProgramBuilder::dropAxis(OperandId x, int axis) {
    return slice(x, wholeRanges(x), 1U << axis);
}

OperandId DaqProgramBuilder::concat(std::vector<OperandId> parts, int axis) {
    if (parts.size() == 1)
        return parts[0];
    int common = 4 - axis;
    Dims result = shape(parts[0]);
    result[axis] = 0;
    for (const OperandId part : parts) {
        if (!m_draft.operands[part].data)
            common = std::max(common, rank(part));
        common = std::max(common, lowestRank(part));
        result[axis] += shape(part)[axis];
    }
    // A block of zeros that raises a rank has to keep its own.
    if (std::ranges::all_of(parts, [&](OperandId part) { return m_draft.operands[part].data.has_value(); }))
        common = std::max(common, rank(parts[0]));
    for (OperandId& part : parts)
        part = withRank(part, common);
    return addLayerOnce({.type = LayerType::Concatenation, .inputs = std::move(parts), .axis = axis - (4 - common)},
                        lastAxes(result, common));
}

OperandId DaqProgramBuilder::repeat(OperandId x, int axis, int64_t times) {
    if (times <= maxCopiesAtOnce)
        return concat(std::vector(times, x), axis);
    const OperandId block = repeat(x, axis, times / maxCopiesAtOnce);
    std::vector parts(maxCopiesAtOnce, block);
    parts.insert(parts.end(), times % maxCopiesAtOnce, x);
    return concat(std::move(parts), axis);
}

OperandId DaqProgramBuilder::batchToSpace(OperandId x, int64_t blockHeight, int64_t blockWidth) {
    const Dims dims = shape(x);
    return addLayerOnce({.type = LayerType::BatchToSpace, .inputs = {x}, .blockSizes = {blockHeight, blockWidth}},
                        {dims[0] / (blockHeight * blockWidth), dims[1] * blockHeight, dims[2] * blockWidth, dims[3]});
}

} // namespace opscope::convert
