#include "graph/output_file.h"

#include "graph/error.h"

#include <QSaveFile>

namespace opscope {
namespace {

/// A disk that fills takes only a part of a write. QSaveFile sees no error in that, and would commit the stump.
class WholeFile final : public QSaveFile {
public:
    using QSaveFile::QSaveFile;

    [[noreturn]] void fail() {
        flush(); // The system names the cause only when the rest is tried.
        throw Error(Text::tr("Cannot write %1: %2"), fileName(), errorString());
    }

protected:
    qint64 writeData(const char* data, qint64 length) override {
        for (qint64 done = 0; done < length;) {
            const qint64 count = QSaveFile::writeData(data + done, length - done);
            if (count <= 0)
                return -1;
            done += count;
        }
        return length;
    }
};

} // namespace

void replaceFile(const QString& path, const std::function<void(QIODevice&)>& write) {
    WholeFile file(path);
    if (!file.open(QIODevice::WriteOnly))
        throw Error(Text::tr("Cannot write %1: %2"), path, file.errorString());
    try {
        write(file);
    } catch (const Error&) {
        if (file.error() == QFileDevice::NoError)
            throw;
        file.fail();
    }
    // Flushed first, so that a full disk shows before the rename.
    if (!file.flush() || file.error() != QFileDevice::NoError)
        file.fail();
    if (!file.commit())
        throw Error(Text::tr("Cannot write %1: %2"), path, file.errorString());
}

void replaceFile(const QString& path, const QByteArray& content) {
    replaceFile(path, [&](QIODevice& file) { file.write(content); });
}

} // namespace opscope
