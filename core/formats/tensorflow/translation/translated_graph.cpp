#include "formats/tensorflow/translation/translated_graph.h"

namespace opscope::tf {

Values TranslatedGraph::addStandIn(Node node, const std::vector<ValueType>& outputTypes) {
    for (const ValueType& type : outputTypes)
        node.outputs.push_back(graph.addValue({node.name, type}));
    fromUnknown.insert(node.outputs.begin(), node.outputs.end());
    return graph.nodes[graph.addNode(std::move(node))].outputs;
}

const Node* TranslatedGraph::producer(ValueId value, std::string_view op) const {
    const NodeId id = graph.values[value].producer;
    return id != noId && graph.nodes[id].is(op) ? &graph.nodes[id] : nullptr;
}

} // namespace opscope::tf
