#include "formats/tensorflow/translation/draft.h"

#include "ir/refusal.h"
#include "ir/traversal.h"

#include <algorithm>

namespace opscope::tf {

Values Draft::add(Node node, size_t outputCount) {
    node.opset = translationOpset;
    for (size_t i = 0; i < outputCount; ++i)
        node.outputs.push_back(graph.addValue({node.name + '/' + node.op}));
    Values outputs = node.outputs;
    const bool obscures =
        node.is("Shape") || std::ranges::any_of(node.inputs, [&](ValueId input) { return dependsOnUnknown(input); });
    const NodeId id = graph.addNode(std::move(node));
    if (const Findings found = m_inferrer.infer(graph, id); !found.fault.isEmpty())
        throw Refusal(found.cause, found.fault);
    if (isFolded(graph, graph.nodes[id])) {
        graph.nodes.pop_back();
        for (const ValueId output : outputs)
            graph.values[output].producer = noId;
    } else if (obscures) {
        m_obscure.insert(outputs.begin(), outputs.end());
    }
    return outputs;
}

Values Draft::addStandIn(Node node, const std::vector<ValueType>& outputTypes) {
    for (const ValueType& type : outputTypes)
        node.outputs.push_back(graph.addValue({node.name, type}));
    m_obscure.insert(node.outputs.begin(), node.outputs.end());
    return graph.nodes[graph.addNode(std::move(node))].outputs;
}

const Node* Draft::producer(ValueId value, std::string_view op) const {
    const NodeId id = graph.values[value].producer;
    return id != noId && graph.nodes[id].is(op) ? &graph.nodes[id] : nullptr;
}

} // namespace opscope::tf
