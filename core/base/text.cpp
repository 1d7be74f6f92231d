#include "base/text.h"

#include <QCoreApplication>
#include <QLocale>
#include <QStringList>

namespace opscope {
namespace {

bool isHan(QStringView text, qsizetype place) {
    return place >= 0 && place < text.size() && text[place].script() == QChar::Script_Han;
}

/// Whether the character at `place` is a space that sets a placeholder off from the Chinese at `beyond`.
bool isSpacer(QStringView pattern, qsizetype place, qsizetype beyond) {
    return isHan(pattern, beyond) && pattern[place] == ' ';
}

} // namespace

QString Text::tr(const char* source, const char* disambiguation, int count) {
    return QCoreApplication::translate("opscope::Text", source, disambiguation, count);
}

QString toText(double number) {
    return QString::number(number, 'g', 6);
}

QString toText(const std::vector<int64_t>& numbers) {
    QStringList parts;
    for (const int64_t number : numbers)
        parts << QString::number(number);
    return '[' + parts.join(", ") + ']';
}

QString fillText(const QString& pattern, std::initializer_list<QString> values) {
    QString result;
    for (qsizetype i = 0; i < pattern.size(); ++i) {
        const int place = pattern[i] == '%' && i + 1 < pattern.size() ? pattern[i + 1].digitValue() : 0;
        if (place >= 1 && place <= std::ssize(values)) {
            const QString& value = values.begin()[place - 1];
            // Chinese has a space beside a Latin word or a number, but none between its own words.
            if (isSpacer(pattern, i - 1, i - 2) && isHan(value, 0))
                result.chop(1);
            result += value;
            i += isSpacer(pattern, i + 2, i + 3) && isHan(value, value.size() - 1) ? 2 : 1;
        } else {
            result += pattern[i];
        }
    }
    return result;
}

QString countText(int64_t count) {
    if (count < 1000)
        return QString::number(count);
    auto value = static_cast<double>(count) / 1000;
    const char* unit = "kMGTPE";
    for (; value >= 999.5; ++unit)
        value /= 1000;
    return QString::number(value, 'g', 3) + ' ' + *unit;
}

QString bytesText(int64_t bytes) {
    return bytes < 1024 ? fill(Text::tr("%1 bytes"), bytes) : QLocale::c().formattedDataSize(bytes, 1);
}

} // namespace opscope
