// `fix`: rewriting a model so that it is simpler, has another opset, or runs on a target.
#include "base/error.h"
#include "checked_output.h"
#include "console.h"
#include "jobs/change_groups.h"
#include "jobs/open.h"
#include "options.h"
#include "report/formats.h"

#include <QRegularExpression>

namespace opscope::cli {
namespace {

std::pair<std::string, std::string> readRenaming(const QString& text) {
    const qsizetype equals = text.indexOf('=');
    const QString old = text.left(equals).trimmed();
    const QString name = text.mid(equals + 1).trimmed();
    if (equals < 0 || old.isEmpty() || name.isEmpty())
        throw Error(Text::tr("--rename takes OLD=NEW, such as `input.1=image`, not `%1`."), text);
    return {old.toStdString(), name.toStdString()};
}

/// A shape such as x:N,3,8,8 opens the batch under that symbol. It is left with a 1 in its place.
std::optional<std::string> takeBatchSymbol(Arguments& arguments) {
    static const QRegularExpression form(R"([:=：\[(]\s*([A-Za-z_]\w*|-1|\?)\s*(?:[,，]\s*\d+\s*)+[\])]?\s*$)");
    std::optional<std::string> symbol;
    for (qsizetype i = 0; i < arguments.values("--input-shape").size(); ++i) {
        QString& shape = arguments.given["--input-shape"][i];
        if (const QRegularExpressionMatch parts = form.match(shape); parts.hasMatch()) {
            const std::string typed = parts.captured(1).toStdString();
            symbol = isIdentifier(typed) && typed != "None" ? typed : symbol.value_or("");
            shape.replace(parts.capturedStart(1), parts.capturedLength(1), "1");
        }
    }
    return symbol;
}

FixRequest readRequest(Arguments& arguments) {
    FixRequest request{.opset = arguments.value("--opset").toInt(),
                       .skippedRules = arguments.values("--skip"),
                       .openBatch = takeBatchSymbol(arguments)};
    if (arguments.has("--dynamic-batch") && !request.openBatch)
        request.openBatch.emplace();
    for (const QString& text : arguments.values("--rename"))
        request.renames.push_back(readRenaming(text));
    if (arguments.has("--opset") && request.opset == 0) // Text that is no number reads as 0.
        throw Error(Text::tr("--opset takes a number such as 17, not `%1`."), arguments.value("--opset"));
    if (arguments.has("--target"))
        request.target = readTarget(arguments);
    return request;
}

/// How often each rule was applied, the counts of nodes, and the first things that are left for a person.
QByteArray summaryOf(const FixPlan& plan) {
    constexpr size_t maxShown = 10;
    report::List left;
    for (const ChangeGroup& group : changeGroupsOf(plan)) {
        if (group.attention.isEmpty() || left.items.size() == maxShown)
            continue;
        const QString more =
            group.changes.size() > 1 ? ' ' + fill(Text::tr("and %1 more"), group.changes.size() - 1) : "";
        left.items.push_back(report::code(group.changes.front()->where) + report::plain(more + ": ") +
                             report::prose(group.attention));
    }

    report::Report summary;
    for (const report::Table& table : {report::ruleCountTable(plan.changes), fixCountTable(plan)}) {
        if (!table.rows.empty())
            summary.add(table);
    }
    summary.add(report::Paragraph{report::plain(report::changeCountText(plan.changes))});
    if (!left.items.empty())
        summary.add(left);
    return report::writerOf("text").write(summary);
}

Exit fix(const Arguments& given, const Progress& progress) {
    Arguments arguments = given;
    const bool isPreview = arguments.has("--dry-run");
    if (!isPreview && !arguments.has("-o"))
        throw Error(Text::tr("Give -o, or --dry-run to see the changes without saving them."));
    const FixRequest request = readRequest(arguments);
    const SaveFixOptions saving{!arguments.has("--no-verify"), readTolerance(arguments), arguments.has("--overwrite")};
    const Reports reports(arguments);
    ModelOptions options = readModelOptions(arguments);
    options.keepSymbolicBatch = !request.target; // Which saves analysing the model twice.
    const std::shared_ptr<const Document> document = openDocument(arguments.value("MODEL"), options, progress);
    printWarnings(*document);
    OutputTransaction output = beginOutput(*document);
    if (request.target)
        addInputs(output, *request.target);
    reports.expect(output);

    const FixPlan plan = planFix(document, request, progress);
    for (const QString& note : plan.original->notes + plan.notes)
        printNote(note);
    std::optional<SavedFix> saved;
    if (!isPreview)
        saved = stageFix(plan, arguments.value("-o"), saving, output, progress);
    reports.write(output, [&](const QString& format) {
        return report::writeChangeReport(fixReport(plan, saved ? &*saved : nullptr), format);
    });
    output.commit();
    printResult(isPreview ? report::writeChangeReport(fixReport(plan), "text") : summaryOf(plan));
    if (saved && !saved->failure.isEmpty()) {
        printError(saved->failure);
        return Exit::Finding;
    }
    if (saved) {
        for (const QString& warning : saved->warnings)
            printWarning(saved->path + ": " + warning);
        printLine(fill("%1: %2", saved->path, saved->verification.message));
        printDataPath(saved->dataPath);
    }
    if (plan.leavesWork())
        return Exit::Finding;
    return saved ? exitOf(saved->verification) : Exit::Good;
}

} // namespace

Command fixCommand() {
    const Options own = {
        {.name = "-o",
         .valueName = "OUT.onnx",
         .help = Text::tr("The file to write; external weights go to OUT.onnx.data")},
        {.name = "--target",
         .valueName = "ID",
         .help = Text::tr("Also replace what this target does not run; a profile's path will do")},
        {.name = "--opset", .valueName = "N", .help = Text::tr("Move the model to this opset")},
        {.name = "--rename",
         .valueName = "OLD=NEW",
         .help = Text::tr("Rename an input, an output, another value or a node; repeatable"),
         .isRepeatable = true},
        {.name = "--dynamic-batch", .help = Text::tr("Open the batch, and rewrite the nodes that hold its size")},
        {.name = "--skip",
         .valueName = "RULE",
         .help = Text::tr("Leave out this rule; repeatable"),
         .isRepeatable = true},
        {.name = "--dry-run", .help = Text::tr("Print every change, and save no model")},
        {.name = "--overwrite", .help = Text::tr("Let -o replace the model itself")},
        {.name = "--no-verify", .help = Text::tr("Do not run the result against the model")}};
    return {.name = "fix",
            .summary = Text::tr(
                "Simplify a model, change its opset or adapt it to a target, and check that it computes the same"),
            .optionGroups = {modelArgument(), own, reportOption(), modelOptions(), toleranceOption()},
            .run = fix,
            .paints = paintsReport,
            .showsProgress = true};
}

} // namespace opscope::cli
