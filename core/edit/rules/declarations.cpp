// What a model declares about its inputs and values.
#include "edit/rule.h"
#include "edit/stale_sizes.h"
#include "edit/versions.h"
#include "onnx/ir_versions.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// A runtime must allow for a caller who feeds such an input, so it cannot treat the weight as constant.
std::optional<Rewrite> takeInitializersOutOfInputs(const Draft& draft) {
    const Graph& graph = draft.model().main();
    const auto isWeight = [&](ValueId id) { return graph.values[id].constant.has_value(); };
    const bool needsNewerIr = draft.model().formatVersion < firstIrWithFreeInitializers &&
                              std::ranges::any_of(graph.values, [](const Value& value) { return !!value.constant; });
    if (!needsNewerIr && std::ranges::none_of(graph.inputs, isWeight))
        return std::nullopt;
    Rewrite result{draft.model()};
    for (const ValueId input : graph.inputs) {
        if (isWeight(input))
            result.changes.push_back({.where = toText(graph.values[input].name),
                                      .before = Text::tr("input with a default"),
                                      .after = Text::tr("weight")});
    }
    std::erase_if(result.model.main().inputs, isWeight);
    if (needsNewerIr)
        setIrVersion(result, firstIrWithFreeInitializers);
    return result;
}

/// The values whose types follow from others. A Loop's body may declare its count and condition in any rank.
std::vector<ValueId> computedValues(const Model& model, GraphId id) {
    const Graph& graph = model.graphs[id];
    std::vector<ValueId> values;
    for (size_t place = 0; id != mainGraph && place < graph.inputs.size(); ++place) {
        if (place >= 2 || !model.node(graph.parent).is("Loop"))
            values.push_back(graph.inputs[place]);
    }
    for (const Node& node : graph.nodes)
        std::ranges::remove_copy(node.outputs, std::back_inserter(values), noId);
    return values;
}

/// Runtimes refuse a model that declares one type and computes another. The checker wants a rank for each output.
ValueType corrected(const Draft& draft, ValueRef value) {
    ValueType type = draft.model().value(value).type;
    const ValueType& proved = draft.typeOf(value);
    const ValueType& likely = draft.document().typeOf(value);
    const bool lacksRank = value.graph == mainGraph && draft.isOutput(value) && !type.shape && likely.shape;
    if (type.other || proved.other)
        return type;
    if (proved.element != ElementType::Undefined && (lacksRank || type.element != ElementType::Undefined))
        type.element = proved.element;
    if (lacksRank || contradicts(type, proved))
        type.shape = likely.shape;
    return type;
}

std::optional<Rewrite> correctDeclarations(const Draft& draft) {
    std::optional<Rewrite> result;
    StaleSizes stale(draft);
    for (const GraphId id : graphsInUse(draft.model())) {
        const Graph& graph = draft.model().graphs[id];
        for (const ValueId each : computedValues(draft.model(), id)) {
            const Value& value = graph.values[each];
            const bool isDeclared = value.type.element != ElementType::Undefined || value.type.shape;
            if (!(isDeclared || draft.isOutput({id, each})) || !draft.isInferred({id, each}))
                continue;
            ValueType type = corrected(draft, {id, each});
            if (!contradicts(type, draft.typeOf({id, each})))
                type = stale.opened({id, each}, std::move(type));
            if (type.element == value.type.element && type.shape == value.type.shape)
                continue;
            if (!result)
                result.emplace(draft.model());
            result->changes.push_back(
                {.where = toText(value.name), .before = toText(value.type.text()), .after = toText(type.text())});
            result->model.graphs[id].values[each].type = std::move(type);
        }
        // A subgraph may declare what it captures once more.
        for (ValueId each = 0; result && each < std::ssize(graph.values); ++each) {
            const ValueRef definition = draft.definitionOf({id, each});
            const ValueType& renewed = result->model.value(definition).type;
            if (definition.graph != id && renewed.text() != draft.model().value(definition).type.text())
                result->model.graphs[id].values[each].type = renewed;
        }
    }
    return result;
}

} // namespace

Rules declarationRules() {
    return {{.id = "free-initializers",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Take initializers out of the inputs"),
             .editModel = takeInitializersOutOfInputs},
            {.id = "correct-types",
             .summary =
                 QT_TRANSLATE_NOOP("opscope::Text", "Correct declared types and sizes that are not the computed ones"),
             .editModel = correctDeclarations}};
}

} // namespace opscope::rewrite
