#include "jobs/exports.h"

#include "base/text.h"
#include "jobs/oldest_release.h"
#include "jobs/outputs.h"
#include "onnx/onnx_writer.h"
#include "report/formats.h"
#include "report/reproducer.h"

#include <QFileInfo>

namespace opscope {
namespace {

QStringList untypedPortNotes(const Graph& graph) {
    QStringList notes;
    for (const auto* ports : {&graph.inputs, &graph.outputs}) {
        for (const ValueId port : *ports) {
            const Value& value = graph.values[port];
            if (!value.type.other && !value.type.shape)
                notes << fill(Text::tr("The rank of `%1` is not known, and ONNX's checker asks for it."), value.name);
        }
    }
    return notes;
}

} // namespace

void exportReport(const QString& path, const std::shared_ptr<const Document>& document,
                  const std::vector<Assessment>& assessments, const Progress& progress) {
    OutputTransaction output = beginOutput(*document);
    const QString format = report::formatOfPath(path, report::supportFormats());
    report::CheckedModel model{QFileInfo(document->path).fileName(), document};
    for (const Assessment& assessment : assessments) {
        addInputs(output, assessment.target);
        model.targets.push_back(
            {.assessment = assessment, .oldestRelease = findOldestRelease(*document, assessment, progress)});
    }
    output.write({path, format}, [&](QIODevice& file) {
        const auto sink = [&](const QByteArray& bytes) { file.write(bytes); };
        report::writeSupportReport({format, assessments.size() > 1, sink, progress}, 1,
                                   [&](size_t) { return std::move(model); });
    });
    output.commit();
}

Reproducer exportReproducer(const QString& path, const Document& document, const std::vector<NodeRef>& sourceNodes,
                            Weights weights, OutputTransaction output, const Progress& progress) {
    addInputs(output, document);
    Model model = report::extractNodes(document, sourceNodes);
    Reproducer written{.notes = untypedPortNotes(model.main())};
    if (weights == Weights::Random)
        written.kept = report::randomizeWeights(model);
    written.dataPath = writeOnnx(model, path, {}, progress, std::move(output));
    return written;
}

} // namespace opscope
