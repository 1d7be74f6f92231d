#include "edit/steps.h"

#include "edit/draft.h"

#include <unordered_set>

namespace opscope::rewrite {
namespace {

using TypeOf = std::function<const ValueType&(ValueRef)>;
using Operators = std::unordered_set<std::string_view>;

bool isAmong(const Node& node, const Operators& operators) {
    return node.is(node.op) && operators.contains(node.op);
}

bool mayRound(const ValueType& type) {
    return type.element == ElementType::Undefined || isFloating(type.element);
}

/// QuantizeLinear is not one: a step of it is the noise that a quantized model is made to bear.
bool isStep(const Node& node, GraphId graph, const TypeOf& typeOf) {
    static const Operators steps = {"Ceil", "Equal",   "Floor", "Greater", "GreaterOrEqual", "Less", "LessOrEqual",
                                    "Mod",  "NonZero", "Range", "Round",   "Shrink",         "Sign", "ThresholdedRelu"};
    if (node.is("Cast") || node.is("CastLike"))
        return node.output(0) != noId && !mayRound(typeOf({graph, node.output(0)}));
    return isAmong(node, steps);
}

/// The last bits of these differ from one runtime to the next, so no model can rely on those of their inputs.
bool roundsAsItLikes(const Node& node) {
    static const Operators operators = {"Attention",
                                        "Conv",
                                        "ConvTranspose",
                                        "Cos",
                                        "Einsum",
                                        "Erf",
                                        "Exp",
                                        "GRU",
                                        "Gelu",
                                        "Gemm",
                                        "GroupNormalization",
                                        "InstanceNormalization",
                                        "LRN",
                                        "LSTM",
                                        "LayerNormalization",
                                        "Log",
                                        "LogSoftmax",
                                        "MatMul",
                                        "Mish",
                                        "RMSNormalization",
                                        "RNN",
                                        "Sigmoid",
                                        "Sin",
                                        "Softmax",
                                        "Softplus",
                                        "Tanh"};
    return isAmong(node, operators);
}

class StepFinder {
public:
    StepFinder(const Model& model, TypeOf typeOf) : m_model(model), m_typeOf(std::move(typeOf)), m_isPassed(m_model) {
        for (const Graph& graph : m_model.graphs)
            m_steps.emplace_back(graph.values.size());
    }

    Steps run(const std::vector<NodeRef>& nodes) {
        for (const NodeRef at : nodes) {
            if (isStep(m_model.node(at), at.graph, m_typeOf))
                spreadFrom(at);
        }
        return std::move(m_steps);
    }

private:
    void spreadFrom(NodeRef step) {
        pass(step);
        while (!m_waiting.empty()) {
            const ValueRef ref = m_waiting.back();
            m_waiting.pop_back();
            if (ref.value == noId || m_steps[ref.graph][ref.value].isValid() || !mayRound(m_typeOf(ref)))
                continue;
            m_steps[ref.graph][ref.value] = step;
            const Value& value = m_model.value(ref);
            const NodeRef holder = m_model.graphs[ref.graph].parent;
            if (value.outer != noId)
                m_waiting.push_back({holder.graph, value.outer});
            else if (value.producer != noId)
                pass({ref.graph, value.producer});
            else if (holder.isValid() && !value.constant)
                pass(holder); // An input of a loop's body comes from the loop's inputs, or from the trip before.
        }
    }

    void pass(NodeRef at) {
        const Node& node = m_model.node(at);
        if (std::exchange(m_isPassed[at], true) || roundsAsItLikes(node))
            return;
        for (const ValueId input : node.inputs)
            m_waiting.push_back({at.graph, input});
        for (const GraphId subgraph : node.subgraphs()) {
            for (const ValueId output : m_model.graphs[subgraph].outputs)
                m_waiting.push_back({subgraph, output});
        }
    }

    const Model& m_model;
    TypeOf m_typeOf;
    NodeTable<char> m_isPassed;
    Steps m_steps;
    std::vector<ValueRef> m_waiting;
};

} // namespace

Steps findSteps(const Draft& draft) {
    return StepFinder(draft.model(), [&](ValueRef ref) -> auto& { return draft.typeOf(ref); }).run(draft.nodes());
}

Steps findSteps(const Model& working) {
    std::vector<NodeRef> nodes;
    for (NodeRef at{mainGraph, 0}; at.graph < std::ssize(working.graphs); ++at.graph) {
        for (at.node = 0; at.node < std::ssize(working.graphs[at.graph].nodes); ++at.node)
            nodes.push_back(at);
    }
    return StepFinder(working, [&](ValueRef ref) -> auto& { return working.value(ref).type; }).run(nodes);
}

} // namespace opscope::rewrite
