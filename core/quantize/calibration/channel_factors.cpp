#include "quantize/calibration/channel_factors.h"

#include "ir/name_pool.h"
#include "ir/traversal.h"
#include "quantize/calibration/layer_shape.h"
#include "run/compare/equalized.h"

#include <algorithm>
#include <numeric>

namespace opscope::quantize {
namespace {

/// Disjoint sets of all known channels. The first member stands for the fixed ones, and is always its set's root.
class ChannelSets {
public:
    explicit ChannelSets(const ChannelFlow& flow) : m_flow(flow) {
        size_t count = 1;
        for (const Channels& channels : flow.values)
            m_starts.push_back(std::exchange(count, count + (channels.areKnown() ? channels.count : 0)));
        m_parents.resize(count);
        std::iota(m_parents.begin(), m_parents.end(), 0);
    }

    size_t size() const { return m_parents.size(); }
    int64_t channelsOf(ValueId value) const {
        return value != noId && m_flow.values[value].areKnown() ? m_flow.values[value].count : 0;
    }

    size_t rootOf(ValueId value, int64_t channel) {
        size_t member = m_starts[value] + channel;
        while (m_parents[member] != member)
            member = m_parents[member] = m_parents[m_parents[member]];
        return member;
    }

    void fix(ValueId value) {
        for (int64_t channel = 0; channel < channelsOf(value); ++channel)
            m_parents[rootOf(value, channel)] = 0;
    }

    void join(ValueId from, ValueId to, int64_t offset) {
        for (int64_t channel = 0; channel < channelsOf(from); ++channel) {
            const size_t first = rootOf(from, channel);
            const size_t second = rootOf(to, channel + offset);
            m_parents[std::max(first, second)] = std::min(first, second);
        }
    }

private:
    const ChannelFlow& m_flow;
    std::vector<size_t> m_starts;
    std::vector<size_t> m_parents;
};

void constrainByNode(const Node& node, const std::vector<ChannelLink>& links, ChannelSets& sets) {
    for (size_t place = 0; place < node.inputs.size(); ++place) {
        const auto link = std::ranges::find(links, place, &ChannelLink::place);
        if (link != links.end() && link->keepsFactors)
            sets.join(node.input(place), node.output(0), link->offset);
        else
            sets.fix(node.input(place));
    }
    if (std::ranges::none_of(links, &ChannelLink::keepsFactors))
        sets.fix(node.output(0));
    for (const ValueId captured : node.captures)
        sets.fix(captured);
}

bool isAllZeros(const Tensor& tensor) {
    return std::ranges::all_of(tensor.floats(), [](float element) { return element == 0; });
}

void constrainByLayers(const Graph& graph, const Plan& plan, const ChannelFlow& flow, ChannelSets& sets) {
    const std::vector<std::vector<NodeId>> readers = readersOf(graph);
    const auto isShared = [&](ValueId constant) {
        return readers[constant].size() > 1 || std::ranges::count(graph.outputs, constant) > 0;
    };
    for (const Layer& layer : plan.layers) {
        const Node& node = graph.nodes[layer.node];
        if (isShared(layer.weights) || !flow.feeds(graph, layer))
            sets.fix(node.input(0));
        if (isShared(layer.weights) ||
            (layer.bias != noId && isShared(layer.bias) && !isAllZeros(*graph.values[layer.bias].constant)))
            sets.fix(node.output(0));
    }
}

Tensor scaledWeights(const Tensor& weights, const LayerShape& shape, const std::vector<float>& inputFactors,
                     const std::vector<float>& outputFactors) {
    return Tensor::deferredFloats(weights.dims(), [=](std::span<float> into) {
        std::vector<float> rows = shape.toRows(weights.floats());
        float* weight = rows.data();
        for (int64_t row = 0; row < shape.rows(); ++row) {
            const int64_t first = shape.firstInput(row);
            for (int64_t input = 0; input < shape.inputs; ++input) {
                const float factor = factorAt(outputFactors, row) / factorAt(inputFactors, first + input);
                for (int64_t tap = 0; tap < shape.taps; ++tap)
                    *weight++ *= factor;
            }
        }
        std::ranges::copy(shape.fromRows(std::move(rows)), into.begin());
    });
}

} // namespace

FactorClasses::FactorClasses(const Graph& graph, const Plan& plan, const ChannelFlow& flow)
    : values(graph.values.size()) {
    ChannelSets sets(flow);
    for (size_t id = 0; id < graph.nodes.size(); ++id) {
        if (plan.nodes[id].layer == noId)
            constrainByNode(graph.nodes[id], flow.links[id], sets);
    }
    constrainByLayers(graph, plan, flow, sets);
    for (const ValueId output : graph.outputs)
        sets.fix(output);
    for (const Activation& activation : plan.activations) {
        if (activation.fixed)
            std::ranges::for_each(activation.values, [&](ValueId value) { sets.fix(value); });
    }

    std::vector<int32_t> classOfRoot(sets.size(), fixed);
    for (ValueId value = 0; value < std::ssize(values); ++value) {
        for (int64_t channel = 0; channel < sets.channelsOf(value); ++channel) {
            const size_t root = sets.rootOf(value, channel);
            if (root == 0)
                continue;
            if (classOfRoot[root] == fixed)
                classOfRoot[root] = count++;
            values[value].resize(sets.channelsOf(value), fixed);
            values[value][channel] = classOfRoot[root];
        }
    }
}

std::vector<ScaledValue> applyFactors(Model& prepared, const Plan& plan, const ChannelFlow& flow,
                                      const ChannelFactors& factors) {
    Graph& graph = prepared.main();
    for (const Layer& layer : plan.layers) {
        const std::vector<float>& before = factors[graph.nodes[layer.node].input(0)];
        const std::vector<float>& after = factors[graph.nodes[layer.node].output(0)];
        std::optional<Tensor>& weights = graph.values[layer.weights].constant;
        if (!before.empty() || !after.empty())
            weights = scaledWeights(*weights, LayerShape(graph, layer), before, after);
        if (!after.empty() && layer.bias != noId) {
            std::optional<Tensor>& bias = graph.values[layer.bias].constant;
            std::vector<float> elements = bias->floats();
            std::ranges::transform(elements, after, elements.begin(), std::multiplies());
            bias = Tensor::fromFloats(bias->dims(), elements);
        }
    }
    NamePool names;
    names.takeValueNames(prepared);
    std::vector<ScaledValue> scaled;
    for (ValueId value = 0; value < std::ssize(factors); ++value) {
        if (factors[value].empty())
            continue;
        std::string& name = graph.values[value].name;
        scaled.push_back({value, name, flow.values[value].axis, factors[value]});
        name = names.make(name.append(compare::equalizedMark));
    }
    return scaled;
}

} // namespace opscope::quantize
