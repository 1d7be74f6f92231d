#include "render/far_reads.h"

#include "ir/traversal.h"

#include <algorithm>
#include <ranges>

namespace opscope {
namespace {

/// Fewer far readers share a trunk, which is easy to follow.
constexpr int32_t fewestFarReaders = 15;
/// A reader up to this many steps after the first is near.
constexpr int32_t nearSteps = 4;
/// A node with more inputs than this gathers them, as in a dense block, and there the wires are what is to be seen.
constexpr size_t mostInputsOfReader = 14;

} // namespace

FarReads::FarReads(const Graph& graph, const std::vector<bool>& isRow)
    : m_heights(graph.nodes.size()), m_lowestWired(graph.values.size()), m_counts(graph.values.size()) {
    const NodeOrder order = sortNodes(graph);
    if (order.onCycle != noId)
        return;
    for (const NodeId node : order.nodes | std::views::reverse) {
        forEachRead(graph.nodes[node], [&](ValueId id) {
            m_lowestWired[id] = std::max(m_lowestWired[id], m_heights[node] - nearSteps);
            if (const NodeId producer = graph.values[id].producer; producer != noId)
                m_heights[producer] = std::max(m_heights[producer], m_heights[node] + 1);
        });
    }
    std::vector<NodeId> lastReader(graph.values.size(), noId);
    std::vector<bool> keepsWires = isRow;
    for (const NodeId node : order.nodes) {
        forEachRead(graph.nodes[node], [&](ValueId id) {
            if (m_heights[node] >= m_lowestWired[id] || std::exchange(lastReader[id], node) == node)
                return;
            ++m_counts[id];
            keepsWires[id] = keepsWires[id] || graph.nodes[node].inputs.size() > mostInputsOfReader;
        });
    }
    for (size_t id = 0; id < m_counts.size(); ++id)
        m_counts[id] = keepsWires[id] || m_counts[id] < fewestFarReaders ? 0 : m_counts[id];
}

} // namespace opscope
