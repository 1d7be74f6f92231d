#include "run/model_match.h"

#include "ir/traversal.h"
#include "run/fingerprints.h"

#include <algorithm>
#include <unordered_map>

namespace opscope {
namespace {

/// What an Identity was made from.
ValueId origin(const Graph& graph, ValueId id) {
    while (id != noId && graph.values[id].producer != noId && graph.nodes[graph.values[id].producer].is("Identity"))
        id = graph.nodes[graph.values[id].producer].input(0);
    return id;
}

/// Whether it gives a value anew, and does not just pass one on or hold it.
bool computesValues(const Node& node) {
    return !node.is("Identity") && !(node.is("Constant") && node.find<Tensor>("value"));
}

std::vector<ValueId> readsOf(const Node& node) {
    std::vector<ValueId> reads;
    forEachRead(node, [&](ValueId id) { reads.push_back(id); });
    return reads;
}

class Matcher {
public:
    Matcher(const Model& original, const Model& rewritten)
        : m_old(original.main()), m_new(rewritten.main()), m_oldPrints(original), m_newPrints(rewritten),
          m_isPaired(m_old.values.size()) {}

    ModelMatch run(const Progress& progress) && {
        for (size_t i = 0; i < m_old.inputs.size(); ++i) {
            m_oldPrints.set(m_old.inputs[i], mixed(0, i));
            pair(m_old.inputs[i], m_new.inputs[i]);
        }
        for (const Node& node : m_old.nodes) {
            progress.throwIfCancelled();
            learn(node);
        }
        for (const Node& node : m_new.nodes) {
            progress.throwIfCancelled();
            m_newPrints.compute(node);
            if (computesValues(node))
                match(node);
        }
        for (size_t i = 0; i < m_old.outputs.size(); ++i)
            claimUnlessEqual(m_old.outputs[i], m_new.outputs[i]);
        return std::move(m_match);
    }

private:
    void learn(const Node& node) {
        m_oldPrints.compute(node);
        for (const ValueId output : node.outputs) {
            if (output == noId)
                continue;
            if (computesValues(node))
                m_byPrint.emplace(m_oldPrints.of(output), output);
            if (!m_old.values[output].name.empty())
                m_byName.emplace(m_old.values[output].name, output);
        }
        if (!node.domain.empty() && !node.name.empty())
            m_foreignNodes.emplace(node.name, &node);
    }

    void pair(ValueId own, ValueId other) {
        m_newPrints.set(other, m_oldPrints.of(own));
        if (!m_isPaired[own])
            m_match.pairs.push_back({own, other});
        m_isPaired[own] = true;
    }

    void claimUnlessEqual(ValueId own, ValueId other) {
        if (m_oldPrints.of(own) != m_newPrints.of(other))
            m_match.claims.push_back({{origin(m_old, own), origin(m_new, other)}});
    }

    /// The computed value of the original that has the same name and is not yet paired, or noId.
    ValueId namesake(ValueId other) const {
        const auto found = other == noId ? m_byName.end() : m_byName.find(m_new.values[other].name);
        const ValueId own = found == m_byName.end() ? noId : origin(m_old, found->second);
        const NodeId producer = own == noId ? noId : m_old.values[own].producer;
        return producer == noId || m_isPaired[own] || !computesValues(m_old.nodes[producer]) ? noId : own;
    }

    /// Another domain's operator may not run at all. No rule touches it, so what it reads must be as it was.
    bool matchForeign(const Node& node) {
        const ValueId named = namesake(node.output(0));
        const auto byName = m_foreignNodes.find(node.name);
        const Node* own = named != noId                    ? &m_old.nodes[m_old.values[named].producer]
                          : byName != m_foreignNodes.end() ? byName->second
                                                           : nullptr;
        const auto isGiven = [](ValueId id) { return id != noId; };
        if (!own || m_oldPrints.ofOperation(*own) != m_newPrints.ofOperation(node) ||
            own->captures.size() != node.captures.size() ||
            !std::ranges::equal(own->inputs, node.inputs, {}, isGiven, isGiven) ||
            !std::ranges::equal(own->outputs, node.outputs, {}, isGiven, isGiven))
            return false;
        const std::vector<ValueId> reads = readsOf(*own);
        const std::vector<ValueId> otherReads = readsOf(node);
        for (size_t i = 0; i < reads.size(); ++i)
            claimUnlessEqual(reads[i], otherReads[i]);
        for (size_t i = 0; i < node.outputs.size(); ++i) {
            if (node.outputs[i] != noId)
                pair(own->outputs[i], node.outputs[i]);
        }
        return true;
    }

    void match(const Node& node) {
        const auto twinOf = [&](ValueId other) {
            const auto found = other == noId ? m_byPrint.end() : m_byPrint.find(m_newPrints.of(other));
            return found == m_byPrint.end() ? noId : found->second;
        };
        if (!node.domain.empty() && twinOf(node.output(0)) == noId && matchForeign(node))
            return;
        for (const ValueId output : node.outputs) {
            const ValueId own = namesake(output);
            if (const ValueId twin = twinOf(output); twin != noId) {
                pair(own != noId && m_oldPrints.of(own) == m_oldPrints.of(twin) ? own : twin, output);
            } else if (own != noId) {
                m_match.claims.push_back({{own, output}, true});
                pair(own, output);
            }
        }
    }

    const Graph& m_old;
    const Graph& m_new;
    Fingerprints m_oldPrints;
    Fingerprints m_newPrints;
    std::vector<bool> m_isPaired; ///< By value of the original, which the maps hold too.
    std::unordered_map<Fingerprint, ValueId> m_byPrint;
    std::unordered_map<std::string_view, ValueId> m_byName;
    std::unordered_map<std::string_view, const Node*> m_foreignNodes;
    ModelMatch m_match;
};

} // namespace

ModelMatch matchModels(const Model& original, const Model& rewritten, const Progress& progress) {
    return Matcher(original, rewritten).run(progress);
}

} // namespace opscope
