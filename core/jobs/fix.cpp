#include "jobs/fix.h"

#include "edit/rule.h"
#include "edit/versions.h"
#include "jobs/broken_nodes.h"
#include "jobs/editing/requested_edits.h"
#include "jobs/open.h"
#include "ops/ports.h"
#include "ops/schema/catalogue.h"
#include "targets/fix/fixer.h"
#include "targets/open_shapes.h"

#include <algorithm>

namespace opscope {
namespace {

void checkRequest(const FixRequest& request) {
    const auto [oldest, newest] = reachableOpsets();
    if (request.opset != 0 && (request.opset < oldest || request.opset > newest))
        throw Error(Text::tr("A model can be moved to the opsets %1 to %2, and not to %3."), oldest, newest,
                    request.opset);
    if (request.openBatch && request.target && request.target->needsStaticShapes)
        throw Error(Text::tr("%1 needs static shapes, so the batch cannot be open."), request.target->name);
    QStringList ids;
    for (const FixRule& rule : fixRules())
        ids << rule.id;
    for (const QString& id : request.skippedRules) {
        if (!ids.contains(id))
            throw Error(Text::tr("There is no rule `%1`. Choose from: %2."), id, ids.join(", "));
    }
}

Change leftAt(const Model& model, NodeRef at, const QString& rule, const Diagnostic& verdict) {
    return rewrite::changeAt(model, at, {.rule = rule, .attention = verdict.text()});
}

std::vector<Change> untranslated(const Document& document) {
    std::vector<Change> left;
    for (const SettledNode& settled : document.settled) {
        if (settled.verdict.blocks())
            left.push_back(leftAt(*document.source, settled.origin.front(), "translate", settled.verdict));
    }
    return left;
}

int64_t blockedCount(const Assessment& assessment) {
    return assessment.count(Status::Unsupported) + assessment.count(Status::Unknown);
}

/// Some runtimes take an open batch, but not in every operator. Whether to give it up is for a person to say.
void addGainOfPinning(FixPlan& plan, const Progress& progress) {
    const Assessment& after = *plan.after;
    if (!plan.fixed->atBatchOne || blockedCount(after) == 0)
        return;
    const Document& pinned = *plan.fixed->atBatchOne;
    const int64_t left = blockedCount(assess(pinned, after.target, {}, progress));
    if (left >= blockedCount(after))
        return;
    const Graph& graph = pinned.working.main();
    const Value& input = graph.values[graph.findValue(pinned.assumedBatch.front())];
    plan.changes.push_back(
        {toText(input.name),
         after.target.id,
         {},
         {},
         fill(Text::tr("The batch is open. With it pinned, the nodes that %1 does not take fall from %2 to %3. Give "
                       "its size, with %4."),
              after.target.name, blockedCount(after), left,
              meansText(Means::Shape, shapeExample(input.name, input.type)))});
}

void addWhatStaysRed(FixPlan& plan) {
    const Assessment& after = *plan.after;
    for (const Problem& problem : after.problems)
        plan.changes.push_back({Text::tr("model"), after.target.id, {}, {}, problem.text()});
    for (const Finding& finding : after.findings) {
        for (const NodeRef at : finding.verdict.blocks() ? std::span(finding.nodes) : std::span<const NodeRef>())
            plan.changes.push_back(leftAt(*plan.fixed->source, at, after.target.id, finding.verdict));
    }
}

/// A rule may have mended what the shapes broke, and then the fixed model has no fault.
void addBreakage(FixPlan& plan, const Progress& progress) {
    if (plan.fixed->faults.empty())
        return;
    for (const NodeFault& fault : faultsOfGivenShapes(*plan.original, progress)) {
        const Remedy remedy =
            fault.node.graph == mainGraph
                ? Text::tr("Give shapes that the model was exported for, or export it again.")
                : Remedy{Text::tr("If an input chooses this branch, give that input a value, with %1."),
                         {Means::Value},
                         "NAME=VALUE"};
        const QString reason =
            fault.reason.endsWith('.') || fault.reason.endsWith(u'。') ? fault.reason : fault.reason + '.';
        const Change left = leftAt(plan.original->working, fault.node, "input-shape", {fault.cause, reason, remedy});
        if (plan.breakage.isEmpty())
            plan.breakage = fill(Text::tr("The given shapes break %1 `%2`, so the model was not saved. %3"),
                                 plan.original->working.node(fault.node).op, left.where, left.attention);
        plan.changes.push_back(left);
    }
}

} // namespace

std::vector<FixRule> fixRules() {
    std::vector<FixRule> rules;
    for (const rewrite::RewriteRule& rule : rewrite::allRules())
        rules.push_back({rule.id, Text::tr(rule.summary), rule.needsTarget});
    rules.insert(std::ranges::find(rules, true, &FixRule::needsTarget),
                 {rewrite::opsetRuleId, Text::tr("Move to an opset and an IR version that the target reads"), true});
    return rules;
}

std::pair<int, int> reachableOpsets() {
    return {rewrite::oldestReachableOpset, newestOpsets().at("")};
}

bool FixPlan::leavesWork() const {
    return std::ranges::any_of(changes, &Change::needsPerson);
}

FixPlan planFix(const std::shared_ptr<const Document>& document, const FixRequest& request, const Progress& progress) {
    checkRequest(request);
    // A fixed model keeps its open batch unless the target cannot.
    const bool pinsBatch = request.target && request.target->needsStaticShapes;
    FixPlan plan{.original = pinsBatch ? withBatchOne(document) : withOpenBatch(document, progress),
                 .changes = untranslated(*document)};
    if (!plan.changes.empty())
        return plan;
    // While sizes are open, a runtime that needs static ones takes no node, so no replacement would be seen to help.
    // This target judges the nodes as they will be once the sizes are given.
    std::optional<Target> target = request.target;
    if (target)
        target->needsStaticShapes = false;
    const std::shared_ptr<const Document> start = applyRequestedEdits(plan, request, progress);
    FixedModel result = fixModel(*start, target ? &*target : nullptr, request.opset, request.skippedRules, progress);
    std::ranges::move(result.edited.changes, std::back_inserter(plan.changes));
    plan.map = plan.map.then(result.edited.map);
    if (start != plan.original)
        result.before.reset();
    // Else analysing and judging once more would find what the fixer found.
    const bool differs =
        !defaultedInputs(*result.edited.document->source).empty() || (target && hasOpenInputs(*result.edited.document));
    plan.fixed =
        !differs ? result.edited.document
                 : withOpenBatch(std::make_shared<const Document>(
                                     analyze(result.edited.document->source, {.keepSymbolicBatch = !target}, progress)),
                                 progress);
    if (request.target) {
        const auto before = plan.original->atBatchOne ? plan.original : documentFor(document, *target, progress);
        plan.before = result.before ? std::move(*result.before) : assess(*before, *request.target, {}, progress);
        plan.after = differs ? assess(*plan.fixed, *request.target, {}, progress) : std::move(*result.assessment);
        plan.before->target = plan.after->target = *request.target;
        if (!request.openBatch)
            addGainOfPinning(plan, progress);
        addWhatStaysRed(plan);
    }
    addBreakage(plan, progress);
    return plan;
}

} // namespace opscope
