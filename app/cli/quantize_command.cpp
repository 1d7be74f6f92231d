// `quantize`: giving a model the 8 or 16 bits that a target takes, and saying what that costs.
#include "base/error.h"
#include "checked_output.h"
#include "console.h"
#include "data_options.h"
#include "jobs/open.h"
#include "jobs/quantize.h"
#include "options.h"
#include "report/formats.h"

#include <cmath>

namespace opscope::cli {
namespace {

QuantizeRequest readQuantizeRequest(const Arguments& arguments) {
    QuantizeRequest request{.target = arguments.has("--target") ? readTarget(arguments)
                                                                : targetToQuantize(arguments.value("-o")),
                            .precision = arguments.value("--precision", quantize::int8Precision),
                            .data = readDataOptions(arguments),
                            .testPath = arguments.value("--test-data"),
                            .keptNodes = arguments.values("--keep"),
                            .options = readExportOptions(arguments)};
    if (!QStringList{quantize::int8Precision, quantize::int16Precision, quantize::float16Precision}.contains(
            request.precision))
        throw Error(Text::tr("--precision takes `int8`, `int16` or `float16`, not `%1`."), request.precision);
    if (request.precision != quantize::float16Precision && request.data.path.isEmpty())
        throw Error(Text::tr(
            "Give --data: the ranges of the model's values are measured on samples like those that it will see."));
    if (arguments.has("--float"))
        throw Error(Text::tr("--float would undo the quantization; it belongs to `convert`."));
    if (arguments.has("--hold-out") && arguments.has("--test-data"))
        throw Error(Text::tr("Give --hold-out or --test-data, not both."));
    bool isNumber = true;
    if (arguments.has("--hold-out"))
        request.heldOut = arguments.value("--hold-out").toUInt(&isNumber);
    if (!isNumber)
        throw Error(Text::tr("--hold-out takes a number of samples, not `%1`."), arguments.value("--hold-out"));
    if (arguments.has("--min-sqnr"))
        request.minSqnr = arguments.value("--min-sqnr").toDouble();
    if (request.minSqnr &&
        !(*request.minSqnr > 0 && std::isfinite(*request.minSqnr))) // Text that is no number reads as 0.
        throw Error(Text::tr("--min-sqnr takes decibels above 0, such as 30, not `%1`."),
                    arguments.value("--min-sqnr"));
    return request;
}

Exit quantizeModel(const Arguments& arguments, const Progress& progress) {
    const QuantizeRequest request = readQuantizeRequest(arguments);
    const QString path = arguments.value("-o");
    const Reports reports(arguments);
    const std::shared_ptr<const Document> document =
        openDocument(arguments.value("MODEL"), readModelOptions(arguments), progress);
    printWarnings(*document);
    OutputTransaction output = beginOutput();
    expectQuantized(*document, request, path, output);
    reports.expect(output);

    const QuantizedModel quantization = quantizeDocument(document, request, progress);
    const SavedQuantization saved = stageQuantization(quantization, path, output, progress);
    reports.write(output, [&](const QString& format) { return writeQuantizationReport(quantization, &saved, format); });
    output.commit();
    for (const QString& note : QStringList{quantization.dataText} + quantization.notes)
        printNote(note);
    printResult(report::writerOf("text").write(quantizationSummary(quantization, &saved)));
    for (const QString& warning : quantization.warnings + saved.warnings)
        printWarning(warning);
    if (!saved.failure.isEmpty()) {
        printError(saved.failure);
        return Exit::Finding;
    }
    printLine(fill("%1: %2, %3", path, bytesText(saved.fileBytes), saved.verification.message));
    printDataPath(saved.dataPath);
    if (!quantization.assessment.passes())
        printError(QStringList{fill(Text::tr("%1 does not take all of the result."), request.target.name)} +
                   redLines(quantization));
    if (!quantization.meetsBudget)
        printError(fill(Text::tr("No mix of the precisions that %1 takes reaches %2 dB, so none was raised."),
                        request.target.name, *request.minSqnr));
    return quantization.leavesWork() ? Exit::Finding : exitOf(saved.verification);
}

} // namespace

Command quantizeCommand() {
    const Options own = {
        {.name = "-o",
         .valueName = "OUT",
         .help = Text::tr("The file to write: .onnx in QDQ form, .tflite or .daq"),
         .isRequired = true},
        {.name = "--target",
         .valueName = "ID",
         .help = Text::tr("The target whose scheme to use; by default ort-cpu, or that of the file's format")},
        {.name = "--precision",
         .valueName = "P",
         .help = Text::tr("int8, which is the default; int16 for 16-bit activations; or float16")},
        {.name = "--test-data", .valueName = "PATH", .help = Text::tr("Other samples to measure the result on")},
        {.name = "--hold-out",
         .valueName = "N",
         .help = Text::tr("Or measure it on so many of --data; by default an eighth, up to 16")},
        {.name = "--min-sqnr",
         .valueName = "DB",
         .help = Text::tr("The error budget: keep the fewest layers in a higher precision that reach this SQNR")},
        {.name = "--keep",
         .valueName = "NODE",
         .help = Text::tr("Leave this node in float32; repeatable"),
         .isRepeatable = true}};
    return {
        .name = "quantize",
        .summary = Text::tr("Quantize a model in a target's scheme, and measure what that costs"),
        .optionGroups = {modelArgument(), own, reportOption(), dataOptions(false), modelOptions(), conversionOptions()},
        .run = quantizeModel,
        .paints = paintsReport,
        .showsProgress = true};
}

} // namespace opscope::cli
