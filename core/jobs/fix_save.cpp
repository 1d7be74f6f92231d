#include "base/data_file.h"
#include "edit/edit.h"
#include "formats/formats.h"
#include "jobs/compare.h"
#include "jobs/fix.h"
#include "jobs/outputs.h"
#include "onnx/onnx_reader.h"
#include "onnx/onnx_writer.h"
#include "run/verifier.h"

#include <QFileInfo>

#include <algorithm>

namespace opscope {
namespace {

/// Whether ONNX's checker has nothing against the model as it came, so that a complaint is the fix's fault.
bool wasValidOnnx(const Document& original, const Progress& progress) {
    const Model& source = *original.source;
    if (source.format.needsTranslation)
        return true;
    if (rewrite::isEdited(original))
        return original.fileWarnings.isEmpty();
    if (isOnnxFormat(source))
        return readModel(original.path, progress).warnings.isEmpty();
    // What a runtime has saved is valid but for this: the checker wants the rank of each port.
    const Graph& graph = source.main();
    const auto hasRank = [&](ValueId id) { return graph.values[id].type.shape || graph.values[id].type.other; };
    return std::ranges::all_of(graph.inputs, hasRank) && std::ranges::all_of(graph.outputs, hasRank);
}

/// Fills in all of `saved` but its paths.
void check(const FixPlan& plan, const QString& path, const SaveFixOptions& options, SavedFix& saved,
           const Progress& progress) {
    const Document& original = plan.reference ? *plan.reference : *plan.original;
    SourceModel written = readModel(path, progress);
    saved.warnings = written.warnings;
    if (!saved.warnings.isEmpty() &&
        wasValidOnnx(plan.checks.empty() ? original : *plan.checks.front().before, progress)) {
        saved.failure = fill(Text::tr("The fixed model is not valid, and was not saved. %1"), saved.warnings.join(' '));
        return;
    }
    if (!options.verify) {
        saved.verification = {Verification::Outcome::Skipped, Text::tr("not checked: verification was turned off")};
        return;
    }
    auto fixed = std::make_shared<Document>(
        analyze(std::make_shared<const Model>(std::move(written.model)), {.keepSymbolicBatch = true}, progress));
    fixed->path = path;
    saved.verification = verifyRewrite(
        original, *fixed,
        {.tolerance = options.tolerance, .verifyTranslation = frontendOf(*original.source).verifyTranslation},
        progress);
    nameFaultyNode(saved.verification, original, [&] { return fixed; }, {}, progress);
    if (saved.verification.outcome != Verification::Outcome::Mismatch) {
        // A check that ends where the last one begins is made on the file itself.
        std::vector<EditCheck> checks = plan.checks;
        if (!checks.empty() && checks.back().after.get() == &original.costed())
            checks.back().after = fixed;
        saved.verification = bothOf(saved.verification, verifyEdits(checks, options.tolerance, progress));
    }
    if (saved.verification.outcome == Verification::Outcome::Mismatch)
        saved.failure =
            fill(Text::tr("The fixed model does not compute what the original computes, and was not saved: %1."),
                 saved.verification.message);
}

} // namespace

SavedFix stageFix(const FixPlan& plan, const QString& path, const SaveFixOptions& options, OutputTransaction& output,
                  const Progress& progress) {
    const Model& source = *plan.original->source;
    for (const auto& file : source.files)
        file->requireRange(0, 0);
    addInputs(output, *plan.original);
    if (plan.after)
        addInputs(output, plan.after->target);
    if (options.mayReplaceOriginal && !source.files.empty() && QFileInfo(path) == QFileInfo(source.files[0]->path()))
        output.allowReplacing(path);
    const OutputFile file{path, "onnx"};
    output.expect(file);

    SavedFix saved{.path = path};
    saved.failure =
        plan.fixed ? plan.breakage : Text::tr("Some nodes have no translation to ONNX, so nothing was saved.");
    if (!saved.failure.isEmpty())
        return saved;
    progress.report(Text::tr("Writing"));
    const bool hasExternalData = !source.format.needsTranslation && source.files.size() > 1;
    ModelContent content = onnxContent(*plan.fixed->source, {.externalData = hasExternalData}, progress);
    content.accept = [&](const QString& staged) {
        check(plan, staged, options, saved, progress);
        progress.report(Text::tr("Saving"));
        return saved.failure.isEmpty();
    };
    saved.dataPath = output.writeModel(file, content, progress).value_or(QString());
    return saved;
}

SavedFix saveFix(const FixPlan& plan, const QString& path, const SaveFixOptions& options, const Progress& progress) {
    OutputTransaction output = beginOutput();
    SavedFix saved = stageFix(plan, path, options, output, progress);
    output.commit();
    return saved;
}

} // namespace opscope
