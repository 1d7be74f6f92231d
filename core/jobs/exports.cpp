#include "jobs/exports.h"

#include "formats/onnx/onnx_writer.h"
#include "graph/data_file.h"
#include "graph/error.h"
#include "graph/output_file.h"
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
    requireOtherFile(path, *document);
    const QString format = report::formatOfPath(path, report::supportFormats());
    report::CheckedModel model{QFileInfo(document->path).fileName(), document};
    for (const Assessment& assessment : assessments)
        model.targets.push_back({assessment});
    replaceFile(path, [&](QIODevice& file) {
        const auto writer = report::makeSupportWriter(
            {format, assessments.size() > 1, [&](const QByteArray& bytes) { file.write(bytes); }, progress});
        writer->add(model);
        writer->finish();
        progress.throwIfCancelled();
    });
}

QStringList exportReproducer(const QString& path, const Document& document, const std::vector<NodeRef>& sourceNodes,
                             Weights weights, const Progress& progress) {
    requireOtherFile(path, document);
    Model model = report::extractNodes(document, sourceNodes);
    if (weights == Weights::Random)
        report::randomizeWeights(model);
    writeOnnx(model, path, {}, progress);
    return untypedPortNotes(model.main());
}

void requireOtherFile(const QString& path, const Document& document) {
    if (!QFileInfo::exists(path))
        return;
    for (const auto& file : document.source->files) {
        if (QFileInfo(path) == QFileInfo(file->path()))
            throw Error(Text::tr("Cannot write %1: it is a file of the model itself."), path);
    }
}

} // namespace opscope
