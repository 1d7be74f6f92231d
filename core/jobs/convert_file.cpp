#include "jobs/convert_file.h"

#include "base/error.h"
#include "jobs/convert.h"
#include "jobs/open.h"

#include <QDir>
#include <QFileInfo>

#include <algorithm>

namespace opscope {
namespace {

using Outcome = FileResult::Outcome;

QString refusalText(const Assessment& assessment) {
    if (assessment.findings.empty() || !assessment.findings.front().verdict.blocks())
        return fill(Text::tr("refused: %1"), assessment.problems.at(0).reason);
    const Finding& first = assessment.findings.front();
    return fill(Text::tr("refused at %1: %2"), first.op, first.verdict.reason);
}

std::optional<FileResult> questionAbout(const Document& document, const FileRequest& request, const QString& format) {
    const ModelPorts ports = portsOf(document);
    // Where the batch is to stay open, the conversion itself tells whether any other size is missing.
    const auto needsSizes = [&](const PortSummary& input) {
        return lacksSizes(input) && !document.options.keepSymbolicBatch;
    };
    if (const auto open = std::ranges::find_if(ports.inputs, needsSizes); open != ports.inputs.end())
        return FileResult{
            Outcome::NeedsShapes,
            fill(Text::tr("the input `%1` is %2; %3 needs every size"), open->name, open->present.text(), format),
            ports};
    const QFileInfo output(request.outputPath);
    if (!QFileInfo(output.absolutePath()).isWritable())
        return FileResult{Outcome::NeedsFolder, fill(Text::tr("cannot write to the folder %1"), output.absolutePath())};
    if (output.exists() && !request.mayOverwrite)
        return FileResult{Outcome::NeedsConsent, fill(Text::tr("%1 exists already"), output.fileName())};
    return std::nullopt;
}

} // namespace

Target targetToWrite(const Target& target) {
    return target.exporter ? target : findTarget(defaultTargetId);
}

QString outputPathBeside(const QString& modelPath, const Target& target) {
    const QFileInfo model(QDir::cleanPath(modelPath));
    return model.absoluteDir().filePath((model.isDir() ? model.fileName() : model.completeBaseName()) + '.' +
                                        targetToWrite(target).exporter->format);
}

FileResult convertFile(const FileRequest& request, const Progress& progress) {
    const std::shared_ptr<const Document> document = openDocument(request.modelPath, request.choices.model, progress);
    const Target target = targetToWrite(request.target);
    const QString& format = target.exporter->format;
    if (toText(document->source->format.name) == format)
        throw Error(Text::tr("%1 is a %2 file already."), request.modelPath, format);
    if (std::optional<FileResult> question = questionAbout(*document, request, format))
        return *std::move(question);

    const Conversion conversion =
        convertDocument(*document, {request.outputPath, target, request.choices.convert}, progress);
    if (conversion.outcome == Conversion::Outcome::Refused)
        return {Outcome::Refused, refusalText(conversion.assessment)};
    if (conversion.outcome == Conversion::Outcome::Mismatch)
        return {Outcome::Mismatch, fill(Text::tr("not written: %1"), conversion.verification.message)};
    const bool isChecked = conversion.verification.outcome == Verification::Outcome::Checked;
    const QString summary = fill(Text::tr("%1; %2"), conversion.verification.message, conversion.summary.requirement);
    QStringList parts(summary);
    if (const int64_t left = conversion.assessment.count(Status::Unsupported); left > 0)
        parts << fill(Text::tr("Nodes left to the CPU: %1"), left);
    return {isChecked ? Outcome::Checked : Outcome::NotChecked, (parts + document->notes).join(". ")};
}

} // namespace opscope
