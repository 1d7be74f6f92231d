#include "ops/memory.h"

#include "ir/traversal.h"
#include "ops/costs/caches.h"
#include "ops/costs/parameters.h"
#include "ops/costs/value_bytes.h"

#include <algorithm>

namespace opscope {
namespace {

struct LivePeak {
    Amount bytes;
    NodeId node = noId;
};

/// The first and the last node at which a value is alive.
struct Lifetime {
    NodeId first = 0;
    NodeId last = noId;
};

/// Constants and captured values have none.
std::vector<Lifetime> lifetimesIn(const Graph& graph) {
    std::vector<Lifetime> lives(graph.values.size());
    const auto keep = [&](ValueId value, NodeId until) {
        if (value != noId && !graph.values[value].constant && graph.values[value].outer == noId)
            lives[value] = {std::max(graph.values[value].producer, 0), until};
    };
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        if (isFolded(graph, graph.nodes[id]))
            continue;
        forEachRead(graph.nodes[id], [&](ValueId value) { keep(value, id); });
        for (const ValueId output : graph.nodes[id].outputs)
            keep(output, id);
    }
    for (const ValueId output : graph.outputs)
        keep(output, std::ssize(graph.nodes) - 1);
    return lives;
}

/// `inner` has the peaks of the subgraphs. A node with one needs that peak, or else its own outputs, which are part of
/// it.
LivePeak peakOf(const Graph& graph, const std::vector<LivePeak>& inner, ByteCounter& counter) {
    const std::vector<Lifetime> lives = lifetimesIn(graph);
    std::vector<Amount> bytes(lives.size());
    std::vector<double> born(graph.nodes.size());
    std::vector<double> freed(graph.nodes.size());
    int64_t unknowns = 0;
    for (size_t value = 0; value < lives.size(); ++value) {
        if (lives[value].last == noId)
            continue;
        bytes[value] = counter.of(graph.values[value].type);
        unknowns += bytes[value].unknowns;
        born[lives[value].first] += static_cast<double>(bytes[value].assumed);
        freed[lives[value].last] += static_cast<double>(bytes[value].assumed);
    }
    LivePeak peak;
    const Amount* inside = nullptr;
    double alive = 0;
    double most = 0;
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        double own = 0;
        for (const ValueId output : graph.nodes[id].outputs)
            own += output == noId ? 0 : static_cast<double>(bytes[output].assumed);
        const Amount* body = nullptr;
        double needed = own;
        for (const GraphId subgraph : graph.nodes[id].subgraphs()) {
            unknowns += inner[subgraph].bytes.unknowns;
            if (static_cast<double>(inner[subgraph].bytes.assumed) > needed) {
                body = &inner[subgraph].bytes;
                needed = static_cast<double>(body->assumed);
            }
        }
        alive += born[id];
        if (alive - own + needed > most && !isFolded(graph, graph.nodes[id])) {
            most = alive - own + needed;
            peak.node = id;
            inside = body;
        }
        alive -= freed[id];
    }
    for (size_t value = 0; value < lives.size() && peak.node != noId; ++value) {
        const bool isReplaced = inside && graph.values[value].producer == peak.node;
        if (lives[value].first <= peak.node && peak.node <= lives[value].last && !isReplaced)
            peak.bytes += bytes[value];
    }
    if (inside)
        peak.bytes += *inside;
    // A value of unknown size may make any node the peak.
    peak.bytes.unknowns = unknowns;
    return peak;
}

std::vector<std::pair<ElementType, int64_t>> storedBytesByType(const Model& working) {
    std::map<ElementType, int64_t> byType;
    std::unordered_set<const void*> seen;
    for (const Graph& graph : working.graphs) {
        const auto count = [&](ValueId id) {
            if (id == noId || !isStored(working, graph, graph.values[id]))
                return;
            const Tensor& tensor = *graph.values[id].constant;
            if (tensor.byteSize() > 0 && seen.insert(tensor.identity()).second)
                byType[tensor.type()] = saturatedSum(byType[tensor.type()], tensor.byteSize());
        };
        for (const Node& node : graph.nodes)
            std::ranges::for_each(node.inputs, count);
        std::ranges::for_each(graph.outputs, count);
    }
    std::vector<std::pair<ElementType, int64_t>> sorted(byType.begin(), byType.end());
    std::ranges::stable_sort(sorted, std::greater(), [](const auto& each) { return each.second; });
    return sorted;
}

/// A source that states grids on its values runs on those, and only its translation holds each again as float. So this
/// is the source's own nodes that are needed, with the inferred types. Nothing for any other source.
std::optional<Model> graphsOnGrids(const Document& document) {
    const Model& source = *document.source;
    const auto isOnGrid = [](const Value& value) { return value.quantization && !value.constant; };
    if (std::ranges::none_of(source.main().values, isOnGrid))
        return std::nullopt;
    Model own{.graphs = std::vector<Graph>(source.graphs.size())};
    for (ValueRef ref{mainGraph, 0}; ref.graph < std::ssize(source.graphs); ++ref.graph) {
        for (ref.value = 0; ref.value < std::ssize(source.graphs[ref.graph].values); ++ref.value) {
            // What has no working value is a weight, stored or unpacked, or is not needed.
            const bool isHeld = document.workingValues[ref.graph][ref.value].isValid() && !document.constantOf(ref);
            own.graphs[ref.graph].addValue(
                {.type = document.typeOf(ref), .constant = isHeld ? std::nullopt : std::optional(Tensor())});
        }
        own.graphs[ref.graph].outputs =
            ref.graph == mainGraph ? std::vector<ValueId>() : source.graphs[ref.graph].outputs;
    }
    for (const ValueId output : document.working.main().outputs)
        own.main().outputs.push_back(document.working.main().values[output].source.value);
    NodeTable<char> isAdded(source);
    for (const SettledNode& settled : document.settled) {
        if (const NodeRef ref = settled.origin.front(); !std::exchange(isAdded[ref], true))
            own.graphs[ref.graph].nodes[own.graphs[ref.graph].addNode(source.node(ref))].origin = {ref};
    }
    return own;
}

} // namespace

MemoryUse measureMemory(const Document& document) {
    const Model& working = document.costed().working;
    const std::optional<Model> onGrids = graphsOnGrids(document.costed());
    const Model& running = onGrids ? *onGrids : working;
    ByteCounter counter(document.assumedSize);
    // Backwards, since a subgraph comes after the graph that holds it.
    std::vector<LivePeak> peaks(running.graphs.size());
    for (GraphId id = std::ssize(peaks) - 1; id >= mainGraph; --id)
        peaks[id] = peakOf(running.graphs[id], peaks, counter);

    MemoryUse use{.peakBytes = peaks[mainGraph].bytes, .weightBytes = storedBytesByType(working)};
    if (const NodeId peak = peaks[mainGraph].node; peak != noId) {
        const Origin& origin = running.main().nodes[peak].origin;
        if (const auto own = std::ranges::find(origin, mainGraph, &NodeRef::graph); own != origin.end())
            use.peakNode = own->node;
    }
    for (const auto [input, axis] : findCaches(document.costed())) {
        ValueType token = working.main().values[input].type;
        (*token.shape)[axis] = {1};
        use.cacheInputs.push_back(input);
        use.cacheBytesPerToken += counter.of(token);
    }
    return use;
}

} // namespace opscope
