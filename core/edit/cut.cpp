#include "edit/cut.h"

#include "edit/editing.h"

#include <algorithm>

namespace opscope::rewrite {

ValueId detachFromProducer(Graph& graph, ValueId id, std::string spareName) {
    const NodeId producer = std::exchange(graph.values[id].producer, noId);
    const ValueId spare = graph.addValue({.name = std::move(spareName), .producer = producer});
    std::ranges::replace(graph.nodes[producer].outputs, id, spare);
    return spare;
}

void makeInputs(Model& model, const std::vector<InputPort>& inputs) {
    Graph& graph = model.main();
    std::optional<NamePool> names;
    std::vector<bool> isGiven(graph.values.size());
    for (const InputPort& port : inputs)
        isGiven[port.value] = true;
    std::erase_if(graph.inputs, [&](ValueId id) { return isGiven[id]; });
    for (const InputPort& port : inputs) {
        if (graph.values[port.value].producer != noId) { // It may still be needed for another of its outputs.
            if (!names)
                names.emplace(namesInUse(model));
            detachFromProducer(graph, port.value, names->make(graph.values[port.value].name));
        }
        graph.values[port.value] = {
            .name = graph.values[port.value].name, .type = port.type, .constant = port.constant};
        if (!port.constant)
            graph.inputs.push_back(port.value);
    }
}

void dropUnneeded(Model& model) {
    sortGraphs(model);
    std::erase_if(model.main().nodes,
                  [](const Node& node) { return std::ranges::count(node.outputs, noId) == std::ssize(node.outputs); });
    finishEdit(model, {});
}

void cutAt(Model& model, const std::vector<InputPort>& inputs, std::vector<ValueId> outputs) {
    model.main().inputs.clear();
    model.main().outputs = std::move(outputs);
    makeInputs(model, inputs);
    dropUnneeded(model);
}

ValueId Extraction::copyOf(ValueRef value) {
    if (value.value == noId)
        return noId;
    while (m_source.value(value).outer != noId)
        value = {m_source.graphs[value.graph].parent.graph, m_source.value(value).outer};
    const auto [entry, isNew] = m_copies.try_emplace(value);
    if (isNew)
        entry->second = m_result.main().addValue(m_describe(value));
    return entry->second;
}

void Extraction::addNode(NodeRef ref) {
    Node node = m_source.node(ref);
    for (std::vector<ValueId>* list : {&node.inputs, &node.captures, &node.outputs}) {
        for (ValueId& value : *list)
            value = copyOf({ref.graph, value});
    }
    forEachSubgraph(node, [&](GraphId& held) {
        held = copySubgraph(held, {mainGraph, static_cast<NodeId>(m_result.main().nodes.size())});
        for (Value& value : m_result.graphs[held].values)
            value.outer = copyOf({ref.graph, value.outer});
    });
    m_result.opsets.try_emplace(node.domain, std::max(node.opset, 1));
    m_result.main().addNode(std::move(node));
}

/// Recurses to the depth that the readers have limited.
GraphId Extraction::copySubgraph(GraphId id, NodeRef holder) {
    const auto place = static_cast<GraphId>(m_result.graphs.size());
    m_result.graphs.emplace_back();
    Graph graph = m_source.graphs[id];
    graph.parent = holder;
    for (NodeId node = 0; node < std::ssize(graph.nodes); ++node)
        forEachSubgraph(graph.nodes[node], [&](GraphId& held) { held = copySubgraph(held, {place, node}); });
    m_result.graphs[place] = std::move(graph);
    return place;
}

void Extraction::addPorts(const std::function<bool(ValueRef, int reads)>& isOutput) {
    Graph& graph = m_result.main();
    const std::vector<int> reads = countReads(m_result).front();
    for (const auto& [original, copy] : m_copies) {
        Value& value = graph.values[copy];
        if (value.producer != noId) {
            value.constant.reset();
            if (isOutput(original, reads[copy]))
                graph.outputs.push_back(copy);
        } else if (!value.constant && reads[copy] > 0) {
            graph.inputs.push_back(copy);
        }
    }
    std::ranges::sort(graph.inputs);
    std::ranges::sort(graph.outputs);
}

} // namespace opscope::rewrite
