#include "edit/versions.h"

#include "edit/opset/move_node.h"
#include "edit/rewrite_context.h"
#include "onnx/ir_versions.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

constexpr int64_t firstIrWithFunctions = 8;

/// From the list of versions in onnx.proto. Element types are numbered in the order in which they came.
int64_t firstIrWith(const ValueType& type) {
    if (type.other)
        return type.other->text.find("optional") == std::string::npos ? firstIrWithFreeInitializers : 8;
    constexpr std::array firstTypes = {ElementType::Float8E4M3FN, ElementType::UInt4, ElementType::Float4E2M1,
                                       ElementType::Float8E8M0, ElementType::UInt2}; // Of versions 9 to 13.
    const int64_t steps = std::ranges::upper_bound(firstTypes, type.element) - firstTypes.begin();
    return steps == 0 ? firstIrWithFreeInitializers : 8 + steps;
}

Change modelChange(const QString& pattern, int64_t before, int64_t after) {
    return {Text::tr("model"), opsetRuleId, fill(pattern, before), fill(pattern, after)};
}

} // namespace

VersionMove moveToOpset(const Draft& draft, int32_t opset) {
    VersionMove result;
    for (const Function& function : draft.model().functions) {
        const QString why = fill(Text::tr("A function must be inlined before the model can move to opset %1."), opset);
        result.obstacles.push_back({toText(function.name), opsetRuleId, Text::tr("function"), {}, why});
    }
    std::vector<Patch> patches;
    for (const NodeRef at : draft.nodes()) {
        draft.progress().throwIfCancelled();
        const Node& node = draft.model().node(at);
        if (!node.is(node.op) || fitsOpset(node, opset))
            continue;
        try {
            RewriteContext context(draft, at, opset);
            context.put(context.node());
            patches.push_back(context.takePatch());
        } catch (const Error& error) {
            const QString why = fill(Text::tr("It keeps the model from opset %1. %2"), opset, error.message());
            result.obstacles.push_back(changeAt(draft.model(), at, {.rule = opsetRuleId, .attention = why}));
        }
    }
    if (!result.obstacles.empty())
        return result;

    Rewrite& rewrite = result.rewrite.emplace(applyPatches(draft, patches).rewrite.model);
    rewrite.model.opsets[""] = opset;
    for (const NodeRef at : nodesInUse(rewrite.model)) {
        if (Node& node = rewrite.model.graphs[at.graph].nodes[at.node]; node.domain.empty())
            node.opset = opset;
    }
    rewrite.changes.push_back(modelChange(Text::tr("opset %1"), draft.opset(), opset));
    setIrVersion(rewrite, fittingIrVersion(draft, opset));
    for (Patch& patch : patches) {
        patch.change.rule = opsetRuleId;
        if (patch.change.after != patch.change.before ||
            patch.nodes.front().inputs.size() != draft.model().node(patch.at).inputs.size())
            rewrite.changes.push_back(std::move(patch.change));
    }
    return result;
}

int64_t neededIrVersion(const Draft& draft) {
    int64_t needed = draft.model().functions.empty() ? firstIrWithFreeInitializers : firstIrWithFunctions;
    for (const Function& function : draft.model().functions) {
        // Defaults of attributes came with version 9, and overloads, which lie among the opaque fields, with 10.
        const auto hasDefault = [](const Attribute& each) {
            return !std::holds_alternative<std::monostate>(each.value);
        };
        if (std::ranges::any_of(function.attributes, hasDefault))
            needed = std::max<int64_t>(needed, 9);
        if (!function.opaque.empty())
            needed = std::max<int64_t>(needed, std::min<int64_t>(draft.model().formatVersion, 10));
    }
    for (const ValueId input : draft.model().main().inputs)
        needed = std::max(needed, firstIrWith(draft.typeOf({mainGraph, input})));
    for (const GraphId id : graphsInUse(draft.model())) {
        for (ValueId value = 0; value < std::ssize(draft.model().graphs[id].values); ++value) {
            if (draft.readCount({id, value}) > 0)
                needed = std::max(needed, firstIrWith(draft.typeOf({id, value})));
        }
    }
    return needed;
}

int64_t fittingIrVersion(const Draft& draft, int32_t opset) {
    return std::max(oldestIrVersion(opset), neededIrVersion(draft));
}

void setIrVersion(Rewrite& rewrite, int64_t version) {
    const int64_t before = std::exchange(rewrite.model.formatVersion, version);
    if (before != version)
        rewrite.changes.push_back(modelChange(Text::tr("IR version %1"), before, version));
    // They were constants, and may have been folded. Listed under the newer version, they could be fed.
    Graph& graph = rewrite.model.main();
    if (before < firstIrWithFreeInitializers)
        std::erase_if(graph.inputs, [&](ValueId input) { return graph.values[input].constant.has_value(); });
}

} // namespace opscope::rewrite
