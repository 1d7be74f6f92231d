#include "formats/tflite/lowering/passes.h"

#include "formats/tflite/lowering/weights.h"
#include "ir/name_pool.h"
#include "ir/traversal.h"

#include <algorithm>

namespace opscope::tflite::lowering {
namespace {

ValueType typeInFile(const Program& program, ElementType element, const Dims& dims) {
    if (element == ElementType::Undefined)
        return {};
    ValueType type = ValueType::tensor(element, dims);
    for (Dim& dim : *type.shape) {
        if (program.openSize != 0 && dim.size != 0 && dim.size % program.openSize == 0)
            dim = {};
    }
    return type;
}

/// With only the tensors that are used. Ports have the first claim on their names.
Graph compacted(const Program& program, Routine& routine, const Model& working) {
    Graph graph{.name = routine.graph.name};
    NamePool names('_', NamePool::Count::ByName);
    std::vector<ValueId> ids(routine.graph.values.size(), noId);
    const auto keep = [&](ValueId& id, const std::string& name) {
        if (id != noId && ids[id] == noId) {
            Value value = std::move(routine.graph.values[id]);
            Dims dims = routine.dims[id];
            value.name = names.make(value.name.empty() ? name : value.name);
            value.type = typeInFile(program, value.type.element, dims);
            value.producer = noId;
            if (value.type.shape && !value.type.dims()) {
                for (int64_t& size : dims) {
                    while (size != 0 && size % program.openSize == 0)
                        size /= program.openSize;
                }
                stateDims(value, dims);
            }
            ids[id] = graph.addValue(std::move(value));
        }
        id = id == noId ? noId : ids[id];
    };
    for (ValueId& id : graph.inputs = routine.graph.inputs)
        keep(id, "input");
    for (ValueId& id : graph.outputs = routine.graph.outputs)
        keep(id, "output");
    for (Node& node : routine.graph.nodes) {
        const NodeRef owner = node.origin.empty() ? NodeRef() : node.origin.front();
        const std::string stem =
            (owner.isValid() ? displayName(working.graphs[owner.graph], working.node(owner)) + '/' : "") + node.op;
        for (ValueId& id : node.inputs)
            keep(id, stem + "/constant");
        for (ValueId& id : node.outputs)
            keep(id, stem);
        node.name = graph.values[node.outputs.front()].name;
        graph.addNode(std::move(node));
    }
    return graph;
}

} // namespace

std::optional<LayerInputs> layerInputsOf(const Node& node) {
    if (node.op == "CONV_2D" || node.op == "FULLY_CONNECTED")
        return LayerInputs();
    if (node.op == "DEPTHWISE_CONV_2D")
        return LayerInputs{.channelAxis = 3};
    return node.op == "TRANSPOSE_CONV" ? std::optional(LayerInputs{.data = 2, .bias = 3}) : std::nullopt;
}

std::vector<Node> takeNodes(Graph& graph) {
    for (Value& value : graph.values)
        value.producer = noId;
    return std::exchange(graph.nodes, {});
}

void dropUnneeded(Graph& graph) {
    const std::vector<bool> isNeeded = nodesFeeding(graph, graph.outputs);
    std::vector<Node> nodes = takeNodes(graph);
    for (size_t index = 0; index < nodes.size(); ++index) {
        if (isNeeded[index])
            graph.addNode(std::move(nodes[index]));
    }
}

void halveWeights(Program& program, GraphId graph) {
    Builder builder(program, graph);
    std::unordered_map<ValueId, ValueId> widened;
    for (Node& node : takeNodes(builder.graph())) {
        const std::optional<LayerInputs> layer = layerInputsOf(node);
        const ValueId weights = layer ? node.inputs[layer->weights] : node.op == "GATHER" ? node.inputs[0] : noId;
        if (weights != noId && builder.constantOf(weights) && builder.element(weights) == ElementType::Float32) {
            const auto [entry, isNew] = widened.try_emplace(weights, noId);
            if (isNew) {
                program.owners = node.origin;
                const ValueId half = builder.constant(asFloat16(*builder.constantOf(weights)));
                builder.graph().values[half].name = builder.graph().values[weights].name;
                entry->second = builder.add("DEQUANTIZE", {half}, builder.type(weights));
            }
            std::ranges::replace(node.inputs, weights, entry->second);
        }
        builder.graph().addNode(std::move(node));
    }
}

Model assemble(Program& program, const Model& working) {
    Model model{.format = formatFacts, .formatVersion = schemaVersion, .graphs = {}};
    std::vector<std::pair<GraphId, NodeRef>> called = {{mainGraph, {}}};
    std::vector<GraphId> ids(program.routines.size(), noId);
    for (size_t next = 0; next < called.size(); ++next) {
        Graph graph = compacted(program, program.routines[called[next].first], working);
        graph.parent = called[next].second;
        for (NodeId node = 0; node < std::ssize(graph.nodes); ++node) {
            for (Attribute& attribute : graph.nodes[node].attributes) {
                auto* callee = std::get_if<Subgraph>(&attribute.value);
                if (callee && ids[callee->graph] == noId) {
                    ids[callee->graph] = static_cast<GraphId>(called.size());
                    called.push_back({callee->graph, {static_cast<GraphId>(next), node}});
                }
                if (callee)
                    callee->graph = ids[callee->graph];
            }
        }
        model.graphs.push_back(std::move(graph));
    }
    return model;
}

} // namespace opscope::tflite::lowering
