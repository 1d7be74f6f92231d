#include "jobs/convert_file.h"

#include "base/error.h"
#include "formats/export_options.h"
#include "jobs/convert.h"
#include "jobs/model_folder.h"
#include "jobs/open.h"
#include "jobs/outputs.h"
#include "report/conversion_report.h"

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

QString joinedSentences(QStringList parts) {
    for (qsizetype index = 0; index + 1 < parts.size(); ++index)
        parts[index] += parts[index].endsWith('.') ? "" : ".";
    return parts.join(' ');
}

/// Its path is empty if none is wanted.
OutputFile reportFileOf(const FileRequest& request) {
    const QString& format = request.checks.reportFormat;
    return {format.isEmpty() ? QString() : request.outputPath + '.' + (format == "text" ? "txt" : format), format};
}

bool hasOpenBatch(const PortSummary& input) {
    return input.present.shape && !input.present.shape->empty() && !input.present.shape->front().isKnown();
}

std::optional<FileResult> questionAbout(const Document& document, const FileRequest& request, const QString& format,
                                        bool keepsBatchOpen) {
    const ModelPorts ports = portsOf(document);
    const auto needsSizes = [&](PortSummary input) {
        if (keepsBatchOpen && hasOpenBatch(input))
            input.present.shape->front() = Dim{1};
        return lacksSizes(input);
    };
    if (const auto open = std::ranges::find_if(ports.inputs, needsSizes); open != ports.inputs.end())
        return FileResult{
            Outcome::NeedsShapes,
            fill(Text::tr("the input `%1` is %2; %3 needs every size"), open->name, open->present.text(), format),
            ports};
    const QFileInfo output(request.outputPath);
    if (!QFileInfo(output.absolutePath()).isWritable())
        return FileResult{Outcome::NeedsFolder, fill(Text::tr("cannot write to the folder %1"), output.absolutePath())};
    for (const QFileInfo& file : {output, QFileInfo(reportFileOf(request).path)}) {
        if (file.exists() && !request.mayOverwrite)
            return FileResult{Outcome::NeedsConsent, fill(Text::tr("%1 exists already"), file.fileName())};
    }
    return std::nullopt;
}

Conversion convertAndReport(const Document& document, const FileRequest& request, const ConvertRequest& convert,
                            const Progress& progress) {
    OutputTransaction output = beginOutput();
    Conversion conversion = stageConversion(document, convert, output, progress);
    if (const OutputFile file = reportFileOf(request); !file.path.isEmpty())
        output.write(file,
                     report::writeConversionReport({document, conversion.assessment, conversion.summary,
                                                    conversion.verification, request.outputPath, conversion.fileBytes},
                                                   file.format));
    output.commit();
    return conversion;
}

} // namespace

QStringList convertedFormats() {
    QStringList formats;
    for (const FormatPlugin& plugin : formatPlugins()) {
        if (plugin.targets)
            formats << toText(plugin.frontend.format);
    }
    return formats;
}

std::vector<FormatOption> flagsOfFormat(const QString& format) {
    std::vector<FormatOption> flags = sharedFormatOptions();
    for (const FormatPlugin& plugin : formatPlugins()) {
        if (plugin.options && toText(plugin.frontend.format) == format)
            std::ranges::move(plugin.options(), std::back_inserter(flags));
    }
    std::erase_if(flags, [](const FormatOption& option) { return option.kind != FormatOption::Kind::Flag; });
    return flags;
}

Target targetToWrite(const Target& target) {
    return target.exporter ? target : findTarget(defaultTargetId);
}

Target targetToWrite(const Target& target, const QString& format) {
    return target.exporter && target.exporter->format == format ? target : targetForFile('.' + format);
}

QString outputPathBeside(const QString& modelPath, const Target& target) {
    const QFileInfo model(QDir::cleanPath(modelPath));
    return model.absoluteDir().filePath((model.isDir() ? model.fileName() : model.completeBaseName()) + '.' +
                                        targetToWrite(target).exporter->format);
}

ModelChoices choicesToShow(const FileRequest& request, bool keepsBatchOpen) {
    ModelChoices choices = request.choices;
    choices.model.keepSymbolicBatch = choices.model.keepSymbolicBatch || keepsBatchOpen;
    if (!choices.model.keepSymbolicBatch)
        choices.convert.erase(dynamicBatchOption);
    return choices;
}

std::pair<std::shared_ptr<const Document>, ExportOptions> openToConvert(const FileRequest& request,
                                                                        const Progress& progress) {
    std::shared_ptr<const Document> document =
        request.open ? request.open(progress) : openDocument(request.modelPath, request.choices.model, progress);
    ExportOptions options = request.choices.convert;
    const std::vector<FormatOption> flags = flagsOfFormat(targetToWrite(request.target).exporter->format);
    if (options.contains(dynamicBatchOption) && std::ranges::count(flags, dynamicBatchOption, &FormatOption::name) > 0)
        document = withOpenBatch(document, progress);
    else
        options.erase(dynamicBatchOption);
    // The choice may have been made for many models at once.
    if (std::ranges::none_of(portsOf(*document).inputs, hasOpenBatch))
        options.erase(dynamicBatchOption);
    return {std::move(document), std::move(options)};
}

FileResult convertFile(const FileRequest& request, const Progress& progress) {
    if (!request.open && !request.isListed && QFileInfo(request.modelPath).isDir()) {
        progress.report(Text::tr("Looking for models"));
        const QStringList models = modelsInFolder(request.modelPath, deepestModelFolder, progress);
        if (models.isEmpty())
            throw Error(Text::tr("The folder %1 holds no model to convert."), request.modelPath);
        if (models != QStringList(request.modelPath))
            return {.outcome = Outcome::Folder, .models = models};
    }
    const auto [document, options] = openToConvert(request, progress);
    const Target target = targetToWrite(request.target);
    const QString& format = target.exporter->format;
    if (toText(document->source->format.name) == format)
        throw Error(Text::tr("%1 is a %2 file already."), request.modelPath, format);
    if (std::optional<FileResult> question =
            questionAbout(*document, request, format, options.contains(dynamicBatchOption)))
        return *std::move(question);

    const Conversion conversion = convertAndReport(
        *document, request, {request.outputPath, target, options, request.checks.verify, request.checks.tolerance},
        progress);
    if (conversion.outcome == Conversion::Outcome::Refused)
        return {.outcome = Outcome::Refused,
                .message = refusalText(conversion.assessment),
                .keptBatchOpen = options.contains(dynamicBatchOption)};
    if (conversion.outcome == Conversion::Outcome::Mismatch)
        return {Outcome::Mismatch, fill(Text::tr("not written: %1"), conversion.verification.message)};
    const bool isChecked = conversion.verification.outcome == Verification::Outcome::Checked;
    const QString summary = fill(Text::tr("%1; %2"), conversion.verification.message, conversion.summary.requirement);
    QStringList parts(summary);
    if (const int64_t left = conversion.assessment.count(Status::Unsupported); left > 0)
        parts << fill(Text::tr("Nodes left to the CPU: %1"), left);
    return {isChecked ? Outcome::Checked : Outcome::NotChecked,
            joinedSentences(parts + conversion.summary.warnings + document->notes)};
}

} // namespace opscope
