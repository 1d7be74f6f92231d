// `convert` and `verify`: writing a checked .tflite or .daq file, and checking one that exists.
#include "base/error.h"
#include "checked_output.h"
#include "console.h"
#include "jobs/convert.h"
#include "jobs/convert_file.h"
#include "jobs/verify.h"
#include "options.h"
#include "report/conversion_report.h"
#include "report/formats.h"

#include <algorithm>

namespace opscope::cli {
namespace {

/// Else the file would silently lack what was asked for.
void requireOwnFlags(const ConvertRequest& request) {
    if (!request.target.exporter)
        return;
    const std::vector<FormatOption> own = flagsOfFormat(request.target.exporter->format);
    for (const FormatOption& option : formatOptions()) {
        if (option.kind == FormatOption::Kind::Flag && request.options.contains(option.name) &&
            std::ranges::count(own, option.name, &FormatOption::name) == 0)
            throw Error(Text::tr("--%1 does not apply to a .%2 file."), option.name, request.target.exporter->format);
    }
}

Exit convert(const Arguments& arguments, const Progress& progress) {
    const ConvertRequest request{.outputPath = arguments.value("-o"),
                                 .target = arguments.has("--target") ? readTarget(arguments)
                                                                     : targetForFile(arguments.value("-o")),
                                 .options = readExportOptions(arguments),
                                 .verify = !arguments.has("--no-verify"),
                                 .tolerance = readTolerance(arguments)};
    requireOwnFlags(request);
    const Reports reports(arguments);
    const std::shared_ptr<const Document> document = openModel(arguments, progress);
    OutputTransaction output = beginOutput(*document);
    reports.expect(output);

    const Conversion conversion = stageConversion(*document, request, output, progress);
    reports.write(output, [&](const QString& format) {
        return report::writeConversionReport({*document, conversion.assessment, conversion.summary,
                                              conversion.verification, request.outputPath, conversion.fileBytes},
                                             format);
    });
    output.commit();
    if (conversion.outcome != Conversion::Outcome::Written) {
        printError(failureLines(*document, conversion));
        return Exit::Finding;
    }
    for (const QString& text : approximationTexts(*document, conversion) + conversion.summary.warnings)
        printWarning(text);
    printLine(fill(Text::tr("%1: %2, %3, %4, %5"), request.outputPath,
                   conversion.summary.layers == 1 ? Text::tr("1 layer")
                                                  : fill(Text::tr("%1 layers"), conversion.summary.layers),
                   bytesText(conversion.fileBytes), conversion.summary.requirement, conversion.verification.message));
    return exitOf(conversion.verification);
}

Exit verify(const Arguments& arguments, const Progress& progress) {
    const VerifyRequest request{.path = arguments.value("CONVERTED"),
                                .options = readExportOptions(arguments),
                                .tolerance = readTolerance(arguments),
                                .inputFiles = arguments.values("--input"),
                                .expectedFiles = arguments.values("--expect")};
    const Verification verification = verifyFile(*openModel(arguments, progress), request, progress);
    const bool isMismatch = verification.outcome == Verification::Outcome::Mismatch;
    printLine(fill(isMismatch ? Text::tr("%1: mismatch: %2") : "%1: %2", request.path, verification.message));
    if (!verification.outputs.empty())
        printResult(report::writerOf("text").write({.blocks = {report::errorTable(verification)}}));
    return exitOf(verification);
}

} // namespace

Command convertCommand() {
    const Options own = {{.name = "-o",
                          .valueName = "OUT",
                          .help = Text::tr("The file to write: OUT.tflite or OUT.daq"),
                          .isRequired = true},
                         {.name = "--no-verify", .help = Text::tr("Do not run the result against the model")}};
    return {.name = "convert",
            .summary = Text::tr("Convert a model to a .tflite or .daq file, and check that it computes the same"),
            .optionGroups = {modelArgument(), own, reportOption(), targetOption(), modelOptions(), conversionOptions(),
                             toleranceOption()},
            .run = convert,
            .paints = paintsReport,
            .showsProgress = true};
}

Command verifyCommand() {
    const Options own = {{.name = "CONVERTED", .help = Text::tr("The converted file"), .isRequired = true},
                         {.name = "--input",
                          .valueName = "X.npy",
                          .help = Text::tr("A recorded input, in the model's layout; once for each input"),
                          .isRepeatable = true},
                         {.name = "--expect",
                          .valueName = "Y.npy",
                          .help = Text::tr("A recorded output to compare with, instead of running the model"),
                          .isRepeatable = true}};
    return {.name = "verify",
            .summary = Text::tr("Check that a .tflite or .daq file computes what a model computes"),
            .optionGroups = {modelArgument(), own, modelOptions(), conversionOptions(), toleranceOption()},
            .run = verify,
            .showsProgress = true};
}

} // namespace opscope::cli
