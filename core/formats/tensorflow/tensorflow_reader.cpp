#include "formats/tensorflow/checkpoint.h"
#include "formats/tensorflow/endpoints.h"
#include "formats/tensorflow/index_table.h"
#include "formats/tensorflow/linking.h"
#include "formats/tensorflow/tensorflow_frontend.h"
#include "onnx/read_limits.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>

#include <algorithm>

namespace opscope::tf {
namespace {

FileForm formOfFile(const DataFile& file) {
    std::string head(std::clamp<int64_t>(file.size(), 0, headBytes), '\0');
    file.read(0, head);
    if (const std::optional<FileForm> form = formOf(head))
        return *form;
    throw Error(Text::tr("It changed while it was being read. Open it again."));
}

/// Where the index of the graph's weights would be.
QString indexPathOf(const QString& path, Container container) {
    const QFileInfo info(path);
    return info.dir().filePath(container == Container::SavedModel ? "variables/variables.index"
                                                                  : info.completeBaseName() + ".index");
}

void addFiles(SourceModel& source, const Checkpoint& checkpoint) {
    source.model.files.insert(source.model.files.end(), checkpoint.files.begin(), checkpoint.files.end());
    source.warnings << checkpoint.warnings;
}

/// A graph opens without its weights, since it is the conversion that needs them, but not with damaged ones.
void loadVariables(SourceModel& source, const QString& indexPath) {
    if (!QFileInfo(indexPath).isFile()) {
        source.warnings << fill(Text::tr("The graph has variables, but their values are not there: %1 is missing."),
                                indexPath);
        return;
    }
    try {
        const Checkpoint checkpoint = readCheckpoint(indexPath);
        addFiles(source, checkpoint);
        restoreVariables(source.model, checkpoint);
    } catch (const DamagedCheckpoint&) {
        throw;
    } catch (const Error& error) {
        source.warnings << fill(Text::tr("The variables cannot be read from %1. %2"), indexPath, error.message());
    }
}

SourceModel readGraph(const std::shared_ptr<const DataFile>& file, FileForm form, const Progress& progress) {
    GraphFile read = readGraphFile(file, form, progress);
    SourceModel source{linkGraphs(std::move(read.graphs), read.producer, progress)};
    Model& model = source.model;
    model.files = {file};
    model.producer = "TensorFlow";
    model.producerVersion = read.tensorflowVersion;
    if (!read.tags.empty())
        model.metadata.emplace_back("tags", attributeText(read.tags));
    chooseEndpoints(model, read.signatures);
    if (form.container != Container::GraphDef && std::ranges::any_of(model.main().nodes, isVariable))
        loadVariables(source, indexPathOf(file->path(), form.container));
    for (Graph& graph : model.graphs)
        spreadConstants(graph);
    if (file->hasChanged())
        throw Error(Text::tr("It changed while it was being read. Open it again."));
    return source;
}

SourceModel readWeightsAlone(const QString& indexPath) {
    const Checkpoint checkpoint = readCheckpoint(indexPath);
    SourceModel source{checkpointModel(checkpoint)};
    addFiles(source, checkpoint);
    return source;
}

} // namespace

QString tensorFlowGraphPath(const QString& path) {
    static const QRegularExpression checkpointPart(R"(\.(index|data-\d{5}-of-\d{5})$)");
    QStringList candidates;
    if (QFileInfo(path).isDir()) {
        const QDir folder(path);
        candidates = {folder.filePath("saved_model.pb"), folder.filePath("saved_model.pbtxt")};
        for (const char* pattern : {"*.meta", "*.index"}) {
            if (const QStringList names = folder.entryList({pattern}, QDir::Files); names.size() == 1)
                candidates << folder.filePath(names[0]);
        }
    } else if (path.contains(checkpointPart) == QFileInfo::exists(path)) {
        // TensorFlow names a checkpoint by the prefix of its files, which is not a file itself.
        const QString prefix = QString(path).remove(checkpointPart);
        candidates = {prefix + ".meta", prefix + ".index"};
    }
    const auto found = std::ranges::find_if(candidates, [](const QString& file) { return QFileInfo(file).isFile(); });
    return found == candidates.end() ? path : *found;
}

bool looksLikeTensorFlow(std::string_view head) {
    return formOf(head).has_value();
}

SourceModel readTensorFlow(const QString& path, const Progress& progress) {
    try {
        const auto file = std::make_shared<const DataFile>(path);
        const FileForm form = formOfFile(*file);
        return form.container == Container::CheckpointIndex ? readWeightsAlone(path) : readGraph(file, form, progress);
    } catch (const Error& error) {
        throw Error(Text::tr("Cannot open %1. %2"), path, error.message());
    }
}

} // namespace opscope::tf
