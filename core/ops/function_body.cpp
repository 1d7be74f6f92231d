#include "ops/function_body.h"

#include "ops/node_checks.h"
#include "ops/onnx_library.h"
#include "ops/schema/catalogue.h"
#include "ops/working_model.h"

namespace opscope {
namespace {

constexpr GraphId bodyGraph = 1;

/// A model whose one node calls `body` as `node` would. Its ports are the node's inputs and outputs that are present.
std::pair<Model, Ports> modelCalling(Graph body, const Graph& graph, const Node& node) {
    Model model{.opsets = {{node.domain, node.opset}}, .functions = {{.name = node.op, .body = bodyGraph}}};
    model.graphs.push_back(std::move(body));
    Ports ports;
    Node call = node;
    call.function = bodyGraph;
    for (ValueId& input : call.inputs) {
        if (input == noId)
            continue;
        const Value& value = graph.values[input];
        input = model.main().addValue({.name = value.name});
        ports.inputs.push_back({input, value.type, value.constant});
    }
    for (ValueId& output : call.outputs) {
        if (output == noId)
            continue;
        output = model.main().addValue({.name = graph.values[output].name, .type = graph.values[output].type});
        ports.outputs.push_back(output);
    }
    model.main().addNode(std::move(call));
    return {std::move(model), std::move(ports)};
}

Node withDefaults(Node node, const OperatorSchema& schema) {
    for (const SchemaAttribute& attribute : schema.attributes) {
        if (!node.attribute(attribute.name) && !std::holds_alternative<std::monostate>(attribute.defaultValue))
            node.setAttribute(attribute.name, attribute.defaultValue);
    }
    return node;
}

/// `present` with noId put in wherever `pattern` has it.
std::vector<ValueId> withGaps(const std::vector<ValueId>& present, std::vector<ValueId> pattern) {
    auto next = present.begin();
    for (ValueId& value : pattern)
        value = value == noId ? noId : *next++;
    return pattern;
}

} // namespace

std::optional<Graph> expandFunctionBody(const Graph& graph, const Node& node) {
    const OperatorSchema* schema = findSchema(node);
    if (!schema || !(schema->hasFunction || schema->hasContextDependentFunction) || !node.subgraphs().empty())
        return std::nullopt;
    try {
        const SubgraphAnalyzer noSubgraphs;
        checkNode({{graph, node}, {}, noSubgraphs});
        const Node call = withDefaults(node, *schema);
        std::optional<Graph> body = standardFunctionBody(graph, call);
        if (!body || call.inputs.size() > body->inputs.size() || call.outputs.size() > body->outputs.size())
            return std::nullopt;
        const auto [model, ports] = modelCalling(std::move(*body), graph, call);
        WorkingModel working = makeWorkingModel(model, Provenance::Translated, ports, {});
        if (!working.faults.empty())
            return std::nullopt;
        Graph& expanded = working.model.main();
        expanded.inputs = withGaps(expanded.inputs, node.inputs);
        expanded.outputs = withGaps(expanded.outputs, node.outputs);
        return std::move(expanded);
    } catch (const Error&) {
        return std::nullopt; // The node is malformed, or the body needs an input that it omits.
    }
}

} // namespace opscope
