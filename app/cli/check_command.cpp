// `check`: whether models run on targets, and why not.
#include "base/error.h"
#include "base/language.h"
#include "base/platform.h"
#include "console.h"
#include "formats/known_targets.h"
#include "options.h"
#include "progress_line.h"
#include "report/baseline.h"

#include <QFileInfo>

#include <algorithm>

namespace opscope::cli {
namespace {

std::vector<Target> readTargets(const Arguments& arguments) {
    if (arguments.values("--target").contains("all"))
        std::ranges::for_each(targetWarnings(), printWarning);
    std::vector<Target> targets;
    for (const QString& id : arguments.values("--target"))
        std::ranges::copy(id == "all" ? knownTargets() : std::vector{findTarget(id)}, std::back_inserter(targets));
    return targets;
}

Installation installationToAsk(const Target& target) {
    try {
        return installationFor(target);
    } catch (const MissingRuntime& missing) {
        throw Error("%1 %2", missing.message(), Text::tr("Then give its folder to `opscope-cli runtimes --add`."));
    }
}

WorkerLimits readAskLimits(const Arguments& arguments) {
    if (!arguments.has("--ask-timeout"))
        return {};
    if (!arguments.has("--ask"))
        throw Error(Text::tr("--ask-timeout needs --ask."));
    const int seconds = arguments.value("--ask-timeout").toInt();
    if (seconds < 1)
        throw Error(Text::tr("--ask-timeout takes a whole number of seconds from 1, and not `%1`."),
                    arguments.value("--ask-timeout"));
    return {.milliseconds = int64_t{seconds} * 1000};
}

/// A report in a file or for a program may never be read by whoever watches the run.
void tell(const report::CheckedModel& model, bool isReportShown) {
    if (!model.document) {
        const bool namesFile = model.error.contains(QFileInfo(model.path).fileName());
        printError(namesFile ? model.error : model.path + ": " + model.error);
        return;
    }
    printWarnings(*model.document);
    if (isReportShown)
        return;
    for (const report::CheckedTarget& checked : model.targets) {
        for (const QString& regression : checked.regressions.value_or(QStringList()))
            printNote(fill(Text::tr("%1 on %2: %3"), model.path, checked.assessment.target.id, regression));
    }
}

Exit runCheck(const Arguments& arguments, const Progress& progress) {
    const QString path = arguments.value("-o");
    const QString format = readFormat(arguments, report::supportFormats());
    if (format == "pdf" && !arguments.has("-o") && isTerminal(stdout))
        throw Error(Text::tr("A terminal cannot show a PDF. Name a file with -o."));
    OutputTransaction output = beginOutput();
    for (const QString& model : arguments.values("MODEL"))
        output.addModelFile(model);
    output.addInput(arguments.value("--baseline"));
    output.addInput(arguments.value("--table"));
    // Before the targets are read, as that words their reasons.
    if (const QString baseline = arguments.value("--baseline"); !baseline.isEmpty())
        useLanguage(report::Baseline(baseline).language());
    const std::vector<Target> targets = readTargets(arguments);
    const bool asks = arguments.has("--ask");
    if (asks) // Before any model is read.
        std::ranges::for_each(targets, installationToAsk);
    const CheckRequest request{.modelPaths = arguments.values("MODEL"),
                               .targets = targets,
                               .modelOptions = readModelOptions(arguments),
                               .convertOptions = readExportOptions(arguments),
                               .baselinePath = arguments.value("--baseline"),
                               .installationOf = asks ? installationToAsk : nullptr,
                               .askLimits = readAskLimits(arguments),
                               .onChecked = [&](const report::CheckedModel& model) {
                                   if (model.document)
                                       addInputs(output, *model.document);
                                   tell(model, format == "text" && path.isEmpty());
                               }};
    for (const Target& target : request.targets)
        addInputs(output, target);
    const bool isBatch = request.modelPaths.size() > 1 || request.targets.size() > 1;
    CheckOutcome outcome;
    const auto checkInto = [&](const report::Sink& sink) {
        outcome = checkModels(request, {format, isBatch, sink, asks ? shownProgress() : progress});
    };
    if (arguments.has("-o"))
        output.write({path, format},
                     [&](QIODevice& file) { checkInto([&](const QByteArray& bytes) { file.write(bytes); }); });
    else
        checkInto(printResult);
    output.commit();
    if (outcome.unreadable > 0)
        return Exit::BadInput;
    return outcome.failed > 0 ? Exit::Finding : Exit::Good;
}

bool checkPaints(const Arguments& arguments) {
    return report::showsGraph(readFormat(arguments, report::supportFormats()));
}

} // namespace

Command checkCommand() {
    const Options own = {
        {.name = "MODEL",
         .help = Text::tr("The files of one or more models"),
         .isRequired = true,
         .isRepeatable = true},
        {.name = "--target",
         .valueName = "ID|all|PROFILE.json",
         .help = fill(Text::tr("One that `targets` lists, all of them, or a profile; unless given, %1, or litert for a "
                               ".tflite; repeatable"),
                      defaultTargetId),
         .isRepeatable = true},
        {.name = "--ask",
         .help = Text::tr("Have the installed runtime answer in place of the profile; see `runtimes`")},
        {.name = "--ask-timeout",
         .valueName = "SECONDS",
         .help = fill(Text::tr("How long the runtime may take over a model; %1 unless given"),
                      WorkerLimits().milliseconds / 1000)},
        {.name = "--baseline",
         .valueName = "OLD.json",
         .help = Text::tr("An earlier JSON report: fail only on new problems or more partitions")}};
    return {.name = "check",
            .summary = Text::tr("Say whether models run on a target, and why not"),
            .optionGroups = {own, outputOptions(report::supportFormats()), modelOptions(), conversionOptions()},
            .run = runCheck,
            .paints = checkPaints};
}

} // namespace opscope::cli
