// Walks over a graph. All are iterative: real models are tens of thousands of nodes deep.
#pragma once

#include "ir/model.h"

namespace opscope {

/// Calls `visit` with each value that the node reads, itself or through its subgraphs.
template <typename Visit>
void forEachRead(const Node& node, Visit visit) {
    for (const ValueId input : node.inputs) {
        if (input != noId)
            visit(input);
    }
    for (const ValueId captured : node.captures)
        visit(captured);
}

/// For each value, the nodes that read it, in order; a node that reads it twice is listed twice.
std::vector<std::vector<NodeId>> readersOf(const Graph& graph);

struct NodeOrder {
    /// Producers first, and otherwise in the graph's own order. Nodes on or after a cycle are left out.
    std::vector<NodeId> nodes;
    /// A node that lies on a cycle, or noId.
    NodeId onCycle = noId;
};

/// Control edges count.
NodeOrder sortNodes(const Graph& graph);

/// Marks the nodes that `values` are computed from when the values in `cuts` are given.
std::vector<bool> nodesFeeding(const Graph& graph, const std::vector<ValueId>& values,
                               const std::vector<ValueId>& cuts = {});
/// Marks the nodes that are computed from `values`.
std::vector<bool> nodesFedBy(const Graph& graph, const std::vector<ValueId>& values);

/// In a working graph: whether all that the node gives is known before the model runs.
bool isFolded(const Graph& graph, const Node& node);

/// The node's name or, if it has none, that of its first output.
const std::string& displayName(const Graph& graph, const Node& node);

} // namespace opscope
