#include "formats/tensorflow/endpoints.h"

#include "base/error.h"
#include "formats/tensorflow/linking.h"
#include "ir/traversal.h"

#include <algorithm>

namespace opscope::tf {
namespace {

constexpr std::string_view signatureKey = "signature";

/// Saving, summaries and gradients read the network's results without being among them.
bool isBookkeeping(const Node& node) {
    const std::string_view scope = std::string_view(node.name).substr(0, node.name.find('/'));
    const bool isScoped = scope.size() < node.name.size();
    return node.op.ends_with("Summary") || node.name == "saver_filename" ||
           (isScoped && (scope == "save" || scope.starts_with("save_"))) ||
           node.name.find("gradients/") != std::string::npos;
}

/// Nothing reads the new value of a variable, a loop's counter, or the pivot of a branch.
bool isLeftOver(const Graph& graph, const Node& node) {
    const NodeId before = isIdentity(node) ? graph.values[node.inputs[0]].producer : noId;
    const std::string& op = before == noId ? node.op : graph.nodes[before].op;
    return op == "Switch" || op.ends_with("While") || node.op == "Exit" || op.starts_with("Assign") ||
           op.find("Apply") != std::string::npos;
}

std::vector<ValueId> guessOutputs(const Graph& graph) {
    std::vector<bool> isRead(graph.nodes.size());
    std::vector<bool> isAwaited(graph.nodes.size());
    for (const Node& node : graph.nodes) {
        for (const NodeId control : node.controlInputs)
            isAwaited[control] = true;
        if (isBookkeeping(node))
            continue;
        for (const ValueId input : node.inputs)
            isRead[graph.values[input].producer] = true;
    }
    const std::vector<bool> isFed = nodesFedBy(graph, graph.inputs);

    // The ends of the graph that look most like results, however little that may be.
    std::map<int, std::vector<ValueId>> endsByDoubt;
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        const Node& node = graph.nodes[id];
        if (isRead[id] || node.outputs.empty())
            continue;
        const int doubt = isBookkeeping(node) ? 3 : !isFed[id] ? 2 : isAwaited[id] || isLeftOver(graph, node) ? 1 : 0;
        std::vector<ValueId>& ends = endsByDoubt[doubt];
        ends.insert(ends.end(), node.outputs.begin(), node.outputs.end());
    }
    return endsByDoubt.empty() ? std::vector<ValueId>() : endsByDoubt.begin()->second;
}

void guessEndpoints(Graph& graph) {
    for (const Node& node : graph.nodes) {
        if (isPlaceholder(node) && !isBookkeeping(node))
            graph.inputs.push_back(node.outputs[0]);
    }
    // A scalar with a default is a setting, such as `is_training`.
    const bool hasPlaceholders = !graph.inputs.empty();
    for (const Node& node : graph.nodes) {
        if (!hasPlaceholders && node.op == "PlaceholderWithDefault" && !node.outputs.empty() &&
            graph.values[node.outputs[0]].type.dims() != Dims())
            graph.inputs.push_back(node.outputs[0]);
    }
    graph.outputs = guessOutputs(graph);
}

std::vector<ValueId> portValues(const Graph& graph, const Signature& signature, const Metadata& ports) {
    std::vector<ValueId> values;
    for (const auto& [key, tensor] : ports) {
        if (tensor.empty()) // A sparse or ragged tensor, whose parts become inputs if they are needed.
            continue;
        const ValueId value = findTensor(graph, tensor);
        if (value == noId)
            throw Error(Text::tr("The signature `%1` names `%2`, which nothing in the graph gives."), signature.name,
                        tensor);
        if (std::ranges::count(values, value) == 0)
            values.push_back(value);
    }
    return values;
}

std::string portsText(const Metadata& ports) {
    std::string text;
    for (const auto& [key, tensor] : ports)
        text.append(text.empty() ? "" : ", ").append(key).append(" = ").append(tensor);
    return text;
}

} // namespace

void chooseEndpoints(Model& model, const std::vector<Signature>& signatures) {
    Graph& graph = model.main();
    const Signature* chosen = nullptr;
    for (const Signature& signature : signatures) {
        // `__saved_model_init_op` is listed as a signature, but is not one to run.
        if (signature.name.starts_with("__"))
            continue;
        if (!chosen || signature.name == "serving_default")
            chosen = &signature;
        model.metadata.emplace_back("signature " + signature.name,
                                    portsText(signature.inputs) + " → " + portsText(signature.outputs));
    }
    if (!chosen) {
        guessEndpoints(graph);
        return;
    }
    model.metadata.emplace_back(signatureKey, chosen->name);
    graph.inputs = portValues(graph, *chosen, chosen->inputs);
    graph.outputs = portValues(graph, *chosen, chosen->outputs);
    graph.metadata = chosen->inputs;
    graph.metadata.insert(graph.metadata.end(), chosen->outputs.begin(), chosen->outputs.end());
}

bool hasSignature(const Model& model) {
    return std::ranges::any_of(model.metadata, [](const auto& entry) { return entry.first == signatureKey; });
}

ValueId findTensor(const Graph& graph, const std::string& name) {
    std::vector<std::string> spellings = {name, name + ":0"};
    for (const auto& [key, tensor] : graph.metadata) {
        if (name == key || name == key + ":0")
            spellings.insert(spellings.end(), {tensor, tensor + ":0"});
    }
    for (const std::string& spelling : spellings) {
        if (const ValueId value = graph.findValue(spelling); value != noId)
            return value;
    }
    return noId;
}

} // namespace opscope::tf
