// Saving a quantized model, in QDQ form or through the target's exporter, and checking the file.
#include "base/data_file.h"
#include "formats/formats.h"
#include "jobs/open.h"
#include "jobs/outputs.h"
#include "jobs/quantize/sample_sets.h"
#include "onnx/onnx_reader.h"
#include "onnx/onnx_writer.h"
#include "run/runnable_document.h"
#include "run/runner.h"
#include "targets/open_shapes.h"
#include "targets/profile/releases.h"
#include "targets/size_advice.h"

#include <QFileInfo>

namespace opscope {
namespace {

constexpr const char* qdqFormat = "onnx";
constexpr const char* qdqTargetId = "ort-cpu";
constexpr size_t samplesForFile = 2;
constexpr size_t samplesForExport = 16;
/// Kernels that round otherwise make as much noise again, which is 3 dB; few samples add some scatter.
constexpr double allowedLoss = 6;
/// Float32's own rounding, which is all that parts two forms of a model with little noise.
constexpr double negligibleSqnr = 60;

QString formatAt(const QString& path, const Target& target) {
    const QStringList formats = quantizedFormats(target);
    const QString ending = QFileInfo(path).suffix().toLower();
    return formats.contains(ending) ? ending : formats.front();
}

QString decibels(double sqnr) {
    return QString::number(sqnr, 'f', 1);
}

/// By sample. The worker is gone when it returns, so that one model is loaded at a time.
std::vector<Tensors> resultsOf(const Document& document, SessionOptions options, const quantize::Samples& samples,
                               const Progress& progress) {
    const RunnableDocument runnable(document, document.path.isEmpty() ? RunnableDocument::Fallback::Copy
                                                                      : RunnableDocument::Fallback::None);
    Runner runner(progress);
    runner.setStage(Text::tr("Checking the file"), 0);
    runner.load(runnable, std::move(options));
    std::vector<Tensors> results;
    results.reserve(samples.count);
    for (size_t sample = 0; sample < samples.count; ++sample)
        results.push_back(runner.run(samples.at(sample)));
    return results;
}

/// The first measured output at which the two lie further apart than its noise explains, with their SQNR.
std::optional<std::pair<std::string, double>> outputApart(const QuantizedModel& quantization,
                                                          const std::vector<Tensors>& expected,
                                                          const std::vector<Tensors>& actual) {
    for (size_t place = 0; place < quantization.outputs.size(); ++place) {
        const QuantizedOutput& output = quantization.outputs[place];
        Deviation deviation;
        for (size_t sample = 0; sample < expected.size() && output.sqnr; ++sample)
            deviation.add(deviationOf(expected[sample][place], actual[sample][place]));
        if (output.sqnr && !deviation.isZero() &&
            deviation.sqnr() < std::min(*output.sqnr, negligibleSqnr) - 2 * allowedLoss)
            return std::pair(output.name, deviation.sqnr());
    }
    return std::nullopt;
}

void checkQdqFile(const QuantizedModel& quantization, const QString& path, SavedQuantization& saved,
                  const Progress& progress) {
    SourceModel written = readModel(path, progress);
    const Document& original = *quantization.original;
    if (!written.warnings.isEmpty() && (original.fileWarnings.isEmpty() || original.source->format.needsTranslation)) {
        saved.failure << fill(Text::tr("The quantized model is not valid, and was not saved. %1"),
                              written.warnings.join(' '));
        return;
    }
    saved.warnings << written.warnings;
    for (const auto& file : written.model.files)
        saved.fileBytes += file->size();
    Document file =
        analyze(std::make_shared<const Model>(std::move(written.model)), {.keepSymbolicBatch = true}, progress);
    file.path = path;
    const quantize::Samples samples = firstOf(quantization.test, samplesForFile);
    try {
        const std::vector<Tensors> expected = resultsOf(*quantization.quantized, {}, samples, progress);
        if (const auto apart = outputApart(quantization, expected, resultsOf(file, {}, samples, progress)))
            saved.failure << fill(Text::tr("The file's output `%1` is not that of the model which was measured."),
                                  apart->first);
        // Its kernels for int8 weights saturate on x86 without VNNI, which says nothing of another target.
        QStringList& ofOptimiser =
            bareId(quantization.request.target.id) == qdqTargetId ? saved.failure : saved.warnings;
        if (const auto apart =
                outputApart(quantization, expected, resultsOf(file, {.isOptimised = true}, samples, progress)))
            ofOptimiser << fill(
                Text::tr(
                    "With ONNX Runtime's optimiser on this processor, the output `%1` differs by an SQNR of %2 dB."),
                apart->first, decibels(apart->second));
    } catch (const RunFailure& failure) {
        saved.failure << fill(Text::tr("ONNX Runtime does not run the quantized model, so it was not saved: %1."),
                              failure.message());
    }
}

void stageQdq(const QuantizedModel& quantization, OutputTransaction& output, SavedQuantization& saved,
              const Progress& progress) {
    const Model& source = *quantization.original->source;
    progress.report(Text::tr("Writing"));
    const bool hasExternalData =
        isOnnxFormat(source) && std::ranges::any_of(source.main().values, [&](const Value& value) {
            const FileRange* range = value.constant ? value.constant->fileRange() : nullptr;
            return range && range->file != source.files.front();
        });
    ModelContent content = onnxContent(*quantization.quantized->source, {.externalData = hasExternalData}, progress);
    content.accept = [&](const QString& staged) {
        checkQdqFile(quantization, staged, saved, progress);
        progress.report(Text::tr("Saving"));
        return saved.failure.isEmpty();
    };
    saved.dataPath = output.writeModel({saved.path, qdqFormat}, content, progress).value_or(QString());
    saved.verification = {Verification::Outcome::Checked, Text::tr("checked")};
}

/// The QDQ model is ONNX, whose images an exporter turns. Those of the original that need no turning are named.
ExportOptions exportOptionsFor(const QuantizedModel& quantization) {
    ExportOptions options = quantization.request.options;
    const Graph& graph = quantization.original->working.main();
    for (const FormatOption& option : formatOptions()) {
        if (option.kind != FormatOption::Kind::Images || frontendOf(*quantization.original->source).portLayouts)
            continue;
        for (const std::vector<ValueId>* ports : {&graph.inputs, &graph.outputs}) {
            for (const ValueId port : *ports) {
                if (graph.values[port].type.shape && graph.values[port].type.shape->size() == 4)
                    options[option.name].push_back(graph.values[port].name);
            }
        }
    }
    return options;
}

/// The exporter's own check runs generated inputs. This one holds the file to the accuracy of the QDQ model on real
/// ones.
Verification checkAccuracy(const QuantizedModel& quantization, const QString& path, Verification verification,
                           const Progress& progress) {
    if (verification.outcome == Verification::Outcome::Mismatch || !worstSqnrOf(quantization.outputs))
        return verification;
    const quantize::Samples samples = firstOf(quantization.test, samplesForExport);
    const Document& original = *quantization.original;
    const std::vector<QuantizedOutput> expected =
        samples.count == quantization.test.count ? quantization.outputs
                                                 : measureOutputs(original, *quantization.quantized, samples, progress);
    const std::vector<QuantizedOutput> actual =
        measureOutputs(original, *openDocument(path, {}, progress), samples, progress);
    for (size_t place = 0; place < expected.size(); ++place) {
        const std::optional<double> wanted = expected[place].sqnr;
        if (wanted && actual[place].sqnr.value_or(maxSqnr) < std::min(*wanted, negligibleSqnr) - allowedLoss)
            return {Verification::Outcome::Mismatch,
                    fill(Text::tr("output `%1` has an SQNR of %2 dB in the file, and of %3 dB in QDQ form"),
                         expected[place].name, decibels(*actual[place].sqnr), decibels(*wanted))};
    }
    verification.outcome = Verification::Outcome::Checked;
    verification.message = fill(Text::tr("checked, SQNR %1 dB"), decibels(worstSqnrOf(actual).value_or(maxSqnr)));
    return verification;
}

void stageExport(const QuantizedModel& quantization, OutputTransaction& output, SavedQuantization& saved,
                 const Progress& progress) {
    const std::shared_ptr<const Document> document = withBatchOne(quantization.quantized);
    const ConvertRequest request{.outputPath = saved.path,
                                 .target = quantization.request.target,
                                 .options = exportOptionsFor(quantization),
                                 .checkFurther = [&](const QString& path, Verification verification) {
                                     return checkAccuracy(quantization, path, std::move(verification), progress);
                                 }};
    Conversion conversion = stageConversion(*document, request, output, progress);
    if (conversion.outcome != Conversion::Outcome::Written)
        saved.failure = failureLines(*document, conversion);
    saved.warnings = approximationTexts(*document, conversion) + conversion.summary.warnings;
    saved.fileBytes = conversion.fileBytes;
    saved.verification = std::move(conversion.verification);
    saved.summary = std::move(conversion.summary);
}

} // namespace

QStringList quantizedFormats(const Target& target) {
    return target.exporter ? QStringList{target.exporter->format, qdqFormat} : QStringList{qdqFormat};
}

Target targetToQuantize(const QString& path) {
    Target target = targetForFile(path);
    return QFileInfo(path).suffix().toLower() == target.exporter->format ? target : findTarget(qdqTargetId);
}

void expectQuantized(const Document& document, const QuantizeRequest& request, const QString& path,
                     OutputTransaction& output) {
    addInputs(output, document);
    addInputs(output, request.target);
    const QString format = formatAt(path, request.target);
    if (const QString ending = QFileInfo(path).suffix().toLower();
        ending != format && targetForFile(path).exporter->format == ending)
        throw Error(Text::tr("A .%1 file is not for %2, which takes .%3."), ending, request.target.name, format);
    output.expect({path, format});
    if (format != qdqFormat && request.target.needsStaticShapes && hasOpenInputs(document.costed()))
        throw Error("%1", Diagnostic(openSizesCode, fill(Text::tr("A .%1 file needs static shapes."), format),
                                     givingSizes(document.costed(), Text::tr("To pin them, quantize with %1."),
                                                 Text::tr("To pin them, quantize with %1.")))
                              .text());
}

SavedQuantization stageQuantization(const QuantizedModel& quantization, const QString& path, OutputTransaction& output,
                                    const Progress& progress) {
    for (const QString& file : quantization.dataFiles)
        output.addInput(file);
    expectQuantized(*quantization.original, quantization.request, path, output);
    SavedQuantization saved{.path = path};
    if (!quantization.failure.isEmpty())
        saved.failure << fill(Text::tr("Nothing was saved. %1"), quantization.failure);
    else if (formatAt(path, quantization.request.target) == qdqFormat)
        stageQdq(quantization, output, saved, progress);
    else if (!quantization.assessment.passes())
        saved.failure << fill(Text::tr("The model cannot be converted for %1."), quantization.request.target.name)
                      << redLines(quantization);
    else
        stageExport(quantization, output, saved, progress);
    if (!saved.failure.isEmpty()) {
        saved.fileBytes = 0;
        if (saved.verification.outcome != Verification::Outcome::Mismatch)
            saved.verification = {};
    } else if (!worstSqnrOf(quantization.measured())) {
        saved.verification = {Verification::Outcome::NotChecked,
                              Text::tr("not checked: no output has real numbers to measure")};
    }
    return saved;
}

SavedQuantization saveQuantization(const QuantizedModel& quantization, const QString& path, const Progress& progress) {
    OutputTransaction output = beginOutput();
    SavedQuantization saved = stageQuantization(quantization, path, output, progress);
    output.commit();
    return saved;
}

} // namespace opscope
