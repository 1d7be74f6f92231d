// An OutputTransaction of one file that is made from no other.
#pragma once

#include <QByteArray>
#include <QString>

#include <functional>

class QIODevice;

namespace opscope {

/// Replaces `path` with what `write` writes, unless that throws. Throws Error if the file cannot be written.
void replaceFile(const QString& path, const std::function<void(QIODevice&)>& write);
void replaceFile(const QString& path, const QByteArray& content);

} // namespace opscope
