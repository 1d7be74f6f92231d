#include "edit/weight_growth.h"

#include "ir/traversal.h"

#include <algorithm>
#include <map>

namespace opscope::rewrite {
namespace {

/// A stored or computed weight that a folded node reads or gives.
struct Weight {
    int64_t bytes = 0;
    bool isStored = false;
    int copiers = 0;     ///< The folded nodes that make another weight of it.
    bool isKept = false; ///< Whether anything that stays reads it.
    Weight* joined = nullptr;

    // Of all the weights that are joined to this one.
    int64_t growth = 0;
    bool hasStored = false;
    bool hasShared = false;
};

Weight& leaderOf(Weight& weight) {
    Weight* leader = &weight;
    while (leader->joined)
        leader = leader->joined;
    for (Weight* next = &weight; next != leader;)
        next = std::exchange(next->joined, leader);
    return *leader;
}

using Weights = std::map<ValueRef, Weight>; ///< By definition.

/// Joins the weights that a folded node gives and reads. Returns one that it gives, or null.
Weight* joinWeights(const Draft& draft, NodeRef at, Weights& weights) {
    std::vector<Weight*> met;
    const auto meet = [&](ValueId id, int copiers) {
        if (const ValueRef value{at.graph, id}; draft.isWeight(value)) {
            const Weight weight{draft.constantOf(value)->byteSize(), draft.isStored(value)};
            met.push_back(&weights.try_emplace(draft.definitionOf(value), weight).first->second);
            met.back()->copiers += copiers;
        }
    };
    for (const ValueId output : draft.model().node(at).outputs)
        meet(output, 0);
    if (met.empty())
        return nullptr;
    forEachRead(draft.model().node(at), [&](ValueId input) { meet(input, 1); });
    Weight& leader = leaderOf(*met.back());
    for (Weight* weight : met) {
        if (Weight& other = leaderOf(*weight); &other != &leader)
            other.joined = &leader;
    }
    return met.front();
}

void markKept(const Draft& draft, const NodeTable<char>& folds, Weights& weights) {
    std::vector<bool> isFoldedAway(draft.model().graphs.size());
    for (const GraphId id : graphsInUse(draft.model())) {
        const Graph& graph = draft.model().graphs[id];
        isFoldedAway[id] = id != mainGraph && (isFoldedAway[graph.parent.graph] || folds[graph.parent]);
        if (isFoldedAway[id])
            continue;
        const auto keep = [&](ValueId value) {
            const auto found = value == noId ? weights.end() : weights.find(draft.definitionOf({id, value}));
            if (found != weights.end())
                found->second.isKept = true;
        };
        for (NodeId node = 0; node < std::ssize(graph.nodes); ++node) {
            if (!folds[{id, node}])
                std::ranges::for_each(graph.nodes[node].inputs, keep);
        }
        std::ranges::for_each(graph.outputs, keep);
    }
}

} // namespace

std::set<NodeRef> foldsThatCopyWeights(const Draft& draft, const NodeTable<char>& folds) {
    Weights weights;
    std::vector<std::pair<NodeRef, Weight*>> copiers; // Each with one of its results.
    for (const NodeRef at : draft.nodes()) {
        if (Weight* result = folds[at] ? joinWeights(draft, at, weights) : nullptr)
            copiers.emplace_back(at, result);
    }
    if (copiers.empty())
        return {};
    markKept(draft, folds, weights);
    for (auto& [value, weight] : weights) {
        Weight& leader = leaderOf(weight);
        leader.growth += (int(weight.isKept) - int(weight.isStored)) * weight.bytes;
        leader.hasStored = leader.hasStored || weight.isStored;
        leader.hasShared = leader.hasShared || (weight.copiers > 0 && weight.copiers + int(weight.isKept) > 1);
    }
    std::set<NodeRef> staying;
    for (const auto& [at, result] : copiers) {
        if (const Weight& leader = leaderOf(*result); leader.hasStored && leader.hasShared && leader.growth > 0)
            staying.insert(at);
    }
    return staying;
}

} // namespace opscope::rewrite
