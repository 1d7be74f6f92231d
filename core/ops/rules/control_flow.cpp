// Operators with subgraphs.

#include "ir/refusal.h"
#include "ops/onnx_library.h"
#include "ops/shape_rules.h"

#include <algorithm>

namespace opscope {
namespace {

/// Widens `assumed` so that it holds of `found` too, and says whether that changed it.
bool widen(ValueType& assumed, const ValueType& found) {
    if (!assumed.shape)
        return false;
    if (!found.shape || found.shape->size() != assumed.shape->size()) {
        assumed.shape.reset();
        return true;
    }
    bool changed = false;
    for (size_t axis = 0; axis < found.shape->size(); ++axis) {
        Dim& dim = (*assumed.shape)[axis];
        if (dim != (*found.shape)[axis] && dim != Dim()) {
            dim = {};
            changed = true;
        }
    }
    return changed;
}

Dim tripCount(const Operation& operation, const Graph& body) {
    const std::optional<Terms> trips = operation.terms(0);
    const bool neverBreaks =
        keepsLooping(body) && (!operation.has(1) || isTrue(operation.graph.values[operation.node.inputs[1]].constant));
    if (!trips || trips->size() != 1 || !neverBreaks)
        return {};
    return trips->front().isSize ? dimOf(trips->front()) : Dim::of(maxOf(trips->front().value, 0));
}

/// ONNX forgets the shapes of the values that a loop carries; here they are kept where the body keeps them.
std::optional<Types> loop(const Operation& operation) {
    const Node& node = operation.node;
    // The body takes the trip number, the condition and the carried values, and gives the last two and more.
    Types inputs = {ValueType::tensor(ElementType::Int64, {}),
                    operation.has(1) ? operation.type(1) : ValueType::tensor(ElementType::Bool, {})};
    for (size_t input = 2; input < node.inputs.size(); ++input)
        inputs.push_back(operation.type(input));
    if (!operation.analyzeSubgraph || std::ranges::any_of(inputs, [](const ValueType& type) { return !!type.other; }))
        return std::nullopt;

    Types outputs;
    Dim trips;
    for (bool changed = true; changed;) {
        const Graph& body = operation.analyzeSubgraph("body", inputs);
        outputs = outputTypes(body);
        trips = tripCount(operation, body);
        if (outputs.size() != node.outputs.size() + 1 || outputs.size() + 1 < inputs.size())
            throw Refusal("loop-body-does-not-fit",
                          fill(Text::tr("The body gives %1 values, which does not fit the loop's inputs and outputs."),
                               outputs.size()));
        changed = false;
        for (size_t input = 2; input < inputs.size(); ++input)
            changed = widen(inputs[input], outputs[input - 1]) || changed;
    }

    Types results(inputs.begin() + 2, inputs.end());
    for (size_t output = inputs.size() - 1; output < outputs.size(); ++output) {
        ValueType& stacked = results.emplace_back(outputs[output]);
        if (stacked.shape)
            stacked.shape->insert(stacked.shape->begin(), trips);
    }
    return results;
}

/// Where the condition follows from sizes, so does each size in which the branches differ.
std::optional<Types> branches(const Operation& operation) {
    const std::optional<Terms> terms = operation.terms(0);
    if (!terms || terms->size() != 1 || terms->front().value.isUnknown() || !operation.analyzeSubgraph)
        return std::nullopt;
    std::map<std::string, Types> results;
    const SubgraphAnalyzer noting = [&](const std::string& name, const Types& inputs) -> const Graph& {
        const Graph& branch = operation.analyzeSubgraph(name, inputs);
        results[name] = outputTypes(branch);
        return branch;
    };
    Types types = inferWithOnnx({{operation.graph, operation.node}, operation.partials, noting});
    const SizeExpr& condition = terms->front().value;
    const Types& first = results["then_branch"];
    const Types& second = results["else_branch"];
    for (size_t i = 0; i < std::min({types.size(), first.size(), second.size()}); ++i) {
        if (condition.number()) {
            types[i].shape = (condition.number() != 0 ? first : second)[i].shape;
        } else if (first[i].shape && second[i].shape && first[i].shape->size() == second[i].shape->size()) {
            Shape& shape = types[i].shape.emplace(*second[i].shape);
            for (size_t axis = 0; axis < shape.size(); ++axis)
                shape[axis] = Dim::of(shape[axis] + condition * ((*first[i].shape)[axis] - shape[axis]));
        }
    }
    return types;
}

/// ONNX's rule reads the subgraphs' messages, which the graph does not keep.
std::optional<Types> flexAttention(const Operation& operation) {
    ValueType result = operation.type(0);
    if (result.shape && !result.shape->empty())
        result.shape->back() = operation.shape(2) && !operation.shape(2)->empty() ? operation.shape(2)->back() : Dim();
    return Types{result};
}

} // namespace

ShapeRules controlFlowRules() {
    return {{"FlexAttention", flexAttention}, {"If", branches}, {"Loop", loop}};
}

} // namespace opscope
