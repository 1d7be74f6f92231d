#include "base/printable.h"

#include <QStringList>

#include <algorithm>

namespace opscope {
namespace {

bool isHidden(QChar character) {
    switch (character.category()) {
    case QChar::Other_Control:
    case QChar::Separator_Line:
    case QChar::Separator_Paragraph:
        return true;
    case QChar::Other_Format:
        // The two joiners are part of the spelling of Persian, of Indic scripts and of emoji.
        return character != u'\u200C' && character != u'\u200D';
    default:
        return false;
    }
}

} // namespace

QString printable(const QString& text) {
    if (std::ranges::none_of(text, isHidden))
        return text;
    QString result;
    for (const QChar character : text) {
        if (isHidden(character))
            result += QString::asprintf(character.row() == 0 ? "\\x%02x" : "\\u%04x", character.unicode());
        else
            result += character;
    }
    return result;
}

QString printableLines(const QString& text) {
    QStringList lines = QString(text).replace("\r\n", "\n").replace('\t', "    ").split('\n');
    std::ranges::transform(lines, lines.begin(), printable);
    return lines.join('\n');
}

} // namespace opscope
