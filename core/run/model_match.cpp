#include "run/model_match.h"

#include "ir/traversal.h"
#include "run/sameness.h"

#include <algorithm>
#include <unordered_map>

namespace opscope {
namespace {

/// A node whose result was renamed is looked for among so many readers of its input.
constexpr size_t maxReadersTried = 64;

/// What an Identity was made from.
ValueId origin(const Graph& graph, ValueId id) {
    while (id != noId && graph.values[id].producer != noId && graph.nodes[graph.values[id].producer].is("Identity"))
        id = graph.nodes[graph.values[id].producer].input(0);
    return id;
}

const Tensor* storedTensor(const Graph& graph, ValueId id) {
    const Value& value = graph.values[id];
    if (value.producer == noId)
        return value.constant ? &*value.constant : nullptr;
    const Node& producer = graph.nodes[value.producer];
    return producer.is("Constant") ? producer.find<Tensor>("value") : nullptr;
}

std::vector<ValueId> readsOf(const Node& node) {
    std::vector<ValueId> reads;
    forEachRead(node, [&](ValueId id) { reads.push_back(id); });
    return reads;
}

class Matcher {
public:
    Matcher(const Model& original, const Model& rewritten)
        : m_original(original), m_rewritten(rewritten), m_old(original.main()), m_new(rewritten.main()),
          m_image(m_old.values.size(), noId), m_isImage(m_new.values.size()), m_readers(m_new.values.size()) {
        for (NodeId id = 0; id < std::ssize(m_new.nodes); ++id) {
            const Node& node = m_new.nodes[id];
            forEachRead(node, [&](ValueId read) { m_readers[origin(m_new, read)].push_back(id); });
            for (const ValueId output : node.outputs) {
                if (output != noId && !m_new.values[output].name.empty())
                    m_byName.emplace(m_new.values[output].name, output);
            }
        }
    }

    ModelMatch run(const Progress& progress) && {
        for (size_t i = 0; i < m_old.inputs.size(); ++i)
            pair(m_old.inputs[i], m_new.inputs[i]);
        for (const Node& node : m_old.nodes) {
            progress.throwIfCancelled();
            if (!node.is("Identity") && !(node.is("Constant") && node.find<Tensor>("value")))
                match(node);
        }
        for (size_t i = 0; i < m_old.outputs.size(); ++i)
            claimUnlessEqual(m_old.outputs[i], m_new.outputs[i]);
        return std::move(m_match);
    }

private:
    void pair(ValueId own, ValueId other) {
        m_image[own] = other;
        m_isImage[other] = true;
        m_match.pairs.push_back({own, other});
    }

    bool areEqual(ValueId own, ValueId other) const {
        own = origin(m_old, own);
        other = origin(m_new, other);
        if (m_image[own] == other)
            return true;
        const Tensor* first = storedTensor(m_old, own);
        const Tensor* second = storedTensor(m_new, other);
        return first && second && isSame(*first, *second);
    }

    void claimUnlessEqual(ValueId own, ValueId other) {
        if (!areEqual(own, other))
            m_match.claims.push_back({{origin(m_old, own), origin(m_new, other)}});
    }

    /// The computed value of the rewrite that has the same name and is not yet paired, or noId.
    ValueId namesake(ValueId own) const {
        const auto found = own == noId ? m_byName.end() : m_byName.find(m_old.values[own].name);
        const ValueId other = found == m_byName.end() ? noId : origin(m_new, found->second);
        return other == noId || m_isImage[other] || m_new.values[other].producer == noId ? noId : other;
    }

    std::vector<NodeId> candidatesFor(const Node& node) const {
        std::vector<NodeId> candidates;
        for (const ValueId output : node.outputs) {
            if (const ValueId other = namesake(output); other != noId)
                candidates.push_back(m_new.values[other].producer);
        }
        forEachRead(node, [&](ValueId read) {
            const ValueId other = m_image[origin(m_old, read)];
            for (size_t i = 0; other != noId && i < m_readers[other].size() && candidates.size() < maxReadersTried; ++i)
                candidates.push_back(m_readers[other][i]);
        });
        return candidates;
    }

    bool isFreeTwin(const Node& node, const Node& other) const {
        return std::ranges::none_of(other.outputs, [&](ValueId id) { return id != noId && m_isImage[id]; }) &&
               isSameOperation(m_original, node, m_rewritten, other);
    }

    void pairOutputs(const Node& node, const Node& twin) {
        for (size_t i = 0; i < node.outputs.size(); ++i) {
            if (node.outputs[i] != noId)
                pair(node.outputs[i], twin.outputs[i]);
        }
    }

    void match(const Node& node) {
        const std::vector<ValueId> reads = readsOf(node);
        const std::vector<NodeId> candidates = candidatesFor(node);
        const auto equal = [this](ValueId own, ValueId other) { return areEqual(own, other); };
        for (const NodeId id : candidates) {
            const Node& other = m_new.nodes[id];
            if (isFreeTwin(node, other) && std::ranges::equal(reads, readsOf(other), equal))
                return pairOutputs(node, other);
        }
        // Another domain's operator may not run at all. No rule touches it, so what it reads must be as it was.
        for (const NodeId id : node.domain.empty() ? std::vector<NodeId>() : candidates) {
            const Node& other = m_new.nodes[id];
            if (!isFreeTwin(node, other) || (other.name != node.name && namesake(node.output(0)) != other.output(0)))
                continue;
            const std::vector<ValueId> otherReads = readsOf(other);
            for (size_t i = 0; i < reads.size(); ++i)
                claimUnlessEqual(reads[i], otherReads[i]);
            return pairOutputs(node, other);
        }
        for (const ValueId output : node.outputs) {
            if (const ValueId other = namesake(output); other != noId) {
                m_match.claims.push_back({{output, other}, true});
                pair(output, other);
            }
        }
    }

    const Model& m_original;
    const Model& m_rewritten;
    const Graph& m_old;
    const Graph& m_new;
    std::vector<ValueId> m_image; ///< By value of the original.
    std::vector<bool> m_isImage;
    std::vector<std::vector<NodeId>> m_readers;
    std::unordered_map<std::string_view, ValueId> m_byName;
    ModelMatch m_match;
};

} // namespace

ModelMatch matchModels(const Model& original, const Model& rewritten, const Progress& progress) {
    return Matcher(original, rewritten).run(progress);
}

} // namespace opscope
