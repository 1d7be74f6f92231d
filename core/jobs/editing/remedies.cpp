#include "jobs/editing/remedies.h"

#include "edit/rule.h"
#include "edit/versions.h"
#include "targets/open_shapes.h"

#include <algorithm>
#include <set>

namespace opscope {
namespace {

int64_t obstacleCount(const Assessment& assessment) {
    return std::ssize(assessment.problems) + assessment.count(Status::Unsupported) + assessment.count(Status::Unknown);
}

QStringList rulesBeside(const Model& model, const Cause& cause, const std::vector<NodeRef>& nodes) {
    QStringList skipped(isOfOpset(cause) ? QStringList() : QStringList(rewrite::opsetRuleId));
    for (const rewrite::RewriteRule& rule : rewrite::allRules()) {
        const bool takesAnyNode = rule.needsTarget && !rule.editModel && rule.operators.empty();
        const auto fits = [&](NodeRef at) {
            return takesAnyNode || rule.names(model.node(at)) || rewrite::isOneOf(model.node(at), rule.parts);
        };
        if (isOfOpset(cause) || std::ranges::none_of(nodes, fits))
            skipped << rule.id;
    }
    return skipped;
}

/// How many of the nodes the target still refuses in some form or, without nodes, whether the problem is still there.
size_t countLeft(const FixPlan& plan, const Cause& cause, const std::vector<NodeRef>& nodes) {
    if (nodes.empty())
        return std::ranges::count(plan.after->problems, cause, &Problem::cause) > 0 ? 1 : 0;
    std::set<NodeRef> refused;
    for (const Finding& finding : plan.after->findings) {
        for (const NodeRef at : finding.verdict.blocks() ? std::span(finding.nodes) : std::span<const NodeRef>())
            std::ranges::copy(plan.map.originOf(at), std::inserter(refused, refused.end()));
    }
    return std::ranges::count_if(nodes, [&](NodeRef at) { return refused.contains(at); });
}

[[noreturn]] void admitNoGain(const Target& target) {
    throw Error(Text::tr("No change that keeps the meaning makes %1 take more of the model. What is left is under "
                         "“Problems”."),
                target.name);
}

} // namespace

std::optional<ModelChoices> withBatchPinned(const Revision& revision) {
    const Document& document = *revision.document;
    if (document.assumedBatch.empty() || hasOpenInputs(document))
        return std::nullopt;
    ModelChoices choices = revision.choices;
    for (const PortSummary& input : portsOf(document).inputs) {
        const bool isGiven = std::ranges::count(choices.model.inputShapes, input.name, &InputShape::name) > 0;
        if (!isGiven && input.value.isEmpty() && !input.declared.dims() && input.present.dims())
            choices.model.inputShapes.push_back({input.name, *input.present.dims()});
    }
    return choices;
}

ModelChoices withOutputs(const Revision& revision, const std::vector<ValueId>& outputs) {
    ModelChoices choices = revision.choices;
    const Graph& graph = revision.document->source->main();
    choices.model.outputs.clear();
    for (const ValueId output : outputs == graph.outputs ? std::span<const ValueId>() : std::span(outputs))
        choices.model.outputs.push_back(graph.values[output].name);
    return choices;
}

bool isOfOpset(const Cause& cause) {
    return cause.code == "opset-too-new" || cause.code == "version-not-supported";
}

Revision mendedFor(const Revision& base, const Target& target, const Cause& cause, const std::vector<NodeRef>& nodes,
                   const Progress& progress) {
    const FixRequest narrow{.target = target, .skippedRules = rulesBeside(*base.document->source, cause, nodes)};
    FixPlan plan = planFix(base.document, narrow, progress);
    if (plan.fixed && countLeft(plan, cause, nodes) > 0) {
        if (FixPlan wide = planFix(base.document, {.target = target}, progress);
            countLeft(wide, cause, nodes) < countLeft(plan, cause, nodes))
            plan = std::move(wide);
    }
    if (plan.fixed && countLeft(plan, cause, nodes) >= std::max<size_t>(nodes.size(), 1))
        admitNoGain(target);
    return revised(base, plan, progress);
}

Revision madeToRun(const Revision& base, const Target& target, const Progress& progress) {
    const FixPlan plan = planFix(base.document, {.target = target}, progress);
    if (!plan.fixed)
        return revised(base, plan, progress);
    const std::optional<ModelChoices> choices = withBatchPinned(base);
    if (choices && plan.fixed->atBatchOne && !plan.after->passes()) {
        const Revision pinned = revised(base, *choices, progress);
        if (const FixPlan other = planFix(pinned.document, {.target = target}, progress);
            obstacleCount(*other.after) < obstacleCount(*plan.after))
            return revised(pinned, other, progress);
    }
    if (obstacleCount(*plan.after) >= obstacleCount(*plan.before))
        admitNoGain(target);
    return revised(base, plan, progress);
}

} // namespace opscope
