#include "base/error.h"
#include "run/data/item_source.h"

#include <QDirIterator>

#include <algorithm>

namespace opscope {
namespace {

bool hasArrayEnding(const QFileInfo& file) {
    return QStringList{"npy", "npz"}.contains(file.suffix(), Qt::CaseInsensitive);
}

/// Also those that Qt may have no reader for: a picture that is passed over would go unnoticed.
bool hasPictureEnding(const QFileInfo& file) {
    static const QStringList endings = {"avif", "bmp", "gif", "heic", "jfif", "jp2", "jpe",  "jpeg", "jpg",
                                        "pbm",  "pgm", "png", "ppm",  "tga",  "tif", "tiff", "webp"};
    return endings.contains(file.suffix(), Qt::CaseInsensitive);
}

/// Puts 2 before 10, and a folder's files together. QCollator's order would depend on the locale.
QString naturalKey(const QString& path) {
    constexpr qsizetype maxDigits = 24;
    QString key;
    QString digits;
    for (const QChar character : path.toCaseFolded() + '/') {
        if (character >= '0' && character <= '9') {
            digits += character;
            continue;
        }
        if (!digits.isEmpty())
            key += std::exchange(digits, {}).rightJustified(maxDigits, '0');
        key += character == '/' ? QChar(1) : character;
    }
    return key;
}

void sortNaturally(QStringList& paths) {
    std::vector<std::pair<QString, QString>> keyed;
    for (const QString& path : paths)
        keyed.emplace_back(naturalKey(path), path);
    std::ranges::sort(keyed);
    std::ranges::transform(keyed, paths.begin(), [](const auto& each) { return each.second; });
}

DataFiles filesInFolder(const QString& folder, const Progress& progress) {
    QStringList pictures;
    QStringList arrays;
    QStringList others;
    // Hidden files and folders are left out, and with them what macOS and Jupyter leave behind.
    QDirIterator entries(folder, QDir::Files, QDirIterator::Subdirectories | QDirIterator::FollowSymlinks);
    while (entries.hasNext()) {
        progress.throwIfCancelled();
        const QFileInfo file = entries.nextFileInfo();
        (hasPictureEnding(file) ? pictures : hasArrayEnding(file) ? arrays : others) << file.filePath();
    }
    if (pictures.isEmpty() && arrays.isEmpty())
        throw Error(Text::tr("The folder %1 holds no pictures, and no .npy or .npz files."), folder);
    if (pictures.size() == arrays.size())
        throw Error(Text::tr("The folder %1 holds as many pictures as arrays. Name a folder of one kind, or a file."),
                    folder);
    // The few of the other kind are labels, results or plots.
    const bool arePictures = pictures.size() > arrays.size();
    DataFiles files{folder, arePictures ? pictures : arrays, arePictures};
    others << (arePictures ? arrays : pictures);
    sortNaturally(files.paths);
    if (!others.isEmpty())
        files.notes << fill(Text::tr("Other files in the folder were passed over: %1, such as %2."), others.size(),
                            QDir(folder).relativeFilePath(QFileInfo(std::ranges::min(others)).absoluteFilePath()));
    return files;
}

} // namespace

bool hasDataEnding(const QString& path) {
    return hasArrayEnding(QFileInfo(path)) || hasPictureEnding(QFileInfo(path));
}

QString DataFiles::shortName(qsizetype index) const {
    const QFileInfo file(paths[index]);
    return folder.isEmpty() ? file.fileName() : QDir(folder).relativeFilePath(file.absoluteFilePath());
}

DataFiles findDataFiles(const QString& path, const Progress& progress) {
    const QFileInfo file(path);
    if (!file.exists())
        throw Error(Text::tr("There is no file or folder %1."), path);
    if (!file.isReadable())
        throw Error(Text::tr("Cannot read %1: %2"), path, qt_error_string(EACCES));
    if (file.isDir())
        return filesInFolder(path, progress);
    if (!file.isFile() || !hasDataEnding(path))
        throw Error(Text::tr("%1 is not a picture, an .npy or .npz file, or a folder of them."), path);
    return {.paths = {path}, .arePictures = hasPictureEnding(file)};
}

} // namespace opscope
