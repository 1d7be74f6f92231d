#include "run/compare/surroundings.h"

#include "ir/traversal.h"
#include "run/compare/node_kinds.h"
#include "run/fingerprints.h"

#include <algorithm>
#include <numeric>

namespace opscope::compare {
namespace {

/// Enough to cross an attention layer that the other model has as one node.
constexpr size_t maxNodesAfter = 96;
constexpr size_t maxChainLength = 12;

/// Three bits of 63, so that sets of a few kinds seldom look alike.
uint64_t kindBits(const Graph& graph, const Node& node) {
    constexpr uint64_t width = 63;
    const bool hasWeight = isFoldable(graph, node);
    const Fingerprint print = mixed(fingerprintOf(familyOf(node)), hasWeight ? 1 : 0);
    return uint64_t{2} << print % width | uint64_t{2} << (print >> 16) % width | uint64_t{2} << (print >> 32) % width;
}

} // namespace

Surroundings::Surroundings(const ComparedSide& side)
    : m_side(side), m_roots(side.graph.values.size()), m_outlooks(m_roots.size()), m_markedReaders(m_roots.size()),
      m_visits(side.graph.nodes.size()) {
    const Graph& graph = side.graph;
    std::iota(m_roots.begin(), m_roots.end(), 0);
    m_deepRoots = m_roots;
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        const Node& node = graph.nodes[id];
        if (isPlumbing(node)) {
            m_roots[node.outputs[0]] = m_roots[node.inputs[0]];
            m_deepRoots[node.outputs[0]] = m_deepRoots[node.inputs[0]];
        } else if (const std::vector<ValueId> reads = computedReads(graph, node); isFoldable(graph, node)) {
            m_deepRoots[node.outputs[0]] = m_deepRoots[reads[0]];
        } else if (reads.empty() && !isFolded(graph, node) && m_sources.size() < maxNodesAfter) {
            m_sources.push_back(id);
        }
    }
    for (const ValueId output : graph.outputs)
        m_outlooks[output] = 1;
    for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
        if (readsOnlyShape(*node))
            continue;
        const uint64_t bits = isPlumbing(*node) ? m_outlooks[node->outputs[0]] : kindBits(graph, *node);
        forEachRead(*node, [&](ValueId read) { m_outlooks[read] |= bits; });
    }
}

std::vector<ValueId> Surroundings::chainFrom(ValueId id) const {
    std::vector<ValueId> chain = {id};
    while (chain.size() < maxChainLength) {
        const Node* next = m_side.soleReaderOf(chain.back());
        if (!next || !(isPlumbing(*next) || isClamp(*next) || isFoldable(m_side.graph, *next)))
            break;
        chain.push_back(next->outputs[0]);
    }
    return chain;
}

std::vector<NodeId> Surroundings::nodesAfter(const std::vector<ValueId>& values, const std::vector<bool>& isMarked) {
    if (values.empty())
        return m_sources;
    ++m_search;
    std::vector<NodeId> found;
    const auto addReaders = [&](ValueId id) {
        const std::vector<NodeId>& readers = m_side.readers[id];
        size_t& first = m_markedReaders[id];
        while (readers.size() - first > maxNodesAfter / 4 && isMarked[readers[first]])
            ++first;
        for (size_t i = first; i < std::min(readers.size(), first + maxNodesAfter / 2); ++i) {
            if (std::exchange(m_visits[readers[i]], m_search) != m_search)
                found.push_back(readers[i]);
        }
    };
    std::ranges::for_each(values, addReaders);
    for (size_t next = 0, limit = found.size() + maxNodesAfter; next < found.size() && found.size() < limit; ++next) {
        const Node& node = m_side.graph.nodes[found[next]];
        for (const ValueId output : node.outputs) {
            if (output != noId && !readsOnlyShape(node))
                addReaders(output);
        }
    }
    return found;
}

} // namespace opscope::compare
