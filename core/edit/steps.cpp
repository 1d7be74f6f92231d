#include "edit/steps.h"

#include "edit/editing.h"

#include <utility>

namespace opscope::rewrite {
namespace {

bool mayRound(const ValueType& type) {
    return type.element == ElementType::Undefined || isFloating(type.element);
}

/// QuantizeLinear is not one: a step of it is the noise that a quantized model is made to bear.
bool isStep(const Node& node) {
    return isOneOf(node, {"Ceil", "Equal", "Floor", "Greater", "GreaterOrEqual", "Less", "LessOrEqual", "Mod",
                          "NonZero", "Range", "Round", "Shrink", "Sign", "ThresholdedRelu"});
}

/// The last bits of these differ from one runtime to the next, so no model can rely on those of their inputs.
bool roundsAsItLikes(const Node& node) {
    return isOneOf(node, {"Attention", "Conv", "ConvTranspose", "Einsum", "Gemm", "GRU", "LSTM", "MatMul", "RNN"}) ||
           isOneOf(node, {"GroupNormalization", "InstanceNormalization", "LayerNormalization", "RMSNormalization"}) ||
           isOneOf(node, {"LRN", "LogSoftmax", "Softmax"}) ||
           isOneOf(node, {"Cos", "Erf", "Exp", "Gelu", "Log", "Mish", "Sigmoid", "Sin", "Softplus", "Tanh"});
}

} // namespace

Steps findSteps(const Model& model, const std::function<const ValueType&(ValueRef)>& typeOf) {
    Steps steps;
    for (const Graph& graph : model.graphs)
        steps.emplace_back(graph.values.size());
    NodeTable<char> isPassed(model);
    std::vector<ValueRef> waiting;
    const auto pass = [&](NodeRef at) {
        const Node& node = model.node(at);
        if (std::exchange(isPassed[at], true) || roundsAsItLikes(node))
            return;
        for (const ValueId input : node.inputs)
            waiting.push_back({at.graph, input});
        for (const GraphId subgraph : node.subgraphs()) {
            for (const ValueId output : model.graphs[subgraph].outputs)
                waiting.push_back({subgraph, output});
        }
    };
    for (const NodeRef step : nodesInUse(model)) {
        const Node& node = model.node(step);
        const bool isCast = isOneOf(node, {"Cast", "CastLike"}) && node.output(0) != noId;
        if (isCast ? !mayRound(typeOf({step.graph, node.output(0)})) : isStep(node))
            pass(step);
        while (!waiting.empty()) {
            const ValueRef ref = waiting.back();
            waiting.pop_back();
            if (ref.value == noId || steps[ref.graph][ref.value].isValid() || !mayRound(typeOf(ref)))
                continue;
            steps[ref.graph][ref.value] = step;
            const Value& value = model.value(ref);
            const NodeRef holder = model.graphs[ref.graph].parent;
            if (value.outer != noId)
                waiting.push_back({holder.graph, value.outer});
            else if (value.producer != noId)
                pass({ref.graph, value.producer});
            else if (holder.isValid() && !value.constant)
                pass(holder); // An input of a loop's body comes from the loop's inputs, or from the trip before.
        }
    }
    return steps;
}

} // namespace opscope::rewrite
