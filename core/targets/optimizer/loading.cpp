#include "targets/optimizer/loading.h"

#include "ir/traversal.h"
#include "ops/inferrer.h"
#include "ops/ports.h"
#include "ops/schema/catalogue.h"

#include <algorithm>

namespace opscope::optimizer {
namespace {

bool tellsSize(const ValueType& type, size_t rank, size_t axis) {
    return type.shape && type.shape->size() == rank && (*type.shape)[axis].isKnown();
}

class SizeForgetter {
public:
    SizeForgetter(RuntimeGraph& graph, const Document& document, std::vector<Doubt>& doubts)
        : m_graph(graph), m_values(graph.graph().values), m_document(document), m_doubts(doubts),
          m_losses(doubts.size(), Loss::None) {}

    void visit(const Node& node) {
        const bool isUninferred = givesNoShapes(node);
        Doubt doubt = isUninferred ? Doubt::Uninferred : Doubt::None;
        for (const ValueId input : node.inputs)
            doubt = input == noId ? doubt : std::max(doubt, m_doubts[input]);
        if (doubt == Doubt::None)
            return;
        std::optional<Graph> alone;
        if (!isUninferred && node.subgraphs().empty() &&
            std::ranges::any_of(node.inputs, [this](ValueId input) { return maySetSizes(input); }))
            alone = inferredAlone(node);
        for (size_t place = 0; place < node.outputs.size(); ++place) {
            const ValueId output = node.outputs[place];
            if (output == noId)
                continue;
            if (alone || isUninferred)
                forget(output, alone ? alone->values[alone->nodes[0].outputs[place]].type : ValueType());
            const bool isShapeAtHand =
                node.is("Shape") && node.input(0) != noId && m_losses[node.input(0)] == Loss::None;
            if (m_losses[output] != Loss::None || (m_values[output].constant && !isShapeAtHand))
                m_doubts[output] = doubt;
        }
    }

private:
    /// The graph keeps a rank that is lost, so that rules about it can still be decided.
    enum class Loss : uint8_t { None, Sizes, Rank };

    /// ONNX lets the shapes that a Loop carries change from trip to trip.
    bool givesNoShapes(const Node& node) const {
        const auto hasLost = [this](ValueId captured) { return m_losses[captured] != Loss::None; };
        if (node.is("Loop") || std::ranges::any_of(node.captures, hasLost))
            return true;
        const OperatorSchema* schema = findOnnxSchema(node);
        return schema && !schema->hasInference && (schema->hasFunction || schema->hasContextDependentFunction) &&
               !isFolded(m_graph.graph(), node);
    }

    /// Only a short list can hold sizes, axes or scales.
    bool maySetSizes(ValueId input) const {
        constexpr int64_t maxSetting = 16;
        if (input == noId || m_doubts[input] == Doubt::None)
            return false;
        const std::optional<Tensor>& held = m_values[input].constant;
        return m_losses[input] != Loss::None || (held && held->dims().size() <= 1 && held->count() <= maxSetting);
    }

    /// The node by itself, inferred from what ONNX Runtime knows of its inputs.
    Graph inferredAlone(Node node) const {
        Graph alone;
        for (ValueId& input : node.inputs) {
            if (input == noId)
                continue;
            Value known{.type = m_values[input].type};
            if (m_doubts[input] == Doubt::None)
                known.constant = m_values[input].constant;
            if (m_losses[input] == Loss::Rank)
                known.type.shape.reset();
            input = alone.addValue(std::move(known));
        }
        for (ValueId& output : node.outputs)
            output = output == noId ? noId : alone.addValue({});
        Inferrer().infer(alone, alone.addNode(std::move(node)));
        return alone;
    }

    void forget(ValueId id, const ValueType& inferred) {
        ValueType type = m_values[id].type;
        const ValueRef source = m_values[id].source;
        const ValueType& declared = source.isValid() ? m_document.source->value(source).type : inferred;
        for (size_t axis = 0; type.shape && axis < type.shape->size(); ++axis) {
            const size_t rank = type.shape->size();
            if (tellsSize(type, rank, axis) && !tellsSize(inferred, rank, axis) && !tellsSize(declared, rank, axis)) {
                (*type.shape)[axis] = {};
                m_losses[id] = inferred.shape || declared.shape ? Loss::Sizes : Loss::Rank;
            }
        }
        m_graph.setType(id, std::move(type));
    }

    RuntimeGraph& m_graph;
    const std::vector<Value>& m_values;
    const Document& m_document;
    std::vector<Doubt>& m_doubts;
    std::vector<Loss> m_losses;
};

} // namespace

std::vector<Doubt> overridableValues(const Document& document) {
    const Graph& working = document.working.main();
    std::vector<Doubt> overridable(working.values.size());
    if (document.source->format.needsTranslation)
        return overridable;
    for (const ValueId input : defaultedInputs(*document.source)) {
        const ValueRef value = document.workingValues[mainGraph][input];
        const std::string& name = document.source->main().values[input].name;
        if (value.isValid() && value.graph == mainGraph && working.values[value.value].constant &&
            std::ranges::count(document.options.inputValues, name, &InputValue::name) == 0)
            overridable[value.value] = Doubt::Overridable;
    }
    return overridable;
}

void forgetUnknownSizes(RuntimeGraph& graph, const Document& document, std::vector<Doubt>& doubts) {
    SizeForgetter forgetter(graph, document, doubts);
    for (const Node& node : graph.graph().nodes)
        forgetter.visit(node);
}

Origin unrolledLoopOf(const Document& document, const Node& working) {
    const auto isLoop = [&](NodeRef ref) { return document.source->node(ref).is("Loop"); };
    const auto own = working.origin.rend() - (working.is("Loop") && !working.origin.empty() ? 1 : 0);
    const auto outermost = std::find_if(working.origin.rbegin(), own, isLoop);
    return outermost == own ? Origin() : Origin(outermost.base() - 1, working.origin.end());
}

void restoreLoops(RuntimeGraph& graph, const Document& document) {
    for (NodeId id = 0; id < std::ssize(graph.graph().nodes); ++id) {
        if (graph.stays(id) && !unrolledLoopOf(document, graph.node(id)).empty()) {
            graph.setOperator(id, "Loop");
            graph.setInputs(id, {});
        }
    }
}

} // namespace opscope::optimizer
