// What a model declares about its inputs and values.
#include "formats/onnx/ir_versions.h"
#include "rewrite/rule.h"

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
    if (needsNewerIr) {
        result.model.formatVersion = firstIrWithFreeInitializers;
        result.changes.push_back({.where = Text::tr("model"),
                                  .before = fill(Text::tr("IR version %1"), draft.model().formatVersion),
                                  .after = fill(Text::tr("IR version %1"), firstIrWithFreeInitializers)});
    }
    return result;
}

/// Runtimes refuse a model that declares one type and computes another. The checker wants a rank for each output.
std::optional<Rewrite> correctDeclarations(const Draft& draft) {
    std::optional<Rewrite> result;
    const Graph& graph = draft.model().main();
    for (ValueId id = 0; id < std::ssize(graph.values); ++id) {
        const Value& value = graph.values[id];
        const ValueType& inferred = draft.typeOf({mainGraph, id});
        const bool lacksRank = draft.isOutput({mainGraph, id}) && !value.type.shape && inferred.shape;
        if (value.producer == noId || !(lacksRank || contradicts(value.type, inferred)))
            continue;
        if (!result)
            result.emplace(draft.model());
        result->model.main().values[id].type = inferred;
        result->changes.push_back(
            {.where = toText(value.name), .before = toText(value.type.text()), .after = toText(inferred.text())});
    }
    return result;
}

} // namespace

Rules declarationRules() {
    return {{.id = "free-initializers",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Take initializers out of the inputs"),
             .use = Rule::Use::Always,
             .editModel = takeInitializersOutOfInputs},
            {.id = "correct-types",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Correct declared types that are not the computed ones"),
             .use = Rule::Use::Always,
             .editModel = correctDeclarations}};
}

} // namespace opscope::rewrite
