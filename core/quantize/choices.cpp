#include "quantize/choices.h"

#include "edit/editing.h"
#include "ir/traversal.h"
#include "quantize/float16.h"
#include "quantize/operators.h"
#include "quantize/table.h"

namespace opscope::quantize {
namespace {

using rewrite::isOneOf;

/// BERT masks by -10,000, later models by -1e9, the lowest float or infinity.
bool holdsMask(const Tensor& tensor) {
    if (!isFloating(tensor.type()))
        return false;
    const std::vector<float> elements = tensor.splatValue().value_or(tensor).floats();
    return std::ranges::any_of(elements, [](float element) { return !(element > -1e4F && element < 1e8F); });
}

bool passesMaskOn(const Graph& graph, const Node& node) {
    return roleOf(graph, node) == Role::Moves ||
           isOneOf(node, {"Add", "Cast", "Concat", "Div", "Max", "Min", "Mul", "Neg", "Pad", "Sub", "Trilu", "Where"});
}

/// By value, the operator that computed its elements; "*" where several did.
std::vector<std::string_view> makersOf(const Graph& graph) {
    std::vector<std::string_view> makers(graph.values.size());
    for (const Node& node : graph.nodes) {
        std::string_view maker = node.op;
        const Role role = roleOf(graph, node);
        if (role == Role::Moves || (role != Role::None && (node.is("Concat") || clampOf(graph, node))))
            maker = makers[node.input(0)];
        const auto differs = [&](ValueId input) { return makers[input] != maker; };
        if (role != Role::None && node.is("Concat") && std::ranges::any_of(node.inputs, differs))
            maker = "*";
        for (const ValueId output : node.outputs) {
            if (output != noId)
                makers[output] = maker;
        }
    }
    return makers;
}

void spareLastNodes(const Graph& graph, const Scheme& scheme, Choices& choices) {
    const std::vector<std::string_view> makers = makersOf(graph);
    std::vector<bool> isComputedWith(graph.values.size());
    for (size_t id = graph.nodes.size(); id-- > 0;) {
        const Node& node = graph.nodes[id];
        const Role role = roleOf(graph, node);
        const bool isLast = role == Role::None || ((role == Role::Moves || node.is("Concat")) &&
                                                   std::ranges::none_of(node.outputs, [&](ValueId output) {
                                                       return output != noId && isComputedWith[output];
                                                   }));
        // A detector's scores are nearly all below one step. Where floats stand between the kernels anyway, they stay
        // so.
        if (node.is("Sigmoid") && role != Role::None && !isComputedWith[node.output(0)] && !scheme.operators.empty() &&
            !scheme.fixedGrids.contains(node.op))
            choices[id] = nullptr;
        if (!isLast)
            forEachRead(node, [&](ValueId input) { isComputedWith[input] = true; });
        else if (role != Role::None && node.is("Concat") && makers[node.output(0)] == "*")
            choices[id] = nullptr;
    }
}

/// A divisor that is rounded may become 0, and a mask magnifies any error. So what computes only such values, such as a
/// variance and its epsilon, stays in float with the node that reads them.
void spareWhatFeedsDelicate(const Graph& graph, const std::vector<bool>& isUnbounded, Choices& choices) {
    std::vector<bool> isSensitive(graph.values.size());
    std::vector<bool> isReadOtherwise(graph.values.size());
    for (const ValueId output : graph.outputs)
        isReadOtherwise[output] = true;
    for (size_t id = graph.nodes.size(); id-- > 0;) {
        const Node& node = graph.nodes[id];
        const Role role = roleOf(graph, node);
        const bool feedsOnly = role != Role::None && node.outputs.size() == 1 && isSensitive[node.output(0)] &&
                               !isReadOtherwise[node.output(0)] && !weightAxisOf(graph, node);
        if (feedsOnly)
            choices[id] = nullptr;
        const bool magnifies = role == Role::Delicate || (isUnbounded[id] && node.is("Mul"));
        for (size_t place = 0; place < node.inputs.size(); ++place) {
            const bool isCritical = feedsOnly || (magnifies && !(node.is("Div") && place == 0) && !node.is("Exp"));
            if (node.inputs[place] != noId)
                (isCritical ? isSensitive : isReadOtherwise)[node.inputs[place]] = true;
        }
    }
}

} // namespace

std::vector<bool> unboundedNodes(const Graph& prepared) {
    std::vector<bool> isUnbounded(prepared.nodes.size());
    std::vector<bool> isMask(prepared.values.size());
    for (size_t id = 0; id < prepared.nodes.size(); ++id) {
        const Node& node = prepared.nodes[id];
        const bool passesOn = passesMaskOn(prepared, node);
        // A table that is looked up is too large to read for this, and holds no mask.
        const bool readsConstants = passesOn && !node.op.starts_with("Gather") && !isOneOf(node, {"Div", "Max", "Min"});
        const Tensor* filling = node.is("ConstantOfShape") ? node.find<Tensor>("value") : nullptr;
        forEachRead(node, [&](ValueId input) {
            const std::optional<Tensor>& constant = prepared.values[input].constant;
            isUnbounded[id] = isUnbounded[id] || isMask[input] || (readsConstants && constant && holdsMask(*constant));
        });
        for (const ValueId output : node.outputs) {
            if (output != noId && isFloating(prepared.values[output].type.element))
                isMask[output] = (isUnbounded[id] && passesOn) || (filling && holdsMask(*filling));
        }
        // A bound of the largest float only says that there is none.
        for (const ValueId input : isOneOf(node, {"Div", "Max", "Min"}) ? node.inputs : std::vector<ValueId>()) {
            const std::optional<Tensor>& constant = prepared.values[input].constant;
            isUnbounded[id] = isUnbounded[id] || (constant && constant->count() == 1 && holdsMask(*constant));
        }
    }
    return isUnbounded;
}

Choices defaultChoices(const Model& prepared, const Scheme& scheme) {
    const Graph& graph = prepared.main();
    Choices choices(graph.nodes.size(), &scheme);
    if (scheme.isWhole || scheme.isFloat16())
        return choices;
    const std::vector<bool> isUnbounded = unboundedNodes(graph);
    for (size_t id = 0; id < choices.size(); ++id) {
        if (isUnbounded[id] || roleOf(graph, graph.nodes[id]) == Role::Delicate)
            choices[id] = nullptr;
    }
    spareWhatFeedsDelicate(graph, isUnbounded, choices);
    spareLastNodes(graph, scheme, choices);
    return choices;
}

std::vector<NodeId> shieldFloatLayers(const Model& prepared, Choices& choices) {
    const Graph& graph = prepared.main();
    const std::vector<std::vector<NodeId>> readers = readersOf(graph);
    const Plan plan = makePlan(prepared, choices);
    std::vector<NodeId> spared;
    const auto isOnGrids = [&](NodeId id) { return id != noId && plan.nodes[id].scheme && choices[id]; };
    const auto passesOn = [&](NodeId id) {
        return roleOf(graph, graph.nodes[id]) == Role::Moves || clampOf(graph, graph.nodes[id]);
    };
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        const Node& node = graph.nodes[id];
        const NodeId producer = node.input(0) == noId ? noId : graph.values[node.input(0)].producer;
        if (isOnGrids(id) || node.is("MatMul") || !weightAxisOf(graph, node) || !isOnGrids(producer) ||
            plan.nodes[producer].scheme->roundsInputsOnly || plan.nodes[producer].scheme->isWhole)
            continue;
        NodeId last = id;
        const auto next = [&] { return std::span(readers[graph.nodes[last].output(0)]); };
        while (next().size() == 1 && passesOn(next()[0]) && graph.nodes[next()[0]].outputs.size() == 1)
            last = next()[0];
        if (next().empty() || !std::ranges::all_of(next(), isOnGrids))
            continue;
        spared.push_back(next()[0]);
        choices[next()[0]] = nullptr;
    }
    for (size_t id = 0; id < choices.size(); ++id) {
        if (plan.nodes[id].leader != noId && !choices[plan.nodes[id].leader])
            choices[id] = nullptr;
    }
    return spared;
}

Model trialModel(const Model& prepared, const Choices& choices) {
    if (std::ranges::any_of(choices, [](const Scheme* scheme) { return scheme && scheme->isFloat16(); }))
        return inFloat16(prepared, choices);
    const Plan plan = makePlan(prepared, choices);
    return applyTable(prepared, plan, trialTable(prepared, plan));
}

} // namespace opscope::quantize
