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

class Scales {
public:
    Scales(const Draft& draft, const NodeTable<char>& folds) : m_draft(draft), m_folds(folds) {}

    std::vector<NodeRef> run() {
        for (const NodeRef at : m_draft.nodes()) {
            if (m_folds[at])
                join(at);
        }
        if (m_copiers.empty())
            return {};
        markKept();
        for (auto& [value, weight] : m_weights) {
            Weight& leader = leaderOf(weight);
            leader.growth += (int(weight.isKept) - int(weight.isStored)) * weight.bytes;
            leader.hasStored = leader.hasStored || weight.isStored;
            leader.hasShared = leader.hasShared || (weight.copiers > 0 && weight.copiers + int(weight.isKept) > 1);
        }
        std::vector<NodeRef> staying;
        for (const auto& [at, result] : m_copiers) {
            if (const Weight& leader = leaderOf(*result); leader.hasStored && leader.hasShared && leader.growth > 0)
                staying.push_back(at);
        }
        return staying;
    }

private:
    Weight* weightAt(ValueRef value) {
        if (!m_draft.isWeight(value))
            return nullptr;
        const Weight weight{m_draft.constantOf(value)->byteSize(), m_draft.isStored(value)};
        return &m_weights.try_emplace(m_draft.definitionOf(value), weight).first->second;
    }

    void join(NodeRef at) {
        const Node& node = m_draft.model().node(at);
        std::vector<Weight*> met;
        for (const ValueId output : node.outputs) {
            if (Weight* result = weightAt({at.graph, output}))
                met.push_back(result);
        }
        if (met.empty())
            return;
        m_copiers.emplace_back(at, met.front());
        forEachRead(node, [&](ValueId input) {
            if (Weight* weight = weightAt({at.graph, input})) {
                met.push_back(weight);
                ++weight->copiers;
            }
        });
        Weight& leader = leaderOf(*met.back());
        for (Weight* weight : met) {
            if (Weight& other = leaderOf(*weight); &other != &leader)
                other.joined = &leader;
        }
    }

    void markKept() {
        const Model& model = m_draft.model();
        std::vector<bool> isFoldedAway(model.graphs.size());
        for (const GraphId id : graphsInUse(model)) {
            const Graph& graph = model.graphs[id];
            isFoldedAway[id] = id != mainGraph && (isFoldedAway[graph.parent.graph] || m_folds[graph.parent]);
            if (isFoldedAway[id])
                continue;
            const auto keep = [&](ValueId value) {
                const auto found = value == noId ? m_weights.end() : m_weights.find(m_draft.definitionOf({id, value}));
                if (found != m_weights.end())
                    found->second.isKept = true;
            };
            for (NodeId node = 0; node < std::ssize(graph.nodes); ++node) {
                if (!m_folds[{id, node}])
                    std::ranges::for_each(graph.nodes[node].inputs, keep);
            }
            std::ranges::for_each(graph.outputs, keep);
        }
    }

    const Draft& m_draft;
    const NodeTable<char>& m_folds;
    std::map<ValueRef, Weight> m_weights;               ///< By definition.
    std::vector<std::pair<NodeRef, Weight*>> m_copiers; ///< Each with one of its results.
};

} // namespace

std::vector<NodeRef> foldsThatCopyWeights(const Draft& draft, const NodeTable<char>& folds) {
    return Scales(draft, folds).run();
}

} // namespace opscope::rewrite
