#include "run/compare/probe.h"

#include "edit/cut.h"
#include "edit/editing.h"
#include "ir/traversal.h"
#include "onnx/ir_versions.h"
#include "run/compare/node_kinds.h"
#include "run/runnable_document.h"

#include <algorithm>
#include <cmath>

namespace opscope::compare {
namespace {

/// Integers are set against each other as they are, unless both sides say what they stand for.
bool isInRealUnits(const Sides& sides, const Stores& stores, const ValuePair& pair) {
    return !isInteger(stores[sideA].raw(pair.a).type()) || !isInteger(stores[sideB].raw(pair.b).type()) ||
           (sides[sideA].gridOf(pair.a) && sides[sideB].gridOf(pair.b));
}

std::vector<bool> nodesBehind(const Graph& graph, const std::vector<ValueId>& ends,
                              const std::function<bool(ValueId)>& isGiven) {
    std::vector<bool> isNeeded(graph.nodes.size());
    for (const ValueId end : ends)
        isNeeded[graph.values[end].producer] = true;
    for (size_t id = graph.nodes.size(); id-- > 0;) {
        for (const ValueId read : isNeeded[id] ? computedReads(graph, graph.nodes[id]) : std::vector<ValueId>()) {
            if (graph.values[read].producer != noId && !isGiven(read))
                isNeeded[graph.values[read].producer] = true;
        }
    }
    return isNeeded;
}

/// A grid may end where all that read the value are flat, as a hard swish is below -3. That loses nothing, so A's
/// numbers are cut off there too.
Tensor withoutIdleTails(const Sides& sides, const ValuePair& pair, ElementType steps, const Tensor& ofA) {
    const ComparedSide& side = sides[sideA];
    const std::optional<QuantParams>& grid = sides[sideB].gridOf(pair.b);
    if (!grid || ofA.type() != ElementType::Float32 || side.gridOf(pair.a) || side.isOutput(pair.a) ||
        side.readers[pair.a].empty() || !pair.alignment.gains.empty())
        return ofA;
    Interval kept = endsOfGrid(*grid, steps);
    for (const NodeId reader : side.readers[pair.a]) {
        const Node& node = side.graph.nodes[reader];
        const Interval sloped =
            slopedPart(side.graph, node, std::ranges::find(node.inputs, pair.a) - node.inputs.begin());
        kept = {std::min(kept.first, sloped.first), std::max(kept.second, sloped.second)};
    }
    if (std::isinf(kept.first) && std::isinf(kept.second))
        return ofA;
    return Tensor::deferredFloats(ofA.dims(), [=](std::span<float> into) {
        ofA.read(0, {reinterpret_cast<char*>(into.data()), into.size_bytes()});
        for (float& number : into)
            number = std::min(std::max(number, kept.first), kept.second);
    });
}

} // namespace

Excerpt excerptOf(const ComparedSide& side, const std::vector<ValueId>& ends,
                  const std::function<bool(ValueId)>& isGiven) {
    const Graph& graph = side.graph;
    const Model& working = side.document.working;
    Excerpt excerpt{
        {.formatVersion = std::max(working.formatVersion, firstIrWithFreeInitializers), .opsets = working.opsets}};
    Graph& copy = excerpt.model.main();
    copy.name = "excerpt";
    rewrite::Extraction extraction(working, excerpt.model, [&](ValueRef ref) {
        const Value& value = working.value(ref);
        return Value{.name = value.name, .constant = value.constant};
    });
    const std::vector<bool> isNeeded = nodesBehind(graph, ends, isGiven);
    std::vector<bool> isStart(graph.values.size());
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        if (!isNeeded[id])
            continue;
        extraction.addNode({mainGraph, id});
        for (const ValueId read : computedReads(graph, graph.nodes[id])) {
            if ((graph.values[read].producer == noId || isGiven(read)) && !isStart[read]) {
                isStart[read] = true;
                excerpt.starts.push_back(read);
            }
        }
    }
    // Adding subgraphs has moved the graphs.
    Graph& result = excerpt.model.main();
    NamePool names = rewrite::namesInUse(excerpt.model);
    std::map<ValueId, ValueId> detached;
    for (const ValueId start : excerpt.starts) {
        const ValueId id = extraction.copyOf({mainGraph, start});
        if (result.values[id].producer != noId)
            detached[start] = rewrite::detachFromProducer(result, id, names.make(graph.values[start].name));
        result.inputs.push_back(id);
    }
    for (const ValueId end : ends)
        result.outputs.push_back(detached.contains(end) ? detached[end] : extraction.copyOf({mainGraph, end}));
    excerpt.model = withSeeds(std::move(excerpt.model));
    return excerpt;
}

Tensor expectedOf(const Sides& sides, const Stores& stores, const ValuePair& pair) {
    const ValueStore& store = stores[sideA];
    const Tensor& ofB = stores[sideB].raw(pair.b);
    const Tensor numbers = isInRealUnits(sides, stores, pair) ? store.real(pair.a) : store.raw(pair.a);
    return pair.alignment.applied(withoutIdleTails(sides, pair, ofB.type(), numbers), ofB.dims());
}

Tensor actualOf(const Sides& sides, const Stores& stores, const ValuePair& pair, const Tensor& ofB) {
    return isInRealUnits(sides, stores, pair) ? inRealUnits(ofB, sides[sideB].gridOf(pair.b)) : ofB;
}

void RunnableExcerpt::fitInputsTo(const Tensors& feeds) {
    Graph& graph = excerpt.model.main();
    for (size_t i = 0; i < feeds.size(); ++i)
        graph.values[graph.inputs[i]].type = {feeds[i].type(), std::vector<Dim>(feeds[i].dims().size())};
}

Probe::Probe(const Sides& sides, const Pairing& pairing, const Stores& stores, const Progress& progress,
             WorkerLimits limits)
    : m_sides(sides), m_pairing(pairing), m_stores(stores), m_runner(progress, limits) {
    m_runnable.drawsNumbers = RunnableDocument(sides[sideB].document).isRandom();
}

const ValuePair* Probe::pairBehind(ValueId b) const {
    const ComparedSide& side = m_sides[sideB];
    const Node* producer = side.producerOf(b);
    const ValuePair* own = m_pairing.livePair(b);
    // Fed past the DequantizeLinear, a node is not blamed for how its input was rounded.
    return own || !producer || !side.isAlias(*producer) ? own : m_pairing.livePair(producer->inputs[0]);
}

bool Probe::isFed(ValueId b) const {
    const ValuePair* pair = pairBehind(b);
    return pair && (pair->b == b || isInRealUnits(m_sides, m_stores, *pair));
}

Tensor Probe::feedOf(ValueId b) const {
    const ValueStore& store = m_stores[sideB];
    const ValuePair* pair = pairBehind(b);
    if (!pair)
        return store.raw(b);
    const bool isReal = isInRealUnits(m_sides, m_stores, *pair);
    Tensor numbers = expectedOf(m_sides, m_stores, *pair);
    if (numbers.dims() != store.dimsOf(pair->b))
        numbers = actualOf(m_sides, m_stores, *pair, store.raw(pair->b));
    if (pair->b == b)
        return storedAs(numbers, store.raw(b).type(), isReal ? m_sides[sideB].gridOf(b) : std::nullopt);
    const ElementType type = m_sides[sideB].graph.values[b].type.element;
    return storedAs(numbers, isFloating(type) ? type : ElementType::Float32, std::nullopt);
}

void Probe::run(const std::vector<PairId>& pairs, const std::optional<Jitter>& jitter, const Take& take) {
    const Graph& graph = m_sides[sideB].graph;
    std::vector<PairId> batch;
    int64_t bytes = 0;
    for (const PairId id : pairs) {
        const ValueId b = m_pairing.pairs[id].b;
        const ValueId weight = weightOf(graph, *m_sides[sideB].producerOf(b));
        // As much is fed as comes back.
        bytes += 2 * byteCount(ElementType::Float32, m_stores[sideB].raw(b).count()) +
                 (weight == noId ? 0 : std::min(graph.values[weight].constant->byteSize(), maxRunBytes));
        batch.push_back(id);
        if (bytes >= maxRunBytes || id == pairs.back()) {
            runBatch(std::exchange(batch, {}), jitter, take);
            bytes = 0;
        }
    }
}

void Probe::runBatch(const std::vector<PairId>& pairs, const std::optional<Jitter>& jitter, const Take& take) {
    std::vector<ValueId> ends;
    ends.reserve(pairs.size());
    for (const PairId id : pairs)
        ends.push_back(m_pairing.pairs[id].b);
    std::ranges::sort(ends);
    ends.erase(std::ranges::unique(ends).begin(), ends.end());
    const bool isLoaded = std::ranges::includes(m_ends, ends);
    if (!isLoaded) {
        m_ends.clear();
        m_runnable.excerpt = excerptOf(m_sides[sideB], ends, [this](ValueId b) { return isFed(b); });
    }
    Tensors feeds;
    for (const ValueId start : m_runnable.excerpt.starts)
        feeds.push_back(jitter ? jitteredInput(feedOf(start), *jitter, feeds.size()) : feedOf(start));
    if (!isLoaded) {
        m_runnable.fitInputsTo(feeds);
        m_runner.load(m_runnable);
        m_ends = std::move(ends);
    }
    // New weights cost a load, so the first rounds do without.
    constexpr int roundsOfInputsAlone = 2;
    const bool movesWeights = jitter && jitter->round >= roundsOfInputsAlone;
    if (movesWeights || std::exchange(m_hasMovedWeights, false)) {
        m_hasMovedWeights = movesWeights;
        m_runner.load(m_runnable, {}, movesWeights ? jittered(m_runnable.model(), *jitter) : std::nullopt);
    }
    m_runner.rewind();
    const Tensors results = m_runner.run(feeds);
    for (const PairId id : pairs)
        take(id, results[std::ranges::lower_bound(m_ends, m_pairing.pairs[id].b) - m_ends.begin()]);
}

} // namespace opscope::compare
