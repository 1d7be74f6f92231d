#include "formats/tensorflow/translation/order.h"

#include "base/error.h"

#include <algorithm>
#include <ranges>

namespace opscope::tf {
namespace {

/// Null unless that operator makes the value.
const Node* madeBy(const Graph& graph, ValueId value, std::string_view op) {
    const NodeId producer = value == noId ? noId : graph.values[value].producer;
    return producer != noId && isFlow(graph.nodes[producer], op) ? &graph.nodes[producer] : nullptr;
}

std::vector<std::vector<ValueId>> readsOf(const Graph& graph) {
    const auto isNextRound = [&](ValueId value) { return madeBy(graph, value, "NextIteration") != nullptr; };
    // All the variables of one loop pass from a Merge to a Switch on the same LoopCond.
    std::map<ValueId, std::vector<ValueId>> nextRounds;
    for (const Node& node : graph.nodes) {
        if (const Node* merge = isFlow(node, "Switch") ? madeBy(graph, node.input(0), "Merge") : nullptr)
            std::ranges::copy_if(merge->inputs, std::back_inserter(nextRounds[node.input(1)]), isNextRound);
    }
    std::vector<std::vector<ValueId>> reads;
    reads.reserve(graph.nodes.size());
    for (const Node& node : graph.nodes) {
        std::vector<ValueId>& own = reads.emplace_back(node.inputs);
        if (isFlow(node, "Merge"))
            std::erase_if(own, isNextRound);
        if (const Node* exit = isFlow(node, "Exit") ? madeBy(graph, node.input(0), "Switch") : nullptr)
            std::ranges::copy(nextRounds[exit->input(1)], std::back_inserter(own));
    }
    return reads;
}

} // namespace

bool isFlow(const Node& node, std::string_view op) {
    return node.op == op || (node.op.starts_with("Ref") && std::string_view(node.op).substr(3) == op);
}

Schedule scheduleOf(const Graph& graph, const std::vector<ValueId>& outputs, const std::vector<ValueId>& given) {
    Schedule schedule{.reads = readsOf(graph)};
    std::vector<bool> isGiven(graph.values.size());
    for (const ValueId value : given)
        isGiven[value] = true;

    enum class State : uint8_t { New, Open, Done };
    std::vector<State> states(graph.nodes.size());
    struct Visit {
        NodeId node;
        bool isLeaving;
    };
    std::vector<Visit> pending;
    const auto needAll = [&](const std::vector<ValueId>& values) {
        for (const ValueId value : std::views::reverse(values)) {
            if (!isGiven[value])
                pending.push_back({graph.values[value].producer, false});
        }
    };
    needAll(outputs);
    while (!pending.empty()) {
        const auto [id, isLeaving] = pending.back();
        pending.pop_back();
        if (isLeaving) {
            states[id] = State::Done;
            schedule.nodes.push_back(id);
        } else if (states[id] == State::Open) {
            throw Error(Text::tr("The graph has a cycle through the node `%1`."), graph.nodes[id].name);
        } else if (states[id] == State::New) {
            states[id] = State::Open;
            pending.push_back({id, true});
            for (const NodeId control : graph.nodes[id].controlInputs) {
                if (graph.nodes[control].outputs.empty() || !isGiven[graph.nodes[control].outputs[0]])
                    pending.push_back({control, false});
            }
            needAll(schedule.reads[id]);
        }
    }
    return schedule;
}

} // namespace opscope::tf
