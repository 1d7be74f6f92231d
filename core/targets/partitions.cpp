#include "targets/partitions.h"

#include "ir/traversal.h"
#include "ops/costs/value_bytes.h"
#include "targets/flow.h"

#include <algorithm>

namespace opscope {
namespace {

using Sides = std::vector<Side>;
using Partitions = std::vector<std::vector<NodeId>>;

Sides sidesOf(const NodeTable<Verdict>& verdicts) {
    Sides sides;
    for (const Verdict& verdict : verdicts.ofGraph(mainGraph))
        sides.push_back(verdict.blocks()                           ? Side::Host
                        : verdict.disposition == Disposition::Runs ? Side::Target
                                                                   : Side::Free);
    return sides;
}

/// Calls `visit` with each node of the source's main graph that a working node stands for or lies inside.
template <typename Visit>
void forEachOwner(const Node& node, Visit visit) {
    for (const NodeRef origin : node.origin) {
        if (origin.graph == mainGraph)
            visit(origin.node);
    }
}

/// Calls `visit` with each node and each node that it reads from.
template <typename Visit>
void forEachProducer(const Graph& graph, Visit visit) {
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        forEachRead(graph.nodes[id], [&](ValueId value) {
            if (graph.values[value].producer != noId)
                visit(id, graph.values[value].producer);
        });
    }
}

Partitions maximalRuns(const Sides& sides) {
    Partitions runs;
    for (NodeId id = 0; id < std::ssize(sides); ++id) {
        if (sides[id] == Side::Host)
            continue;
        if (id == 0 || sides[id - 1] == Side::Host)
            runs.emplace_back();
        runs.back().push_back(id);
    }
    return runs;
}

/// The partitions as the turns of a runtime's own flow, or else of the working graph; a source graph may have cycles.
class Turns {
public:
    Turns(const Graph& graph, const Flow* flow)
        : m_graph(graph), m_flow(flow),
          m_producers(graph.nodes.size(), [&graph](auto add) { forEachProducer(graph, add); }) {
        for (const Node& node : graph.nodes)
            m_isFolded.push_back(isFolded(graph, node));
        if (flow)
            return;
        m_awaited = IdLists(graph.nodes.size(), [&](auto add) {
            forEachProducer(graph, [&](NodeId id, NodeId producer) {
                if (!m_isFolded[id])
                    add(id, producer);
            });
        });
    }

    /// A step of the flow moves to the target if `sides` has its node there.
    int64_t count(const Sides& sides) const {
        if (!m_flow)
            return countTurns(workingTurns(sides));
        Sides ofSteps = m_flow->sides;
        for (size_t step = 0; step < ofSteps.size(); ++step) {
            if (ofSteps[step] == Side::Host && m_flow->nodes[step] != noId &&
                sideOf(m_flow->nodes[step], sides) != Side::Host)
                ofSteps[step] = Side::Target;
        }
        return countTurns(turnsOf(m_flow->producers, ofSteps));
    }

    Partitions partitions(const Sides& sides) const {
        std::vector<int32_t> turns = m_flow ? turnsOf(m_flow->producers, m_flow->sides) : workingTurns(sides);
        Partitions groups(countTurns(turns));
        if (m_flow)
            turns = byWorkingNode(turns, sides);
        placeFreeNodes(sides, turns);
        std::vector<int32_t> sourceTurns(sides.size(), noPartition);
        for (NodeId id = 0; id < std::ssize(turns); ++id) {
            forEachOwner(m_graph.nodes[id],
                         [&](NodeId owner) { sourceTurns[owner] = std::max(sourceTurns[owner], turns[id]); });
        }
        for (NodeId id = 0; id < std::ssize(sourceTurns); ++id) {
            if (sourceTurns[id] != noPartition)
                groups[sourceTurns[id]].push_back(id);
        }
        if (!m_flow)
            std::erase_if(groups, [](const std::vector<NodeId>& group) { return group.empty(); });
        return groups;
    }

private:
    Side sideOf(NodeId id, const Sides& sides) const {
        Side side = Side::Free;
        forEachOwner(m_graph.nodes[id], [&](NodeId owner) { side = std::min(side, sides[owner]); });
        return side == Side::Target && m_isFolded[id] ? Side::Free : side;
    }

    std::vector<int32_t> workingTurns(const Sides& sides) const {
        Sides ofNodes(m_graph.nodes.size(), Side::Free);
        for (NodeId id = 0; id < std::ssize(ofNodes); ++id) {
            if (!m_isFolded[id])
                ofNodes[id] = sideOf(id, sides);
        }
        return turnsOf(m_awaited, ofNodes);
    }

    std::vector<int32_t> byWorkingNode(const std::vector<int32_t>& ofSteps, const Sides& sides) const {
        std::vector<int32_t> turns(m_graph.nodes.size(), noPartition);
        for (NodeId id = 0; id < std::ssize(turns); ++id) {
            if (m_flow->steps[id] != noId && sideOf(id, sides) != Side::Host)
                turns[id] = ofSteps[m_flow->steps[id]];
        }
        return turns;
    }

    /// Each joins a producer that is in a partition, or else a reader.
    void placeFreeNodes(const Sides& sides, std::vector<int32_t>& turns) const {
        for (NodeId id = 0; id < std::ssize(turns); ++id) {
            if (m_isFolded[id] || sideOf(id, sides) != Side::Free)
                continue;
            for (const NodeId producer : m_producers[id])
                turns[id] = std::max(turns[id], turns[producer]);
        }
        for (NodeId id = std::ssize(turns) - 1; id >= 0; --id) {
            for (const NodeId producer : m_producers[id]) {
                if (turns[producer] == noPartition && sideOf(producer, sides) == Side::Free)
                    turns[producer] = turns[id];
            }
        }
    }

    const Graph& m_graph;
    const Flow* m_flow;
    IdLists m_producers;
    IdLists m_awaited; ///< The same, but none for a folded node, though it may read the shape of what is computed.
    std::vector<bool> m_isFolded;
};

/// By working value, the partitions that read it, each once; noPartition stands for the host.
std::vector<std::vector<int32_t>> readingPartitions(const Graph& graph, const std::vector<int32_t>& homes) {
    std::vector<std::vector<int32_t>> readers(graph.values.size());
    for (const ValueId output : graph.outputs)
        readers[output].push_back(noPartition);
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        if (!isFolded(graph, graph.nodes[id]))
            forEachRead(graph.nodes[id], [&](ValueId value) { readers[value].push_back(homes[id]); });
    }
    for (std::vector<int32_t>& each : readers) {
        std::ranges::sort(each);
        each.erase(std::unique(each.begin(), each.end()), each.end());
    }
    return readers;
}

std::vector<Gain> blockingOperators(const Document& document, const Sides& sides) {
    constexpr size_t maxRanked = 64;
    std::map<std::string_view, Gain> byOp;
    for (NodeId id = 0; id < std::ssize(sides); ++id) {
        if (sides[id] != Side::Host)
            continue;
        const std::string& op = document.source->main().nodes[id].op;
        Gain& gain = byOp[op];
        gain.op = op;
        ++gain.nodes;
        gain.macs += document.costs[{mainGraph, id}].macs;
    }
    std::vector<Gain> gains;
    gains.reserve(byOp.size());
    for (auto& [op, gain] : byOp)
        gains.push_back(std::move(gain));
    std::ranges::stable_sort(gains, std::greater(), &Gain::nodes);
    gains.resize(std::min(gains.size(), maxRanked));
    return gains;
}

double share(int64_t part, int64_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<int64_t>(whole, 1));
}

} // namespace

std::vector<std::vector<NodeId>> findPartitions(const Document& document, const Target& target,
                                                const NodeTable<Verdict>& verdicts, const Flow* flow) {
    const Sides sides = sidesOf(verdicts);
    return target.partitioning == Partitioning::RunsInFileOrder
               ? maximalRuns(sides)
               : Turns(document.working.main(), flow).partitions(sides);
}

std::vector<PartitionCost> partitionCosts(const Document& document, const Assessment& assessment) {
    std::vector<PartitionCost> costs(assessment.partitions.size());
    std::vector<int32_t> sourceHomes(document.source->main().nodes.size(), noPartition);
    for (int32_t partition = 0; partition < std::ssize(costs); ++partition) {
        for (const NodeId id : assessment.partitions[partition]) {
            sourceHomes[id] = partition;
            ++costs[partition].nodes;
            costs[partition].macs += document.costs[{mainGraph, id}].macs;
        }
    }
    const Graph& graph = document.costed().working.main();
    std::vector<int32_t> homes(graph.nodes.size(), noPartition);
    for (NodeId id = 0; id < std::ssize(homes); ++id)
        forEachOwner(graph.nodes[id], [&](NodeId owner) { homes[id] = std::max(homes[id], sourceHomes[owner]); });

    ByteCounter bytes(document.assumedSize);
    const auto addCrossing = [&](Crossing& crossing, const ValueType& type) {
        ++crossing.values;
        crossing.bytes += bytes.of(type);
    };
    const std::vector<std::vector<int32_t>> readers = readingPartitions(graph, homes);
    for (ValueId id = 0; id < std::ssize(readers); ++id) {
        const Value& value = graph.values[id];
        const int32_t home = value.producer == noId ? noPartition : homes[value.producer];
        bool leaves = false;
        for (const int32_t reader : readers[id]) {
            if (reader == home || value.constant)
                continue;
            leaves = true;
            if (reader != noPartition)
                addCrossing(costs[reader].in, value.type);
        }
        if (leaves && home != noPartition)
            addCrossing(costs[home].out, value.type);
    }
    return costs;
}

std::vector<Gain> rankGains(const Document& document, const Assessment& assessment) {
    Sides sides = sidesOf(assessment.verdicts);
    for (NodeId id = 0; id < std::ssize(sides); ++id) {
        if (assessment.verdicts[{mainGraph, id}].cause().code == outsidePartitionCode)
            sides[id] = Side::Target;
    }
    std::vector<Gain> gains = blockingOperators(document, sides);
    if (gains.empty())
        return gains;
    const Turns turns(document.working.main(), assessment.flow.get());
    const std::vector<Node>& nodes = document.source->main().nodes;
    for (Gain& gain : gains) {
        Sides fixed = sides;
        for (size_t id = 0; id < fixed.size(); ++id) {
            if (fixed[id] == Side::Host && nodes[id].op == gain.op)
                fixed[id] = Side::Target;
        }
        gain.partitionsAfter = assessment.target.partitioning == Partitioning::RunsInFileOrder
                                   ? std::ssize(maximalRuns(fixed))
                                   : turns.count(fixed);
    }
    const int64_t partitions = std::ssize(assessment.partitions);
    std::ranges::stable_sort(gains, std::greater(), [&](const Gain& gain) {
        return share(gain.nodes, std::ssize(nodes)) + share(gain.macs.assumed, document.totalCost.macs.assumed) +
               share(std::max<int64_t>(partitions - gain.partitionsAfter, 0), partitions);
    });
    return gains;
}

} // namespace opscope
