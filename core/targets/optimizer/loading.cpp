#include "targets/optimizer/loading.h"

#include "ops/inferrer.h"
#include "ops/ports.h"

#include <algorithm>

namespace opscope::optimizer {
namespace {

/// The node by itself, inferred without the elements of doubtful inputs.
Graph inferredAlone(const Graph& graph, Node node, const std::vector<bool>& doubtful) {
    Graph alone;
    for (ValueId& input : node.inputs) {
        if (input != noId) {
            const Value& value = graph.values[input];
            input = alone.addValue({.type = value.type, .constant = doubtful[input] ? std::nullopt : value.constant});
        }
    }
    for (ValueId& output : node.outputs)
        output = output == noId ? noId : alone.addValue({});
    Inferrer().infer(alone, alone.addNode(std::move(node)));
    return alone;
}

bool tellsSize(const ValueType& type, size_t rank, size_t axis) {
    return type.shape && type.shape->size() == rank && (*type.shape)[axis].isKnown();
}

/// Returns whether there was one that neither `inferred` nor the file tells.
bool forgetSizes(RuntimeGraph& graph, const Document& document, ValueId id, const ValueType& inferred) {
    ValueType type = graph.type(id);
    const ValueRef source = graph.graph().values[id].source;
    bool hasLost = false;
    for (size_t axis = 0; type.shape && axis < type.shape->size(); ++axis) {
        const size_t rank = type.shape->size();
        if (tellsSize(type, rank, axis) && !tellsSize(inferred, rank, axis) &&
            !(source.isValid() && tellsSize(document.source->value(source).type, rank, axis))) {
            (*type.shape)[axis] = {};
            hasLost = true;
        }
    }
    graph.setType(id, std::move(type));
    return hasLost;
}

} // namespace

std::vector<bool> overridableValues(const Document& document) {
    const Graph& working = document.working.main();
    std::vector<bool> overridable(working.values.size());
    if (document.source->format.needsTranslation)
        return overridable;
    for (const ValueId input : defaultedInputs(*document.source)) {
        const ValueRef value = document.workingValues[mainGraph][input];
        const std::string& name = document.source->main().values[input].name;
        if (value.isValid() && value.graph == mainGraph && working.values[value.value].constant &&
            std::ranges::count(document.options.inputValues, name, &InputValue::name) == 0)
            overridable[value.value] = true;
    }
    return overridable;
}

void forgetOverridable(RuntimeGraph& graph, const Document& document, std::vector<bool>& doubtful) {
    const Graph& working = graph.graph();
    std::vector<bool> hasLostSize(doubtful.size());
    for (const Node& node : working.nodes) {
        // Only a short list can hold sizes, axes or scales.
        const auto maySetSizes = [&](ValueId input) {
            constexpr int64_t maxSetting = 16;
            if (input == noId)
                return false;
            const std::optional<Tensor>& held = working.values[input].constant;
            return hasLostSize[input] ||
                   (doubtful[input] && held && held->dims().size() <= 1 && held->count() <= maxSetting);
        };
        const auto isDoubtful = [&](ValueId input) { return input != noId && doubtful[input]; };
        if (std::ranges::none_of(node.inputs, isDoubtful))
            continue;
        std::optional<Graph> alone;
        if (node.subgraphs().empty() && std::ranges::any_of(node.inputs, maySetSizes))
            alone = inferredAlone(working, node, doubtful);
        for (size_t place = 0; place < node.outputs.size(); ++place) {
            const ValueId output = node.outputs[place];
            if (output == noId)
                continue;
            hasLostSize[output] =
                alone && forgetSizes(graph, document, output, alone->values[alone->nodes[0].outputs[place]].type);
            doubtful[output] = hasLostSize[output] ||
                               (working.values[output].constant && (!node.is("Shape") || hasLostSize[node.input(0)]));
        }
    }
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
