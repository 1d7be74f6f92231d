#include "onnx/data_files.h"

#include "base/error.h"
#include "onnx/read_limits.h"
#include "onnx/text_forms.h"
#include "onnx/wire_skim.h"

#include <QDir>
#include <QFileInfo>

#include <onnx/onnx_pb.h>

namespace opscope {
namespace {

bool isBelow(const QString& path, const QString& folder) {
    return path.startsWith(folder.endsWith('/') ? folder : folder + '/');
}

/// huggingface_hub keeps large files in CACHE/blobs/XX/HASH, for all the repositories of a cache, and marks that
/// folder (utils/_shared_blobs.py of release 2.8).
bool isInSharedBlobsOf(const QString& data, const QString& model) {
    const QString store = QFileInfo(QFileInfo(data).path()).path();
    return QFileInfo(store + "/.huggingface-shared-blobs").isFile() && isBelow(model, QFileInfo(store).path());
}

} // namespace

QStringList dataFilesOf(const QString& path) {
    const DataFile model(path);
    if (!model.exists())
        return {};
    QStringList files;
    try {
        std::string head(std::min(model.size(), headBytes), '\0');
        model.read(0, head);
        if (!looksLikeOnnx(head) && !looksLikeOnnxText(head))
            return {};
        for (const TakenTensor& tensor : skimModel(model, {}).taken) {
            for (const std::string& bytes : tensor.externalEntries) {
                onnx::StringStringEntryProto entry;
                if (tensor.isExternal && entry.ParseFromString(bytes) && entry.key() == "location")
                    files << QFileInfo(path).path() + '/' + toText(entry.value()).replace('\\', '/');
            }
        }
    } catch (const Error&) {
        return {};
    }
    files.removeDuplicates();
    return files;
}

void requireDataNearModel(const Model& model) {
    if (model.files.size() < 2)
        return;
    const QFileInfo given(model.files.front()->path());
    const QString folder = QDir(given.path()).canonicalPath();
    const QDir ownFolder(given.canonicalPath()); // Where the model's own link ends.
    for (const auto& file : std::span(model.files).subspan(1)) {
        const QString end = QFileInfo(file->path()).canonicalFilePath();
        if (end.isEmpty() || isBelow(end, folder) || QFileInfo(end).path() == ownFolder.path())
            continue;
        const QString name = given.absoluteDir().relativeFilePath(QFileInfo(file->path()).absoluteFilePath());
        if (end == ownFolder.filePath(name) || isInSharedBlobsOf(end, folder) ||
            isInSharedBlobsOf(end, ownFolder.path()))
            continue;
        throw Error(Text::tr("Cannot open %1. Its weights are said to be in `%2`, but a link leads from there out of "
                             "the model's folder, to %3. If that file holds the weights, copy it to the link's place."),
                    given.filePath(), name, end);
    }
}

} // namespace opscope
