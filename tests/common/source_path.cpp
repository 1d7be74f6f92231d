#include "common/source_path.h"

#include <QDir>

namespace opscope::testing {

QString sourcePath(const QString& below) {
    return QDir(OPSCOPE_SOURCE_DIR).filePath(below);
}

} // namespace opscope::testing
