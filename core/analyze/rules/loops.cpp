// Loop. ONNX forgets the shapes of the values that a loop carries; here they are kept where the body keeps them.

#include "analyze/shape_rules.h"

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

/// Without a condition, the trip count alone ends the loop.
Dim tripCount(const Operation& operation) {
    const Tensor* trips = operation.known(0);
    return trips && trips->count() == 1 && !operation.has(1) ? Dim{std::max<int64_t>(trips->ints()[0], 0)} : Dim();
}

std::optional<Types> loop(const Operation& operation) {
    const Node& node = operation.node;
    // The body takes the trip number, the condition and the carried values, and gives the last two and more.
    Types inputs = {ValueType::tensor(ElementType::Int64, {}),
                    operation.has(1) ? operation.type(1) : ValueType::tensor(ElementType::Bool, {})};
    for (size_t input = 2; input < node.inputs.size(); ++input) {
        if (operation.type(input).other)
            return std::nullopt;
        inputs.push_back(operation.type(input));
    }
    if (!operation.analyzeSubgraph)
        return std::nullopt;

    Types outputs;
    for (bool changed = true; changed;) {
        outputs = operation.analyzeSubgraph("body", inputs);
        if (outputs.size() != node.outputs.size() + 1 || outputs.size() + 1 < inputs.size())
            throw Error(Text::tr("The body gives %1 values, which does not fit the loop's inputs and outputs."),
                        outputs.size());
        changed = false;
        for (size_t input = 2; input < inputs.size(); ++input)
            changed = widen(inputs[input], outputs[input - 1]) || changed;
    }

    Types results(inputs.begin() + 2, inputs.end());
    for (size_t output = inputs.size() - 1; output < outputs.size(); ++output) {
        ValueType& stacked = results.emplace_back(outputs[output]);
        if (stacked.shape)
            stacked.shape->insert(stacked.shape->begin(), tripCount(operation));
    }
    return results;
}

} // namespace

ShapeRules loopRules() {
    return {{"Loop", loop}};
}

} // namespace opscope
