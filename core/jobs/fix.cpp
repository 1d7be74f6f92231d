#include "jobs/fix.h"

#include "fix/fixer.h"
#include "graph/traversal.h"
#include "jobs/open.h"
#include "rewrite/rule.h"
#include "rewrite/versions.h"
#include "schema/catalogue.h"

#include <algorithm>

namespace opscope {
namespace {

void checkRequest(const FixRequest& request) {
    const auto [oldest, newest] = reachableOpsets();
    if (request.opset != 0 && (request.opset < oldest || request.opset > newest))
        throw Error(Text::tr("A model can be moved to the opsets %1 to %2, and not to %3."), oldest, newest,
                    request.opset);
    QStringList ids;
    for (const FixRule& rule : fixRules())
        ids << rule.id;
    for (const QString& id : request.skippedRules) {
        if (!ids.contains(id))
            throw Error(Text::tr("There is no rule `%1`. Choose from: %2."), id, ids.join(", "));
    }
}

/// Judging takes a symbolic batch as 1, but a fixed model keeps it unless the target cannot.
std::shared_ptr<const Document> startingPoint(const std::shared_ptr<const Document>& document,
                                              const FixRequest& request, const Progress& progress) {
    ModelOptions options = document->options;
    options.keepSymbolicBatch = !(request.target && request.target->needsStaticShapes);
    if (options.keepSymbolicBatch ? document->assumedBatch.empty() : !document->options.keepSymbolicBatch)
        return document;
    if (document->source->format == Format::Onnx) {
        Document again = analyze(document->source, options, progress);
        again.path = document->path;
        return std::make_shared<const Document>(std::move(again));
    }
    return openDocument(document->path, options, progress);
}

Change leftAt(const Model& model, NodeRef at, const QString& rule, const Verdict& verdict) {
    return {toText(displayName(model.graphs[at.graph], model.node(at))),
            rule,
            rewrite::nodeText(model.node(at)),
            {},
            withRemedy(verdict.reason, verdict.remedy)};
}

std::vector<Change> untranslated(const Document& document) {
    std::vector<Change> left;
    for (const SettledNode& settled : document.settled) {
        if (settled.verdict.blocks())
            left.push_back(leftAt(*document.source, settled.origin.front(), "translate", settled.verdict));
    }
    return left;
}

void addWhatStaysRed(FixPlan& plan) {
    const Assessment& after = *plan.after;
    for (const Problem& problem : after.problems)
        plan.changes.push_back(
            {Text::tr("model"), after.target.id, {}, {}, withRemedy(problem.reason, problem.remedy)});
    for (const Finding& finding : after.findings) {
        for (const NodeRef at : finding.verdict.blocks() ? std::span(finding.nodes) : std::span<const NodeRef>())
            plan.changes.push_back(leftAt(*plan.fixed->source, at, after.target.id, finding.verdict));
    }
}

} // namespace

std::vector<FixRule> fixRules() {
    std::vector<FixRule> rules;
    for (const rewrite::Rule& rule : rewrite::allRules())
        rules.push_back({rule.id, Text::tr(rule.summary), rule.use == rewrite::Rule::Use::WhereHelps});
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
    FixPlan plan{.original = startingPoint(document, request, progress), .changes = untranslated(*document)};
    if (!plan.changes.empty())
        return plan;
    const Target* target = request.target ? &*request.target : nullptr;
    rewrite::Rewrite result = fixModel(*plan.original, target, request.opset, request.skippedRules, progress);
    plan.changes = std::move(result.changes);
    plan.fixed =
        std::make_shared<const Document>(analyze(std::make_shared<const Model>(std::move(result.model)), {}, progress));
    if (target) {
        plan.before = assess(*document, *target, {}, progress);
        plan.after = assess(*plan.fixed, *target, {}, progress);
        addWhatStaysRed(plan);
    }
    return plan;
}

} // namespace opscope
