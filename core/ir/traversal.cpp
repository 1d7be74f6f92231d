#include "ir/traversal.h"

#include <queue>

#include <algorithm>

namespace opscope {
namespace {

template <typename Visit>
void forEachPredecessor(const Graph& graph, const Node& node, Visit visit) {
    forEachRead(node, [&](ValueId value) {
        if (graph.values[value].producer != noId)
            visit(graph.values[value].producer);
    });
    for (const NodeId control : node.controlInputs)
        visit(control);
}

/// Every unsorted node waits for another, so walking back through them must come round.
NodeId findCycle(const Graph& graph, const std::vector<int>& waiting) {
    auto node =
        static_cast<NodeId>(std::ranges::find_if(waiting, [](int count) { return count > 0; }) - waiting.begin());
    std::vector<bool> seen(graph.nodes.size());
    while (!seen[node]) {
        seen[node] = true;
        forEachPredecessor(graph, graph.nodes[node], [&](NodeId before) {
            if (waiting[before] > 0)
                node = before;
        });
    }
    return node;
}

} // namespace

std::vector<std::vector<NodeId>> readersOf(const Graph& graph) {
    std::vector<std::vector<NodeId>> readers(graph.values.size());
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id)
        forEachRead(graph.nodes[id], [&](ValueId value) { readers[value].push_back(id); });
    return readers;
}

NodeOrder sortNodes(const Graph& graph) {
    std::vector<int> waiting(graph.nodes.size());
    std::vector<std::vector<NodeId>> successors(graph.nodes.size());
    std::priority_queue<NodeId, std::vector<NodeId>, std::greater<>> ready;
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        forEachPredecessor(graph, graph.nodes[id], [&](NodeId before) {
            successors[before].push_back(id);
            ++waiting[id];
        });
        if (waiting[id] == 0)
            ready.push(id);
    }
    NodeOrder order;
    while (!ready.empty()) {
        order.nodes.push_back(ready.top());
        ready.pop();
        for (const NodeId next : successors[order.nodes.back()]) {
            if (--waiting[next] == 0)
                ready.push(next);
        }
    }
    if (order.nodes.size() < graph.nodes.size())
        order.onCycle = findCycle(graph, waiting);
    return order;
}

std::vector<bool> nodesFeeding(const Graph& graph, const std::vector<ValueId>& values,
                               const std::vector<ValueId>& cuts) {
    std::vector<bool> isCut(graph.values.size());
    for (const ValueId cut : cuts)
        isCut[cut] = true;
    std::vector<bool> marked(graph.nodes.size());
    std::vector<ValueId> pending = values;
    while (!pending.empty()) {
        const NodeId producer =
            pending.back() == noId || isCut[pending.back()] ? noId : graph.values[pending.back()].producer;
        pending.pop_back();
        if (producer == noId || marked[producer])
            continue;
        marked[producer] = true;
        forEachRead(graph.nodes[producer], [&](ValueId value) { pending.push_back(value); });
    }
    return marked;
}

std::vector<bool> nodesFedBy(const Graph& graph, const std::vector<ValueId>& values) {
    const auto readers = readersOf(graph);
    std::vector<bool> marked(graph.nodes.size());
    std::vector<ValueId> pending = values;
    while (!pending.empty()) {
        const ValueId value = pending.back();
        pending.pop_back();
        if (value == noId)
            continue;
        for (const NodeId reader : readers[value]) {
            if (!marked[reader])
                pending.insert(pending.end(), graph.nodes[reader].outputs.begin(), graph.nodes[reader].outputs.end());
            marked[reader] = true;
        }
    }
    return marked;
}

bool isFolded(const Graph& graph, const Node& node) {
    return !node.outputs.empty() && std::ranges::all_of(node.outputs, [&](ValueId output) {
        return output == noId || graph.values[output].constant.has_value();
    });
}

const std::string& displayName(const Graph& graph, const Node& node) {
    return node.name.empty() && node.output(0) != noId ? graph.values[node.outputs[0]].name : node.name;
}

} // namespace opscope
