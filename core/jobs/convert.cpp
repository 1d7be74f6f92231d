#include "jobs/convert.h"

#include "base/data_file.h"
#include "base/platform.h"
#include "formats/formats.h"
#include "ir/traversal.h"
#include "jobs/compare.h"
#include "jobs/convert_file.h"
#include "jobs/open.h"
#include "jobs/outputs.h"
#include "run/verifier.h"
#include "targets/causes.h"

namespace opscope {
namespace {

/// Thrown through the transaction, so that it drops the new file.
class Discarded : public std::exception {};

/// Before the lowering, since small weights that are missing would turn up there as refused nodes.
void requireDataFiles(const Document& document) {
    for (const auto& file : document.source->files)
        file->requireRange(0, 0);
}

/// The lowering should never break a rule. If it does, that is a refusal and not a file that fails on a phone.
void refuseBrokenRules(const ExportedFile& file, Conversion& conversion) {
    for (const QString& fault : file.faults)
        conversion.assessment.problems.push_back(
            {"written-file-broken", fill(Text::tr("The converted file would not run. %1"), fault),
             Text::tr("This is a fault of Opscope; please report it with the model.")});
    if (!conversion.assessment.problems.empty())
        throw Discarded();
}

void writeAndCheck(const Document& document, const ConvertRequest& request, LoweredModel& lowered, QFileDevice& file,
                   Conversion& conversion, const Progress& progress) {
    conversion.fileBytes = lowered.write(file, progress);
    lowered = {}; // Its memory serves the file that is read back.
    // Until it is complete the file has no name, so that even a kill leaves nothing behind.
    const ExportedFile written =
        request.target.exporter->read(std::make_shared<const DataFile>(descriptorPath(file.handle())));
    refuseBrokenRules(written, conversion);
    const VerifyOptions options{.tolerance = request.tolerance,
                                .verifyTranslation = frontendOf(*document.source).verifyTranslation};
    conversion.verification = request.verify ? written.verify(document, request.options, options, progress)
                                             : Verification{Verification::Outcome::Skipped,
                                                            Text::tr("not checked: verification was turned off")};
    if (request.checkFurther)
        conversion.verification = request.checkFurther(descriptorPath(file.handle()), conversion.verification);
    if (conversion.verification.outcome == Verification::Outcome::Mismatch) {
        nameFaultyNode(
            conversion.verification, document,
            [&] { return openDocument(descriptorPath(file.handle()), {}, progress); }, mismatchContext(request.options),
            progress);
        conversion.outcome = Conversion::Outcome::Mismatch;
        throw Discarded();
    }
    progress.report(Text::tr("Saving"));
}

QString findingText(const Model& source, const Finding& finding) {
    const NodeRef first = finding.nodes.front();
    return fill(finding.nodes.size() == 1 ? Text::tr("%1 `%2`: %3") : Text::tr("%1 `%2` and %4 more: %3"), finding.op,
                displayName(source.graphs[first.graph], source.node(first)), finding.verdict.text(),
                finding.nodes.size() - 1);
}

} // namespace

Conversion stageConversion(const Document& document, const ConvertRequest& request, OutputTransaction& output,
                           const Progress& progress) {
    if (!request.target.exporter)
        throw Error(Text::tr("Opscope converts only to the %2 targets, and `%1` is not one of them."),
                    request.target.id, convertedFormats().join(", "));
    requireDataFiles(document);
    addInputs(output, document);
    const OutputFile result{request.outputPath, request.target.exporter->format};
    output.expect(result);
    LoweredModel lowered = request.target.exporter->lower(document, request.options, progress);
    Conversion conversion{.assessment = assess(document, request.target, std::move(lowered.judgement)),
                          .summary = std::move(lowered.summary)};
    // A node that a delegate leaves runs on the CPU. A problem keeps the whole file from running on the target.
    if (!lowered.write || !conversion.assessment.problems.empty())
        return conversion;
    try {
        output.write(result,
                     [&](QFileDevice& file) { writeAndCheck(document, request, lowered, file, conversion, progress); });
        conversion.outcome = Conversion::Outcome::Written;
    } catch (const Discarded&) {
        conversion.fileBytes = 0;
    }
    return conversion;
}

Conversion convertDocument(const Document& document, const ConvertRequest& request, const Progress& progress) {
    OutputTransaction output = beginOutput();
    Conversion conversion = stageConversion(document, request, output, progress);
    output.commit();
    return conversion;
}

QStringList refusalLines(const Document& document, const Assessment& assessment) {
    QStringList causes;
    for (const CauseGroup& cause : causesOf(document, assessment)) {
        if (cause.status < Status::Unknown)
            continue;
        Finding whole{cause.subject.toStdString(), {cause.diagnostic}, cause.nodes};
        whole.verdict.reason = cause.reasons().join(' ');
        whole.nodes.resize(cause.ownNodes);
        causes << (cause.problems.empty() ? findingText(*document.source, whole) : whole.verdict.text());
    }
    constexpr qsizetype maxShown = 20;
    QStringList lines = causes.mid(0, maxShown);
    if (causes.size() > maxShown)
        lines << fill(Text::tr("`opscope-cli check` lists all %1 causes."), causes.size());
    return lines;
}

QStringList failureLines(const Document& document, const Conversion& conversion) {
    if (conversion.outcome == Conversion::Outcome::Mismatch)
        return {fill(Text::tr("The converted file does not compute what the model computes, and was not saved: %1."),
                     conversion.verification.message)};
    QStringList lines = refusalLines(document, conversion.assessment);
    lines.prepend(fill(Text::tr("The model cannot be converted for %1."), conversion.assessment.target.name));
    return lines;
}

QStringList approximationTexts(const Document& document, const Conversion& conversion) {
    QStringList texts;
    for (const Finding& finding : conversion.assessment.findings) {
        const QString text = findingText(*document.source, finding);
        texts << (finding.verdict.blocks() ? fill(Text::tr("Left to the CPU: %1"), text) : text);
    }
    return texts;
}

} // namespace opscope
