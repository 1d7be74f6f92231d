// Translatable messages for people, with values filled in.
#pragma once

#include <QString>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace opscope {

/// The translation context of code that is not a QObject: `Text::tr("...")`.
struct Text {
    static QString tr(const char* source, const char* disambiguation = nullptr, int count = -1);
};

inline QString toText(const QString& text) {
    return text;
}
inline QString toText(const char* utf8) {
    return QString::fromUtf8(utf8);
}
inline QString toText(std::string_view utf8) {
    return QString::fromUtf8(utf8);
}
inline QString toText(const std::string& utf8) {
    return QString::fromStdString(utf8);
}
QString toText(double number);
/// "[1, 3, 224, 224]".
QString toText(const std::vector<int64_t>& numbers);

template <std::integral Integer>
QString toText(Integer number) {
    return QString::number(number);
}

QString fillText(const QString& pattern, std::initializer_list<QString> values);

/// Replaces %1 to %9 in one pass, so that a "%2" inside a name from a model stays text.
template <typename... Values>
QString fill(const QString& pattern, const Values&... values) {
    return fillText(pattern, {toText(values)...});
}

/// "25.5 M", for counts of parameters and operations.
QString countText(int64_t count);
/// "97.8 MiB".
QString bytesText(int64_t bytes);

} // namespace opscope
