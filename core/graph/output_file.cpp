#include "graph/output_file.h"

#include "graph/error.h"

#include <QSaveFile>

namespace opscope {

void replaceFile(const QString& path, const std::function<void(QIODevice&)>& write) {
    QSaveFile file(path);
    if (file.open(QIODevice::WriteOnly)) {
        write(file);
        // Flushed first, so that a full disk shows before the rename.
        if (file.flush() && file.commit())
            return;
    }
    throw Error(Text::tr("Cannot write %1: %2"), path, file.errorString());
}

void replaceFile(const QString& path, const QByteArray& content) {
    replaceFile(path, [&](QIODevice& file) { file.write(content); });
}

} // namespace opscope
