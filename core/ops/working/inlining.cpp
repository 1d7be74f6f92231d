#include "ops/working/inlining.h"

#include "base/error.h"
#include "ir/traversal.h"
#include "ops/limits.h"

#include <algorithm>

namespace opscope::working {
namespace {

/// Counts the nodes that a graph has when its calls are inlined, visiting each function once.
class ExpansionCounter {
public:
    explicit ExpansionCounter(const Model& model) : m_model(model), m_counts(model.graphs.size(), unvisited) {}

    int64_t count(GraphId id, int depth) {
        if (m_counts[id] != unvisited)
            return m_counts[id];
        checkNesting(depth);
        m_counts[id] = open;
        int64_t total = 0;
        for (const Node& node : m_model.graphs[id].nodes) {
            total += 1 + (node.function == noId ? 0 : countCall(node, depth));
            for (const GraphId subgraph : node.subgraphs())
                total += count(subgraph, depth + 1);
        }
        return m_counts[id] = total;
    }

private:
    static constexpr int64_t unvisited = -1;
    static constexpr int64_t open = -2;

    int64_t countCall(const Node& call, int depth) {
        const int64_t nodes = count(call.function, depth + 1);
        if (nodes == open)
            throw Error(Text::tr("The function `%1` calls itself, which ONNX does not allow."), call.op);
        checkInlinedCount(nodes);
        return nodes;
    }

    const Model& m_model;
    std::vector<int64_t> m_counts;
};

/// Returns each node's new id.
std::vector<NodeId> keepNeeded(Graph& graph) {
    const std::vector<bool> needed = nodesFeeding(graph, graph.outputs);
    std::vector<NodeId> newIds(needed.size(), noId);
    NodeId kept = 0;
    for (NodeId id = 0; id < std::ssize(needed); ++id) {
        if (!needed[id])
            continue;
        if (kept != id)
            graph.nodes[kept] = std::move(graph.nodes[id]);
        newIds[id] = kept++;
    }
    graph.nodes.resize(kept);
    for (Value& value : graph.values) {
        if (value.producer != noId)
            value.producer = newIds[value.producer];
    }
    return newIds;
}

} // namespace

void checkNesting(int depth) {
    if (depth > deepestNesting)
        throw Error(Text::tr("Calls and subgraphs are nested more than %1 deep."), deepestNesting);
}

void checkInlinedCount(int64_t nodes) {
    if (nodes > maxInlinedNodes)
        throw Error(Text::tr("The model's functions and loops expand to more than %1 nodes."), maxInlinedNodes);
}

void checkExpansion(const Model& model) {
    if (!model.functions.empty())
        checkInlinedCount(ExpansionCounter(model).count(mainGraph, 0) - std::ssize(model.main().nodes));
}

Dims loopControlDims(const Value& input) {
    return input.type.shape && input.type.shape->size() == 1 ? Dims{1} : Dims();
}

std::string FreshNames::make(const std::string& wanted) {
    if (m_taken.empty()) {
        for (const Graph& graph : m_model.graphs) {
            for (const Value& value : graph.values)
                m_taken.insert(value.name);
        }
    }
    std::string name = wanted;
    while (!m_taken.insert(name).second)
        name = wanted + '_' + std::to_string(++m_clashes);
    return name;
}

void dropUnreadNodes(Model& working, std::vector<NodeFault>& faults) {
    std::vector<std::vector<NodeId>> newIds;
    for (Graph& graph : working.graphs) {
        if (graph.parent.isValid()) {
            graph.parent.node = newIds[graph.parent.graph][graph.parent.node];
            if (!graph.parent.isValid())
                graph.outputs.clear();
        }
        newIds.push_back(keepNeeded(graph));
    }
    for (NodeFault& fault : faults)
        fault.node.node = newIds[fault.node.graph][fault.node.node];
    std::erase_if(faults, [](const NodeFault& fault) { return !fault.node.isValid(); });
}

} // namespace opscope::working
