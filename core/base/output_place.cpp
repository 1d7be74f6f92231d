#include "base/output_place.h"

#include "base/error.h"
#include "base/platform.h"

#include <QDir>
#include <QFileInfo>
#include <QHash>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

namespace opscope {
namespace {

namespace fs = std::filesystem;

/// As many as Linux follows.
constexpr int maxLinks = 40;

/// The format that a name promises; empty if it promises none.
QString formatOfEnding(const QString& path) {
    static const QStringList ownNames = {
        "onnx",    "daq",      "npy",      "npz",         "json",      "md",       "html",   "pdf",   "csv",
        "svg",     "png",      "py",       "ipynb",       "pb",        "pbtxt",    "meta",   "index", "ckpt",
        "onnxtxt", "onnxtext", "onnxjson", "txtpb",       "textproto", "prototxt", "tflite", "ort",   "h5",
        "keras",   "pt",       "pth",      "safetensors", "gguf",      "data",     "table"};
    static const QHash<QString, QString> otherNames = {
        {"txt", "text"}, {"htm", "html"}, {"pyw", "py"}, {"markdown", "md"}, {"onnx_data", "data"}};
    const QString ending = QFileInfo(path).suffix().toLower();
    if (ending.startsWith("data-") && ending.contains("-of-")) // A shard of a TensorFlow checkpoint.
        return "data";
    return ownNames.contains(ending) ? ending : otherNames.value(ending);
}

bool fits(const QString& promised, const QString& format) {
    static const QStringList texts = {"json", "md", "html", "csv", "svg", "py"};
    return promised.isEmpty() || promised == format || (promised == "text" && texts.contains(format));
}

void requireAccess(const QString& path, int access, const QString& name) {
    if (::faccessat(AT_FDCWD, QFile::encodeName(path).constData(), access, AT_EACCESS) != 0)
        failToWrite(name, errno);
}

} // namespace

QString entryPath(const QString& path) {
    std::error_code error;
    const fs::path whole = fs::absolute(QFile::encodeName(path).toStdString(), error);
    const fs::path folder = fs::weakly_canonical(whole.parent_path(), error);
    return QFile::decodeName((error ? whole : folder / whole.filename()).c_str());
}

void failToWrite(const QString& name, int error) {
    throw Error(Text::tr("Cannot write %1: %2"), name, qt_error_string(error));
}

OutputPlace::OutputPlace(const QString& given) : name(given), path(entryPath(given)) {
    const QString descriptors = QFileInfo(descriptorPath(0)).dir().canonicalPath();
    for (int links = 0; links < maxLinks; ++links) {
        const QFileInfo entry(path);
        if (!entry.isSymLink())
            break;
        // Behind a descriptor may be a file that the shell has opened, and goes on writing to.
        if (entry.path() == descriptors) {
            descriptor = entry.fileName().toInt();
            break;
        }
        std::error_code error;
        const fs::path target = fs::read_symlink(QFile::encodeName(path).toStdString(), error);
        path = entryPath(entry.dir().filePath(QFile::decodeName(target.c_str())));
    }
    struct stat status = {};
    if (::stat(QFile::encodeName(given).constData(), &status) != 0)
        return;
    if (S_ISREG(status.st_mode))
        identity = {status.st_dev, status.st_ino};
    kind = S_ISDIR(status.st_mode) ? Kind::Folder : identity && descriptor < 0 ? Kind::File : Kind::Stream;
}

void OutputPlace::requireWritable() const {
    if (name.isEmpty())
        throw Error(Text::tr("The name of the file to write is empty."));
    if (kind == Kind::Folder || name.endsWith('/'))
        failToWrite(name, EISDIR);
    if (descriptor >= 0)
        return;
    if (kind == Kind::Absent && QFileInfo(path).isSymLink())
        failToWrite(name, ELOOP);
    if (kind != Kind::Absent)
        requireAccess(name, W_OK, name);
    if (kind != Kind::Stream)
        requireAccess(QFileInfo(path).path() + '/', W_OK | X_OK, name);
}

void OutputPlace::requireEndingFor(const QString& format) const {
    if (format.isEmpty() || kind == Kind::Stream)
        return;
    if (!fits(formatOfEnding(name), format))
        throw Error(Text::tr("Cannot write %1: its ending names another format than %2. Choose another name."), name,
                    format);
    if (!fits(formatOfEnding(path), format))
        throw Error(Text::tr("Cannot write %1: it is a link to %2, whose ending names another format than %3."), name,
                    path, format);
}

bool OutputPlace::isStandardOutput() const {
    struct stat own = {};
    struct stat standard = {};
    return kind == Kind::Stream && ::stat(QFile::encodeName(name).constData(), &own) == 0 &&
           ::fstat(STDOUT_FILENO, &standard) == 0 && !S_ISCHR(own.st_mode) && own.st_dev == standard.st_dev &&
           own.st_ino == standard.st_ino;
}

bool OutputPlace::hasKnownEnding() const {
    return !formatOfEnding(path).isEmpty();
}

} // namespace opscope
