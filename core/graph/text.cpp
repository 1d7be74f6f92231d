#include "graph/text.h"

#include <QCoreApplication>
#include <QLocale>
#include <QStringList>

namespace opscope {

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
            result += values.begin()[place - 1];
            ++i;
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
    return QLocale::c().formattedDataSize(bytes, 1);
}

} // namespace opscope
