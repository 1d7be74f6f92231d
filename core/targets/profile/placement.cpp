#include "targets/profile/placement.h"

#include "ir/traversal.h"
#include "targets/optimizer/passes.h"
#include "targets/profile/host_rules.h"
#include "targets/profile/units.h"

#include <algorithm>

namespace opscope {
namespace {

class Placer {
public:
    Placer(const Profile& profile, Preparation& preparation, std::vector<Verdict>& verdicts)
        : m_profile(profile), m_preparation(preparation), m_graph(*preparation.own), m_verdicts(verdicts),
          m_leaders(verdicts.size(), noId) {}

    /// A unit is placed as a whole, so its operator stands for it. The quantizers at the edges delay nothing.
    void takeOutQuantizers() {
        const std::vector<NodeId> nodes = m_graph.order();
        for (const NodeId id : nodes) {
            for (const NodeId member :
                 m_preparation.facts.isQuantized[id] ? unitMembersOf(m_preparation, id) : std::vector<NodeId>())
                m_leaders[member] = id;
        }
        for (const NodeId id : nodes) {
            const std::vector<ValueId>& inputs = m_graph.node(id).inputs;
            const auto isComputed = [this](ValueId input) { return m_graph.producer(input) != noId; };
            if (isQuantizerAside(id) && m_graph.isSound(id) && m_graph.input(id, 0) != noId &&
                m_graph.output(id) != noId && std::none_of(inputs.begin() + 1, inputs.end(), isComputed))
                m_graph.replaceUses(m_graph.output(id), inputs[0]);
        }
    }

    void changeLayout(const JudgeNode& judge, bool expandsLate) {
        const std::vector<NodeId> before = m_graph.order();
        std::vector<NodeId> taken;
        std::ranges::copy_if(before, std::back_inserter(taken),
                             [&](NodeId id) { return sideOf(id, expandsLate) == Side::Target; });
        const int64_t revision = m_graph.revision();
        optimizer::putChannelsLast(m_graph, taken);
        if (m_graph.revision() == revision)
            return;
        std::vector<bool> hasGone(m_verdicts.size());
        for (const NodeId id : before)
            hasGone[id] = !m_graph.stays(id);
        for (NodeId id = 0; id < std::ssize(m_verdicts); ++id) {
            if (hasGone[m_leaders[id] == noId ? id : m_leaders[id]])
                m_verdicts[id] = {.disposition = Disposition::Folded};
        }
        m_preparation.takeStock();
        for (auto id = static_cast<NodeId>(m_verdicts.size()); id < std::ssize(m_graph.graph().nodes); ++id) {
            m_verdicts.push_back(m_graph.stays(id) ? judge(m_preparation, id)
                                                   : Verdict{.disposition = Disposition::Folded});
            if (!m_verdicts.back().blocks())
                continue;
            m_graph.lineage(id).madeFor = noId;
            if (!m_problem)
                m_problem = m_verdicts.back().within(
                    Text::tr("To change the layout, ONNX Runtime adds a `%1` that stays on the host: %2"),
                    toText(m_graph.node(id).op));
        }
        m_leaders.resize(m_verdicts.size(), noId);
    }

    Flow flow(bool expandsLate) {
        const std::vector<NodeId> nodes = m_graph.order();
        m_steps.assign(m_verdicts.size(), noId);
        Flow flow;
        for (const NodeId id : nodes) {
            m_steps[id] = static_cast<int32_t>(flow.sides.size());
            flow.sides.push_back(sideOf(id, expandsLate));
            flow.nodes.push_back(m_preparation.workingNodeOf(id));
        }
        flow.producers = IdLists(nodes.size(), [&](auto add) {
            for (const NodeId id : nodes) {
                forEachRead(m_graph.node(id), [&](ValueId value) {
                    if (m_graph.stays(m_graph.producer(value)))
                        add(m_steps[id], m_steps[m_graph.producer(value)]);
                });
            }
        });
        for (NodeId id = 0; id < std::ssize(m_steps); ++id)
            m_steps[id] = m_leaders[id] == noId ? m_steps[id] : m_steps[m_leaders[id]];
        flow.steps.assign(m_preparation.workingNodes, noId);
        for (NodeId id = 0; id < std::ssize(m_steps); ++id) {
            if (const NodeId working = m_preparation.workingNodeOf(id); working != noId && flow.steps[working] == noId)
                flow.steps[working] = m_steps[m_preparation.heirOf(id)];
        }
        if (!m_profile.optimizations.drops.empty())
            dropSlightPartitions(flow);
        return flow;
    }

    const std::optional<Problem>& problem() const { return m_problem; }

private:
    bool isQuantizerAside(NodeId id) const {
        return m_leaders[id] != noId || m_verdicts[id].cause().code == hostEdgeCode;
    }

    Side sideOf(NodeId id, bool expandsLate) const {
        const Verdict& verdict = m_verdicts[id];
        if (isQuantizerAside(id) || verdict.cause().code == hostShapeCode ||
            (!verdict.blocks() && verdict.disposition != Disposition::Runs))
            return Side::Free;
        if (verdict.blocks())
            return Side::Host;
        return expandsLate && verdict.cause().code == expandedCode ? Side::Later : Side::Target;
    }

    bool isDropped(const std::vector<NodeId>& partition, const DropRow& row) const {
        return std::ssize(partition) <= row.maxNodes && std::ranges::all_of(partition, [&](NodeId id) {
                   const Node& node = m_graph.node(id);
                   const auto isAtHand = [&](ValueId input) {
                       return input == noId || m_graph.isConstant(input) ||
                              std::ranges::binary_search(partition, m_graph.producer(input));
                   };
                   return (row.ops.empty() || row.ops.contains(node.op)) &&
                          (!row.readsOnlyConstants || std::ranges::all_of(node.inputs, isAtHand));
               });
    }

    void dropSlightPartitions(Flow& flow) {
        const std::vector<int32_t> turns = turnsOf(flow.producers, flow.sides);
        std::vector<std::vector<NodeId>> partitions(countTurns(turns));
        for (NodeId id = 0; id < std::ssize(m_steps); ++id) {
            if (m_steps[id] != noId && turns[m_steps[id]] != noPartition)
                partitions[turns[m_steps[id]]].push_back(id);
        }
        const Verdict dropped{
            {"partition-dropped",
             fill(Text::tr("%1 gives its partition back to the host, as too slight to pay."), m_profile.name),
             Text::tr("Mend the nodes around it, so that it joins a larger partition.")},
            Status::Unsupported};
        for (const std::vector<NodeId>& partition : partitions) {
            if (std::ranges::none_of(m_profile.optimizations.drops,
                                     [&](const DropRow& row) { return isDropped(partition, row); }))
                continue;
            for (const NodeId id : partition) {
                m_verdicts[id] = dropped;
                flow.sides[m_steps[id]] = Side::Host;
            }
        }
    }

    const Profile& m_profile;
    Preparation& m_preparation;
    optimizer::RuntimeGraph& m_graph;
    std::vector<Verdict>& m_verdicts;
    std::vector<NodeId> m_leaders; ///< By node: the operator of the unit that it quantizes for.
    std::optional<Problem> m_problem;
    std::vector<int32_t> m_steps; ///< By node.
};

} // namespace

Placement placeNodes(const Profile& profile, Preparation& preparation, std::vector<Verdict>& verdicts,
                     const JudgeNode& judge, bool expandsLate) {
    Placer placer(profile, preparation, verdicts);
    placer.takeOutQuantizers();
    if (profile.optimizations.putsChannelsLast)
        placer.changeLayout(judge, expandsLate);
    return {placer.flow(expandsLate), placer.problem()};
}

} // namespace opscope
