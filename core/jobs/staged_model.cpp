#include "jobs/staged_model.h"

#include "graph/error.h"

#include <QDir>
#include <QFileInfo>

#include <filesystem>

namespace opscope {
namespace {

namespace fs = std::filesystem;

fs::path native(const QString& path) {
    return QFile(path).filesystemFileName();
}

void requireSuccess(const std::error_code& error, const QString& written) {
    if (error)
        throw Error(Text::tr("Cannot write %1: %2"), written, toText(error.message()));
}

void moveInto(const QString& from, const QString& to) {
    std::error_code error;
    fs::rename(native(from), native(to), error);
    requireSuccess(error, to);
}

/// FAT and some network shares have no hard links.
void duplicate(const QString& from, const QString& to, const QString& nameInErrors) {
    std::error_code error;
    fs::create_hard_link(native(from), native(to), error);
    if (error)
        fs::copy_file(native(from), native(to), error);
    requireSuccess(error, nameInErrors);
}

} // namespace

// The model names its data file, so both are written under their final names, in a folder of their own.
StagedModel::StagedModel(const Model& model, QString destination, const OnnxWriteOptions& options,
                         const Progress& progress)
    : m_model(model), m_destination(std::move(destination)),
      m_folder(QFileInfo(m_destination).absolutePath() + "/.opscope-XXXXXX") {
    if (!m_folder.isValid())
        throw Error(Text::tr("Cannot write %1: %2"), m_destination, m_folder.errorString());
    try {
        writeOnnx(model, path(), options, progress);
    } catch (const Error& error) {
        throw Error("%1", QString(error.message()).replace(path(), m_destination));
    }
}

QString StagedModel::path() const {
    return m_folder.filePath(QFileInfo(m_destination).fileName());
}

void StagedModel::commit(const std::function<void()>& afterMove) {
    if (QFileInfo::exists(path() + ".data")) {
        if (QFileInfo::exists(m_destination) && QFileInfo::exists(m_destination + ".data")) {
            replacePair(afterMove);
            return;
        }
        moveInto(path() + ".data", m_destination + ".data");
        afterMove();
    }
    moveInto(path(), m_destination);
    afterMove();
}

/// Two files cannot be replaced at once. While the data is exchanged, the destination is a stand-in: the new model,
/// which finds its weights in the staging folder.
void StagedModel::replacePair(const std::function<void()>& afterMove) {
    const QString data = path() + ".data";
    const QString standIn = path() + ".tmp";
    const QString olderModel = path() + ".old";
    const QString movedData = path() + ".new";
    writeOnnxWithoutData(m_model, standIn, QFileInfo(m_destination).absoluteDir().relativeFilePath(data));
    duplicate(m_destination, olderModel, m_destination);
    duplicate(data, movedData, m_destination + ".data");

    moveInto(standIn, m_destination);
    m_folder.setAutoRemove(false);
    afterMove();
    try {
        moveInto(movedData, m_destination + ".data");
    } catch (const Error&) {
        moveInto(olderModel, m_destination);
        m_folder.setAutoRemove(true);
        throw;
    }
    afterMove();
    moveInto(path(), m_destination);
    m_folder.setAutoRemove(true);
    afterMove();
}

} // namespace opscope
