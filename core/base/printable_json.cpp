#include "base/printable_json.h"

#include "base/printable.h"

#include <algorithm>

namespace opscope {

QByteArray printableJson(const QJsonDocument& json, QJsonDocument::JsonFormat format) {
    // Qt escapes what lies below the space, and its own line breaks must stay.
    constexpr char16_t firstUnescaped = 0x7F;
    QByteArray bytes = json.toJson(format);
    if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < firstUnescaped; }))
        return bytes;
    QString text;
    for (const QChar character : QString::fromUtf8(bytes)) {
        if (character.unicode() >= firstUnescaped && printable(character) != character)
            text += QString::asprintf("\\u%04x", character.unicode());
        else
            text += character;
    }
    return text.toUtf8();
}

} // namespace opscope
