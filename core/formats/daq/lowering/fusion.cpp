// Merging layers of a draft into their neighbours. Operators emit the plain steps, and this makes the result lean.
#include "formats/daq/lowering/draft.h"
#include "ir/tensor_moves.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace opscope::convert {
namespace {

/// How many moving layers may lie between a layer and what is merged into it.
constexpr int deepestReach = 4;
/// Each fold wraps the recipes once more, and recipes run recursively.
constexpr int maxFoldsPerLayer = 16;

/// Makes the zeros that `join` puts around an image the convolution's own padding, if L4 allows that much.
bool absorbPadding(const UnfinishedProgram& draft, const daq::Layer& join, daq::Layer& convolution) {
    if (join.type != LayerType::Concatenation || (join.axis != 1 && join.axis != 2))
        return false;
    daq::WindowAxis& window = join.axis == 1 ? convolution.y : convolution.x;
    daq::WindowAxis wider = window;
    OperandId image = noId;
    for (const OperandId part : join.inputs) {
        if (draft.isZero(part))
            (image == noId ? wider.padBefore : wider.padAfter) += draft.operands[part].shape[join.axis];
        else if (std::exchange(image, part) != noId)
            return false;
    }
    if (image == noId || std::max(wider.padBefore, wider.padAfter) >= wider.kernel)
        return false;
    window = wider;
    convolution.inputs[0] = image;
    return true;
}

void absorbPaddings(UnfinishedProgram& draft) {
    const std::vector<int> producers = draft.producers();
    for (daq::Layer& layer : draft.layers) {
        if (!isConvolution(layer.type))
            continue;
        for (int before = producers[layer.inputs[0]];
             before != noId && absorbPadding(draft, draft.layers[before], layer);)
            before = producers[layer.inputs[0]];
    }
}

/// `data`, with element i combined with number `i / run` of `numbers`, which repeat.
template <typename Operation>
Tensor combined(const Tensor& data, const Tensor& numbers, int64_t run, Operation operation) {
    return Tensor::deferredFloats(data.dims(), [=](std::span<float> into) {
        data.read(0, {reinterpret_cast<char*>(into.data()), into.size_bytes()});
        const std::vector<float> values = numbers.floats();
        size_t next = 0;
        for (size_t start = 0; start < into.size(); start += run, next = next + 1 == values.size() ? 0 : next + 1) {
            for (float& element : into.subspan(start, run))
                element = operation(element, values[next]);
        }
    });
}

class Fuser {
public:
    explicit Fuser(UnfinishedProgram& draft)
        : m_draft(draft), m_producers(draft.producers()), m_readers(draft.readerCounts()), m_folds(draft.layers.size()),
          m_replacements(draft.operands.size()) {
        std::iota(m_replacements.begin(), m_replacements.end(), 0);
    }

    void run(const std::vector<Hazards>& hazards) {
        for (daq::Layer& layer : m_draft.layers) {
            for (OperandId& input : layer.inputs)
                input = m_replacements[input];
            const NodeId owner = layer.owner;
            if (const OperandId merged = merge(layer, owner == noId ? Hazards() : hazards[owner]); merged != noId) {
                m_replacements[layer.output] = merged;
                m_readers[merged] = m_readers[layer.output];
            }
        }
        for (OperandId& output : m_draft.outputs)
            output = m_replacements[output];
    }

private:
    /// A layer that computes a range of the channels of some later operand.
    struct Source {
        int layer = 0;
        int64_t firstChannel = 0;
    };

    const Dims& shapeOf(OperandId x) const { return m_draft.operands[x].shape; }

    /// Whether the layer only moves its inputs' elements, and leaves each in its channel or stacks the channels.
    bool keepsChannels(const daq::Layer& layer) const {
        if (layer.type == LayerType::StridedSlice)
            return layer.shrinkMask == 0 && layer.strides.back() == 1 &&
                   shapeOf(layer.output).back() == shapeOf(layer.inputs[0]).back();
        return layer.type == LayerType::Concatenation || layer.type == LayerType::BatchToSpace;
    }

    /// False unless all of `x` comes from layers that have no fuse code yet and whose results go nowhere else.
    bool findSources(OperandId x, int64_t firstChannel, int depth, std::vector<Source>& sources) const {
        if (m_producers[x] == noId || m_readers[x] != 1)
            return false;
        const daq::Layer& layer = m_draft.layers[m_producers[x]];
        if (traitsOf(layer.type).hasFuseCode) {
            sources.push_back({m_producers[x], firstChannel});
            return layer.fuse == FuseCode::None;
        }
        if (depth == deepestReach || !keepsChannels(layer))
            return false;
        const bool stacksChannels = layer.type == LayerType::Concatenation && layer.axis + 1 == std::ssize(shapeOf(x));
        for (const OperandId input : layer.inputs) {
            if (!findSources(input, firstChannel, depth + 1, sources))
                return false;
            firstChannel += stacksChannels ? shapeOf(input).back() : 0;
        }
        return true;
    }

    bool canFold(const Source& source, LayerType step) const {
        const daq::Layer& layer = m_draft.layers[source.layer];
        return hasWeights(layer.type) && m_folds[source.layer] < maxFoldsPerLayer &&
               (step == LayerType::Add || m_draft.operands[layer.inputs[1]].data);
    }

    void fold(const Source& source, LayerType step, Tensor numbers) {
        daq::Layer& layer = m_draft.layers[source.layer];
        const int64_t channels = shapeOf(layer.output).back();
        if (numbers.count() > channels)
            numbers = sliced(numbers.reshaped({numbers.count()}), 0, source.firstChannel, channels);
        const Tensor bias = *m_draft.operands[layer.inputs[2]].data;
        ++m_folds[source.layer];
        if (step == LayerType::Add) {
            layer.inputs[2] = m_draft.addConstant(combined(bias, numbers, 1, std::plus()));
            return;
        }
        const Tensor weight = *m_draft.operands[layer.inputs[1]].data;
        const int64_t run = layer.type == LayerType::DepthwiseConv2d ? 1 : weight.count() / channels;
        layer.inputs[1] = m_draft.addConstant(combined(weight, numbers, run, std::multiplies()));
        if (!m_draft.isZero(layer.inputs[2]))
            layer.inputs[2] = m_draft.addConstant(combined(bias, numbers, 1, std::multiplies()));
    }

    /// Merges the layer into those before it, and returns the operand that then holds its result; else noId.
    OperandId merge(const daq::Layer& layer, const Hazards& hazards) {
        const bool isRelu = layer.type == LayerType::Relu;
        if (!isRelu && layer.type != LayerType::Add && layer.type != LayerType::Mul)
            return noId;
        const bool constantIsFirst = m_draft.operands[layer.inputs.front()].data.has_value();
        const OperandId x = constantIsFirst ? layer.inputs.back() : layer.inputs.front();
        const OperandId other = constantIsFirst ? layer.inputs.front() : layer.inputs.back();
        const std::optional<Tensor> numbers = m_draft.operands[other].data;
        std::vector<Source> sources;
        if ((!isRelu && !numbers) || shapeOf(x) != shapeOf(layer.output) || !findSources(x, 0, 0, sources))
            return noId;

        if (!isRelu && !(layer.type == LayerType::Add && m_draft.isZero(other))) {
            const bool isPerChannel = numbers->count() == shapeOf(other).back();
            if (!isPerChannel || hazards.showsRounding || hazards.hasExtremeFactor ||
                !std::ranges::all_of(sources, [&](const Source& each) { return canFold(each, layer.type); }))
                return noId;
            for (const Source& source : sources)
                fold(source, layer.type, *numbers);
        }
        for (const Source& source : sources)
            m_draft.layers[source.layer].fuse = isRelu ? FuseCode::Relu : layer.fuse;
        return x;
    }

    UnfinishedProgram& m_draft;
    std::vector<int> m_producers;
    std::vector<int> m_readers;
    std::vector<int> m_folds; ///< By layer.
    std::vector<OperandId> m_replacements;
};

} // namespace

void fuseLayers(UnfinishedProgram& draft, const std::vector<Hazards>& hazards) {
    absorbPaddings(draft);
    draft.dropDeadLayers();
    Fuser(draft).run(hazards);
    draft.dropDeadLayers();
}

} // namespace opscope::convert
