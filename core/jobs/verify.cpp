#include "jobs/verify.h"

#include "base/data_file.h"
#include "formats/formats.h"
#include "formats/known_targets.h"
#include "jobs/compare.h"
#include "jobs/open.h"
#include "run/comparison.h"
#include "run/npy_file.h"
#include "run/verifier.h"
#include "targets/exporter.h"

namespace opscope {
namespace {

/// A recording of another shape is the user's slip, and must not pass for a fault of the converted file.
Tensor readFor(const Value& port, const QString& path) {
    Tensor tensor = readNpy(path);
    if (const std::optional<Dims> dims = port.type.dims(); dims && *dims != tensor.dims())
        throw Error(Text::tr("%1 has the shape %2, and the model's `%3` has %4."), path, tensor.dims(), port.name,
                    *dims);
    return tensor;
}

std::vector<Trial> readRecorded(const Graph& graph, const VerifyRequest& request) {
    const int64_t inputs = std::ssize(graph.inputs);
    const int64_t outputs = std::ssize(graph.outputs);
    const int64_t sets = outputs == 0 ? 0 : request.expectedFiles.size() / outputs;
    if (request.inputFiles.size() != sets * inputs || request.expectedFiles.size() != sets * outputs)
        throw Error(Text::tr("Give one recorded file for each input and each output. Inputs: %1, with %2 recorded. "
                             "Outputs: %3, with %4 recorded."),
                    inputs, request.inputFiles.size(), outputs, request.expectedFiles.size());
    std::vector<Trial> trials(sets);
    for (int64_t i = 0; i < request.inputFiles.size(); ++i)
        trials[i / inputs].inputs.push_back(readFor(graph.values[graph.inputs[i % inputs]], request.inputFiles[i]));
    for (int64_t i = 0; i < request.expectedFiles.size(); ++i)
        trials[i / outputs].outputs.push_back(
            readFor(graph.values[graph.outputs[i % outputs]], request.expectedFiles[i]));
    return trials;
}

/// The ending comes before the content, so that a damaged file is told what is wrong with it. Null for a model of a
/// format that no target writes.
std::shared_ptr<const Exporter> exporterOf(const QString& path,
                                           const std::function<std::shared_ptr<const Document>()>& open) {
    if (const Target target = targetForFile(path); path.endsWith('.' + target.exporter->format, Qt::CaseInsensitive))
        return target.exporter;
    const QString format = toText(open()->source->format.name);
    const Target target = targetForFile('.' + format);
    return target.exporter->format == format ? target.exporter : nullptr;
}

} // namespace

Verification verifyFile(const Document& document, const VerifyRequest& request, const Progress& progress) {
    const VerifyOptions options{.tolerance = request.tolerance,
                                .recorded = readRecorded(document.working.main(), request),
                                .verifyTranslation = frontendOf(*document.source).verifyTranslation};
    std::shared_ptr<const Document> other;
    const auto open = [&] {
        if (!other)
            other = openDocument(request.path, {.keepSymbolicBatch = true}, progress);
        return other;
    };
    Verification verification;
    if (const std::shared_ptr<const Exporter> exporter = exporterOf(request.path, open)) {
        const ExportedFile file = exporter->read(std::make_shared<const DataFile>(request.path));
        if (!file.lastingFaults.isEmpty())
            return mismatch(fill(Text::tr("the runtime would not run the file. %1"), file.lastingFaults.front()));
        verification = file.verify(document, request.options, options, progress);
    } else {
        verification = verifyRewrite(document, *open(), options, progress);
    }
    MismatchContext context = mismatchContext(request.options);
    for (const Trial& trial : options.recorded)
        context.recordedInputs.push_back(trial.inputs);
    nameFaultyNode(verification, document, open, context, progress);
    return verification;
}

} // namespace opscope
