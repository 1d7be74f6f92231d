#include "ui/start/recent_files.h"

#include <QSettings>

namespace opscope {
namespace {

constexpr const char* settingName = "recentFiles";
constexpr qsizetype maxFiles = 8;

} // namespace

QStringList recentFiles() {
    return QSettings().value(settingName).toStringList();
}

void addRecentFile(const QString& path) {
    QStringList paths = recentFiles();
    paths.removeAll(path);
    paths.prepend(path);
    QSettings().setValue(settingName, paths.mid(0, maxFiles));
}

void clearRecentFiles() {
    QSettings().remove(settingName);
}

} // namespace opscope
