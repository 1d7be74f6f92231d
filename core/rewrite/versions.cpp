#include "rewrite/versions.h"

#include "formats/onnx/ir_versions.h"
#include "rewrite/site.h"
#include "schema/catalogue.h"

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

bool isRespelt(const Patch& patch, const Node& old) {
    return patch.change.after != patch.change.before || patch.nodes.front().inputs.size() != old.inputs.size();
}

void setOpset(Model& model, int32_t opset) {
    model.opsets[""] = opset;
    for (const GraphId id : graphsInUse(model)) {
        for (Node& node : model.graphs[id].nodes)
            node.opset = node.domain.empty() ? opset : node.opset;
    }
}

} // namespace

VersionMove moveToOpset(const Draft& draft, int32_t opset, const Progress& progress) {
    VersionMove result;
    for (const Function& function : draft.model().functions)
        result.obstacles.push_back(
            {toText(function.name),
             opsetRuleId,
             Text::tr("function"),
             {},
             fill(Text::tr("A function must be inlined before the model can move to opset %1."), opset)});
    std::vector<Patch> patches;
    for (const NodeRef at : draft.nodes()) {
        progress.throwIfCancelled();
        const Node& node = draft.model().node(at);
        if (!node.is(node.op) || (findSchema(node) && findSchema(node) == findSchema("", node.op, opset)))
            continue;
        try {
            Site site(draft, at, opset);
            site.put(site.node());
            patches.push_back(site.takePatch());
        } catch (const Error& error) {
            Change& obstacle = result.obstacles.emplace_back(draft.changeAt(at));
            obstacle.rule = opsetRuleId;
            obstacle.attention = fill(Text::tr("It keeps the model from opset %1. %2"), opset, error.message());
        }
    }
    if (!result.obstacles.empty())
        return result;

    Rewrite& rewrite = result.rewrite.emplace(applyPatches(draft, patches).model);
    setOpset(rewrite.model, opset);
    rewrite.changes.push_back(modelChange(Text::tr("opset %1"), draft.opset(), opset));
    rewrite.model.formatVersion = std::max(oldestIrVersion(opset), neededIrVersion(draft));
    if (rewrite.model.formatVersion != draft.model().formatVersion)
        rewrite.changes.push_back(
            modelChange(Text::tr("IR version %1"), draft.model().formatVersion, rewrite.model.formatVersion));
    for (Patch& patch : patches) {
        patch.change.rule = opsetRuleId;
        if (isRespelt(patch, draft.model().node(patch.at)))
            rewrite.changes.push_back(std::move(patch.change));
    }
    return result;
}

int64_t neededIrVersion(const Draft& draft) {
    int64_t needed = draft.model().functions.empty() ? firstIrWithFreeInitializers : firstIrWithFunctions;
    for (const GraphId id : graphsInUse(draft.model())) {
        for (ValueId value = 0; value < std::ssize(draft.model().graphs[id].values); ++value) {
            if (draft.readCount({id, value}) > 0)
                needed = std::max(needed, firstIrWith(draft.typeOf({id, value})));
        }
    }
    return needed;
}

Rewrite withIrVersion(const Draft& draft, int64_t version) {
    Rewrite result{draft.model(), {modelChange(Text::tr("IR version %1"), draft.model().formatVersion, version)}};
    result.model.formatVersion = version;
    return result;
}

} // namespace opscope::rewrite
