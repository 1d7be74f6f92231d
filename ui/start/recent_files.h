// The files that were opened last, kept in the settings.
#pragma once

#include <QStringList>

namespace opscope {

/// Newest first.
QStringList recentFiles();
void addRecentFile(const QString& path);
void clearRecentFiles();

} // namespace opscope
