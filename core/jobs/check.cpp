#include "jobs/check.h"

#include "base/error.h"
#include "formats/formats.h"
#include "formats/known_targets.h"
#include "jobs/oldest_release.h"
#include "jobs/open.h"
#include "ops/given_sizes.h"
#include "report/baseline.h"
#include "targets/ask/ask.h"
#include "targets/fix/offers.h"

#include <algorithm>

namespace opscope {
namespace {

void requireEachSymbolSomewhere(const CheckRequest& request, const Progress& progress) {
    SymbolSizes absent = request.modelOptions.symbolSizes;
    try {
        for (qsizetype place = 0; place < request.modelPaths.size() && !absent.empty(); ++place) {
            const SymbolNames names(readModel(request.modelPaths[place], progress).model);
            std::erase_if(absent, [&](const auto& given) { return !findInputSymbol(names, given.first).empty(); });
        }
    } catch (const Error&) {
        return;
    }
    if (!absent.empty())
        throw Error(Text::tr("None of the models has an input with a size named `%1`."), absent.begin()->first);
}

/// Before anything is written. It reads models only until each name has been met, which is mostly in the first.
void requireEachNameSomewhere(const CheckRequest& request, const Progress& progress) {
    std::vector<std::string> names = request.modelOptions.outputs;
    for (const InputShape& given : request.modelOptions.inputShapes)
        names.push_back(given.name);
    for (const InputValue& given : request.modelOptions.inputValues)
        names.push_back(given.name);
    for (const auto& [option, ports] : request.convertOptions)
        std::ranges::copy(ports, std::back_inserter(names));
    std::erase(names, "");
    try {
        for (qsizetype place = 0; place < request.modelPaths.size() && !names.empty(); ++place)
            names = namesAbsentFrom(request.modelPaths[place], std::move(names), progress);
    } catch (const Error&) {
        return; // The unreadable model may be the one that is meant, and fails the run by itself.
    }
    if (!names.empty())
        throw Error(Text::tr("None of the models has a value named `%1`."), names.front());
    requireEachSymbolSomewhere(request, progress);
}

report::CheckedModel checkModel(const QString& path, const CheckRequest& request,
                                const std::optional<report::Baseline>& baseline, const Progress& progress) {
    ModelOptions options = request.modelOptions;
    options.dropsAbsentNames = request.modelPaths.size() > 1;
    const std::shared_ptr<const Document> opened = openDocument(path, options, progress);
    const std::vector<Target> targets =
        request.targets.empty() ? std::vector{defaultTargetOf(*opened->source)} : request.targets;
    report::CheckedModel model{path, documentFor(opened, targets, progress)};
    ExportOptions converting = request.convertOptions;
    for (auto& [option, ports] : converting) {
        std::erase_if(ports, [&](const std::string& name) {
            return options.dropsAbsentNames && model.document->working.main().findValue(name) == noId;
        });
    }
    for (Assessment& assessment : assessAll(*model.document, targets, converting, progress)) {
        // `fix` is for one target, and trying it for each would slow a survey of many by a fifth.
        if (targets.size() == 1)
            offerFixes(*model.document, assessment, progress);
        if (request.installationOf) {
            const Installation installation = request.installationOf(assessment.target);
            assessment = askRuntime(*model.document, std::move(assessment), installation, progress, request.askLimits,
                                    converting);
        }
        report::CheckedTarget checked{std::move(assessment)};
        checked.oldestRelease = findOldestRelease(*model.document, checked.assessment, progress);
        if (baseline)
            checked.regressions =
                baseline->regressions(path, request.modelPaths.size() == 1, *model.document, checked.assessment);
        model.targets.push_back(std::move(checked));
    }
    return model;
}

} // namespace

CheckOutcome checkModels(const CheckRequest& request, const report::SupportOutput& output) {
    std::optional<report::Baseline> baseline;
    if (!request.baselinePath.isEmpty())
        baseline.emplace(request.baselinePath);
    if (request.modelPaths.size() > 1)
        requireEachNameSomewhere(request, output.progress);
    CheckOutcome outcome;
    report::writeSupportReport(output, request.modelPaths.size(), [&](size_t place) {
        const QString& path = request.modelPaths[place];
        report::CheckedModel model;
        try {
            model = checkModel(path, request, baseline, output.progress);
        } catch (const Cancelled&) {
            throw;
        } catch (const std::exception& error) {
            if (request.modelPaths.size() == 1)
                throw;
            model = {.path = path, .error = toText(error.what())};
            ++outcome.unreadable;
        }
        for (const report::CheckedTarget& target : model.targets)
            outcome.failed += !target.passes();
        if (request.onChecked)
            request.onChecked(model);
        return model;
    });
    return outcome;
}

} // namespace opscope
