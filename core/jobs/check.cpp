#include "jobs/check.h"

#include "graph/error.h"
#include "jobs/open.h"
#include "report/baseline.h"

namespace opscope {
namespace {

report::CheckedModel checkModel(const QString& path, const CheckRequest& request,
                                const std::optional<report::Baseline>& baseline, const Progress& progress) {
    report::CheckedModel model{path, openDocument(path, request.modelOptions, progress)};
    for (Assessment& assessment : assessAll(*model.document, request.targets, request.convertOptions, progress)) {
        report::CheckedTarget checked{std::move(assessment)};
        if (baseline)
            checked.regressions = baseline->regressions(path, request.modelPaths.size() == 1, checked.assessment);
        model.targets.push_back(std::move(checked));
    }
    return model;
}

} // namespace

CheckOutcome checkModels(const CheckRequest& request, const report::SupportOutput& output) {
    std::optional<report::Baseline> baseline;
    if (!request.baselinePath.isEmpty())
        baseline.emplace(request.baselinePath);
    const auto writer = report::makeSupportWriter(output);
    CheckOutcome outcome;
    for (const QString& path : request.modelPaths) {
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
        writer->add(model);
    }
    writer->finish();
    output.progress.throwIfCancelled();
    return outcome;
}

} // namespace opscope
