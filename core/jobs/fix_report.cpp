// The change report of a fix.
#include "base/text.h"
#include "jobs/fix.h"
#include "report/conversion_report.h"

#include <QFileInfo>
#include <QJsonArray>

namespace opscope {
namespace {

using namespace report;

qint64 nodeCount(const Document& document) {
    return std::ssize(document.source->main().nodes);
}

QJsonObject countsJson(const Document& document, const std::optional<Assessment>& assessment) {
    QJsonObject json{{"nodes", nodeCount(document)}};
    if (!assessment)
        return json;
    for (const Status status : allStatuses)
        json[toText(statusKey(status))] = qint64{assessment->count(status)};
    json["problems"] = qint64{std::ssize(assessment->problems)};
    return json;
}

Callout outcomeCallout(const FixPlan& plan, const SavedFix* saved) {
    if (!saved)
        return {Status::Partial, strong(Text::tr("A preview: nothing has been saved or checked"))};
    if (!saved->failure.isEmpty())
        return {Status::Unsupported, strong(Text::tr("Not saved")), {prose(saved->failure)}};
    const bool isDone = saved->verification.outcome == Verification::Outcome::Checked && !plan.leavesWork() &&
                        saved->warnings.isEmpty();
    Callout callout{isDone ? Status::Supported : Status::Partial,
                    strong(fill(Text::tr("Saved as %1"), QFileInfo(saved->path).fileName())),
                    {prose(saved->verification.message)}};
    for (const QString& warning : saved->warnings)
        callout.lines.push_back(prose(warning));
    return callout;
}

} // namespace

Table fixCountTable(const FixPlan& plan) {
    Table table{.columns = {{}, {Text::tr("Before"), true}, {Text::tr("After"), true}}};
    if (!plan.fixed)
        return table;
    table.rows.push_back({plain(Text::tr("Nodes")), number(nodeCount(*plan.original)), number(nodeCount(*plan.fixed))});
    if (!plan.after)
        return table;
    for (const Status status : allStatuses)
        table.rows.push_back({label(status), number(plan.before->count(status)), number(plan.after->count(status))});
    table.rows.push_back({plain(Text::tr("Problems")), number(std::ssize(plan.before->problems)),
                          number(std::ssize(plan.after->problems))});
    return table;
}

ChangeReport fixReport(const FixPlan& plan, const SavedFix* saved) {
    ChangeReport result{.title = fill(Text::tr("Changes to %1"), QFileInfo(plan.original->path).fileName()),
                        .subtitle = plan.after ? plan.after->target.name : QString(),
                        .summary = {outcomeCallout(plan, saved)},
                        .facts = {{"model", plan.original->path},
                                  {"written", saved && saved->failure.isEmpty()},
                                  {"before", countsJson(*plan.original, plan.before)}},
                        .changes = plan.changes};
    if (plan.fixed) {
        result.summary.emplace_back(fixCountTable(plan));
        result.facts["after"] = countsJson(*plan.fixed, plan.after);
    }
    if (plan.after) {
        const Target& target = plan.after->target;
        result.summary.emplace_back(Paragraph{plain(evidenceText(target))});
        result.facts["target"] = target.id;
        result.facts["evidence"] = evidenceKey(target.evidence);
        result.facts["agreement"] = agreementJson(target);
    }
    if (saved) {
        result.facts["verification"] = verificationJson(saved->verification);
        result.facts["warnings"] = QJsonArray::fromStringList(saved->warnings);
    }
    return result;
}

} // namespace opscope
