#include "formats/tflite/delegates/placement.h"

#include "targets/flow.h"
#include "targets/rules/check.h"

#include <algorithm>

namespace opscope::tflite {
namespace {

bool hasEffects(const Graph& graph, const Node& node) {
    const auto isResource = [&](ValueId id) { return id != noId && graph.values[id].type.other; };
    return isBuiltin(node, "IF") || isBuiltin(node, "WHILE") || isBuiltin(node, "CALL_ONCE") ||
           std::ranges::any_of(node.inputs, isResource) || std::ranges::any_of(node.outputs, isResource);
}

} // namespace

bool isClaimed(const Verdict& verdict) {
    return !verdict.blocks() || rules::failsLoad(verdict) || rules::miscomputes(verdict);
}

Partitions partitionsOf(const Graph& graph, const Verdicts& verdicts) {
    // The side of the first node has the first turn, so every other node waits for it.
    const IdLists awaited(graph.nodes.size(), [&graph](auto add) {
        NodeId lastEffect = 0;
        for (NodeId id = 1; id < std::ssize(graph.nodes); ++id) {
            add(id, hasEffects(graph, graph.nodes[id]) ? std::exchange(lastEffect, id) : 0);
            for (const ValueId input : graph.nodes[id].inputs) {
                if (input != noId && graph.values[input].producer != noId)
                    add(id, graph.values[input].producer);
            }
        }
    });
    std::vector<Side> sides;
    for (const Verdict& verdict : verdicts)
        sides.push_back(verdict.disposition == Disposition::Unused ? Side::Free
                        : isClaimed(verdict)                       ? Side::Target
                                                                   : Side::Host);
    const std::vector<int32_t> turns = turnsOf(awaited, sides);
    Partitions partitions(countTurns(turns));
    for (NodeId id = 0; id < std::ssize(turns); ++id) {
        if (turns[id] != noPartition)
            partitions[turns[id]].push_back(id);
    }
    return partitions;
}

} // namespace opscope::tflite
