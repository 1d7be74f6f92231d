// Putting a file in place for a test.
#pragma once

#include <QByteArray>
#include <QString>

namespace opscope {

/// Throws Error if the file cannot be written.
void replaceFile(const QString& path, const QByteArray& content);

} // namespace opscope
