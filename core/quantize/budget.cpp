#include "quantize/budget.h"

#include "edit/editing.h"
#include "ir/traversal.h"
#include "quantize/calibration/model_runner.h"
#include "quantize/choices.h"
#include "quantize/operators.h"
#include "quantize/qdq_builder.h"
#include "run/compare/deviation.h"

#include <queue>

namespace opscope::quantize {
namespace {

constexpr size_t probedSamples = 4;
constexpr int maxProbes = 80;
/// So many nodes are ranked by what each adds to those before it, and the rest by their own noise.
constexpr size_t maxRankedNodes = 256;
/// Up to so many raised nodes, each is tried in the low precision again.
constexpr size_t maxReconsidered = 12;

/// One rounding: the grid of an activation, or the weights of a layer. It is gone once all its nodes are raised.
struct NoiseSource {
    int32_t activation = noId;
    int32_t layer = noId;
    std::set<NodeId> nodes;
    double noise = 0; ///< What it alone adds to the outputs, as a share of their power.
};

/// In the order of the graph, without those that raising does not remove.
std::vector<NoiseSource> noiseSources(const Graph& graph, const Plan& plan, const Budget& budget) {
    std::vector<NoiseSource> sources;
    std::map<int32_t, size_t> places;
    for (NodeId id = 0; id < std::ssize(plan.nodes); ++id) {
        const NodeGrids& grids = plan.nodes[id];
        if (!grids.scheme || roleOf(graph, graph.nodes[id]) == Role::Moves)
            continue;
        const NodeId leader = grids.leader == noId ? id : grids.leader;
        if (grids.layer != noId && (!budget.higher || elementBits(budget.higher->weights.type) > 8))
            sources.push_back({.layer = grids.layer, .nodes = {id}});
        for (const std::vector<int32_t>* activations : {&grids.inputs, &grids.outputs}) {
            for (const int32_t activation : *activations) {
                if (activation != noId && places.try_emplace(activation, sources.size()).second)
                    sources.push_back({.activation = activation});
                if (activation != noId)
                    sources[places[activation]].nodes.insert(leader);
            }
        }
    }
    std::erase_if(sources, [&](const NoiseSource& source) {
        return std::ranges::any_of(source.nodes, [&](NodeId id) { return !budget.mayRaise[id]; });
    });
    return sources;
}

/// Runs the float model with only some roundings in it. Their noises add up, and unlike the gain from leaving one out
/// of the whole, this can be told from a few samples.
class NoiseProbe {
public:
    NoiseProbe(const Model& prepared, const Plan& plan, const Table& table, const Samples& samples,
               const Progress& progress)
        : m_prepared(prepared), m_plan(plan), m_table(table), m_readers(readersOf(prepared.main())),
          m_runner(progress) {
        m_runner.load(prepared, prepared.main().outputs);
        const size_t count = std::min(samples.count, probedSamples);
        for (size_t index = 0; index < count; ++index) {
            m_feeds.push_back(samples.at(index * samples.count / count));
            m_expected.push_back(m_runner.run(m_feeds.back()));
        }
    }

    /// Halves the noisiest run of sources until the probes are used up. Those of one run then share its noise.
    void measure(std::span<NoiseSource> sources) {
        using Run = std::tuple<double, size_t, size_t>;
        std::priority_queue<Run> runs;
        runs.emplace(1, 0, sources.size());
        for (int probes = 0; !runs.empty();) {
            const auto [noise, first, count] = runs.top();
            runs.pop();
            for (NoiseSource& source : sources.subspan(first, count))
                source.noise = noise / static_cast<double>(count);
            if (count < 2 || probes >= maxProbes)
                continue;
            m_runner.setStage(Text::tr("Finding the layers that cost most"), static_cast<double>(probes) / maxProbes);
            const size_t half = count / 2;
            runs.emplace(noiseOf(sources.subspan(first, half)), first, half);
            runs.emplace(noiseOf(sources.subspan(first + half, count - half)), first + half, count - half);
            probes += 2;
        }
    }

private:
    void addRounding(Graph& graph, QdqBuilder& builder, const NoiseSource& source) const {
        if (source.layer != noId) {
            const Layer& layer = m_plan.layers[source.layer];
            const ValueId weights = builder.dequantized(layer.weights, m_table.layers[source.layer].weights);
            graph.nodes[layer.node].inputs[1] = weights;
            return;
        }
        const ElementType type = m_plan.activations[source.activation].form.type;
        const QuantParams grid = m_table.activations[source.activation].grid;
        for (const ValueId value : m_plan.activations[source.activation].values) {
            if (graph.values[value].producer != noId) {
                builder.roundResult(value, type, grid);
                continue;
            }
            const ValueId rounded = builder.rounded(value, type, grid);
            for (const NodeId reader : m_readers[value])
                std::ranges::replace(graph.nodes[reader].inputs, value, rounded);
        }
    }

    double noiseOf(std::span<const NoiseSource> sources) {
        Model model = m_prepared;
        QdqBuilder builder(model);
        for (const NoiseSource& source : sources)
            addRounding(model.main(), builder, source);
        rewrite::sortGraphs(model);
        m_runner.load(std::move(model), m_prepared.main().outputs);
        std::vector<Deviation> deviations(m_prepared.main().outputs.size());
        for (size_t sample = 0; sample < m_feeds.size(); ++sample) {
            const Tensors results = m_runner.run(m_feeds[sample]);
            for (size_t output = 0; output < results.size(); ++output) {
                if (isFloating(results[output].type()))
                    deviations[output].add(deviationOf(m_expected[sample][output], results[output]));
            }
        }
        double noise = 0;
        for (const Deviation& deviation : deviations)
            noise += deviation.isBroken ? 1 : deviation.signal > 0 ? deviation.noise / deviation.signal : 0;
        return noise;
    }

    const Model& m_prepared;
    const Plan& m_plan;
    const Table& m_table;
    std::vector<std::vector<NodeId>> m_readers;
    ModelRunner m_runner;
    std::vector<Tensors> m_feeds;
    std::vector<Tensors> m_expected;
};

/// The noise that goes for each node that is raised for the sake of this source.
double gainOf(const NoiseSource& source, const std::map<NodeId, std::vector<const NoiseSource*>>& sourcesAt,
              const std::set<NodeId>& raised) {
    const auto wouldBeRaised = [&](NodeId id) { return raised.contains(id) || source.nodes.contains(id); };
    std::set<const NoiseSource*> removed;
    double added = 0;
    double gain = 0;
    for (const NodeId id : source.nodes) {
        if (raised.contains(id))
            continue;
        ++added;
        for (const NoiseSource* other : sourcesAt.at(id)) {
            if (std::ranges::all_of(other->nodes, wouldBeRaised) && removed.insert(other).second)
                gain += other->noise;
        }
    }
    return added > 0 ? gain / added : -1;
}

/// All the nodes of the sources, those that help most first.
std::vector<NodeId> rankedNodes(std::vector<NoiseSource> sources) {
    std::ranges::stable_sort(sources, std::greater(), &NoiseSource::noise);
    std::map<NodeId, std::vector<const NoiseSource*>> sourcesAt;
    for (const NoiseSource& source : sources) {
        for (const NodeId id : source.nodes)
            sourcesAt[id].push_back(&source);
    }
    std::set<NodeId> raised;
    std::vector<NodeId> order;
    const auto raise = [&](const NoiseSource& source) {
        std::ranges::copy_if(source.nodes, std::back_inserter(order),
                             [&](NodeId id) { return raised.insert(id).second; });
    };
    while (order.size() < std::min(sourcesAt.size(), maxRankedNodes))
        raise(
            *std::ranges::max_element(sources, {}, [&](const auto& each) { return gainOf(each, sourcesAt, raised); }));
    std::ranges::for_each(sources, raise);
    return order;
}

} // namespace

std::optional<RaisedModel> meetBudget(const Model& prepared, const Choices& choices, const Plan& plan,
                                      const Table& table, const Samples& samples, const Budget& budget,
                                      const Progress& progress) {
    const auto modelWith = [&](std::vector<NodeId> raised) -> std::optional<RaisedModel> {
        Choices changed = choices;
        for (const NodeId id : raised)
            changed[id] = budget.higher;
        for (size_t id = 0; id < changed.size(); ++id) {
            const NodeGrids& grids = plan.nodes[id];
            changed[id] = !grids.scheme ? nullptr : grids.leader != noId ? changed[grids.leader] : changed[id];
        }
        std::ranges::copy(shieldFloatLayers(prepared, changed), std::back_inserter(raised));
        Plan higher = makePlan(prepared, changed);
        coverConstants(prepared, higher);
        const std::optional<Table> numbers = raisedTable(prepared, plan, table, higher);
        if (!numbers)
            return std::nullopt;
        return RaisedModel{applyTable(prepared, higher, *numbers), std::move(raised)};
    };
    const auto suffices = [&](const std::vector<NodeId>& raised) {
        std::optional<RaisedModel> tried = modelWith(raised);
        return tried && budget.isMetBy(std::move(tried->model));
    };

    std::vector<NoiseSource> sources = noiseSources(prepared.main(), plan, budget);
    if (sources.empty() || !suffices(rankedNodes(sources)))
        return std::nullopt;
    NoiseProbe(prepared, plan, table, samples, progress).measure(sources);
    std::vector<NodeId> raised = rankedNodes(std::move(sources));
    for (size_t tooFew = 0; tooFew + 1 < raised.size();) {
        const size_t count = (tooFew + raised.size()) / 2;
        if (suffices({raised.begin(), raised.begin() + static_cast<ptrdiff_t>(count)}))
            raised.resize(count);
        else
            tooFew = count;
    }
    // The last one was needed with all before it, but may make one of those needless.
    for (size_t place = raised.size() <= maxReconsidered ? raised.size() - 1 : 0; place-- > 0;) {
        std::vector<NodeId> fewer = raised;
        fewer.erase(fewer.begin() + static_cast<ptrdiff_t>(place));
        if (suffices(fewer))
            raised = std::move(fewer);
    }
    std::optional<RaisedModel> result = modelWith(raised);
    const auto isRaised = [&](const Layer& layer) { return std::ranges::count(result->raised, layer.node) > 0; };
    return !budget.higher && std::ranges::all_of(plan.layers, isRaised) ? std::nullopt : result;
}

} // namespace opscope::quantize
