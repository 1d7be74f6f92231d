#include "quantize/calibration/observations.h"

#include "edit/editing.h"
#include "ir/traversal.h"
#include "ops/node_view.h"
#include "quantize/calibration/model_runner.h"
#include "quantize/calibration/parallel.h"

#include <algorithm>
#include <future>

namespace opscope::quantize {
namespace {

/// Every eighth sample, and no more than eight, evenly spread.
std::vector<HeldOutSample> heldOutOf(size_t samples) {
    constexpr size_t most = 8;
    const size_t count = std::min(most, (samples + most - 1) / most);
    std::vector<HeldOutSample> result;
    result.reserve(count);
    for (size_t index = 0; index < count; ++index)
        result.push_back({(2 * index + 1) * samples / (2 * count)});
    return result;
}

std::vector<ValueId> probesOf(const Graph& graph, const Plan& plan, const std::vector<ValueLimits>& limits) {
    std::vector<ValueId> results(graph.nodes.size(), noId); // By leader, the result of its last follower.
    std::vector<ValueId> choices;
    for (size_t id = 0; id < graph.nodes.size(); ++id) {
        const Node& node = graph.nodes[id];
        results[plan.nodes[id].leader == noId ? id : plan.nodes[id].leader] = node.output(0);
        if (rewrite::isOneOf(node, {"ArgMax", "ArgMin", "NonMaxSuppression", "NonZero", "TopK"}))
            std::ranges::remove_copy(node.outputs, std::back_inserter(choices), noId);
    }
    std::vector<ValueId> probes;
    for (const Layer& layer : plan.layers) {
        if (limits[results[layer.node]].isAnswer)
            probes.push_back(results[layer.node]);
    }
    const std::vector<bool> isChosen = nodesFedBy(graph, choices);
    for (const ValueId output : graph.outputs) {
        const Value& value = graph.values[output];
        if (value.type.element == ElementType::Float32 && value.producer != noId && !isChosen[value.producer] &&
            std::ranges::count(choices, output) + std::ranges::count(probes, output) == 0)
            probes.push_back(output);
    }
    return probes;
}

bool hasNaN(const Tensor& tensor) {
    return isFloating(tensor.type()) && std::ranges::any_of(tensor.floats(), [](float x) { return std::isnan(x); });
}

class Observer {
public:
    Observer(const Model& prepared, const Plan& plan, const Samples& samples)
        : m_model(prepared), m_graph(prepared.main()), m_samples(samples), m_layersOf(m_graph.values.size()),
          m_result{.flow = ChannelFlow(m_graph, plan),
                   .limits = limitsOf(m_graph, plan),
                   .heldOut = heldOutOf(samples.count)} {
        m_result.values.resize(m_graph.values.size());
        m_result.probes = probesOf(m_graph, plan, m_result.limits);
        for (const Activation& activation : plan.activations)
            std::ranges::for_each(activation.values, [this](ValueId value) { watch(value); });
        const size_t heldOut = m_result.heldOut.size();
        for (const Layer& layer : plan.layers) {
            const ValueId input = m_graph.nodes[layer.node].input(0);
            watch(input);
            m_layersOf[input].push_back(m_result.layers.size());
            m_result.layers.emplace_back(m_graph, layer, std::max<size_t>(samples.count - heldOut, 1), heldOut);
        }
        std::ranges::for_each(m_result.probes, [this](ValueId value) { watch(value); });
    }

    Observations run(ModelRunner& runner) && {
        if (!m_watched.empty())
            runner.load(m_model, m_watched);
        auto heldOut = m_result.heldOut.begin();
        std::future<void> adding; // Of the sample before, while the worker runs this one.
        for (size_t index = 0; index < m_samples.count && !m_watched.empty(); ++index) {
            runner.setStage(Text::tr("Calibrating"), static_cast<double>(index) / static_cast<double>(m_samples.count));
            Tensors results = runner.run(checkedSample(index));
            Tensors probes = checkedProbes(results, index);
            const bool isHeldOut = heldOut != m_result.heldOut.end() && heldOut->index == index;
            if (isHeldOut)
                heldOut++->probes = std::move(probes);
            if (adding.valid())
                adding.get();
            adding = std::async(std::launch::async, [this, isHeldOut, all = std::move(results)]() mutable {
                forEachInParallel(all.size(),
                                  [&](size_t at) { add(m_watched[at], std::exchange(all[at], {}), isHeldOut); });
            });
        }
        if (adding.valid())
            adding.get();
        forEachInParallel(m_result.layers.size(), [this](size_t layer) { m_result.layers[layer].finish(); });
        return std::move(m_result);
    }

private:
    void watch(ValueId value) {
        if (!m_places.try_emplace(value, m_watched.size()).second)
            return;
        m_watched.push_back(value);
        const ValueLimits& limits = m_result.limits[value];
        m_result.values[value] =
            std::make_unique<ValueStatistics>(m_result.flow.values[value], confined(limits.possible, limits.useful));
    }

    QString nameOf(size_t index) const { return m_samples.nameOf ? m_samples.nameOf(index) : toText(index); }

    Tensors checkedSample(size_t index) const {
        Tensors sample = m_samples.at(index);
        for (size_t input = 0; input < sample.size(); ++input) {
            if (hasNaN(sample[input]))
                throw Error(Text::tr("The sample `%1` has NaN in the input `%2`, so it cannot be used to calibrate."),
                            nameOf(index), m_graph.values[m_graph.inputs.at(input)].name);
        }
        return sample;
    }

    Tensors checkedProbes(const Tensors& results, size_t index) const {
        Tensors probes;
        for (const ValueId probe : m_result.probes) {
            probes.push_back(results[m_places.at(probe)]);
            if (hasNaN(probes.back()))
                throw Error(Text::tr("On the sample `%1` the float model gives NaN in `%2`, so it cannot be calibrated "
                                     "with that sample."),
                            nameOf(index), m_graph.values[probe].name);
        }
        return probes;
    }

    void add(ValueId value, const Tensor& result, bool isHeldOut) {
        std::vector<float> elements = result.floats();
        const Dims& dims = result.dims();
        for (const size_t layer : m_layersOf[value]) {
            if (isHeldOut)
                m_result.layers[layer].holdOut(elements, dims);
            if (!isHeldOut || m_samples.count == 1)
                m_result.layers[layer].add(elements, dims);
        }
        if (const NodeId softmax = m_result.limits[value].softmax; softmax != noId && !dims.empty()) {
            const Node& node = m_graph.nodes[softmax];
            const int64_t axis = checkedAxis(node.intOr("axis", node.opset < 13 ? 1 : -1), std::ssize(dims));
            m_result.values[value]->addSoftmaxRows(elements, elementCount(Dims(dims.begin() + axis, dims.end())));
        }
        m_result.values[value]->add(elements, dims);
    }

    const Model& m_model;
    const Graph& m_graph;
    const Samples& m_samples;
    std::vector<std::vector<size_t>> m_layersOf; ///< By value, those that read it.
    std::vector<ValueId> m_watched;
    std::map<ValueId, size_t> m_places; ///< In m_watched.
    Observations m_result;
};

} // namespace

Observations observe(const Model& prepared, const Plan& plan, const Samples& samples, ModelRunner& runner) {
    return Observer(prepared, plan, samples).run(runner);
}

} // namespace opscope::quantize
