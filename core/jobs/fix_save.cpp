#include "execute/verifier.h"
#include "formats/read_model.h"
#include "graph/data_file.h"
#include "jobs/exports.h"
#include "jobs/fix.h"
#include "jobs/staged_model.h"

#include <QFileInfo>

namespace opscope {
namespace {

void requireUsableOutput(const Document& original, const QString& path, const SaveFixOptions& options) {
    for (const auto& file : original.source->files)
        file->requireRange(0, 0);
    for (const QString& written : {path, path + ".data"}) {
        if (const QFileInfo file(written); file.exists() && !file.isFile())
            throw Error(Text::tr("Cannot write %1: it is not a regular file."), written);
        if (!options.mayReplaceOriginal)
            requireOtherFile(written, original);
    }
}

/// Fills in all of `saved` but its path.
void check(const Document& original, const QString& path, const SaveFixOptions& options, SavedFix& saved,
           const Progress& progress) {
    SourceModel written = readModel(path, progress);
    saved.warnings = written.warnings;
    if (!saved.warnings.isEmpty() &&
        (original.source->format != Format::Onnx || readModel(original.path, progress).warnings.isEmpty())) {
        saved.failure = fill(Text::tr("The fixed model is not valid, and was not saved. %1"), saved.warnings.join(' '));
        return;
    }
    if (!options.verify) {
        saved.verification.message = Text::tr("not checked: verification was turned off");
        return;
    }
    Document fixed =
        analyze(std::make_shared<const Model>(std::move(written.model)), {.keepSymbolicBatch = true}, progress);
    fixed.path = path;
    saved.verification = verifyRewrite(original, fixed, {.tolerance = options.tolerance}, progress);
    if (saved.verification.outcome == Verification::Outcome::Mismatch)
        saved.failure =
            fill(Text::tr("The fixed model does not compute what the original computes, and was not saved: %1."),
                 saved.verification.message);
}

} // namespace

SavedFix saveFix(const FixPlan& plan, const QString& path, const SaveFixOptions& options, const Progress& progress) {
    const Model& source = *plan.original->source;
    requireUsableOutput(*plan.original, path, options);
    SavedFix saved{.path = path};
    if (!plan.fixed) {
        saved.failure = Text::tr("Some nodes have no translation to ONNX, so nothing was saved.");
        return saved;
    }
    progress.report(Text::tr("Writing"));
    const bool hasExternalData = source.format == Format::Onnx && source.files.size() > 1;
    StagedModel staged(*plan.fixed->source, path, {.externalData = hasExternalData}, progress);
    check(*plan.original, staged.path(), options, saved, progress);
    if (!saved.failure.isEmpty())
        return saved;
    progress.report(Text::tr("Saving"));
    staged.commit();
    return saved;
}

} // namespace opscope
