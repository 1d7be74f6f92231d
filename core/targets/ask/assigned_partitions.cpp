#include "ir/traversal.h"
#include "targets/ask/assignment.h"

#include <algorithm>

namespace opscope {
namespace {

constexpr int32_t noHome = -1;

/// Gives each node of the working main graph the partition that it is in.
class Homes {
public:
    Homes(const Document& document, const NodeTable<Verdict>& verdicts)
        : m_graph(document.working.main()), m_verdicts(verdicts), m_homes(m_graph.nodes.size(), noHome) {}

    void takeGroups(const TaggedModel& tagged, const RuntimeAnswer& answer) {
        std::vector<std::vector<NodeId>> nodesOf(tagged.sources.size());
        for (NodeId id = 0; id < std::ssize(m_graph.nodes); ++id) {
            if (const Tag tag = tagged.ofWorking[{mainGraph, id}]; tag != noTag)
                nodesOf[tag].push_back(id);
        }
        for (const AssignedGroup& group : answer.groups) {
            std::vector<Tag> tags;
            for (const AssignedNode& node : group.nodes)
                tags.push_back(tagged.tagOf(node.name));
            std::erase(tags, noTag);
            const auto isInSubgraph = [&](Tag tag) {
                return nodesOf[tag].empty() && tagged.sources[tag].graph != mainGraph;
            };
            if (!group.isTaken || (!tags.empty() && std::ranges::all_of(tags, isInSubgraph)))
                continue;
            m_isEmpty.push_back(true);
            for (const Tag tag : tags) {
                // The calls of a function share its tags, and are placed by their neighbours.
                if (nodesOf[tag].size() == 1)
                    settle(nodesOf[tag].front(), static_cast<int32_t>(m_isEmpty.size()) - 1);
            }
        }
    }

    /// A node that the runtime did not name joins a producer, or else a reader. What runs apart from both is in a group
    /// without tags.
    void placeTheRest() {
        for (NodeId id = 0; id < std::ssize(m_homes); ++id)
            joinProducer(id);
        for (NodeId id = std::ssize(m_homes) - 1; id >= 0; --id)
            forEachProducerOf(id, [&](NodeId producer) { settle(producer, m_homes[id]); });
        for (NodeId id = 0; id < std::ssize(m_homes); ++id) {
            joinProducer(id);
            const Verdict* verdict = verdictOf(id);
            if (m_homes[id] != noHome || !verdict || verdict->disposition != Disposition::Runs || verdict->blocks())
                continue;
            if (const auto empty = std::ranges::find(m_isEmpty, true); empty != m_isEmpty.end())
                settle(id, static_cast<int32_t>(empty - m_isEmpty.begin()));
        }
    }

    std::vector<std::vector<NodeId>> partitions() const {
        std::map<NodeId, int32_t> ofSource;
        for (NodeId id = 0; id < std::ssize(m_homes); ++id) {
            for (const NodeRef origin : m_graph.nodes[id].origin) {
                if (origin.graph == mainGraph && m_homes[id] != noHome && !m_verdicts[origin].blocks())
                    ofSource.try_emplace(origin.node, m_homes[id]);
            }
        }
        std::vector<std::vector<NodeId>> partitions(m_isEmpty.size());
        for (const auto& [node, home] : ofSource)
            partitions[home].push_back(node);
        return partitions;
    }

private:
    const Verdict* verdictOf(NodeId id) const {
        const Origin& origin = m_graph.nodes[id].origin;
        return origin.empty() ? nullptr : &m_verdicts[origin.front()];
    }

    template <typename Visit>
    void forEachProducerOf(NodeId id, Visit visit) const {
        forEachRead(m_graph.nodes[id], [&](ValueId value) {
            if (m_graph.values[value].producer != noId)
                visit(m_graph.values[value].producer);
        });
    }

    void joinProducer(NodeId id) {
        int32_t latest = noHome;
        forEachProducerOf(id, [&](NodeId producer) { latest = std::max(latest, m_homes[producer]); });
        settle(id, latest);
    }

    void settle(NodeId id, int32_t home) {
        const Verdict* verdict = verdictOf(id);
        if (home == noHome || m_homes[id] != noHome || (verdict && verdict->blocks()))
            return;
        m_homes[id] = home;
        m_isEmpty[home] = false;
    }

    const Graph& m_graph;
    const NodeTable<Verdict>& m_verdicts; ///< By source node.
    std::vector<int32_t> m_homes;
    std::vector<bool> m_isEmpty; ///< By partition.
};

} // namespace

std::vector<std::vector<NodeId>> assignedPartitions(const Document& document, const TaggedModel& tagged,
                                                    const RuntimeAnswer& answer, const NodeTable<Verdict>& verdicts) {
    Homes homes(document, verdicts);
    homes.takeGroups(tagged, answer);
    homes.placeTheRest();
    return homes.partitions();
}

} // namespace opscope
