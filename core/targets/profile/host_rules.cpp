#include "targets/profile/host_rules.h"

#include "ir/traversal.h"
#include "targets/profile/units.h"

#include <algorithm>

namespace opscope {
namespace {

/// Whether the kernels of ONNX Runtime's GPU providers want this input in the host's memory, as a setting.
bool readsOnHost(const Node& node, size_t place) {
    static const std::map<std::string, size_t, std::less<>> firstSettings = {{"Clip", 1},    {"ConstantOfShape", 0},
                                                                             {"CumSum", 1},  {"DFT", 1},
                                                                             {"Dropout", 1}, {"Expand", 1},
                                                                             {"If", 0},      {"Loop", 0},
                                                                             {"OneHot", 1},  {"Pad", 1},
                                                                             {"Range", 0},   {"Reshape", 1},
                                                                             {"Resize", 1},  {"Slice", 1},
                                                                             {"Split", 1},   {"Squeeze", 1},
                                                                             {"Tile", 1},    {"TopK", 1},
                                                                             {"Trilu", 1},   {"Unsqueeze", 1},
                                                                             {"Upsample", 1}};
    const auto found = firstSettings.find(node.op);
    return found == firstSettings.end() ? node.op.starts_with("Reduce") && place >= 1 : place >= found->second;
}

class HostRules {
public:
    HostRules(const Profile& profile, Preparation& preparation, std::vector<Verdict>& verdicts)
        : m_profile(profile), m_preparation(preparation), m_graph(*preparation.own), m_verdicts(verdicts),
          m_nodes(m_graph.order()), m_isInput(m_graph.graph().values.size()) {
        for (const ValueId input : m_graph.graph().inputs) {
            if (input != noId)
                m_isInput[input] = true;
        }
    }

    void stop() {
        std::vector<NodeId> stopsBefore(m_verdicts.size(), noId);
        for (const NodeId id : m_nodes) {
            NodeId& first = stopsBefore[id];
            forEachRead(m_graph.node(id), [&](ValueId value) {
                if (first == noId && m_graph.producer(value) != noId)
                    first = stopsBefore[m_graph.producer(value)];
            });
            if (first == noId && m_profile.optimizations.stops.contains(m_graph.node(id).op))
                first = id;
            if (first != noId && isTaken(id))
                refuse(
                    id,
                    {{"after-stop", m_graph.node(first).op},
                     fill(Text::tr("%1 takes nothing from a `%2` on."), m_profile.name, toText(m_graph.node(first).op)),
                     {Text::tr("Cut the model before that node (%1), and compute the rest outside."), {Means::End}}});
        }
    }

    void follow() {
        for (const NodeId id : m_nodes) {
            const Node& node = m_graph.node(id);
            for (const FollowRow& row : m_profile.optimizations.follows) {
                if (!row.ops.contains(node.op) || !isTaken(id))
                    continue;
                const rules::NodeFacts facts(m_graph.graph(), m_preparation.facts, id, findSchema(node));
                const auto isFromTarget = [this](const rules::Part& part) {
                    return isTaken(m_graph.producer(part.value));
                };
                if (!std::ranges::all_of(facts.parts(row.operand), isFromTarget) && meetsAll(row.conditions, facts))
                    refuse(id,
                           {"follows-host",
                            fill(Text::tr("%1 takes it only directly after a node that it takes too."), m_profile.name),
                            Text::tr("Mend the node before it, or move this one out of the model.")});
            }
        }
    }

    /// The host gets a shape for nothing, and keeps what is computed from shapes and small constants alone. This is
    /// ONNX Runtime's GetCpuPreferredNodes.
    void keepShapesOnHost() {
        std::vector<bool> isOnHost(m_isInput.size());
        for (const NodeId id : m_nodes) {
            const Node& node = m_graph.node(id);
            bool readsFromHost = false;
            forEachRead(node, [&](ValueId value) { readsFromHost = readsFromHost || isOnHost[value]; });
            const bool stays = readsFromHost && isTaken(id) && isCheaperOnHost(node, isOnHost);
            if (stays)
                m_verdicts[id] = {
                    {hostShapeCode,
                     fill(Text::tr("It computes on a shape, which %1 prefers to do on the CPU."), m_profile.name)}};
            for (const ValueId output : node.outputs) {
                if (output != noId)
                    isOnHost[output] = isTaken(id) ? stays || node.is("Shape") || node.is("Size") : readsFromHost;
            }
        }
    }

    void keepEdgesOnHost() {
        for (const NodeId id : m_nodes) {
            const ValueId input = m_graph.input(id, 0);
            const bool quantizes = m_graph.quantizes(id);
            if (quantizes ? input == noId || !m_isInput[input]
                          : !m_graph.dequantizes(id) || !m_graph.isOutput(m_graph.output(id)))
                continue;
            const QString reason =
                fill(Text::tr("%1 leaves the quantizing of a model's inputs and outputs to the CPU."), m_profile.name);
            // One that no other node adjoins is all the work there is, and none of it runs on the target.
            const bool isEdge = quantizes ? m_graph.readCount(m_graph.output(id)) > 0 : m_graph.producer(input) != noId;
            m_verdicts[id] =
                isEdge ? Verdict{{hostEdgeCode, reason}} : Verdict{{"lone-quantizer", reason}, Status::Unsupported};
        }
    }

private:
    bool isTaken(NodeId id) const { return id != noId && !m_preparation.isRemoved[id] && !m_verdicts[id].blocks(); }

    void refuse(NodeId id, Diagnostic why) {
        refuseWithUnit(m_preparation, id, {std::move(why), Status::Unsupported}, m_verdicts);
    }

    bool isCheaperOnHost(const Node& node, const std::vector<bool>& isOnHost) const {
        constexpr int64_t maxSmall = 100;
        for (size_t place = 0; place < node.inputs.size(); ++place) {
            const ValueId input = node.inputs[place];
            const ValueType& type = m_graph.type(input);
            if (input == noId || (isFloating(type.element) && elementBits(type.element) <= 16))
                return false;
            const bool isSmall = m_graph.isConstant(input) && elementCount(type.dims().value_or(Dims())) <= maxSmall;
            if (!isSmall && !m_isInput[input] && (!isOnHost[input] || readsOnHost(node, place)))
                return false;
        }
        return true;
    }

    const Profile& m_profile;
    const Preparation& m_preparation;
    optimizer::RuntimeGraph& m_graph;
    std::vector<Verdict>& m_verdicts;
    std::vector<NodeId> m_nodes;
    std::vector<bool> m_isInput;
};

} // namespace

void leaveToHost(const Profile& profile, Preparation& preparation, std::vector<Verdict>& verdicts) {
    const Optimizations& optimizations = profile.optimizations;
    if (optimizations.refusesSubgraphs && preparation.graph->parent.isValid()) {
        const Verdict refused{{"in-subgraph", fill(Text::tr("%1 takes no node of a subgraph."), profile.name),
                               Text::tr("Export the model without control flow.")},
                              Status::Unsupported};
        for (size_t id = 0; id < verdicts.size(); ++id) {
            if (!verdicts[id].blocks() && !preparation.isRemoved[id] && !preparation.graph->nodes[id].is("Constant"))
                verdicts[id] = refused;
        }
    }
    if (!preparation.own)
        return;
    HostRules host(profile, preparation, verdicts);
    if (!optimizations.stops.empty())
        host.stop();
    if (!optimizations.follows.empty())
        host.follow();
    if (optimizations.leavesShapesToHost)
        host.keepShapesOnHost();
    if (optimizations.leavesEdgesToHost && !preparation.graph->parent.isValid())
        host.keepEdgesOnHost();
}

} // namespace opscope
