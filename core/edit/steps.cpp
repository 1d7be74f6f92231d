#include "edit/steps.h"

#include "edit/draft.h"

#include <unordered_set>

namespace opscope::rewrite {
namespace {

using Operators = std::unordered_set<std::string_view>;

bool isAmong(const Node& node, const Operators& operators) {
    return node.is(node.op) && operators.contains(node.op);
}

bool mayRound(const ValueType& type) {
    return type.element == ElementType::Undefined || isFloating(type.element);
}

/// QuantizeLinear is not one: a step of it is the noise that a quantized model is made to bear.
bool isStep(const Draft& draft, NodeRef at) {
    static const Operators steps = {"Ceil", "Equal",   "Floor", "Greater", "GreaterOrEqual", "Less", "LessOrEqual",
                                    "Mod",  "NonZero", "Range", "Round",   "Shrink",         "Sign", "ThresholdedRelu"};
    const Node& node = draft.model().node(at);
    if (node.is("Cast") || node.is("CastLike"))
        return node.output(0) != noId && !mayRound(draft.typeOf({at.graph, node.output(0)}));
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
    explicit StepFinder(const Draft& draft) : m_draft(draft), m_model(draft.model()), m_isPassed(m_model) {
        for (const Graph& graph : m_model.graphs)
            m_steps.emplace_back(graph.values.size());
    }

    Steps run() {
        for (const NodeRef at : m_draft.nodes()) {
            if (isStep(m_draft, at))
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
            if (ref.value == noId || m_steps[ref.graph][ref.value].isValid() || !mayRound(m_draft.typeOf(ref)))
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

    const Draft& m_draft;
    const Model& m_model;
    NodeTable<char> m_isPassed;
    Steps m_steps;
    std::vector<ValueRef> m_waiting;
};

} // namespace

Steps findSteps(const Draft& draft) {
    return StepFinder(draft).run();
}

} // namespace opscope::rewrite
