// Writing JSON that is as safe to look at as printable() text.
#pragma once

#include <QJsonDocument>

namespace opscope {

/// With control and direction characters as escapes, so that a name still reads back as it was.
QByteArray printableJson(const QJsonDocument& json, QJsonDocument::JsonFormat format = QJsonDocument::Indented);

} // namespace opscope
