#include "jobs/compare.h"

#include "formats/formats.h"
#include "jobs/open.h"
#include "jobs/outputs.h"
#include "onnx/onnx_writer.h"
#include "report/comparison_report.h"
#include "report/formats.h"
#include "run/data/npz_writer.h"

#include <QFileInfo>

namespace opscope {
namespace {

std::vector<bool> channelsFirstImages(const Document& document, const std::vector<std::string>& channelsLast) {
    std::vector<bool> marks;
    for (const PortLayout layout : portLayouts(document, channelsLast))
        marks.push_back(layout == PortLayout::Nhwc);
    return marks;
}

/// A batch that was taken as 1 would hide a fault at any other, and clash with a model that fixes another. A
/// translation may need it.
std::shared_ptr<const Document> asFileHasIt(const std::shared_ptr<const Document>& document, const Progress& progress) {
    return document->source->format.needsTranslation ? document : withOpenBatch(document, progress);
}

} // namespace

CompareOptions compareOptions(const Document& a, const Document& b, const std::vector<std::string>& channelsLast) {
    return {.isChannelsFirst = {channelsFirstImages(a, channelsLast), channelsFirstImages(b, {})},
            .runnableOf = runnableOf};
}

ModelComparison compareOn(const DataSet* data, const std::shared_ptr<const Document>& a,
                          const std::shared_ptr<const Document>& b, const CompareRequest& request,
                          const Progress& progress) {
    const Both<std::shared_ptr<const Document>> open = {asFileHasIt(a, progress), asFileHasIt(b, progress)};
    CompareOptions options = compareOptions(*open[0], *open[1], request.channelsLast);
    options.map = request.map;
    if (data) {
        options.sampleCount = request.samples.empty() ? data->size() : request.samples.size();
        options.sample = [&](size_t index) {
            return data->sample(request.samples.empty() ? index : request.samples[index]);
        };
    }
    ModelComparison comparison = compareModels(*open[0], *open[1], options, progress);
    if (data)
        comparison.notes = QStringList(data->description()) + data->notes() + comparison.notes;
    return comparison;
}

ModelComparison compareDocuments(const std::shared_ptr<const Document>& a, const std::shared_ptr<const Document>& b,
                                 const CompareRequest& request, const Progress& progress) {
    if (request.data.path.isEmpty())
        return compareOn(nullptr, a, b, request, progress);
    const std::shared_ptr<const Document> fed = withInputsOfData(a, request.data, progress);
    const DataSet data(*fed, request.data, progress);
    return compareOn(&data, fed, withInputsOfData(b, request.data, progress), request, progress);
}

MismatchContext mismatchContext(const ExportOptions& options) {
    MismatchContext context;
    for (const FormatOption& option : formatOptions()) {
        if (const auto given = options.find(option.name);
            option.kind == FormatOption::Kind::Images && given != options.end())
            context.channelsLast = given->second;
    }
    return context;
}

void nameFaultyNode(Verification& verification, const Document& model,
                    const std::function<std::shared_ptr<const Document>()>& open, const MismatchContext& context,
                    const Progress& progress) {
    if (verification.outcome != Verification::Outcome::Mismatch)
        return;
    try {
        const std::shared_ptr<const Document> other = open();
        CompareOptions options = compareOptions(model, *other, context.channelsLast);
        options.sampleCount = context.recordedInputs.size();
        options.sample = [&](size_t index) { return context.recordedInputs[index]; };
        // Recorded outputs may disagree with both.
        options.isKnownToDiffer = context.recordedInputs.empty();
        const ModelComparison comparison = compareModels(model, *other, options, progress);
        if (!comparison.first)
            return;
        const QString pattern = !comparison.firstValue ? Text::tr("%1; the first node that differs is %2")
                                : comparison.isLossy   ? Text::tr("%1; most is lost at %2")
                                                       : Text::tr("%1; the difference arises at %2");
        verification.message = fill(pattern, verification.message, placeText(model, *other, *comparison.first));
    } catch (const Error&) {
        return; // The mismatch stands without a node.
    }
}

void exportComparison(const QString& path, const Document& a, const Document& b, const ModelComparison& comparison) {
    OutputTransaction output = beginOutput(a);
    addInputs(output, b);
    const QString format = report::formatOfPath(path, report::resultFormats());
    output.write({path, format}, report::writeComparisonReport(a, b, comparison, format));
    output.commit();
}

QStringList stageFaultyPart(const QString& path, const ModelComparison& comparison, OutputTransaction& output,
                            const Progress& progress) {
    if (!comparison.part)
        throw Error(Text::tr("No node was found at fault by running the models, so there is no reproducer."));
    const QString stem = path.endsWith(".onnx", Qt::CaseInsensitive) ? path.chopped(5) : path;
    const Both<QString> models = {stem + ".reference.onnx", path};
    const Both<QString> arrays = {stem + ".reference.npz", stem + ".npz"};
    QStringList written;
    for (const size_t side : {1, 0}) {
        const FaultyPart& part = (*comparison.part)[side];
        written << models[side];
        if (const QString dataPath =
                output.writeModel({models[side], "onnx"}, onnxContent(part.model, {}, progress), progress).value_or("");
            !dataPath.isEmpty())
            written << dataPath;
        const Graph& graph = part.model.main();
        std::vector<NamedTensor> inputs;
        for (const Tensor& input : part.inputs)
            inputs.push_back({graph.values[graph.inputs[inputs.size()]].name, input});
        output.write({arrays[side], "npz"}, [&](QFileDevice& file) { writeNpz(inputs, file); });
        written << arrays[side];
    }
    return written;
}

QStringList exportFaultyPart(const QString& path, const Document& a, const Document& b,
                             const ModelComparison& comparison, const Progress& progress) {
    OutputTransaction output = beginOutput(a);
    addInputs(output, b);
    QStringList written = stageFaultyPart(path, comparison, output, progress);
    output.commit();
    return written;
}

} // namespace opscope
