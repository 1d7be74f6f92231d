#include "run/compare/regions.h"

#include "run/compare/node_kinds.h"

#include <algorithm>

namespace opscope::compare {
namespace {

constexpr size_t maxRegionInputs = 8;

/// By node of B: a Region without nodes, for what it gives.
std::vector<Region> reachOfNodes(const ComparedSide& side, const Pairing& pairing) {
    const Graph& graph = side.graph;
    std::vector<Region> reach(graph.nodes.size());
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        const Node& node = graph.nodes[id];
        Region& own = reach[id];
        own.isTwin = pairing.counterparts[id].isTwin;
        for (const ValueId read : computedReads(graph, node)) {
            const NodeId producer = graph.values[read].producer;
            const int32_t depth = producer == noId ? 0 : reach[producer].depth;
            if (const ValuePair* pair = pairing.livePair(read)) {
                own.inputs.push_back(pairing.pairOf[read]);
                own.depth = std::max(own.depth, depth + 1);
                own.isTwin = own.isTwin && pair->alignment.gains.empty();
                own.isSettled = own.isSettled && pair->alignment.gains.empty();
            } else if (producer != noId) {
                const Region& before = reach[producer];
                own.inputs.insert(own.inputs.end(), before.inputs.begin(), before.inputs.end());
                own.depth = std::max(own.depth, depth);
                own.hasAllInputs = own.hasAllInputs && before.hasAllInputs;
                own.isTwin = own.isTwin && before.isTwin;
                own.isSettled = own.isSettled && before.isSettled && pairing.pairOf[read] == noId;
            }
        }
        if (readsOnlyShape(node))
            own.inputs.clear();
        std::ranges::sort(own.inputs, std::greater());
        own.inputs.erase(std::ranges::unique(own.inputs).begin(), own.inputs.end());
        own.hasAllInputs = own.hasAllInputs && own.inputs.size() <= maxRegionInputs;
        own.inputs.resize(std::min(own.inputs.size(), maxRegionInputs));
    }
    return reach;
}

std::vector<NodeId> claimNodes(const Graph& graph, ValueId end, const std::vector<bool>& isPaired,
                               std::vector<bool>& isClaimed) {
    std::vector<NodeId> nodes;
    const auto claim = [&](ValueId id) {
        if (const NodeId producer = graph.values[id].producer; producer != noId && !isClaimed[producer]) {
            isClaimed[producer] = true;
            nodes.push_back(producer);
        }
    };
    claim(end);
    for (size_t next = 0; next < nodes.size();) { // The list grows as it is walked.
        for (const ValueId read : computedReads(graph, graph.nodes[nodes[next++]])) {
            if (!isPaired[read])
                claim(read);
        }
    }
    std::ranges::sort(nodes);
    return nodes;
}

/// The first that has no counterpart, with those that compute ahead of those that round, and of those that only move.
template <typename IsLone>
NodeId firstLone(const ComparedSide& side, const std::vector<NodeId>& nodes, IsLone isLone) {
    constexpr int none = 3;
    const auto rank = [&](NodeId id) {
        const Node& node = side.graph.nodes[id];
        if (!isLone(id) || side.isAlias(node))
            return none;
        if (node.op == "QuantizeLinear" || node.op == "DynamicQuantizeLinear")
            return 1;
        const ValueId result = node.output(0);
        const bool givesSizes = result != noId && side.graph.values[result].type.element == ElementType::Int64;
        return isPlumbing(node) || givesSizes ? 2 : 0;
    };
    const auto best = std::ranges::min_element(nodes, {}, rank);
    return best == nodes.end() || rank(*best) == none ? noId : *best;
}

} // namespace

std::vector<Region> regionsOf(const Sides& sides, const Pairing& pairing) {
    const std::vector<Region> reach = reachOfNodes(sides[sideB], pairing);
    Both<std::vector<bool>> isPaired;
    Both<std::vector<bool>> isClaimed;
    for (const size_t side : {sideA, sideB}) {
        isPaired[side].resize(sides[side].graph.values.size());
        isClaimed[side].resize(sides[side].graph.nodes.size());
    }
    for (const ValuePair& pair : pairing.pairs) {
        if (!pair.isDropped)
            isPaired[sideA][pair.a] = isPaired[sideB][pair.b] = true;
    }
    std::vector<Region> regions(pairing.pairs.size());
    for (size_t id = 0; id < regions.size(); ++id) {
        const ValuePair& pair = pairing.pairs[id];
        if (pair.isDropped)
            continue;
        Region& region = regions[id];
        if (const NodeId producer = sides[sideB].graph.values[pair.b].producer; producer != noId)
            region = reach[producer];
        if (pair.basis == ValuePair::Basis::Input)
            region.isTwin = false;
        else if (pair.basis == ValuePair::Basis::Output)
            region.isTwin = region.isTwin && pair.isSameAsWritten;
        region.isTwin = region.isTwin && pair.alignment.gains.empty();
        region.isSettled = region.isSettled && pair.alignment.gains.empty();
        region.nodes = {claimNodes(sides[sideA].graph, pair.a, isPaired[sideA], isClaimed[sideA]),
                        claimNodes(sides[sideB].graph, pair.b, isPaired[sideB], isClaimed[sideB])};
        // B's weights may hold a factor or a shift that is a node of its own in A.
        const Graph& ofA = sides[sideA].graph;
        region.isSettled = region.isSettled && std::ranges::none_of(region.nodes[sideA], [&](NodeId node) {
                               return !pairing.isMatchedInA[node] && isFoldable(ofA, ofA.nodes[node]);
                           });
    }
    return regions;
}

const NodeDifference* certainDifference(const Region& region, const NodeDifferences& differences) {
    for (size_t i = 0; region.isSettled && i < region.nodes[sideB].size(); ++i) {
        if (const auto found = differences.find(region.nodes[sideB][i]);
            found != differences.end() && found->second.isCertain)
            return &found->second;
    }
    return nullptr;
}

Both<NodeId> suspectsOf(const Sides& sides, const Pairing& pairing, const NodeDifferences& differences,
                        const ValuePair& pair, const Region& region) {
    if (const NodeDifference* certain = certainDifference(region, differences))
        return certain->holders;
    const auto differenceAt = [&](NodeId id) {
        const auto found = differences.find(id);
        return found == differences.end() || found->second.changes.empty() ? nullptr : &found->second;
    };
    Both<NodeId> suspects = {
        firstLone(sides[sideA], region.nodes[sideA], [&](NodeId id) { return !pairing.isMatchedInA[id]; }),
        firstLone(sides[sideB], region.nodes[sideB], [&](NodeId id) {
            return pairing.counterparts[id].node == noId && !pairing.counterparts[id].isTwin;
        })};
    // A node that reads another value may do so only because a node before it is new, or is missing.
    const bool hasLoneNode = suspects != Both<NodeId>{noId, noId};
    for (const NodeId id : region.nodes[sideB]) {
        if (differenceAt(id) && !(hasLoneNode && pairing.counterparts[id].isRewired))
            return differenceAt(id)->holders;
    }
    // What a translation adds around a node tells less than the node.
    const auto isMinor = [&](size_t side) {
        return suspects[side] == noId || (isPlumbing(sides[side].graph.nodes[suspects[side]]) &&
                                          sides[side].document.source->format.needsTranslation);
    };
    const auto kept = std::ranges::find_if(region.nodes[sideB], [&](NodeId id) { return differences.contains(id); });
    if (kept != region.nodes[sideB].end() && isMinor(sideA) && isMinor(sideB))
        return differences.at(*kept).holders;
    const Both<ValueId> values = {pair.a, pair.b};
    for (const size_t side : {sideA, sideB}) {
        const ComparedSide& own = sides[side];
        if (suspects[side] == noId)
            suspects[side] = own.graph.values[values[side]].producer;
        if (suspects[side] == noId && !own.readers[values[side]].empty())
            suspects[side] = own.readers[values[side]].front();
    }
    return suspects;
}

} // namespace opscope::compare
