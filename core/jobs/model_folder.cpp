#include "jobs/model_folder.h"

#include "formats/formats.h"
#include "onnx/read_limits.h"

#include <QDir>

#include <algorithm>

namespace opscope {
namespace {

/// An ending such as .json or .pb says little. A file that is named after its format counts whatever it holds, so that
/// a broken download is not passed over in silence.
bool isModelFile(const Frontend& frontend, const QFileInfo& file) {
    if (file.suffix().compare(toText(frontend.format), Qt::CaseInsensitive) == 0)
        return true;
    QFile content(file.filePath());
    return content.open(QIODevice::ReadOnly) && frontend.recognises(content.read(headBytes).toStdString());
}

} // namespace

QStringList modelsInFolder(const QString& folder, int depth, const Progress& progress) {
    const QDir directory(folder);
    QStringList models;
    for (const FormatPlugin& plugin : formatPlugins()) {
        const Frontend& frontend = plugin.frontend;
        if (frontend.fileOf && frontend.fileOf(folder) != folder) {
            models << folder;
            depth = 0;
        } else if (!plugin.targets) {
            for (const QFileInfo& file : directory.entryInfoList(frontend.patterns.split(' '), QDir::Files)) {
                progress.throwIfCancelled();
                if (isModelFile(frontend, file))
                    models << (frontend.fileOf ? frontend.fileOf(file.filePath()) : file.filePath());
            }
        }
    }
    models.sort();
    models.removeDuplicates();
    if (depth == 0)
        return models;
    for (const QFileInfo& inner : directory.entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot | QDir::NoSymLinks)) {
        progress.throwIfCancelled();
        models << modelsInFolder(inner.filePath(), depth - 1, progress);
    }
    return models;
}

} // namespace opscope
